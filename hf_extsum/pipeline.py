"""The `extractive-summarization` pipeline: the transformers face of `Summarizer`."""

import logging
import os
from collections.abc import Generator, Iterable, Iterator
from typing import Any

from transformers import AutoModel, Pipeline
from transformers.pipelines import PIPELINE_REGISTRY

from .hub.shipped import checkpoint
from .models.base import ExtractiveModel
from .models.processing import ExtractiveInputs, ExtractiveProcessor
from .models.reranker import CrossEncoder
from .registration import TASK
from .selection.results import Result
from .summarizer import Summarizer
from .text.source import Input


class ExtractiveSummarizationPipeline(Pipeline):
    """Text in, its best sentences out. `docs/api.md` lists the inputs, options and results."""

    # The model brings its processor.
    _load_processor = _load_tokenizer = _load_feature_extractor = False
    _load_image_processor = _load_video_processor = False

    def __init__(self, model: ExtractiveModel, processor: ExtractiveProcessor | str | None = None, **kwargs: Any):
        if not isinstance(model, ExtractiveModel):
            raise ValueError(f"{type(model).__name__} is not an hf_extsum model.")
        if isinstance(processor, str):
            processor = ExtractiveProcessor.from_pretrained(processor)
        if isinstance(processor, ExtractiveProcessor):
            model.set_processor(processor)
        kwargs.pop("local_files_only", None)  # `pipeline` has used it, and passes it on
        name = kwargs.pop("reranker", None)
        super().__init__(model=model, processor=model.require_processor(), **kwargs)
        model.vocabulary.prepare()
        batching = {"batch_size": self._batch_size, "num_workers": self._num_workers}
        self._summarizer = Summarizer(
            model, None if name is None else CrossEncoder(name, self.device), **batching, **self._forward_params
        )

    def __call__(self, inputs: Input | Iterable[Input], **options: Any) -> list[Result] | Iterator[Result]:
        """A list of results for one input or a sequence of them; an iterator for anything lazy."""
        self._summarizer.model = self.model
        return self._summarizer(inputs, **options)

    def attempt(
        self, inputs: Iterable[Input | ValueError], **options: Any
    ) -> Generator[Result | ValueError, None, None]:
        """Each input's result or, for a bad one, its error."""
        self._summarizer.model = self.model
        return self._summarizer.attempt(inputs, **options)

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {}, options, {}

    def preprocess(self, input_: Input) -> ExtractiveInputs:
        return self.processor(input_)

    def _forward(self, input_tensors: ExtractiveInputs, **options: Any) -> list[Result]:
        return self.model.summarize(input_tensors, **options)

    def postprocess(self, model_outputs: list[Result]) -> list[Result]:
        return model_outputs

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        self.model.save_pretrained(save_directory, **kwargs)

    def push_to_hub(self, repo_id: str, **kwargs: Any) -> Any:
        return self.model.push_to_hub(repo_id, **kwargs)


PIPELINE_REGISTRY.register_pipeline(
    TASK, ExtractiveSummarizationPipeline, pt_model=AutoModel, default={"model": (checkpoint(), "main")}, type="text"
)
# transformers warns against leaning on a default model, which on the Hub may change. Ours is a part of the package.
logging.getLogger("transformers.pipelines").addFilter(
    lambda record: f"defaulted to {checkpoint()} " not in str(record.msg)
)
