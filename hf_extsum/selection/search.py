"""The search for a summary. A model says what each sentence would add; the rules here hold for all models."""

from collections.abc import Iterable
from itertools import islice

from .budget import Budget
from .gains import Gains
from .options import Options
from .plan import Plan, Tally, comparable
from .reading import Collapsed, is_link, is_scrap

# A model compares this many sentences a step, the best by their first scores, which keeps a book's cost linear.
SHORTLIST = 256
# For the same reason, a larger set is planned in parts.
_MOST_PLANNED = 20
# Without a size budget, a set is sought among this many sentences for each one that it is likely to have.
_POOL_FACTOR = 5
_USUAL_SENTENCE_WORDS, _WORDS_FOR_A_COUNTED_SENTENCE = 20, 17


class Search:
    """`run` fills `chosen` with the sentences in the order of their ranks. The last may then need cutting."""

    def __init__(self, gains: Gains, options: Options) -> None:
        self.gains, self.options, self.chosen = gains, options, list[int]()
        self.texts = Collapsed(gains.source.sentences)
        self.count = options.count(len(gains.source.sentences)) if options.has_budget else gains.count
        self.budget = Budget(options, self.texts) if options.size_limit else None
        # Whoever asks for many sentences wants a longer summary.
        self.tally = Tally(0, max(gains.reference_words or 0, _WORDS_FOR_A_COUNTED_SENTENCE * (self.count or 0)))
        self.must_cut = False

    def run(self) -> "Search":
        prose, headings, rules = self._tiers()
        # Rules and rows of stars come only after every real sentence, and only where a budget asks for that much.
        tiers = [tier for tier in (prose or headings, rules) if tier]
        if (least := self.options.min_relevance) and (relevance := self.gains.relevance):
            tiers = [[sentence for sentence in tiers[0] if relevance.sentences[sentence] >= least]]
        for tier in tiers:
            if self.budget:
                self._fill(tier, self.budget)
            else:
                self._extend(tier)
            if len(self.chosen) < len(tier) or self.must_cut or not self.options.has_budget:
                break
        return self

    def _tiers(self) -> tuple[list[int], list[int], list[int]]:
        """The best copy of each sentence, best first: prose, headings and captions, and links or rules alone."""
        tiers: tuple[dict[str, int], ...] = {}, {}, {}
        sentences, texts, enough = self.gains.source.sentences, self.texts, self._enough()
        for number in (-comparable(self.gains.scores)).argsort(kind="stable").tolist():
            text = texts[number]
            if (text[0].isalnum() or any(map(str.isalnum, text))) and (" " in text or not is_link(text)):
                tiers[sentences[number].block.kind in ("heading", "caption")].setdefault(text, number)
            else:
                tiers[2].setdefault(text, number)
            if len(tiers[0]) == enough:
                break
        prose, headings, rules = (list(tier.values()) for tier in tiers)
        return prose, headings, rules

    def _enough(self) -> int | None:
        """How much of the best prose the search will look at, where one pool is all that it takes."""
        if self.budget or self.options.min_relevance or not self.gains.size_exponent:
            return None
        return None if (self.count or 0) > _MOST_PLANNED else self._pool_size(self.count)

    def _pool_size(self, count: int | None) -> int:
        return _POOL_FACTOR * max(count or round((self.gains.reference_words or 0) / _USUAL_SENTENCE_WORDS), 3)

    def _fill(self, tier: list[int], budget: Budget) -> None:
        # A scrap is taken on its merits, where it ranks high enough to be within the budget, and never to fill it.
        merited, room = set(), budget.room
        for sentence in tier:
            if (room := room - budget.cost(sentence)) < 0:
                break
            merited.add(sentence)
        left, takes_all = tier, room >= 0
        while left:
            before = len(self.chosen)
            self._extend((s for s in left if s in merited or not is_scrap(self.texts[s])), takes_all)
            if not self.chosen:  # nothing fits
                picked, _ = self._next(tier[:SHORTLIST], takes_all=False)
                self.chosen = picked[:1]
            tried, expected = set(self.chosen), budget.room
            # With `cut_last` only the last sentence may pass the limit, and otherwise only a lone one.
            while len(self.chosen) > 1 and budget.left(self.chosen[: -1 if self.options.cut_last else None]) < 0:
                self.chosen.pop()
            budget.room = budget.left(self.chosen)
            self.must_cut = budget.room < 0
            if self.must_cut or budget.room == expected or len(tried) == before:
                return
            left = [sentence for sentence in left if sentence not in tried]

    def _extend(self, candidates: Iterable[int], takes_all: bool = False) -> None:
        queue, shortlist, budget = iter(candidates), list[int](), self.budget

        def fits(sentence: int) -> bool:
            return budget is None or self.options.cut_last or budget.cost(sentence) <= budget.room

        while len(self.chosen) != self.count and (budget is None or budget.room > budget.joint):
            shortlist = list(filter(fits, shortlist)) if budget else shortlist
            shortlist += islice(filter(fits, queue), SHORTLIST - len(shortlist))
            if not shortlist:
                return
            picked, is_complete = self._next(shortlist, takes_all)
            for sentence in picked:
                shortlist.remove(sentence)
            self.chosen += picked
            if is_complete:
                return

    def _next(self, pool: list[int], takes_all: bool) -> tuple[list[int], bool]:
        """The next sentences, the best-scoring first, and whether the summary should end with them."""
        return self._plan(pool, takes_all) if self.gains.size_exponent else self._pick(pool)

    def _pick(self, pool: list[int]) -> tuple[list[int], bool]:
        self.gains.focus(pool)
        self.gains.add(best := int(comparable(self.gains.of_pool()).argmax()))
        if self.budget:
            self.budget.room -= self.budget.cost(pool[best])
        return [pool[best]], False

    def _plan(self, pool: list[int], takes_all: bool) -> tuple[list[int], bool]:
        may_stop = not (self.count or takes_all or self.options.cut_last)
        is_free = may_stop and not self.budget
        wanted = min(self.count - len(self.chosen), _MOST_PLANNED) if self.count else None
        if not self.budget:
            pool = pool[: self._pool_size(wanted)]
        most = wanted or (len(pool) if is_free else _MOST_PLANNED)
        plan = Plan(self.gains, pool, self.chosen, self.tally, self.budget, is_counted=bool(self.count))
        has_stopped = plan.grow(most, may_stop=may_stop)
        if not plan.members:  # nothing fits, so the budget will cut this one
            plan.overflow()
        # Greedy F1 starts with too long a sentence.
        elif not plan.by_yield and len(plan.members) < _MOST_PLANNED and plan.exchange(may_drop=may_stop):
            plan.grow(most, may_stop=may_stop)
        return [pool[member] for member in sorted(plan.members)], has_stopped or is_free
