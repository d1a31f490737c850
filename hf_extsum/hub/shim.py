"""Lets `trust_remote_code=True` find the installed package from a model folder.

transformers would copy the defining modules into the folder, which works only for flat code and freezes it there.
The folder gets a one-line module that imports the installed classes instead.
"""

import os
from pathlib import Path
from typing import Any

MODULE = "load_hf_extsum"
PIPELINE = "ExtractiveSummarizationPipeline"
PROCESSOR = "ExtractiveProcessor"


class InstalledCode:
    """Keeps transformers from copying a class's source when it saves."""

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Does nothing: saved folders point to the installed package."""


def config_entries(config_class: str, model_class: str) -> dict[str, Any]:
    """What `config.json` needs to name the shim."""
    return {
        "auto_map": {"AutoConfig": f"{MODULE}.{config_class}", "AutoModel": f"{MODULE}.{model_class}"},
        # Under the registered task's name, this entry would demand trust even once the package is imported.
        "custom_pipelines": {"summarization": {"impl": f"{MODULE}.{PIPELINE}", "pt": ["AutoModel"]}},
    }


def write_shim(folder: str | os.PathLike[str], config_class: str, model_class: str) -> None:
    names = ", ".join(sorted([config_class, model_class, PIPELINE, PROCESSOR]))
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, f"{MODULE}.py").write_text(f"from hf_extsum import {names}  # noqa: F401\n", encoding="utf-8")
