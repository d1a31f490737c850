"""The path from inputs to results, for every interface. It needs neither torch nor transformers."""

import hashlib
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import Any, Protocol

import numpy as np

from .selection.gains import Gains
from .selection.options import BUDGETS, Options
from .selection.results import Result, build_result, empty_result
from .text.document import Document
from .text.source import Checked, Input, Limits, Source, check_input, parse_input
from .text.vocabulary import Vocabulary

_BATCH_SIZE = 64
_INPUT_OVERHEAD = 1_500  # an input costs as much as this many characters, before any of its own

Reranker = Callable[[Gains, Options], Gains]
Job = list[Checked | ValueError]


class Scorer(Protocol):
    """What a summary needs of a model."""

    @property
    def config(self) -> Any: ...
    @property
    def vocabulary(self) -> Vocabulary: ...
    @property
    def batch_characters(self) -> int: ...
    @property
    def on_cpu(self) -> bool: ...
    @property
    def judges_relevance(self) -> bool: ...
    @property
    def limits(self) -> Limits: ...
    def weights(self) -> Mapping[str, np.ndarray]: ...
    def gains(self, sources: list[Source], options: Options) -> Iterable[Gains]: ...


class Summarizer:
    """Text in, its best sentences out. `docs/api.md` lists the inputs, options and results."""

    def __init__(self, model: Scorer, reranker: Reranker | None = None, **options: Any) -> None:
        self.model, self.reranker, self.defaults = model, reranker, options
        if reranker and not model.judges_relevance:
            raise ValueError("reranker needs a model that answers questions, such as the default one.")
        self.attempt([])  # wrong options fail now

    def __call__(self, inputs: Input | Iterable[Input], **options: Any) -> list[Result] | Iterator[Result]:
        """A list of results for one input or a sequence of them; an iterator for anything lazy."""
        is_many = isinstance(inputs, Iterable) or hasattr(inputs, "__len__")
        if isinstance(inputs, str | bytes | Mapping | Document) or not is_many:
            [outcome] = self.attempt([inputs], **options)  # type: ignore[list-item]
            if isinstance(outcome, ValueError):
                raise outcome
            return [outcome]
        if hasattr(inputs, "columns") and hasattr(inputs, "shape"):
            raise ValueError("Iterating a table gives its column names; pass the column that holds the text.")
        results = _raising(self.attempt(inputs, **options))
        return list(results) if isinstance(inputs, Sequence) or hasattr(inputs, "__array__") else results

    def attempt(
        self, inputs: Iterable[Input | ValueError], **options: Any
    ) -> Generator[Result | ValueError, None, None]:
        """Each input's result or, for a bad one, its error. An error among the inputs is passed on in its place."""
        options = self._with_defaults(options)
        batch_size, workers = _setting(options, "batch_size", 1, _BATCH_SIZE), _setting(options, "num_workers", 0, 0)
        overrides = self._overrides(options)
        run = partial(self._run_job, self._checked(options))

        def outcomes() -> Generator[Result | ValueError, None, None]:
            failures: list[Exception] = []
            jobs = self._jobs(_until_failure(inputs, failures), overrides, batch_size)
            if workers > 1 and self.model.on_cpu and not self.reranker:  # a fork can share no GPU, nor torch's threads
                from .workers import map_jobs  # multiprocessing takes a while to import

                for done in map_jobs(run, jobs, _work, workers):
                    yield from done
            else:
                for job in jobs:
                    yield from run(job)
            if failures:
                raise failures[0]

        return outcomes()

    def summarize_sources(self, sources: list[Source], **options: Any) -> list[Result]:
        """For inputs that are already cut into sentences, as one batch."""
        options = self._with_defaults(options)
        overrides = self._overrides(options)
        sources = [parse_input(source, **overrides) for source in sources]
        if any(source.query for source in sources):
            self.check_query()
        return self._summarize(sources, self._checked(options))

    @property
    def takes_query(self) -> bool:
        return bool(self.model.config.use_query)

    def check_query(self) -> None:
        if not self.takes_query:
            raise ValueError("This model cannot use a query; leave it out, or choose a query-focused model.")

    def fingerprint(self) -> str:
        """The same for the same settings, words and weights, whichever runtime has them."""
        digest = hashlib.sha256(
            repr((sorted(self.model.config.settings().items()), self.model.vocabulary.ids)).encode()
        )
        for _, weight in sorted(self.model.weights().items()):
            digest.update(weight.tobytes())
        return digest.hexdigest()

    def _with_defaults(self, given: dict[str, Any]) -> dict[str, Any]:
        """The call's options over the summarizer's own; a budget replaces a budget of any kind."""
        options = dict(self.defaults)
        if options and any(given.get(name) is not None for name in BUDGETS):
            options = {name: value for name, value in options.items() if name not in (*BUDGETS, "cut_last")}
        return options | {name: value for name, value in given.items() if value is not None or name not in options}

    def _checked(self, options: dict[str, Any]) -> Options:
        checked = Options.from_keywords(options)
        if checked.min_relevance is not None and not self.model.judges_relevance:
            raise ValueError("min_relevance needs a model that answers questions, such as the default one.")
        return checked

    def _overrides(self, options: dict[str, Any]) -> dict[str, Any]:
        """Takes out the options that stand for a key of every input."""
        given = {name: value for name in ("query", "language") if (value := options.pop(name, None)) is not None}
        if given and check_input("", **given).query:
            self.check_query()
        return given

    def _jobs(self, inputs: Iterable[Input | ValueError], overrides: dict[str, Any], most: int) -> Iterator[Job]:
        job: Job = []
        size = 0
        for value in inputs:
            try:
                if isinstance(value, ValueError):
                    raise value
                checked = check_input(value, limits=self.model.limits, **overrides)
                if checked.query:
                    self.check_query()
                job.append(checked)
                size += checked.size
            except ValueError as error:
                job.append(error)
            if len(job) == most or size >= self.model.batch_characters:
                yield job
                job, size = [], 0
        if job:
            yield job

    def _run_job(self, options: Options, job: Job) -> list[Result | ValueError]:
        parsed = list(map(_parse, job))
        results = iter(self._summarize([item for item in parsed if isinstance(item, Source)], options))
        return [next(results) if isinstance(item, Source) else item for item in parsed]

    def _summarize(self, sources: list[Source], options: Options) -> list[Result]:
        filled = [source for source in sources if source.sentences]
        each = self.model.gains(filled, options) if filled else ()
        if self.reranker:
            each = (self.reranker(gains, options) for gains in each)
        results = iter([build_result(gains, options) for gains in each])
        return [next(results) if source.sentences else empty_result(source, options) for source in sources]


def _parse(item: Checked | ValueError) -> Source | ValueError:
    try:
        return parse_input(item) if isinstance(item, Checked) else item
    except ValueError as error:  # such as too many sentences
        return error


def _until_failure(inputs: Iterable[Any], failures: list[Exception]) -> Iterator[Any]:
    """Ends where `inputs` raises, so that the results before it are not lost."""
    try:
        yield from inputs
    except Exception as error:
        failures.append(error)


def _setting(options: dict[str, Any], name: str, least: int, default: int) -> int:
    value = options.pop(name, None)
    if value is not None and (not isinstance(value, int) or value < least):
        raise ValueError(f"{name} must be a whole number of {least} or more; got {value!r}.")
    return default if value is None else value


def _work(job: Job) -> int:
    return sum(item.size + _INPUT_OVERHEAD for item in job if isinstance(item, Checked)) + _INPUT_OVERHEAD


def _raising(outcomes: Generator[Result | ValueError, None, None]) -> Iterator[Result]:
    with closing(outcomes):
        for number, outcome in enumerate(outcomes):
            if isinstance(outcome, ValueError):
                raise ValueError(f"Input {number}: {outcome}")
            yield outcome
