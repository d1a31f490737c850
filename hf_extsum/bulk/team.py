"""The processes that `accelerate launch` started, or just this one."""

from collections.abc import Callable, Iterator
from itertools import chain, islice, zip_longest
from typing import TypeVar

import torch
from accelerate import PartialState
from accelerate.utils import gather_object

Item = TypeVar("Item")

_ITEMS_IN_A_ROUND = 256


class Team:
    """Processes share nothing but messages, so machines need no common disk."""

    def __init__(self, *, cpu: bool) -> None:
        # Without `cpu`, processes on machines that have no accelerator each believe that they are alone.
        self.state = PartialState(cpu=cpu or not torch.accelerator.is_available())
        self.rank, self.size = self.state.process_index, self.state.num_processes

    def everyone(self, step: Callable[[], Item]) -> list[Item]:
        """What `step` gives in each process. If it fails in one, it fails in all, and none is left waiting."""
        if self.size == 1:
            return [step()]
        try:
            outcome: Item | Exception = step()
        except (ValueError, OSError) as error:
            outcome = error
        outcomes = gather_object([outcome])
        for found in outcomes:
            if isinstance(found, Exception):
                raise found
        return list(outcomes)

    def deal(self, items: Iterator[Item]) -> Iterator[Item]:
        return islice(items, self.rank, None, self.size)

    def collect(self, own: Iterator[Item]) -> Iterator[Item]:
        """One item for each that was dealt, from all the processes, in the first order."""
        if self.size == 1:
            yield from own
            return
        while any(hands := self.everyone(lambda: list(islice(own, _ITEMS_IN_A_ROUND)))):
            yield from (item for item in chain(*zip_longest(*hands)) if item is not None)
