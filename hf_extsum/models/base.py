"""The base of every model: saving, loading, and summarizing through the shared selection."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

import numpy as np
import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import PreTrainedModel
from transformers import initialization as init
from transformers.utils import PROCESSOR_NAME, ModelOutput, cached_file

from ..hub import shim
from ..text.source import Source
from .batch import FIELDS, Batch, Example
from .configuration import ExtractiveConfig
from .numerics import protect_forks
from .options import Options
from .processing import ExtractiveInputs, ExtractiveProcessor
from .results import Result, build_result
from .selection import Ranker

_HUB_KEYWORDS = ("cache_dir", "force_download", "local_files_only", "revision", "subfolder", "token")


class Targets(Protocol):
    """Makes a model's training targets. It is a dataclass, whose fields are all the settings that they depend on."""

    columns: ClassVar[dict[str, str]]  # the type of each flat array; `labels` is among them

    def __call__(self, source: Source, references: list[str]) -> Example | None:
        """None if the row has nothing to teach."""


@dataclass
class ExtractiveOutput(ModelOutput):
    """`scores` is [inputs, sentences], with -inf where an input has fewer sentences."""

    loss: Tensor | None = None
    scores: Tensor | None = None


class ExtractiveModel(shim.InstalledCode, PreTrainedModel):
    """A sentence scorer over word vectors.

    A subclass gives `forward`, `rankers`, `targets` and `recipe`. Its loss is a sum over `labels`, divided by
    `num_items_in_batch`, so that gradients do not depend on how a batch is spread over steps and processes.
    """

    config: ExtractiveConfig
    accepts_loss_kwargs = True
    recipe: ClassVar[dict[str, Any]]  # its default training arguments
    batch_characters: ClassVar[int] = 300_000  # where the pipeline closes a batch
    initial_gain: ClassVar[float] = 1.0  # of the Xavier normal weights

    def __init__(self, config: ExtractiveConfig) -> None:
        super().__init__(config)
        protect_forks()
        self.embeddings = nn.Embedding(config.vocab_size, config.embedding_size)
        self.embeddings.requires_grad_(not config.freeze_embeddings)
        # The table means nothing without its words, so the processor is saved and loaded with the model.
        self.processor: ExtractiveProcessor | None = None

    def rankers(self, batch: Batch, sources: list[Source], *, explain: bool) -> Iterable[Ranker]:
        """Runs the network on a batch that has at least one sentence, and gives a ranker for each input."""
        raise NotImplementedError

    def targets(self) -> Targets:
        raise NotImplementedError

    def summarize(self, inputs: ExtractiveInputs, **options: Any) -> list[Result]:
        """One result for each of the processor's inputs, under the pipeline's options."""
        if not isinstance(inputs, ExtractiveInputs):
            raise ValueError("summarize takes the processor's output: model.summarize(processor(texts)).")
        if (query := options.pop("query", None)) is not None:
            inputs = self.require_processor()(inputs.sources, query=query)
        checked = Options.from_keywords(options)
        if any(source.query for source in inputs.sources):
            self.require_query_support()

        was_training = self.training
        try:
            if was_training:
                self.eval()
            with torch.inference_mode():
                if any(source.sentences for source in inputs.sources):
                    batch = Batch(**{name: inputs[name].to(self.embeddings.weight.device) for name in FIELDS})
                    rankers = self.rankers(batch, inputs.sources, explain=checked.explain)
                else:
                    rankers = [Ranker(source, np.zeros(0)) for source in inputs.sources]
                return [build_result(ranker, checked) for ranker in rankers]
        finally:
            if was_training:
                self.train()

    def require_query_support(self) -> None:
        if not self.config.use_query:
            raise ValueError(
                f"This {type(self).__name__} cannot use a query; leave it out, or choose a query-focused model."
            )

    def require_processor(self) -> ExtractiveProcessor:
        if self.processor is None:
            raise ValueError(f"The model has no vocabulary: its folder lacks {PROCESSOR_NAME}, or none was given.")
        return self.processor

    def set_processor(self, processor: ExtractiveProcessor) -> None:
        if len(processor.words) != self.config.vocab_size:
            raise ValueError(
                f"The processor has {len(processor.words):,} words and the model {self.config.vocab_size:,}; "
                "they do not belong together."
            )
        self.processor = processor

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings

    def set_input_embeddings(self, value: nn.Embedding) -> None:
        self.embeddings = value

    def _init_weights(self, module: nn.Module) -> None:
        for parameter in module.parameters(recurse=False):
            if isinstance(module, nn.Embedding):
                init.normal_(parameter, std=0.4)  # near GloVe's own spread
            elif parameter.dim() > 1:
                init.xavier_normal_(parameter, gain=self.initial_gain)
            else:
                init.zeros_(parameter)

    def save_pretrained(self, save_directory: str | os.PathLike[str], *args: Any, **kwargs: Any) -> None:
        """Saves the weights, the config, the processor and the module that `trust_remote_code` loads."""
        if Path(save_directory).is_file():
            raise ValueError(f"{save_directory} is a file; give a folder to save the model in.")
        names = type(self.config).__name__, type(self).__name__
        self.config.update(shim.config_entries(*names))
        if kwargs.get("is_main_process", True):
            shim.write_shim(save_directory, *names)
            if self.processor is not None:
                self.processor.save_pretrained(save_directory)
        super().save_pretrained(save_directory, *args, **kwargs)

    @classmethod
    def from_pretrained(
        cls, pretrained_model_name_or_path: str | os.PathLike[str], *args: Any, **kwargs: Any
    ) -> Self | tuple[Self, dict[str, Any]]:
        """Loads a model whole, with its processor, or raises: transformers alone would fill gaps with noise."""
        path = pretrained_model_name_or_path
        hub_keywords = {name: kwargs[name] for name in _HUB_KEYWORDS if kwargs.get(name) is not None}
        wants_info = kwargs.pop("output_loading_info", False)
        kwargs["ignore_mismatched_sizes"] = True  # reported below, with the other kinds of damage
        try:
            model, info = super().from_pretrained(path, *args, output_loading_info=True, **kwargs)
        except SafetensorError as error:
            raise OSError(f"The checkpoint {path} is damaged: its weights cannot be read ({error}).") from error
        _check_whole(model, info, path)
        for parameter in model.parameters():
            # Weights mapped from the file are not aligned, which changes the last digits of matrix products.
            parameter.data = parameter.data.clone()
        model.embeddings.requires_grad_(not model.config.freeze_embeddings)
        if cached_file(path, PROCESSOR_NAME, _raise_exceptions_for_missing_entries=False, **hub_keywords):
            model.set_processor(ExtractiveProcessor.from_pretrained(path, **hub_keywords))
        return (model, info) if wants_info else model


def _check_whole(model: nn.Module, info: Mapping[str, Any], path: str | os.PathLike[str]) -> None:
    faults = {
        "is missing": info["missing_keys"],
        "is not in the config": info["unexpected_keys"],
        "has the wrong shape": [name for name, *_ in info["mismatched_keys"]],
        "is not finite": [name for name, weight in model.named_parameters() if not weight.isfinite().all()],
    }
    for fault, names in faults.items():
        if names:
            raise OSError(f"The checkpoint {path} is damaged: the weight {min(names)} {fault}.")


def mean_loss(losses: Tensor, num_items_in_batch: Tensor | int | None) -> Tensor:
    """The items' share of the mean over the trainer's whole batch."""
    return losses.sum() / (max(len(losses), 1) if num_items_in_batch is None else num_items_in_batch)
