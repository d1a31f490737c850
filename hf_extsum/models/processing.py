"""The processor: text to tensors, for training and inference alike."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

import numpy as np
import torch
from transformers import BatchFeature, ProcessorMixin

from ..hub import shim
from ..text.sentences import split_sentences
from ..text.source import Checked, Input, Source, parse_input
from ..text.vocabulary import UNKNOWN, UNKNOWN_WORD, Encoded, Vocabulary, stem_id
from ..text.words import tokenize
from .batch import FIELDS, Example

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
        inputs: Input | Source | Iterable[Input | Checked | Source],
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
        arrays = self.encode(*sources)
        if _has_foreign_input(arrays):
            warnings.warn("Much of this text is unknown to the model, which is for English prose.", stacklevel=2)
        batch = ExtractiveInputs({name: torch.from_numpy(values.astype(np.int64)) for name, values in arrays.items()})
        batch.sources = sources
        return batch

    def encode(self, *sources: Source) -> Example:
        """The inputs' arrays, named as in `Batch`."""
        sizes = [Counter(map(itemgetter(0), source.sentences)) for source in sources]
        body = self.vocabulary.encode([sentence.text for source in sources for sentence in source.sentences])
        titles = [source.titles[number] for source, own in zip(sources, sizes, strict=True) for number in own]
        document_lengths = np.array([size for own in sizes for size in own.values()], dtype=np.int32)
        input_lengths = np.array([len(source.sentences) for source in sources], dtype=np.int32)
        query, query_counts = self.vocabulary.encode([]), np.zeros_like(input_lengths)
        if any(source.query for source in sources):
            present = np.split(body.stems, _token_ends(body.lengths, input_lengths)[:-1])
            queries = list(map(self._encode_query, [source.query for source in sources], present))
            query = Encoded.join(queries)
            query_counts[:] = [len(own.lengths) for own in queries]
        arrays = *body, document_lengths, input_lengths, *self.vocabulary.encode(titles), *query, query_counts
        return dict(zip(FIELDS, arrays, strict=True))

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


def _token_ends(sentence_lengths: np.ndarray, input_lengths: np.ndarray) -> np.ndarray:
    """[inputs] Where each one's tokens end."""
    return np.concatenate([[0], sentence_lengths.cumsum()])[input_lengths.cumsum()]


def _has_foreign_input(arrays: Example) -> bool:
    is_word, start = arrays["stem_ids"] > 0, 0
    is_unknown = is_word & (arrays["input_ids"] == UNKNOWN)
    for end in _token_ends(arrays["sentence_lengths"], arrays["input_lengths"]).tolist():
        words = np.count_nonzero(is_word[start:end])
        if words >= _FEWEST_WORDS_TO_JUDGE and np.count_nonzero(is_unknown[start:end]) > _FOREIGN_SHARE * words:
            return True
        start = end
    return False
