"""SFSum (Section 3.7): the four surface features of Table 2."""

import numpy as np

from ...text.batch import Batch
from ...text.vocabulary import is_content
from ..terms import group, owners, pair, positions

SURFACE_FEATURES = ("length", "position", "term frequency", "document frequency")


def surface_features(batch: Batch) -> np.ndarray:
    """[sentences, 4] 1 / words, 1 / position, and the mean TF and DF of the words in the sentence's own input.

    Words are stems. A stop word counts towards the length, and has a TF and DF of 0.
    """
    stems, inputs = batch.stem_ids, owners(batch.input_lengths)
    sentence = owners(batch.sentence_lengths)
    words = np.bincount(sentence[stems > 0], minlength=len(inputs)).clip(1)
    terms = group(pair(inputs[sentence], stems.clip(0)))
    documents = np.ones_like(terms.sizes)
    if len(batch.document_lengths) > np.count_nonzero(batch.input_lengths):  # some input has several
        in_documents = group(pair(owners(batch.document_lengths)[sentence], terms.of))
        documents = np.bincount(terms.of[in_documents.first])
    content = is_content(stems[terms.first], batch.shapes[terms.first])
    means = [np.bincount(sentence, (n * content)[terms.of], len(inputs)) / words for n in (terms.sizes, documents)]
    return np.stack([1 / words, 1 / (1 + positions(batch.document_lengths)), *means], 1)
