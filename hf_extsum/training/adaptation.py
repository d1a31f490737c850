"""What fine-tuning does before its first step: it takes in the new domain's words and its length of summary."""

import math
from collections import Counter
from typing import Any

import numpy as np
import torch
from datasets import Dataset

from ..evaluation.protocol import references_of
from ..models.base import ExtractiveModel
from ..models.lengths import LengthSample, sample_length
from ..models.processing import ExtractiveProcessor
from ..text.memo import Memo
from ..text.source import parse_input
from ..text.vocabulary import UNKNOWN, stem_id
from ..text.words import tokenize
from .examples import training_view

# A word of one text alone teaches nothing, and may be a name or a number that should not travel with the model.
_LEAST_TEXTS = 2
_COMMONEST_WORDS = 30_000
_ROWS_FOR_WORDS, _ROWS_FOR_LENGTH = 20_000, 300
_LEAST_STEPS, _MOST_EPOCHS = 150, 10


def spread(sets: list[Dataset], most: int) -> list[Dataset]:
    """About `most` rows, evenly from all the sets."""
    step = max(math.ceil(sum(map(len, sets)) / most), 1)
    return [rows.with_format(None).select(range(0, len(rows), step)) for rows in sets]


def learn_words(model: ExtractiveModel, sets: list[Dataset]) -> None:
    """A new word starts as a known word of its stem, or else as the unknown word, which it was read as until now."""
    counts: Counter[str] = Counter()
    tokens_of, seen = Memo(tokenize).__getitem__, set()
    for row in (row for rows in spread(sets, _ROWS_FOR_WORDS) for row in rows):
        text = " ".join(sentence.text for sentence in training_view(row, model.config.max_train_sentences).sentences)
        if hash(text) not in seen:  # a text may have several rows, one for each question
            seen.add(hash(text))
            counts.update({token for chunk in set(text.split()) for token in tokens_of(chunk)})
    words = model.require_processor().words
    common = sorted(counts, key=lambda word: (-counts[word], word))[:_COMMONEST_WORDS]
    known = model.require_processor().vocabulary.ids
    if not (new := [w for w in common if counts[w] >= _LEAST_TEXTS and w not in known and w[0].isalpha()]):
        return
    by_stem = {stem_id(words[row]): row for row in reversed(range(1, len(words)))}
    table = model.embeddings.weight.detach()
    table = torch.cat([table, table[[by_stem.get(stem_id(word), UNKNOWN) for word in new]]])
    model.config.vocab_size = len(table)
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(table, freeze=False))
    model.set_processor(ExtractiveProcessor(words + new))


def length_samples(sets: list[Dataset]) -> list[LengthSample]:
    pairs = ((parse_input(row), references_of(row)) for rows in spread(sets, _ROWS_FOR_LENGTH) for row in rows)
    return [sample_length(source, references) for source, references in pairs if source.sentences and references]


def fine_tuning_recipe(model: ExtractiveModel, rows: int) -> dict[str, Any]:
    """A small table gets more epochs, or it would be over before anything was learnt."""
    recipe = model.recipe | model.fine_tuning
    needed = math.ceil(_LEAST_STEPS * recipe["per_device_train_batch_size"] / max(rows, 1))
    return recipe | {"num_train_epochs": int(np.clip(needed, recipe["num_train_epochs"], _MOST_EPOCHS))}
