"""Spreads batches over the CPU's cores.

Half of the work on an article is Python, which threads cannot share, so each further core gets a process. They are
forked for one call, as `DataLoader`'s are: they need no copy of the model, and can never hold an old one.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import partial
from itertools import chain
from typing import Any, TypeVar

import numpy as np
import torch

from .text.source import MAX_CHARACTERS

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_MOST_BY_DEFAULT = 8
# The work, in characters, that repays one process.
_WORK_FOR_A_PROCESS = 200_000
# Below this, waking torch's threads costs more than they save.
_WORK_FOR_THREADS = 12_000

_function: Callable[[Any], Any]  # set in a forked process only


def default_workers() -> int:
    """As many as torch has threads, where a fork is safe: on Linux, and not from a server's thread."""
    if sys.platform != "linux" or threading.current_thread() is not threading.main_thread():
        return 0
    return min(torch.get_num_threads(), len(os.sched_getaffinity(0)), _MOST_BY_DEFAULT)


def map_jobs(
    function: Callable[[Job], Outcome], jobs: Iterator[Job], size: Callable[[Job], int], most_workers: int
) -> Iterator[Outcome]:
    """`map(function, jobs)`, in up to `most_workers` processes with this one, if the first jobs show enough work."""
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
    if sum(sizes) < _WORK_FOR_THREADS:
        yield from map(partial(_on_one_thread, function), jobs)
        return
    if workers < 2 or (pool := _fork(function, workers - 1)) is None:
        yield from map(function, jobs)
        return
    try:
        yield from _share(function, jobs, pool, workers - 1)
    finally:
        pool.shutdown(cancel_futures=True)


def _share(
    function: Callable[[Job], Outcome], jobs: Iterator[Job], pool: ProcessPoolExecutor, forks: int
) -> Iterator[Outcome]:
    """Each fork has a job in hand and one waiting. This process takes a job whenever they all do."""
    futures: deque[Future[tuple[Outcome, list[Any]]]] = deque()

    def oldest() -> Outcome:
        outcome, messages = futures.popleft().result()
        for message in messages:
            warnings.warn(message, stacklevel=2)
        return outcome

    for job in jobs:
        if sum(not future.done() for future in futures) < 2 * forks:
            futures.append(pool.submit(_call, job))
        else:
            futures.append(Future())
            futures[-1].set_result((_on_one_thread(function, job), []))
        while futures and (futures[0].done() or len(futures) > 2 * forks + 3):
            yield oldest()
    while futures:
        yield oldest()


def _on_one_thread(function: Callable[[Job], Outcome], job: Job) -> Outcome:
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        return function(job)
    finally:
        torch.set_num_threads(threads)


def _fork(function: Callable[[Any], Any], count: int) -> ProcessPoolExecutor | None:
    """None where the system refuses semaphores or processes, as some sandboxes do."""
    np.empty(30_000_000, dtype=np.uint8)  # once it has freed so large a block, glibc keeps memory between batches
    earlier = set(multiprocessing.active_children())
    try:
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _prepare_fork, (function,))
        pool.submit(int)  # forks them all
    except (OSError, NotImplementedError):
        for process in set(multiprocessing.active_children()) - earlier:
            process.kill()
        return None
    return pool


def _prepare_fork(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    gc.freeze()  # a collection would touch, and so copy, every object of the parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles it
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(job: Any) -> tuple[Any, list[Any]]:
    with warnings.catch_warnings(record=True, action="always") as caught:
        return _function(job), [warning.message for warning in caught or ()]
