"""Trains NeuSum on all the news: the shipped model, and those that it is compared with."""

from pathlib import Path
from typing import Any

from hf_extsum import NeuSumConfig
from hf_extsum.models.base import ExtractiveModel

from .corpora import RAW_TRAIN, Corpora
from .runs import train

SHIPPED = "neusum-cnndm"


def train_neusum(data: Corpora, folder: Path, settings: dict[str, Any], **arguments: Any) -> ExtractiveModel:
    """By the model's own recipe, but for `arguments`."""
    return train(
        folder,
        NeuSumConfig().with_settings(settings),
        lambda: [data.part("cnndm/sentences"), data.part(RAW_TRAIN)],
        glove=data.glove,
        validation=[data.part("cnndm/sentences", "validation")],
        **arguments,
    )
