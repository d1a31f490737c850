"""What "Why these?" says of each chosen sentence, from a result's explanations."""

from collections import Counter
from collections.abc import Iterable
from heapq import nlargest
from operator import itemgetter
from typing import Any, NamedTuple

from ..display.highlight import marked, shade
from ..selection.reading import collapse
from ..selection.results import Result, sentence_key
from ..text.languages import stop_words
from ..text.stems import stem
from ..text.words import bare_words, normalize
from .form import Form

_RIVALS, _KEY_WORDS = 3, 4
_UNEVEN = 1.5  # attention is worth showing where a part gets this many times the mean

Weighted = dict[str, Any]  # source, start, end and weight


class Bar(NamedTuple):
    text: str
    value: float
    length: float  # from 0 to 1
    is_own: bool


def explain(form: Form, run: Result) -> dict[str, Any]:
    """`run` was made with `explain=True` and `return_all=True`."""
    reasons = _Reasons(form, run)
    return {
        "kinds": {name for entry in run["sentences"] for name in entry["explanation"]},
        "reasons": [entry | reasons.of(entry) for entry in run["sentences"]],
    }


class _Reasons:
    def __init__(self, form: Form, run: Result) -> None:
        self.language, self.texts = run["language"], {"query": run["query"]}
        for number, document in enumerate(form.documents):
            self.texts |= {f"document:{number}": document.text, f"title:{number}": document.title or ""}
        ranked = sorted(run["all_sentences"], key=itemgetter("score"), reverse=True)
        self.standings = {sentence_key(entry): place for place, entry in enumerate(ranked, 1)}
        chosen = {sentence_key(entry) for entry in run["sentences"]}
        self.left_out = [_scored(e) for e in ranked if sentence_key(e) not in chosen][:_RIVALS]
        self.counts = Counter(key for entry in ranked for key in self._terms(entry["text"]))

    def of(self, entry: Result) -> dict[str, Any]:
        found: dict[str, Any] = {"standing": self.standings[sentence_key(entry)]}
        named, own = entry["explanation"], _scored(entry)
        if "words" in named:
            words = self._telling(named["words"], entry["end"])
            found |= {"key_words": self._heaviest(words), "shaded": self._shaded(own, words)}
            if answers := self._telling(named.get("answer_words", ()), entry["end"]):
                found["answer_word"] = self._heaviest(answers)[0]
            return found
        if steps := named.get("step_scores"):
            is_own = [(span["source"], span["start"]) == (own["source"], own["start"]) for span in steps]
            own = steps[is_own.index(True)]
            found["bars"] = self._bars(own, nlargest(_RIVALS, (s for s in steps if s is not own), itemgetter("weight")))
            return found
        terms = self._terms(entry["text"])
        recurring = nlargest(_KEY_WORDS, (key for key in terms if self.counts[key] > 1), self.counts.__getitem__)
        found |= {"bars": self._bars(own, self.left_out), "recurring": [terms[key] for key in recurring]}
        for name, source in (("in_title", f"title:{entry['document']}"), ("in_query", "query")):
            found[name] = [terms[key] for key in self._terms(self.texts[source]) if key in terms][:_KEY_WORDS]
        if neighbours := named.get("context_sentences"):
            most = max(neighbours, key=itemgetter("weight"))
            side = [s["weight"] for s in neighbours if (s["start"] < own["start"]) == (most["start"] < own["start"])]
            found["neighbour"] = self._text(most) if most["weight"] * len(side) > _UNEVEN * sum(side) else ""
        return found

    def _text(self, span: Weighted) -> str:
        return collapse(self.texts[span["source"]][span["start"] : span["end"]])

    def _is_telling(self, word: str) -> bool:
        """Function words, such as "the", can weigh much, but they tell a reader nothing."""
        return normalize(word, self.language) not in stop_words(self.language)

    def _terms(self, text: str) -> dict[str, str]:
        """Its telling words, by their stems."""
        words = filter(self._is_telling, bare_words(text))
        return {stem(normalize(word, self.language), self.language): word for word in words}

    def _telling(self, words: Iterable[Weighted], end: int) -> list[Weighted]:
        return [word for word in words if word["end"] <= end and self._is_telling(self._text(word))]

    def _heaviest(self, words: list[Weighted]) -> list[str]:
        ordered = sorted(words, key=itemgetter("weight"), reverse=True)
        return list(dict.fromkeys(map(self._text, ordered)))[:_KEY_WORDS]

    def _shaded(self, sentence: Weighted, words: list[Weighted]) -> str:
        highest = max((word["weight"] for word in words), default=0) or 1
        shades = [shade(w["start"], w["end"], w["weight"] / highest, f"{w['weight']:.3f}") for w in words]
        return marked(self.texts[sentence["source"]], sentence["start"], sentence["end"], shades)

    def _bars(self, own: Weighted, rivals: list[Weighted]) -> list[Bar]:
        spans = sorted([own, *rivals], key=itemgetter("weight"), reverse=True)
        high, low = spans[0]["weight"], spans[-1]["weight"]
        floor = 0 if low > 0 else low - (high - low) / 4
        return [Bar(self._text(s), s["weight"], (s["weight"] - floor) / (high - floor or 1), s is own) for s in spans]


def _scored(entry: Result) -> Weighted:
    source = f"document:{entry['document']}"
    return {"source": source, "start": entry["start"], "end": entry["end"], "weight": entry["score"]}
