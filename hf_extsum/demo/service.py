"""Checks a request against the demo's limits, and runs it. Nothing of a request outlives it."""

import threading
import time
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ..selection.results import Result
from ..summarizer import Summarizer
from ..text.source import check_input

MAX_CHARACTERS = 1_000_000
MAX_DOCUMENTS = 30


class Answer(NamedTuple):
    result: Result
    seconds: float


def check_request(request: dict[str, Any]) -> None:
    checked = check_input(request)
    if checked.size > MAX_CHARACTERS:
        raise ValueError(
            f"There are {checked.size:,} characters in all, and the demo's limit is {MAX_CHARACTERS:,}. "
            "Leave out a file, or shorten the text."
        )
    if len(checked.documents) > MAX_DOCUMENTS:
        raise ValueError(f"The demo's limit is {MAX_DOCUMENTS} documents at once.")
    if not all(isinstance(document, str) for document in checked.documents):
        raise ValueError("Each document must be a string.")


class Service:
    def __init__(self, models: Mapping[str, Summarizer]) -> None:
        """The first model is the default."""
        self.models, self.default = models, next(iter(models))
        self.takes_query = [name for name, summarize in models.items() if summarize.takes_query]
        # The work is bound by the CPU, so taking turns costs nothing. A slow model holds up only its own users.
        self._turns = {name: threading.Lock() for name in models}
        for summarize in models.values():  # or the first visitor would wait, and see the wrong timings
            summarize("The first call is slow. It prepares the kernels.")

    def answer(
        self, model: str, request: dict[str, Any], is_wanted: Callable[[], bool] = lambda: True, **options: Any
    ) -> Answer:
        """`request` is one input, as a dict. It is dropped if it is no longer wanted when its turn comes."""
        if not isinstance(model, str) or model not in self.models:
            raise ValueError(f"Choose a model from {', '.join(self.models)}.")
        check_request(request)
        if (request.get("query") or "").strip() and model not in self.takes_query:
            raise ValueError(f"{model} cannot use a query. Leave it out, or choose {' or '.join(self.takes_query)}.")
        with self._turns[model]:
            if not is_wanted():
                raise ValueError("The request was withdrawn.")
            start = time.perf_counter()
            [result] = self.models[model](request, **options)
            return Answer(result, time.perf_counter() - start)
