"""From words and their features to the chance that a summary holds each term and bigram."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ...text.stop_words import is_content
from ...text.vocabulary import UNKNOWN
from ..batch import segment_sum
from ..numerics import RowLinear, working_dtype
from ..terms import array, group
from .configuration_coversum import CoverSumConfig
from .features import GRAM_FEATURES, INPUT_FEATURES, SENTENCE_FEATURES, WORD_FEATURES, FeatureBuilder
from .pooling import Pool
from .stream import Stream

_REACHES = (1, 3)
# oneDNN convolves three times as fast as a matrix product, once it has compiled a kernel for the shape.
_ROWS_FOR_A_KERNEL = 3_000
_USUAL_LOG_LENGTH = 4.0


class Predictions(NamedTuple):
    terms: Tensor  # [terms, 3] logits: the summary has it; a second time, given once; once more, given twice or more
    bigrams: Tensor  # [bigrams] logits: the summary has it
    log_lengths: Tensor  # [inputs] of the summary, in words


class WordConvolution(nn.Module):
    """A residual convolution over three words. Gaps are zeroed first, so nothing passes between sentences."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.filter = RowLinear(3 * width, width)

    def forward(self, words: Tensor, gaps: Tensor) -> Tensor:
        words = words.index_fill(0, gaps, 0) if words.requires_grad else words.index_fill_(0, gaps, 0)
        if torch.is_grad_enabled() or len(words) < _ROWS_FOR_A_KERNEL:
            # The stream ends in a gap, so rolling brings the first word a zero.
            mixed = self.filter(torch.cat([words.roll(1, 0), words, words.roll(-1, 0)], 1)).relu()
        else:  # as a channels-last image, the stream needs no copy
            kernel = self.filter.weight.unflatten(1, (1, 3, -1)).permute(0, 3, 1, 2)
            image = functional.conv2d(words[None, None].permute(0, 3, 1, 2), kernel, self.filter.bias, padding=(0, 1))
            mixed = image.permute(0, 2, 3, 1).reshape(words.shape).relu_()
        return (words + mixed).index_fill_(0, gaps, 0)


class CoverageNetwork(nn.Module):
    def __init__(self, config: CoverSumConfig) -> None:
        super().__init__()
        self.config = config
        width, wide = config.hidden_size, config.sentence_hidden_size
        self.word_input = RowLinear(config.embedding_size, width)
        self.feature_input = RowLinear(WORD_FEATURES + 2 * GRAM_FEATURES, width, bias=False)
        self.query_input = RowLinear(1, width, bias=False)
        self.sentence_features = RowLinear(SENTENCE_FEATURES, width, bias=False)
        self.first_convolution = WordConvolution(width)
        self.first_reader = SentenceReader(config)
        self.term_context = RowLinear(width + GRAM_FEATURES, width)
        self.second_convolution = WordConvolution(width)
        self.second_reader = SentenceReader(config)
        self.term_hidden = RowLinear(width + GRAM_FEATURES, width)
        self.term_output = RowLinear(width, 3)
        self.bigram_hidden = RowLinear(width + GRAM_FEATURES + 6, width)
        self.bigram_output = RowLinear(width, 1)
        self.length_output = RowLinear(wide + INPUT_FEATURES, 1)

    def forward(self, stream: Stream, embeddings: nn.Embedding) -> Predictions:
        like = embeddings.weight.new_empty(0, dtype=working_dtype(embeddings.weight))
        features = FeatureBuilder(stream).build()
        word_features, term_features, bigram_features, sentence_features, input_features = (
            torch.as_tensor(table).to(like) for table in features
        )
        terms, bigrams = (Pool(grams.of, grams.sizes, grams.order, like) for grams in (stream.terms, stream.bigrams))
        sentences = Pool(stream.sentence, stream.words + 1, None, like)
        gaps = torch.as_tensor(stream.gaps, device=like.device)

        gathered = [word_features, terms.spread(term_features), bigrams.spread(bigram_features)]
        words = self.feature_input(torch.cat(gathered, 1)) + self._embed(stream, embeddings)
        words = sentences.spread(self.sentence_features(sentence_features)).add_(words).relu_()
        words = self.first_convolution(words, gaps)

        context, _ = self.first_reader(stream, torch.cat([sentences.mean(words), sentence_features], 1), input_features)
        words = sentences.spread(context).add_(words)
        words = words + terms.spread(self.term_context(torch.cat([terms.mean(words), term_features], 1)).relu())
        words = self.second_convolution(words, gaps)
        # Now that its words know where else they occur, each sentence is read again.
        context, whole = self.second_reader(
            stream, torch.cat([sentences.mean(words), sentence_features], 1), input_features
        )
        words = sentences.spread(context).add_(words).relu_()

        term_logits = self.term_output(self.term_hidden(torch.cat([terms.mean(words), term_features], 1)).relu())
        halves = torch.as_tensor(
            np.stack([stream.bigrams.keys >> 32, stream.bigrams.keys & 0xFFFFFFFF], 1), device=like.device
        )
        parts = term_logits.detach()[halves].flatten(1) / 4
        hidden = self.bigram_hidden(torch.cat([bigrams.mean(words), bigram_features, parts], 1)).relu()
        log_lengths = self.length_output(torch.cat([whole, input_features], 1))[:, 0] + _USUAL_LOG_LENGTH
        # The offsets start training near the true rates: few of a text's words reach its summary.
        return Predictions(term_logits.float() - 2, self.bigram_output(hidden)[:, 0].float() - 3, log_lengths.float())

    def _embed(self, stream: Stream, embeddings: nn.Embedding) -> Tensor:
        """[stream, width] Each distinct word is projected once."""
        like, ids = embeddings.weight, stream.ids
        if self.training and self.config.word_dropout:
            dropped = array(torch.rand(len(stream.terms.sizes)) < self.config.word_dropout)
            ids = np.where(dropped[stream.terms.of], UNKNOWN, ids)
        distinct = group(ids)
        vectors = embeddings(torch.as_tensor(distinct.keys, device=like.device))
        pool = Pool(distinct.of, distinct.sizes, distinct.order, like)
        projected = pool.spread(self.word_input(vectors))
        if not len(stream.batch.query_ids):
            return projected
        # A word's likeness to the query as a whole finds what the query says in other words.
        batch, asker = stream.batch, stream.query_input
        asked = is_content(array(batch.query_stem_ids)) & (array(batch.query_ids) != UNKNOWN)
        with torch.no_grad():
            wanted = functional.normalize(embeddings(batch.query_ids[torch.as_tensor(asked)]))
            queries = functional.normalize(
                segment_sum(wanted, torch.as_tensor(asker[asked], device=like.device), stream.inputs)
            )
            cosines = functional.normalize(vectors) @ queries.T
            likeness = cosines[pool.of, torch.as_tensor(stream.sentence_input[stream.sentence], device=like.device)]
        return projected + self.query_input(likeness[:, None])


class SentenceReader(nn.Module):
    """Dilated convolutions over the sentences of each document, after a look at the input as a whole."""

    def __init__(self, config: CoverSumConfig) -> None:
        super().__init__()
        self.config, wide = config, config.sentence_hidden_size
        self.sentence_input = RowLinear(config.hidden_size + SENTENCE_FEATURES, wide)
        self.whole = RowLinear(wide + INPUT_FEATURES, wide)
        self.sentence_layers = nn.ModuleList(RowLinear(3 * wide, wide) for _ in _REACHES)
        self.sentence_output = RowLinear(wide, config.hidden_size)

    def forward(self, stream: Stream, sentences: Tensor, inputs: Tensor) -> tuple[Tensor, Tensor]:
        """Each sentence's context, and a vector for each input."""
        number, position = np.arange(stream.sentences), stream.sentence_position
        after = array(stream.batch.document_lengths)[stream.sentence_document] - 1 - position
        by_input = Pool(stream.sentence_input, array(stream.batch.input_lengths), None, sentences)
        states = self.sentence_input(sentences).relu()
        whole = self.whole(torch.cat([by_input.mean(states), inputs], 1)).tanh()
        states = states + by_input.spread(whole)
        for reach, layer in zip(_REACHES, self.sentence_layers, strict=True):
            # Row 0 of the padded states is zero, and stands for what lies past a document's border.
            rows = np.stack(
                [(number + 1 - reach) * (position >= reach), number + 1, (number + 1 + reach) * (after >= reach)], 1
            )
            windows = functional.embedding(
                torch.as_tensor(rows, device=states.device), functional.pad(states, (0, 0, 1, 0))
            )
            states = states + functional.dropout(layer(windows.flatten(1)).relu(), self.config.dropout, self.training)
        return self.sentence_output(states), whole
