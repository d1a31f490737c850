"""CoverSum from a batch to its gains, whichever runtime runs the network."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...selection.answers import AnswerGains
from ...selection.gains import Explanation, Gains, Relevance
from ...selection.options import Options
from ...text.batch import Batch, encode
from ...text.source import Source
from ...text.vocabulary import Vocabulary
from ..graph import Run
from .answers.chances import BROAD, find_answers
from .coverage import Mentions
from .features import Lookup, build_features
from .gains import CoverageGains, weigh_words
from .layout import stretches
from .settings import CoverSumSettings
from .stream import Stream

# Each step's tables and code stay in the cache for as long as it goes on, so many inputs take each step together.
BATCH_CHARACTERS = 250_000

_FEWEST_WORDS = 10  # of a predicted reference


class Scoring(NamedTuple):
    settings: CoverSumSettings
    vocabulary: Vocabulary
    lookup: Lookup
    run: Run  # the coverage network
    run_answers: Run

    def gains(self, sources: list[Source], options: Options) -> Iterator[Gains]:
        asks = bool(self.settings.answer_embedding_size)
        for is_asked, group in groupby(sources, lambda source: asks and bool(source.query)):
            if is_asked:
                yield from (self._answer(source, options) for source in group)
            else:
                yield from self._cover(encode(self.vocabulary, own := list(group)), own, options)

    def _answer(self, source: Source, options: Options) -> Gains:
        """A question of fact gets the sentences that answer it, and a broad topic a summary that covers it."""
        batch = encode(self.vocabulary, [source])
        answers = find_answers(batch, self.run_answers, ranked=options.ranked)
        relevance = Relevance(answers.relevance, answers.answerable)
        if answers.topic > BROAD:
            [gains] = self._cover(batch, [source], options)
            gains.relevance = relevance
            return gains

        def explain(sentence: int) -> Explanation:
            end = batch.sentence_lengths[: sentence + 1].sum()
            own = slice(end - batch.sentence_lengths[sentence], end)
            is_word, answer = batch.stem_ids[own] > 0, answers.answer_words[own]
            named = {"words": answer + answers.matching_words[own], "answer_words": answer}
            return {name: weigh_words(source, sentence, weights[is_word]) for name, weights in named.items()}

        return AnswerGains(source, answers.scores, relevance, options, explain)

    def _cover(self, batch: Batch, sources: list[Source], options: Options) -> Iterator[Gains]:
        settings, stream, is_sized = self.settings, Stream(batch), bool(options.size_limit)
        mentions = Mentions(stream, predictions := self.predict(stream), settings, is_sized=is_sized)
        scores, cursors = mentions.scores(), mentions.unused()  # no two inputs share a gram
        words, first = np.bincount(stream.sentence_input, stream.words).tolist(), 0
        for source, size, predicted in zip(sources, words, np.exp(predictions[2]).tolist(), strict=True):
            own, lengths = scores[first : first + len(source.sentences)], self._lengths(predicted, size, source)
            yield CoverageGains(source, own, mentions, cursors, first, lengths, settings, is_sized)
            first += len(own)

    def _lengths(self, predicted: float, words: float, source: Source) -> tuple[float, float]:
        """The reference's words, and the fewest for the summary.

        Training's summaries of abstracts and of long texts are shorter than a reader wants, so floors take over.
        """
        settings = self.settings
        floor = 0 if source.query else settings.length_floor * words**settings.length_exponent
        floor = max(floor, min(settings.least_reference_words, words / 3))
        most, factor = settings.max_reference_words, settings.length_factor
        length = round(min(max(predicted, floor, _FEWEST_WORDS), most), 1)
        return factor * length, factor * settings.least_length_share * min(floor, most)

    def predict(self, stream: Stream) -> list[np.ndarray]:
        """The network's `Predictions`. What occurs in several stretches of a long input gets their mean."""
        sizes = len(stream.terms.sizes), len(stream.bigrams.sizes), stream.inputs, stream.sentences
        sums: list[np.ndarray] = []
        for stretch, layout in stretches(stream, build_features(stream, self.settings, self.lookup)):
            outputs = self.run({"vectors": self.lookup(stream.ids[stretch.places]), **layout._asdict()})
            if len(layout.words) == len(stream.sentence):
                return list(outputs)
            if not sums:
                sums = [np.zeros((size, *own.shape[1:]), np.float32) for size, own in zip(sizes, outputs, strict=True)]
                counts = [np.zeros(size, np.float32) for size in sizes]
            for total, count, rows, own in zip(sums, counts, stretch[1:], outputs, strict=True):
                total[rows] += own
                count[rows] += 1
        return [
            (total.T / count.clip(1)).T if count.max() > 1 else total for total, count in zip(sums, counts, strict=True)
        ]
