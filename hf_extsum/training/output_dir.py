"""Keeps training from overwriting a model unasked."""

import shutil
from pathlib import Path


def require_unused(output_dir: str) -> None:
    folder = Path(output_dir)
    if folder.is_file():
        raise FileExistsError(f"{folder} is a file; give a folder for the model.")
    if (folder / "config.json").exists() or any(folder.glob("*.safetensors")) or _checkpoints(folder):
        raise FileExistsError(
            f"{folder} already holds a model. Choose another folder, go on with --resume (resume_from_checkpoint), "
            "or replace it with --overwrite-output-dir (overwrite_output_dir)."
        )


def remove_checkpoints(output_dir: str) -> None:
    """An earlier run's checkpoints would be taken for the new run's when it resumes."""
    for checkpoint in _checkpoints(Path(output_dir)):
        shutil.rmtree(checkpoint)


def _checkpoints(folder: Path) -> list[Path]:
    return [state.parent for state in folder.glob("checkpoint-*/trainer_state.json")]
