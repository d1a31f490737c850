"""An untrained model whose vocabulary comes from the training data and whose embeddings start from GloVe."""

import os
from collections import Counter
from collections.abc import Iterable
from itertools import chain, islice

import torch

from ..data.glove import load_glove
from ..data.rows import Row
from ..models import ARCHITECTURES
from ..models.base import ExtractiveModel
from ..models.configuration import ExtractiveConfig
from ..models.processing import ExtractiveProcessor
from ..text.memo import Memo
from ..text.words import tokenize
from .examples import training_view

# Rarer words stay unknown, which also gives the unknown word's vector something to learn from.
_LEAST_COUNT = 2


def model_from_glove(
    config: ExtractiveConfig, rows: Iterable[Row], glove: str | os.PathLike[str] | None = None
) -> ExtractiveModel:
    """Keeps the commonest words that training will read, up to `config.vocab_size`, and attaches the processor.

    A word that GloVe lacks starts from a random vector or, if the embeddings are frozen, stays unknown.
    """
    counts = _count_words(rows, config)
    words = [word for word, count in counts.most_common() if count >= _LEAST_COUNT]
    vectors = load_glove(glove, size=config.embedding_size, words=set(words))
    if config.freeze_embeddings:
        words = [word for word in words if word in vectors]
    processor = ExtractiveProcessor(words[: config.vocab_size - 1])

    model = ARCHITECTURES[config.model_type](config.with_settings({"vocab_size": len(processor.words)}))
    model.set_processor(processor)
    table = model.embeddings.weight.detach()
    for row, word in enumerate(processor.words):
        if word in vectors:
            table[row] = torch.from_numpy(vectors[word])
    return model


def _count_words(rows: Iterable[Row], config: ExtractiveConfig) -> Counter[str]:
    counts: Counter[str] = Counter()
    tokens_of = Memo(tokenize).__getitem__
    for row in rows:
        for sentence in training_view(row, config.max_train_sentences).sentences:
            tokens = chain.from_iterable(map(tokens_of, sentence.text.split()))
            counts.update(islice(tokens, config.max_sentence_tokens))
    return counts
