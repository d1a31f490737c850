"""Extractive summarization for the Hugging Face ecosystem. Importing it registers the models and the task."""

from importlib import import_module
from typing import Any

from .registration import TASK as TASK
from .registration import register_when_imported

__version__ = "0.3.0"

# Each is loaded on first use: torch and transformers take seconds to import, and summarizing needs neither.
_MODULES = {
    "CoverSumConfig": "models.coversum.configuration_coversum",
    "CoverSumModel": "models.coversum.modeling_coversum",
    "Document": "text.document",
    "ExtractiveProcessor": "models.processing",
    "ExtractiveSummarizationPipeline": "pipeline",
    "ExtractiveTrainer": "training.trainer",
    "ExtractiveTrainingArguments": "training.arguments",
    "NeuSumConfig": "models.neusum.configuration_neusum",
    "NeuSumModel": "models.neusum.modeling_neusum",
    "Rouge": "rouge.metric",
    "SRSumConfig": "models.srsum.configuration_srsum",
    "SRSumModel": "models.srsum.modeling_srsum",
    "checkpoint": "hub.shipped",
    "compute_rouge": "rouge.scores",
    "load_cnn_dailymail": "data.corpus",
    "load_corpus": "data.corpus",
    "load_duc": "data.duc",
    "load_summarizer": "loading",
    "load_glove": "data.glove",
    "model_from_glove": "training.new_model",
    "read_document": "readers",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return [*globals(), *_MODULES]


register_when_imported()
