"""A size budget: what each sentence takes of it, what is left, and where a sentence must be cut to fit."""

from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence

from ..text.words import word_spans
from .options import Options

# Below this share of the budget, a summary takes any sentence of prose that fits.
_LEAST_USE = 0.85


class Budget:
    def __init__(self, options: Options, texts: Mapping[int, str]) -> None:
        """`texts` have their white space collapsed."""
        assert options.size_limit
        self.limit, self.size, self.texts = options.size_limit, options.size, texts
        # Each sentence pays for the space that joins it, so the first is given one back.
        self.joint = self.size("a a") - 2 * self.size("a") + self.size("")
        self._overhead, self._costs = self.joint - self.size(""), dict[int, int]()
        self.room = self.limit + self._overhead

    def cost(self, sentence: int) -> int:
        if (cost := self._costs.get(sentence)) is None:
            cost = self._costs[sentence] = max(self.size(self.texts[sentence]) + self._overhead, 1)
        return cost

    @property
    def is_used(self) -> bool:
        return self.limit - self.room >= _LEAST_USE * self.limit

    def left(self, chosen: list[int]) -> int:
        """Tokens need not add up sentence by sentence, so only the whole summary tells what is left."""
        return self.limit - self.size(" ".join(self.texts[sentence] for sentence in sorted(chosen)))


def cut_length(text: str, fits: Callable[[str], bool], *, inside_words: bool) -> int:
    """The length of the longest start of `text` that fits. A word is cut only if allowed, or if not even one fits."""

    def longest(ends: Sequence[int]) -> int:
        found = bisect_right(ends, False, key=lambda end: not fits(text[:end]))
        return ends[found - 1] if found else 0

    whole_words = 0 if inside_words else longest([end for _, end in word_spans(text)])
    return whole_words or len(text[: longest(range(1, len(text) + 1))].rstrip())
