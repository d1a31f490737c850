"""Optional dependencies."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path


class MissingExtraError(ImportError):
    pass


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around an import: turns a missing library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        library = (error.name or "a library").partition(".")[0]
        raise MissingExtraError(f"{purpose} needs {library}, from the {extra} extra: {_install(extra)}") from None


def _install(extra: str) -> str:
    """The package is not on PyPI, so its name means it only to the interpreter that has it installed."""
    from importlib.metadata import distributions  # slow to import

    project = "hf-extsum" if any(distributions(name="hf-extsum")) else Path(__file__).parent.parent
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    wanted = f'"{project}[{extra}]"'
    return f"{python} -m pip install {wanted}" if find_spec("pip") else f"uv pip install {wanted} --python {python}"
