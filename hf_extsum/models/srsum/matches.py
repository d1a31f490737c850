"""The relations again, word for word: which of a sentence's words and bigrams recur in the related text.

This is not in the paper. Fifty pooled numbers say what a sentence is about, and ROUGE asks for its very words.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ...text.batch import Batch
from ...text.vocabulary import is_content
from ..batch import segment_sum, to_tensor
from ..numerics import distinct_ids
from ..terms import group, owners, pair, positions, starts
from .configuration_srsum import SRSumConfig


class _Terms(NamedTuple):
    """Each text's distinct terms, by term and then by text. Texts are the sentences, the titles, then the queries'."""

    term: np.ndarray  # equal within an input for the same stems
    text: np.ndarray
    left: np.ndarray  # the places of a bigram's two tokens, or of a word's twice
    right: np.ndarray


class Matches(nn.Module):
    """For each relation, the sum over a sentence's terms of their strength in it times a learnt weight of their words.

    A term is a content word, or a bigram that holds one. Its strength is
    - in the context: the root of the number of other documents that have it;
    - in the titles: the root of the number of titles that have it, to which each other document adds
      1 / sqrt(its first position there), since an opening stands in for a title;
    - in the query: log((the input's sentences + 1) / those that have it), if the query has it.
    """

    def __init__(self, config: SRSumConfig) -> None:
        super().__init__()
        self.relations = config.relations
        self.weigh = nn.Linear(config.embedding_size, 2 * len(self.relations))

    def forward(self, batch: Batch, embeddings: nn.Embedding) -> Tensor:
        """[sentences, 2 * relations] The words' sums and then the bigrams', over the root of the sentence's length."""
        table, count, width = embeddings.weight, len(batch.sentence_lengths), len(self.relations)
        is_plain = len(batch.document_lengths) == np.count_nonzero(batch.input_lengths)
        if is_plain and not len(batch.title_ids) + len(batch.query_ids) and not self.training:
            return table.new_zeros(count, 2 * width)  # a lone document has nothing to match
        terms, by_relation = _strengths(batch, _find_terms(batch))
        strengths = np.stack([by_relation[name] for name in self.relations], 1)
        kept = np.flatnonzero(strengths.any(1))
        sentence, left, right = (values[kept] for values in terms[1:])
        strengths = strengths[kept] / np.sqrt(batch.sentence_lengths[sentence, None])

        is_bigram = to_tensor(left != right, table)
        words, rows = distinct_ids(to_tensor(batch.input_ids[np.stack([left, right]).ravel()], table))
        logits = self.weigh(embeddings(words)).view(-1, width).index_select(0, 2 * rows + is_bigram.repeat(2))
        weighted = torch.add(*logits.unflatten(0, (2, -1))).sigmoid() * to_tensor(strengths, table)
        return segment_sum(weighted, 2 * to_tensor(sentence, table) + is_bigram, 2 * count).view(count, -1)


def _find_terms(batch: Batch) -> _Terms:
    sentence_inputs = owners(batch.input_lengths)
    inputs = [sentence_inputs, sentence_inputs[starts(batch.document_lengths)], owners(batch.query_counts)]
    stems = np.concatenate([batch.stem_ids, batch.title_stem_ids, batch.query_stem_ids])
    [token] = (stems > 0).nonzero()
    content = is_content(stems, np.concatenate([batch.shapes, batch.title_shapes, batch.query_shapes]))[token]
    text = owners(np.concatenate([batch.sentence_lengths, batch.title_lengths, batch.query_lengths]))[token]
    word = group(pair(np.concatenate(inputs)[text], stems[token])).of

    [single] = content.nonzero()
    [first] = ((text[:-1] == text[1:]) & (content[:-1] | content[1:])).nonzero()
    left, right = np.concatenate([single, first]), np.concatenate([single, first + 1])
    terms = group(np.concatenate([word[single], (word[first] + 1) * len(word) + word[first + 1]]))
    order = terms.order[_opens_run(terms.of[terms.order], text[left[terms.order]])]
    return _Terms(terms.of[order], text[left[order]], token[left[order]], token[right[order]])


def _strengths(batch: Batch, every: _Terms) -> tuple[_Terms, dict[str, np.ndarray]]:
    """The sentences' terms, and the strength of each in each relation."""
    count, size = len(batch.sentence_lengths), len(every.term)
    in_sentence, in_query = every.text < count, every.text >= count + len(batch.document_lengths)
    terms = _Terms(*(values[in_sentence] for values in every))

    def total(term: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(term, weights, size)[terms.term]

    is_first = _opens_run(terms.term, owners(batch.document_lengths)[terms.text])
    earliness = (1 + positions(batch.document_lengths)[terms.text[is_first]]) ** -0.5
    elsewhere = total(terms.term[is_first], earliness) - earliness[is_first.cumsum() - 1]
    rarity = np.log((batch.input_lengths.repeat(batch.input_lengths)[terms.text] + 1) / total(terms.term))
    return terms, {
        "context": np.sqrt(total(terms.term[is_first]) - 1),
        "title": np.sqrt(total(every.term[~in_sentence & ~in_query]) + elsewhere),
        "query": rarity * (total(every.term[in_query]) > 0),
    }


def _opens_run(major: np.ndarray, minor: np.ndarray) -> np.ndarray:
    """True where either differs from the item before."""
    opens = np.ones(len(major), dtype=bool)
    opens[1:] = (major[1:] != major[:-1]) | (minor[1:] != minor[:-1])
    return opens
