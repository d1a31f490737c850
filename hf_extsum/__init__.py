"""Extractive summarization for the Hugging Face ecosystem. Importing it registers the models and the task."""

from importlib import import_module
from typing import Any

from transformers import AutoConfig, AutoModel, AutoProcessor
from transformers.pipelines import PIPELINE_REGISTRY

from .hub import shipped
from .hub.shipped import checkpoint
from .models import ARCHITECTURES
from .models.coversum.configuration_coversum import CoverSumConfig
from .models.coversum.modeling_coversum import CoverSumModel
from .models.neusum.configuration_neusum import NeuSumConfig
from .models.neusum.modeling_neusum import NeuSumModel
from .models.processing import ExtractiveProcessor
from .models.srsum.configuration_srsum import SRSumConfig
from .models.srsum.modeling_srsum import SRSumModel
from .pipeline import TASK, ExtractiveSummarizationPipeline
from .readers import read_document
from .rouge.scores import compute_rouge

__version__ = "0.2.0"

# These import `datasets`, `evaluate` or `Trainer`, which summarizing does not need.
_LAZY = {
    "ExtractiveTrainer": "training.trainer",
    "ExtractiveTrainingArguments": "training.arguments",
    "Rouge": "rouge.metric",
    "load_cnn_dailymail": "data.corpus",
    "load_corpus": "data.corpus",
    "load_duc": "data.duc",
    "load_glove": "data.glove",
    "model_from_glove": "training.new_model",
}

__all__ = [
    "CoverSumConfig",
    "CoverSumModel",
    "ExtractiveProcessor",
    "ExtractiveSummarizationPipeline",
    "NeuSumConfig",
    "NeuSumModel",
    "SRSumConfig",
    "SRSumModel",
    "checkpoint",
    "compute_rouge",
    "read_document",
]
__all__ += list(_LAZY)


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_LAZY[name]}", __name__), name)


for _name, _model in ARCHITECTURES.items():
    AutoConfig.register(_name, _model.config_class, exist_ok=True)
    AutoModel.register(_model.config_class, _model, exist_ok=True)
    AutoProcessor.register(_model.config_class, ExtractiveProcessor, exist_ok=True)
PIPELINE_REGISTRY.register_pipeline(
    TASK,
    ExtractiveSummarizationPipeline,
    pt_model=AutoModel,
    default={"model": (str(shipped.FOLDER / shipped.DEFAULT), "main")},
    type="text",
)
