"""The `.story` files of the original CNN/Daily Mail release."""

from collections.abc import Iterator
from pathlib import Path

from datasets import Dataset

from ..readers.encoding import read_text
from .columns import Row
from .rows import build_dataset
from .sources import file_versions


def load_stories(paths: list[Path]) -> Dataset:
    def rows() -> Iterator[Row]:
        for path in paths:
            article, *highlights = read_text(path).split("@highlight")
            if not highlights:
                raise ValueError(f"{path} has no @highlight, so it is not a story file.")
            reference = "\n".join(" ".join(highlight.split()) for highlight in highlights)
            yield {
                "id": path.stem,
                "documents": [article.strip()],
                "titles": None,
                "query": None,
                "references": [reference],
            }

    return build_dataset(rows, name=str(paths[0].parent), key=file_versions(paths))
