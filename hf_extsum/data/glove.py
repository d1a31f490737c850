"""GloVe vectors (Pennington et al. 2014)."""

import os
import zipfile
from collections.abc import Container, Iterable
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from ..hub.shipped import is_hub_id

HUB_REPOSITORY = "stanfordnlp/glove"
_ARCHIVE = "glove.6B.zip"


def load_glove(
    source: str | os.PathLike[str] | None = None, *, size: int = 50, words: Container[str] | None = None
) -> dict[str, np.ndarray]:
    """The vectors in a Hub repository (Stanford's by default), a zip or a text file; only `words`, if given."""
    source = HUB_REPOSITORY if source is None else source
    if isinstance(source, str) and is_hub_id(source) and not source.endswith((".zip", ".txt")):
        source = hf_hub_download(source, _ARCHIVE)
    path = Path(source)
    with path.open("rb") as file:
        if path.suffix.lower() != ".zip":
            return _parse(file, path, size, words)
        try:
            archive = zipfile.ZipFile(file)
            names = [name for name in archive.namelist() if name.endswith(".txt") and not name.startswith("__MACOSX")]
            fitting = names if len(names) == 1 else [name for name in names if name.endswith(f".{size}d.txt")]
            if not fitting:
                raise ValueError(
                    f"{path} holds no vectors of size {size}; it has {', '.join(names) or 'no text file'}."
                )
            return _parse(archive.open(fitting[0]), path, size, words)
        except zipfile.BadZipFile as error:
            raise ValueError(f"{path} is not a readable zip file ({error}).") from None


def _parse(lines: Iterable[bytes], path: Path, size: int, words: Container[str] | None) -> dict[str, np.ndarray]:
    vectors: dict[str, np.ndarray] = {}
    is_first = True
    for number, line in enumerate(lines, 1):
        word, _, values = line.decode("utf-8", "replace").lstrip("\ufeff").rstrip().partition(" ")
        wanted = words is None or word in words
        if not word or not (wanted or is_first):
            continue
        fields = values.split(" ")
        if len(fields) > size and not is_first:  # Stanford's larger files have a few entries with spaces in them
            continue
        try:
            vector = np.array(fields, dtype=np.float32).reshape(size)
        except ValueError:
            raise ValueError(
                f"{path}, line {number} is not a word and {size} numbers; embedding_size must match the GloVe file."
            ) from None
        is_first = False
        if wanted:
            vectors[word] = vector
    if is_first:
        raise ValueError(f"{path} holds no vectors.")
    return vectors
