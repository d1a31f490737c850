"""The base of every model: what training asks of it, and summarizing through the shared selection."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

import numpy as np
import torch
from torch import Tensor, nn
from transformers import initialization as init
from transformers.utils import ModelOutput

from ..selection.gains import Gains
from ..selection.options import Options
from ..selection.results import Result
from ..summarizer import Summarizer
from ..text.source import Limits, Source
from ..text.vocabulary import Vocabulary
from .batch import Example, TensorBatch, array
from .lengths import LengthSample, usual_sentences
from .processing import ExtractiveInputs
from .saving import StoredModel

_FIRST_PROCESS = os.getpid()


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


class ExtractiveModel(StoredModel):
    """A sentence scorer over word vectors.

    A subclass gives `forward`, `_gains`, `targets` and `recipe`. Its loss is a sum over `labels`, divided by
    `num_items_in_batch`, so that gradients do not depend on how a batch is spread over steps and processes.
    """

    accepts_loss_kwargs = True
    recipe: ClassVar[dict[str, Any]]  # its default training arguments
    fine_tuning: ClassVar[dict[str, Any]] = {}  # what differs from the recipe for a model that is already trained
    batch_characters: ClassVar[int] = 300_000  # where the pipeline closes a batch
    limits: ClassVar[Limits] = Limits(sentences=100_000, tokens=1_000_000)  # for a model that reads an input at once
    initial_gain = 1.0  # of the Xavier normal weights

    def _gains(self, sources: list[Source], options: Options) -> Iterable[Gains]:
        """Runs the network on inputs that have at least one sentence each, and gives their gains."""
        raise NotImplementedError

    def targets(self) -> Targets:
        raise NotImplementedError

    def training_targets(self) -> Targets:
        """`targets`, and whatever keeps training from undoing what the model knows now."""
        return self.targets()

    def diagnose(self, **inputs: Tensor) -> dict[str, float]:
        """Named signs of a collapsed network, on what `forward` takes. The trainer logs them with the loss."""
        with self.evaluating():
            return {name: float(value) for name, value in self._diagnose(TensorBatch.of(inputs), inputs).items()}

    def _diagnose(self, batch: TensorBatch, inputs: Mapping[str, Tensor]) -> Mapping[str, Tensor | float]:
        """Runs without dropout or gradients. It leaves out a sign that the batch cannot show."""
        return {}

    def learn_length(self, samples: list[LengthSample]) -> None:
        """Makes its summaries, where no budget is given, as long as the samples' references."""
        self.config.num_sentences = usual_sentences(samples)

    def summarize(self, inputs: ExtractiveInputs, **options: Any) -> list[Result]:
        """One result for each of the processor's inputs, under the pipeline's options."""
        if not isinstance(inputs, ExtractiveInputs):
            raise ValueError("summarize takes the processor's output: model.summarize(processor(texts)).")
        return Summarizer(self).summarize_sources(inputs.sources, **options)

    def gains(self, sources: list[Source], options: Options) -> Iterator[Gains]:
        with self.evaluating():
            yield from self._gains(sources, options)

    @contextmanager
    def evaluating(self) -> Iterator[None]:
        with ExitStack() as stack:
            stack.enter_context(torch.inference_mode())
            if self.training:
                stack.callback(self.train)
                self.eval()
            # Once OpenMP has run, a forked child that uses it hangs, as those of `Dataset.map(num_proc=2)` would.
            if os.getpid() != _FIRST_PROCESS:
                stack.callback(torch.set_num_threads, torch.get_num_threads())
                torch.set_num_threads(1)
            yield

    @property
    def vocabulary(self) -> Vocabulary:
        return self.require_processor().vocabulary

    @property
    def on_cpu(self) -> bool:
        return self.embeddings.weight.is_cpu

    @property
    def judges_relevance(self) -> bool:
        return False

    def weights(self) -> dict[str, np.ndarray]:
        """In 32-bit floats. Where they already are so on the CPU, these are views and not copies."""
        return {name: array(weight.float()) for name, weight in self.named_parameters()}

    def _init_weights(self, module: nn.Module) -> None:
        for parameter in module.parameters(recurse=False):
            if isinstance(module, nn.Embedding):
                init.normal_(parameter, std=0.4)  # near GloVe's own spread
            elif parameter.dim() > 1:
                init.xavier_normal_(parameter, gain=self.initial_gain)
            else:
                init.zeros_(parameter)


def mean_loss(losses: Tensor, num_items_in_batch: Tensor | int | None) -> Tensor:
    """The items' share of the mean over the trainer's whole batch."""
    return losses.sum() / (max(len(losses), 1) if num_items_in_batch is None else num_items_in_batch)
