"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtraError(ImportError):
    pass


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Around an import: turns a missing library into the command that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        install = f'pip install "hf-extsum[{extra}]"'
        raise MissingExtraError(f"{purpose} needs {error.name}, from the {extra} extra: {install}") from None
