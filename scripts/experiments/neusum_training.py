"""Trains NeuSum on all the news: the shipped model, and those that it is compared with."""

from pathlib import Path
from typing import Any

from hf_extsum import NeuSumConfig
from hf_extsum.models.base import ExtractiveModel

from .corpora import RAW_TRAIN, Corpora
from .runs import Rows, train

SHIPPED = "neusum-cnndm"


def news(data: Corpora) -> list[Rows]:
    return [data.part("cnndm/sentences"), data.part(RAW_TRAIN)]


def train_neusum(data: Corpora, folder: Path, settings: dict[str, Any]) -> ExtractiveModel:
    return train(
        folder,
        NeuSumConfig().with_settings(settings),
        lambda: news(data),
        glove=data.glove,
        validation=[data.part("cnndm/sentences", "validation")],
    )
