"""The hand-crafted counterparts of the three relations (Table 10)."""

import numpy as np
from scipy import sparse

from ...text.stop_words import is_content
from ..batch import Batch, positions, starts
from ..terms import array, group, owners
from .configuration_srsum import SRSumConfig


def handcrafted_features(batch: Batch, embeddings: np.ndarray, config: SRSumConfig) -> np.ndarray:
    """[sentences, 6] The cosine with the context, the title and the query: by TF vectors, then by mean embeddings.

    Stop words are left out of both.
    """
    lengths = [array(part) for part in (batch.sentence_lengths, batch.title_lengths, batch.query_lengths)]
    ids = np.concatenate([array(part) for part in (batch.input_ids, batch.title_ids, batch.query_ids)])
    stems = np.concatenate([array(part) for part in (batch.stem_ids, batch.title_stem_ids, batch.query_stem_ids)])
    # The texts are the sentences, then the titles, then one query for each input.
    sentences, documents, inputs = len(lengths[0]), len(lengths[1]), len(batch.input_lengths)
    queries = sentences + documents + owners(array(batch.query_counts))
    text = np.repeat(np.concatenate([np.arange(sentences + documents), queries]), np.concatenate(lengths))
    content, texts = is_content(stems), sentences + documents + inputs
    terms = group(stems[content])
    counts = _incidence(text[content], terms.of, (texts, len(terms.sizes)))
    vectors = _incidence(text[content], ids[content], (texts, len(embeddings))) @ embeddings

    number, document = np.arange(sentences), owners(array(batch.document_lengths))
    offsets = np.array([*range(-config.context_before, 0), *range(1, config.context_after + 1)])
    places = array(positions(batch.document_lengths))[:, None] + offsets
    reader, offset = np.nonzero((places >= 0) & (places < array(batch.document_lengths)[document, None]))
    title = np.where(lengths[1] > 0, sentences + np.arange(documents), array(starts(batch.document_lengths)))
    relations = [(reader, reader + offsets[offset]), (number, title[document])]
    if config.use_query and len(batch.query_lengths):
        relations.append((number, sentences + documents + array(batch.sentence_inputs)))

    features = np.zeros((sentences, 6))
    matrices = [_incidence(own, other, (sentences, texts)) for own, other in relations]
    for kind, table in enumerate((counts, vectors)):
        a = table[:sentences]
        squares = (a * a).sum(1)
        for column, related in enumerate(matrices):
            b = related @ table
            features[:, 2 * column + kind] = (a * b).sum(1) / np.sqrt(squares * (b**2).sum(1)).clip(1e-8)
    return features


def _incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows), dtype=np.float32), (rows, columns)), shape=shape)
