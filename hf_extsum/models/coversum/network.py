"""From words and their features to the chance that a summary holds each term and bigram."""

from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...text.stop_words import is_content
from ...text.vocabulary import UNKNOWN
from ..batch import segment_sum
from ..numerics import BLOCK, JoinedLinear, by_blocks, working_dtype
from ..terms import array, group
from .configuration_coversum import CoverSumConfig
from .features import GRAM_FEATURES, INPUT_FEATURES, SENTENCE_FEATURES, WORD_FEATURES, FeatureBuilder
from .pooling import Pool, on_device, padded_rows
from .stream import Stream

_REACHES = (1, 3)
_SENTENCE_BLOCK = 2_048
_USUAL_LOG_LENGTH = 4.0


class Predictions(NamedTuple):
    terms: Tensor  # [terms, 3] logits: the summary has it; a second time, given once; once more, given twice or more
    bigrams: Tensor  # [bigrams] logits: the summary has it
    log_lengths: Tensor  # [inputs] of the summary, in words


class Layout:
    """How the stream's words, terms, bigrams, sentences and inputs hang together. Every tensor has `padded_rows`."""

    def __init__(self, stream: Stream, like: Tensor) -> None:
        self.terms, self.bigrams = (Pool(g.of, g.sizes, g.order, like) for g in (stream.terms, stream.bigrams))
        self.sentences = Pool(stream.sentence, stream.words + 1, None, like)
        self.inputs = Pool(stream.sentence_input, stream.input_lengths, None, like)
        places = len(stream.sentence)
        self.gaps = on_device(np.concatenate([stream.gaps, np.arange(places, padded_rows(places))]), like)
        # For each reach, each sentence between its two neighbours. The last row stands for what lies past a border.
        rows, number = padded_rows(stream.sentences), np.arange(stream.sentences)
        windows, reaches = np.full((len(_REACHES), rows, 3), rows - 1), np.array(_REACHES)[:, None]
        windows[:, : len(number), 1] = number
        np.copyto(windows[:, : len(number), 0], number - reaches, where=stream.sentence_position >= reaches)
        np.copyto(windows[:, : len(number), 2], number + reaches, where=stream.sentences_after >= reaches)
        self.windows = [on_device(window, like) for window in windows]
        self.last_sentence = on_device(np.array([rows - 1]), like)


class WordConvolution(nn.Module):
    """A residual convolution over three words. Gaps are zeroed first, so nothing passes between sentences."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.filter = nn.Linear(3 * width, width)

    def forward(self, words: Tensor, gaps: Tensor) -> Tensor:
        """It may overwrite `words`."""
        if torch.is_grad_enabled():  # the stream ends in a gap, so rolling brings the first word a zero
            words = words.index_fill(0, gaps, 0)
            mixed = self.filter(torch.cat([words.roll(1, 0), words, words.roll(-1, 0)], 1)).relu()
            return (words + mixed).index_fill_(0, gaps, 0)
        if words.index_fill_(0, gaps, 0).shape[0] <= BLOCK:
            return words.add_(self._mix(words)).index_fill_(0, gaps, 0)
        # Each block is read with the word on either side, so it is added only once the next has been read.
        mixed = self._mix(words[: BLOCK + 1])[:BLOCK]
        for start in range(BLOCK, len(words), BLOCK):
            following = self._mix(words[start - 1 : start + BLOCK + 1])[1 : BLOCK + 1]
            words[start - BLOCK : start] += mixed
            mixed = following
        words[-len(mixed) :] += mixed
        return words.index_fill_(0, gaps, 0)

    def _mix(self, words: Tensor) -> Tensor:
        """As a channels-last image, the stream needs no copy, and gets oneDNN's kernels."""
        (rows, width), layer = words.shape, self.filter
        kernel = layer.weight.view(width, 1, 3, width).permute(0, 3, 1, 2)
        image = torch.conv2d(words.view(1, 1, rows, width).permute(0, 3, 1, 2), kernel, layer.bias, padding=(0, 1))
        return image.permute(0, 2, 3, 1).reshape(rows, width).relu_()


class CoverageNetwork(nn.Module):
    def __init__(self, config: CoverSumConfig) -> None:
        super().__init__()
        self.config = config
        width, wide = config.hidden_size, config.sentence_hidden_size
        self.word_input = JoinedLinear(config.embedding_size, width)
        self.feature_input = JoinedLinear(WORD_FEATURES + 2 * GRAM_FEATURES, width, bias=False)
        self.query_input = nn.Linear(1, width, bias=False)
        self.sentence_features = nn.Linear(SENTENCE_FEATURES, width, bias=False)
        self.first_convolution = WordConvolution(width)
        self.first_reader = SentenceReader(config)
        self.term_context = JoinedLinear(width + GRAM_FEATURES, width)
        self.second_convolution = WordConvolution(width)
        self.second_reader = SentenceReader(config)
        self.term_hidden = JoinedLinear(width + GRAM_FEATURES, width)
        self.term_output = nn.Linear(width, 3)
        self.bigram_hidden = JoinedLinear(width + GRAM_FEATURES + 6, width)
        self.bigram_output = nn.Linear(width, 1)
        self.length_output = JoinedLinear(wide + INPUT_FEATURES, 1)

    def forward(self, stream: Stream, embeddings: nn.Embedding) -> Predictions:
        like = embeddings.weight.new_empty(0, dtype=working_dtype(embeddings.weight))
        word_features, term_features, bigram_features, sentence_features, input_features = (
            on_device(table, like) for table in FeatureBuilder(stream).build()
        )
        layout = Layout(stream, like)
        terms, bigrams, sentences = layout.terms, layout.bigrams, layout.sentences
        vocabulary, vectors, likeness = self._embed(stream, embeddings, like)
        placed = self.sentence_features(sentence_features)

        def read(own: Tensor, term: Tensor, bigram: Tensor, word: Tensor, sentence: Tensor, *asked: Tensor) -> Tensor:
            words = self.feature_input(own, terms.spread(term_features, term), bigrams.spread(bigram_features, bigram))
            words = words.add_(vocabulary.spread(vectors, word)).add_(sentences.spread(placed, sentence))
            return (words.add_(self.query_input(*asked)) if asked else words).relu_()

        words = by_blocks(read, word_features, terms.of, bigrams.of, vocabulary.of, sentences.of, *likeness)
        words = self.first_convolution(words, layout.gaps)
        context, _ = self.first_reader(layout, sentences.mean(words), sentence_features, input_features)
        words = sentences.add(context, words)
        words = terms.add(self.term_context(terms.mean(words), term_features, relu=True), words)
        words = self.second_convolution(words, layout.gaps)
        # Now that its words know where else they occur, each sentence is read again.
        context, whole = self.second_reader(layout, sentences.mean(words), sentence_features, input_features)
        words = sentences.add(context, words).relu_()

        term_logits = self.term_output(self.term_hidden(terms.mean(words), term_features, relu=True))
        halves = np.zeros((len(bigram_features), 2), dtype=np.int64)
        count = len(stream.bigrams.sizes)
        halves[:count, 0], halves[:count, 1] = stream.bigram_terms()
        parts = (term_logits.detach() / 4).index_select(0, on_device(halves.ravel(), like)).view(-1, 6)
        bigram_logits = bigrams.map_means(self._judge_bigrams, words, bigram_features, parts)
        log_lengths = self.length_output(whole, input_features)[: stream.inputs, 0].float() + _USUAL_LOG_LENGTH
        # The offsets start training near the true rates: few of a text's words reach its summary.
        term_logits = term_logits[: len(stream.terms.sizes)].float() - 2
        return Predictions(term_logits, bigram_logits[:count, 0].float() - 3, log_lengths)

    def _judge_bigrams(self, *parts: Tensor) -> Tensor:
        return self.bigram_output(self.bigram_hidden(*parts, relu=True))

    def _embed(self, stream: Stream, embeddings: nn.Embedding, like: Tensor) -> tuple[Pool, Tensor, list[Tensor]]:
        """The stream's distinct words, each one's projected vector and, given a query, a [stream, 1] likeness to it."""
        ids = stream.ids
        if self.training and self.config.word_dropout:
            dropped = array(torch.rand(len(stream.terms.sizes)) < self.config.word_dropout)
            ids = np.where(dropped[stream.terms.of], UNKNOWN, ids)
        distinct = group(ids)
        rows = np.full(padded_rows(len(distinct.keys)), UNKNOWN)
        rows[: len(distinct.keys)] = distinct.keys
        vectors, pool = embeddings(on_device(rows, like)), Pool(distinct.of, distinct.sizes, distinct.order, like)
        if not len(stream.batch.query_ids):
            return pool, self.word_input(vectors), []
        # A word's likeness to the query as a whole finds what the query says in other words.
        batch = stream.batch
        asked = is_content(array(batch.query_stem_ids)) & (array(batch.query_ids) != UNKNOWN)
        with torch.no_grad():
            wanted = functional.normalize(embeddings(batch.query_ids[on_device(asked, like)]))
            queries = segment_sum(wanted, on_device(stream.query_input[asked], like), stream.inputs)
            cosines = functional.normalize(vectors) @ functional.normalize(queries).T
            owner = np.resize(stream.sentence_input[stream.sentence], len(pool.of))
            likeness = cosines[pool.of, on_device(owner, like)]
        return pool, self.word_input(vectors), [likeness[:, None]]


class SentenceReader(nn.Module):
    """Dilated convolutions over the sentences of each document, after a look at the input as a whole."""

    def __init__(self, config: CoverSumConfig) -> None:
        super().__init__()
        self.dropout, wide = config.dropout, config.sentence_hidden_size
        self.sentence_input = JoinedLinear(config.hidden_size + SENTENCE_FEATURES, wide)
        self.whole = JoinedLinear(wide + INPUT_FEATURES, wide)
        self.sentence_layers = nn.ModuleList(JoinedLinear(3 * wide, wide) for _ in _REACHES)
        self.sentence_output = JoinedLinear(wide, config.hidden_size)

    def forward(self, layout: Layout, words: Tensor, features: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Each sentence's context, and a vector for each input, from the mean of each sentence's `words`."""
        states = self.sentence_input(words, features, relu=True)
        whole = self.whole(layout.inputs.mean(states), inputs).tanh()
        states = layout.inputs.add(whole, states)
        for window, layer in zip(layout.windows, self.sentence_layers, strict=True):
            states = states.index_fill_(0, layout.last_sentence, 0)
            states = by_blocks(partial(self._mix, layer, states), window, states, block=_SENTENCE_BLOCK)
        return self.sentence_output(states), whole

    def _mix(self, layer: nn.Module, states: Tensor, window: Tensor, own: Tensor) -> Tensor:
        mixed = layer(torch.embedding(states, window).flatten(1), relu=True)
        return own + (functional.dropout(mixed, self.dropout) if self.training else mixed)
