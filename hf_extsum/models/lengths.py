"""How long a corpus's summaries are, for a model to take over."""

from statistics import mean, median
from typing import NamedTuple

from ..text.sentences import split_sentences
from ..text.source import Source
from ..text.vocabulary import STEMS_ONLY


class LengthSample(NamedTuple):
    source: Source
    source_words: int
    words: float  # of its references
    sentences: float  # how many of the source's sentences make such a summary


def sample_length(source: Source, references: list[str]) -> LengthSample:
    """People write shorter sentences than their source does, so matching their number gives too long a summary, and
    matching their words too few points. The mean of the two is near the best for ROUGE."""
    source_words = max(_words([sentence.text for sentence in source.sentences]), 1)
    words = max(_words(references) / len(references), 1)
    lines = mean(sum(len(split_sentences(line)) for line in text.splitlines()) for text in references)
    return LengthSample(source, source_words, words, (lines + words * len(source.sentences) / source_words) / 2)


def usual_sentences(samples: list[LengthSample]) -> int:
    return max(round(median(sample.sentences for sample in samples)), 1)


def _words(texts: list[str]) -> int:
    return int((STEMS_ONLY.encode(texts).stems > 0).sum())
