"""The network's inputs: the features of a stretch of the stream, and how its parts hang together."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from ..terms import Groups, group
from .features import Features
from .stream import Stream

Array = TypeVar("Array")

REACHES = (1, 3)
# A longer input is read in stretches, so that its memory stays small. Its features still count the whole of it.
MOST_PLACES = 32_000
# Shorter inputs are read together up to this many, at which the network's vectors still fit the cache.
_PLACES_TOGETHER = 5_500


class Layout(NamedTuple, Generic[Array]):
    words: Array  # [places, columns]
    likeness: Array  # [places, 1] to the query
    is_word: Array  # [places, 1] 0 for a gap
    terms: Array  # [terms, columns]
    bigrams: Array  # [bigrams, columns]
    sentences: Array  # [sentences, columns]
    inputs: Array  # [inputs, columns]
    term_of: Array  # [places]
    bigram_of: Array  # [places]
    sentence_of: Array  # [places]
    input_of: Array  # [sentences]
    term_shares: Array  # [terms, 1] one over its number of places, and likewise for the next three
    bigram_shares: Array
    sentence_shares: Array
    input_shares: Array
    bigram_terms: Array  # [bigrams, 2]
    word_windows: Array  # [places, 3] the one before, itself and the one after, counted from 1; 0 past a border
    near_windows: Array  # [sentences, 3] the same, for each of `REACHES`
    far_windows: Array


class Stretch(NamedTuple):
    """Which of the stream's places, terms, bigrams, inputs and sentences a layout holds."""

    places: slice
    terms: np.ndarray | slice
    bigrams: np.ndarray | slice
    inputs: slice
    sentences: slice


def stretches(stream: Stream, features: Features) -> Iterator[tuple[Stretch, Layout[np.ndarray]]]:
    """Some whole inputs at a time. A long one is cut in the same way as if it were alone."""
    bounds = [0]
    for start, end in pairwise([0, *stream.input_ends]):
        if end - bounds[-1] > _PLACES_TOGETHER and start > bounds[-1]:
            bounds.append(start)
        if end - start > MOST_PLACES:
            bounds += np.linspace(start, end, 2 + (end - start - 1) // MOST_PLACES, dtype=int)[1:].tolist()
    bounds += [end] * (end > bounds[-1])
    return (lay_out(stream, features, slice(*pair)) for pair in pairwise(bounds))


class _Grams(NamedTuple):
    """The terms or the bigrams of a stretch."""

    rows: np.ndarray | slice  # among the stream's
    of: np.ndarray  # [places] counted within the stretch
    sizes: np.ndarray


def _grams(grams: Groups, places: slice, *, has_whole_inputs: bool) -> _Grams:
    of = grams.of[places]
    if len(of) == len(grams.of):
        return _Grams(slice(0, None), of, grams.sizes)
    if has_whole_inputs:  # grams are numbered input by input
        rows = slice(of.min(), of.max() + 1)
        return _Grams(rows, of - rows.start, grams.sizes[rows])
    own = group(of)
    return _Grams(own.keys, own.of, own.sizes)


def lay_out(stream: Stream, features: Features, places: slice) -> tuple[Stretch, Layout[np.ndarray]]:
    start, stop, _ = places.indices(len(stream.sentence))
    is_word, is_whole = stream.is_word[places], {start, stop} <= {0, *stream.input_ends}
    terms, bigrams = (_grams(grams, places, has_whole_inputs=is_whole) for grams in (stream.terms, stream.bigrams))
    halves = stream.bigram_terms[bigrams.rows]
    if isinstance(terms.rows, slice):
        halves = halves - terms.rows.start
    else:  # the second word of its last bigram may lie outside it
        halves = terms.rows.searchsorted(halves).clip(max=len(terms.rows) - 1)
    first, last = stream.sentence.item(start), stream.sentence.item(stop - 1)
    sentences, sentence_of = slice(first, last + 1), stream.sentence[places] - first
    inputs = slice(0, stream.inputs)
    if stop - start < len(stream.sentence):
        inputs = slice(stream.sentence_input.item(first), stream.sentence_input.item(last) + 1)
    input_of = stream.sentence_input[sentences] - inputs.start
    position, after = stream.sentence_position[sentences], stream.sentences_after[sentences]
    near, far = (_windows(len(after), reach, position[reach:] >= reach, after[:-reach] >= reach) for reach in REACHES)
    layout = Layout(
        words=features.words(places),
        likeness=features.likeness[places, None],
        is_word=is_word.astype(np.float32)[:, None],
        terms=features.terms[terms.rows],
        bigrams=features.bigrams[bigrams.rows],
        sentences=features.sentences[sentences],
        inputs=features.inputs[inputs],
        term_of=terms.of,
        bigram_of=bigrams.of,
        sentence_of=sentence_of,
        input_of=input_of,
        term_shares=_shares(terms.sizes),
        bigram_shares=_shares(bigrams.sizes),
        sentence_shares=_shares(np.bincount(sentence_of)),
        input_shares=_shares(np.maximum(np.bincount(input_of, minlength=inputs.stop - inputs.start), 1)),
        bigram_terms=halves,
        word_windows=_windows(len(is_word), 1, is_word[:-1], is_word[1:]),
        near_windows=near,
        far_windows=far,
    )
    return Stretch(places, terms.rows, bigrams.rows, inputs, sentences), layout


def _shares(sizes: np.ndarray) -> np.ndarray:
    return np.reciprocal(sizes, dtype=np.float32)[:, None]


def _windows(count: int, reach: int, has_before: np.ndarray, has_after: np.ndarray) -> np.ndarray:
    """The flags leave out the first `reach` items, which have none before them, and the last, which have none after."""
    windows, numbers = np.zeros((count, 3), dtype=np.int64), np.arange(1, count + 1)
    windows[reach:, 0] = numbers[:-reach] * has_before
    windows[:, 1] = numbers
    windows[:-reach, 2] = numbers[reach:] * has_after
    return windows
