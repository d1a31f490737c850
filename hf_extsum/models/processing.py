"""The processor: text to tensors, for training and inference alike."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from transformers import BatchFeature, ProcessorMixin

from ..hub import shim
from ..text.sentences import split_sentences
from ..text.source import Input, Source, parse_input
from ..text.vocabulary import UNKNOWN, UNKNOWN_WORD, Encoded, Vocabulary, stem_id
from ..text.words import tokenize
from .batch import FIELDS, Example, collate

# English prose stays below this share of unknown words, and other languages are above it.
_FOREIGN_SHARE = 0.3
_FEWEST_WORDS_TO_JUDGE = 8


class ExtractiveInputs(BatchFeature):
    """The tensors of a `Batch`. The text rides along as `sources`, outside the mapping."""

    sources: list[Source]

    def __getstate__(self) -> dict[str, Any]:
        return dict(self.__dict__)

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)


class ExtractiveProcessor(shim.InstalledCode, ProcessorMixin):
    """Cuts inputs into sentences and tokens. `words` names the rows of the model's embedding table."""

    def __init__(self, words: Sequence[str] = ()) -> None:
        super().__init__()
        self.words = [UNKNOWN_WORD, *(word for word in dict.fromkeys(words) if word != UNKNOWN_WORD)]
        self.vocabulary = Vocabulary(self.words)

    def __call__(
        self,
        inputs: Input | Source | Iterable[Input | Source],
        *,
        query: str | None = None,
        return_tensors: str | None = "pt",
    ) -> ExtractiveInputs:
        """Makes one batch of what the pipeline takes. `query` applies to every input."""
        if return_tensors not in ("pt", None):
            raise ValueError(f"return_tensors must be 'pt', not {return_tensors!r}.")
        if isinstance(inputs, str | bytes | Mapping | Source) or not isinstance(inputs, Iterable):
            inputs = [inputs]
        if not (sources := [parse_input(value, query=query) for value in inputs]):
            raise ValueError("The processor needs at least one input.")
        examples = [self.encode(source) for source in sources]
        if any(map(_is_foreign, examples)):
            warnings.warn("Much of this text is unknown to the model, which is for English prose.", stacklevel=2)
        batch = ExtractiveInputs(collate(examples))
        batch.sources = sources
        return batch

    def encode(self, source: Source) -> Example:
        """One input's arrays, named as in `Batch`."""
        sizes = Counter(sentence.document for sentence in source.sentences)
        body = self.vocabulary.encode(sentence.text for sentence in source.sentences)
        titles = self.vocabulary.encode(source.titles[number] for number in sizes)
        query = self._encode_query(source.query, body.stems) if source.query else self.vocabulary.encode([])
        counts = [list(sizes.values()), [len(source.sentences)], [len(query.lengths)]]
        document_lengths, input_lengths, query_counts = (np.array(values, dtype=np.int32) for values in counts)
        return dict(zip(FIELDS, (*body, document_lengths, input_lengths, *titles, *query, query_counts), strict=True))

    def _encode_query(self, query: str, present: np.ndarray) -> Encoded:
        """ROUGE's stemmer keeps "pays" apart from "pay". A word that the text lacks takes its other form's stem."""
        sentences = [query[start:end] for start, end in split_sentences(query)]
        encoded, words = self.vocabulary.encode(sentences), tokenize(" ".join(sentences))
        others = np.array([stem_id(w[:-1] if w.endswith("ys") else w + "s" * w.endswith("y")) for w in words], np.int32)
        return encoded._replace(stems=np.where(np.isin(encoded.stems, present), encoded.stems, others))

    @property
    def model_input_names(self) -> list[str]:
        return list(FIELDS)

    def to_dict(self) -> dict[str, Any]:
        auto_map = {"AutoProcessor": f"{shim.MODULE}.{shim.PROCESSOR}"}
        return {"processor_class": shim.PROCESSOR, "auto_map": auto_map, "words": self.words}

    def __repr__(self) -> str:
        return f"{type(self).__name__}({len(self.words):,} words)"


def _is_foreign(example: Example) -> bool:
    known = example["input_ids"][example["stem_ids"] > 0] != UNKNOWN
    return len(known) >= _FEWEST_WORDS_TO_JUDGE and int(np.count_nonzero(known)) < (1 - _FOREIGN_SHARE) * len(known)
