"""All that is on the page, as the browser sends it with each request."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, Literal

from pydantic import BaseModel, field_validator

from ..text.document import Document

PASTED = "Pasted text"


class Form(BaseModel):
    view: Literal["summary", "why", "compare"] = "summary"
    title: str = ""
    text: str = ""
    files: list[Document] = []
    query: str = ""
    model: str
    unit: Literal["automatic", "sentences", "words", "percent"] = "automatic"
    amount: float | None = None
    language: str = ""
    reference: str = ""
    cite: bool = True

    @field_validator("files")
    @classmethod
    def _blocks_are_in_order(cls, files: list[Document]) -> list[Document]:
        """Blocks that overlap would get round the limit on characters."""
        for file in files:
            edges = [0, *(edge for block in file.blocks for edge in (block.start, block.end)), len(file.text)]
            if any(first > second for first, second in pairwise(edges)):
                raise ValueError("A file's blocks overlap.")
        return files

    @property
    def documents(self) -> list[Document]:
        pasted = Document(self.text, self.title.strip() or None, file=PASTED if self.files else None)
        given = [pasted, *self.files] if self.text.strip() else self.files
        return [replace(document, language=self.language or document.language) for document in given]

    @property
    def budget(self) -> dict[str, Any]:
        if self.unit == "automatic":
            return {}
        if self.unit == "percent":
            if self.amount is None or not 0 < self.amount <= 100:
                raise ValueError("Under “How many”, give a percentage above 0 and up to 100.")
            return {"ratio": self.amount / 100}
        if self.amount is None or not self.amount >= 1 or self.amount % 1:
            raise ValueError(f"Under “How many”, give a whole number of {self.unit}, from 1 up.")
        return {"num_sentences" if self.unit == "sentences" else "max_words": int(self.amount)}
