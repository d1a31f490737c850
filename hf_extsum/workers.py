"""Spreads batches over the CPU's cores.

Half of the work on an article is Python, which threads cannot share, so each core gets a process. They are forked
for one call, as `DataLoader`'s are: they need no copy of the model, and can never hold an old one.
"""

import gc
import multiprocessing
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from .text.source import MAX_CHARACTERS

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_MOST_BY_DEFAULT = 8
# The work, in characters, that repays the start of one process.
_WORK_FOR_A_PROCESS = 250_000


def default_workers() -> int:
    """As many as torch has threads, where a fork is safe: on Linux, and not from a server's thread."""
    if sys.platform != "linux" or threading.current_thread() is not threading.main_thread():
        return 0
    return min(torch.get_num_threads(), len(os.sched_getaffinity(0)), _MOST_BY_DEFAULT)


def map_jobs(
    function: Callable[[Job], Outcome], jobs: Iterator[Job], size: Callable[[Job], int], most_workers: int
) -> Iterator[Outcome]:
    """`map(function, jobs)`, in up to `most_workers` processes if the first jobs show enough work for them."""
    if most_workers < 2 or sys.platform != "linux" or multiprocessing.current_process().daemon:
        yield from map(function, jobs)
        return
    ahead, sizes = [], [0]
    for job in jobs:
        ahead.append(job)
        sizes.append(size(job))
        if len(ahead) >= most_workers and sum(sizes) >= most_workers * _WORK_FOR_A_PROCESS:
            break
    # Together they take no more memory than one input of the largest size would.
    workers = min(most_workers, len(ahead), sum(sizes) // _WORK_FOR_A_PROCESS, MAX_CHARACTERS // max(*sizes, 1))
    jobs = chain(iter(ahead), jobs)
    del ahead
    if workers < 2 or (outcomes := _start(function, jobs, workers)) is None:
        yield from map(function, jobs)
        return
    try:
        for outcome, messages in outcomes:
            for message in messages:
                warnings.warn(message, stacklevel=2)
            yield outcome
    finally:
        outcomes._shutdown_workers()


def _start(function: Callable[[Job], Outcome], jobs: Iterator[Job], workers: int) -> Any:
    """None where the system refuses semaphores or processes, as some sandboxes do."""
    was_read = False

    def watched() -> Iterator[Job]:
        nonlocal was_read
        was_read = True
        yield from jobs

    loader = DataLoader(
        _Calls(function),
        sampler=watched(),
        batch_size=None,
        collate_fn=tuple,
        num_workers=workers,
        worker_init_fn=_prepare_worker,
        multiprocessing_context="fork",
        generator=torch.Generator(),  # or it would draw from the user's random numbers
    )
    try:
        return iter(loader)
    except OSError:
        if was_read:  # then the error is the input's
            raise
        return None


class _Calls(Dataset, Generic[Job, Outcome]):
    """A data set whose keys are jobs, and whose items are their outcomes and warnings."""

    def __init__(self, function: Callable[[Job], Outcome]) -> None:
        self.function = function

    def __getitem__(self, job: Job) -> tuple[Outcome, list[Warning | str]]:
        with warnings.catch_warnings(record=True, action="always") as caught:
            return self.function(job), [warning.message for warning in caught or ()]


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _prepare_worker(_: int) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    gc.freeze()  # a collection would touch, and so copy, every object of the parent
    np.empty(30_000_000, dtype=np.uint8)  # once it has freed so large a block, glibc keeps memory between batches
