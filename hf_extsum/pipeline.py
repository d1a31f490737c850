"""The `extractive-summarization` pipeline."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from transformers import Pipeline

from .models.base import ExtractiveModel
from .models.options import BUDGETS, Options
from .models.processing import ExtractiveInputs, ExtractiveProcessor
from .models.results import Result
from .text.source import Input, Source, parse_input

TASK = "extractive-summarization"

_BATCH_SIZE = 128
_BATCHES_IN_WINDOW = 2  # how far ahead the inputs are read, to be sorted by length
_SENTENCES_IN_WINDOW = 20_000  # keeps a list of books from being held at once


class ExtractiveSummarizationPipeline(Pipeline):
    """Text in, its best sentences out. `docs/summarizing.md` lists the inputs, options and results."""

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
        super().__init__(model=model, processor=model.require_processor(), **kwargs)
        self._options({})

    def __call__(
        self, inputs: Input | Iterable[Input], *, batch_size: int | None = None, **options: Any
    ) -> list[Result] | Iterator[Result]:
        """A list of results for one input or a sequence of them; an iterator for anything lazy."""
        batch_size = next(size for size in (batch_size, self._batch_size, _BATCH_SIZE) if size is not None)
        if not isinstance(batch_size, int) or batch_size < 1:
            raise ValueError(f"batch_size must be a whole number of 1 or more; got {batch_size!r}.")
        query, options = self._options(options)
        if isinstance(inputs, str | bytes | Mapping) or not (
            isinstance(inputs, Iterable) or hasattr(inputs, "__len__")
        ):
            return self._run_batch([parse_input(inputs, query=query)], options)
        if hasattr(inputs, "columns") and hasattr(inputs, "shape"):
            raise ValueError("Iterating a table gives its column names; pass the column that holds the text.")
        results = self._run(inputs, query, options, batch_size)
        return list(results) if isinstance(inputs, Sequence) or hasattr(inputs, "__array__") else results

    def _options(self, given: dict[str, Any]) -> tuple[str | None, dict[str, Any]]:
        """The call's options over the pipeline's own; a budget replaces a budget of any kind."""
        options = dict(self._forward_params)
        if any(given.get(name) is not None for name in BUDGETS):
            options = {name: value for name, value in options.items() if name not in (*BUDGETS, "cut_last")}
        options |= {name: value for name, value in given.items() if value is not None or name not in options}
        query = options.pop("query", None)
        Options.from_keywords(options)
        if query is not None and parse_input("", query=query).query:
            self.model.require_query_support()
        return query, options

    def _run(self, inputs: Iterable[Input], query: str | None, options: dict[str, Any], size: int) -> Iterator[Result]:
        for window in _groups(_parsed(inputs, query), size * _BATCHES_IN_WINDOW, _SENTENCES_IN_WINDOW):
            order = sorted(range(len(window)), key=lambda number: len(window[number].sentences))
            batches = _groups((window[number] for number in order), size, self.model.batch_sentences)
            results = (result for batch in batches for result in self._run_batch(batch, options))
            by_number = dict(zip(order, results, strict=True))
            yield from (by_number[number] for number in range(len(window)))

    def _run_batch(self, sources: list[Source], options: dict[str, Any]) -> list[Result]:
        return self.postprocess(self._forward(self.preprocess(sources), **options))

    def _sanitize_parameters(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        return {}, options, {}

    def preprocess(self, input_: Input | list[Source]) -> ExtractiveInputs:
        return self.processor(input_)

    def _forward(self, input_tensors: ExtractiveInputs, **options: Any) -> list[Result]:
        return self.model.summarize(input_tensors, **options)

    def postprocess(self, model_outputs: list[Result]) -> list[Result]:
        return model_outputs

    def save_pretrained(self, save_directory: str | os.PathLike[str], **kwargs: Any) -> None:
        self.model.save_pretrained(save_directory, **kwargs)


def _parsed(inputs: Iterable[Input], query: str | None) -> Iterator[Source]:
    for number, value in enumerate(inputs):
        try:
            yield parse_input(value, query=query)
        except ValueError as error:
            raise ValueError(f"Input {number}: {error}") from None


def _groups(sources: Iterable[Source], most_inputs: int, most_sentences: int) -> Iterator[list[Source]]:
    group, sentences = [], 0
    for source in sources:
        group.append(source)
        sentences += len(source.sentences)
        if len(group) == most_inputs or sentences >= most_sentences:
            yield group
            group, sentences = [], 0
    if group:
        yield group
