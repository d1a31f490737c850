"""The tables of docs/answer-network.md: the default model on questions, beside BM25 and a cross-encoder."""

import hashlib
import json
import random
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch

from hf_extsum.evaluation import questions
from hf_extsum.evaluation.questions import Row
from hf_extsum.loading import load_summarizer
from hf_extsum.models.reranker import CrossEncoder, with_titles
from hf_extsum.selection.answers import AnswerGains
from hf_extsum.selection.options import Options
from hf_extsum.summarizer import Summarizer
from hf_extsum.text.source import Source, parse_input
from hf_extsum.text.words import count_words

from .answers_lessons import read
from .corpora import Corpora
from .output import Output

RIVAL = "cross-encoder/ms-marco-MiniLM-L6-v2"
ENGLISH_SETS = ("squad", "qed", "tydiqa", "selqa", "hotpotqa", "clapnq", "mlqa", "newsqa", "policyqa", "subjqa")
# Of each validation set, once shuffled. Settings were chosen on the rows after these.
REPORTED = slice(150)

_UNSEEN = ("clapnq", "mlqa", "newsqa", "policyqa", "subjqa")
_TRAINED_LANGUAGES = ("ja", "ko", "sw", "zh")
_WORDS, _LEAST_RELEVANCE = 100, 0.1
_TIMED, _PAIRS_AT_ONCE = 20, 16

Keeps = Callable[[Row, int | None], bool]  # whether a system keeps the answer in so many words, or in one sentence


class RememberedCrossEncoder(CrossEncoder):
    """Keeps its scores in a file. It computes in bfloat16, up to the head, which takes a third of the time."""

    def __init__(self, path: Path) -> None:
        super().__init__(RIVAL, "cpu")
        self.path, self.known = path, json.loads(path.read_bytes()) if path.exists() else {}
        self.model.bert.bfloat16().pooler.float().register_forward_pre_hook(lambda _, states: states[0].float())

    def score(self, query: str, texts: list[str]) -> np.ndarray:
        keys = {text: hashlib.sha256(f"{query}\n{text}".encode()).hexdigest()[:16] for text in texts}
        if new := [text for text, key in keys.items() if key not in self.known]:
            scores = _in_batches(super().score, query, new).tolist()
            self.known.update(zip(map(keys.get, new), scores, strict=True))
        return np.array([self.known[keys[text]] for text in texts])

    def save(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_text(json.dumps(self.known))


def _in_batches(score: Callable[[str, list[str]], np.ndarray], query: str, texts: list[str]) -> np.ndarray:
    """Texts of like length go together, so that the rival spends little on padding."""
    scores, order = np.zeros(len(texts)), np.argsort(list(map(len, texts)))
    for part in np.split(order, range(_PAIRS_AT_ONCE, len(texts), _PAIRS_AT_ONCE)):
        scores[part] = score(query, [texts[number] for number in part])
    return scores


def validation(data: Corpora, name: str, language: str = "en", part: slice = REPORTED) -> tuple[list[Row], list[Row]]:
    """The rows to ask, and all the rows."""
    pool: list[Row] = [row for row in read(data, f"questions/{name}", "validation") if row["language"] == language]
    random.Random(0).shuffle(shuffled := list(pool))
    return shuffled[part], pool


def _input(row: Row) -> dict[str, Any]:
    """Without `language`, which a user would not give."""
    return {name: row[name] for name in ("documents", "titles", "query")}


def model_keeps(summarize: Summarizer, **options: Any) -> Keeps:
    def keeps(row: Row, words: int | None) -> bool:
        [result] = summarize(_input(row), **options, **({"max_words": words} if words else {"num_sentences": 1}))
        return questions.keeps_answer(row, [(own["document"], own["start"], own["end"]) for own in result["sentences"]])

    return keeps


def rival_keeps(score: Callable[[Source], np.ndarray]) -> Keeps:
    def keeps(row: Row, words: int | None) -> bool:
        source = parse_input(row)
        best = [source.sentences[number] for number in questions.best_within(source, score(source), words)]
        return questions.keeps_answer(row, [(own.document, own.start, own.end) for own in best])

    return keeps


def quality(keeps: Keeps, rows: Sequence[Row]) -> np.ndarray:
    """In percent: the answer is kept in 100 words; it is the one sentence."""
    return 100 * np.mean([[keeps(row, _WORDS), keeps(row, None)] for row in rows], 0)


def relevance(summarize: Summarizer, answerable: Sequence[Row], unanswerable: Sequence[Row]) -> np.ndarray:
    """The AUC, then the percentages of unanswerable and of answerable inputs that give an empty result."""
    no, yes = (
        list(summarize(map(_input, rows), min_relevance=_LEAST_RELEVANCE)) for rows in (unanswerable, answerable)
    )
    area = questions.auc(*([result["relevance"] for result in results] for results in (yes, no)))
    return np.array([area, *(100 * np.mean([not result["sentences"] for result in own]) for own in (no, yes))])


def without_answer(rows: Iterable[Row]) -> list[Row]:
    """Only the passages that hold no evidence."""
    made: list[Row] = []
    for row in rows:
        kept = sorted(set(range(len(row["documents"]))) - {span[0] for span in row["evidence"]})
        made.append({**row, **{name: [row[name][number] for number in kept] for name in ("documents", "titles")}})
    return made


def whole_articles(rows: Iterable[Row], pool: Iterable[Row], *, joined: bool = True) -> list[Row]:
    """Each question with all the paragraphs that have its title: as one document, or as one each."""
    articles = {
        title: list(dict.fromkeys(row["documents"][0] for row in own))
        for title, own in groupby(pool, lambda row: row["titles"][0])
    }
    made: list[Row] = []
    for row in rows:
        texts = articles[row["titles"][0]]
        number = texts.index(row["documents"][0])
        document, offset = (0, sum(len(text) + 2 for text in texts[:number])) if joined else (number, 0)
        evidence = [[document, start + offset, end + offset] for _, start, end in row["evidence"]]
        documents = ["\n\n".join(texts)] if joined else texts
        made.append({**row, "documents": documents, "titles": row["titles"] * len(documents), "evidence": evidence})
    return made


def _pair(values: Iterable[float]) -> str:
    return " / ".join(f"{value:.1f}" for value in values)


def report(data: Corpora, work: Path, output: Output, model: str = "coversum") -> None:
    torch.set_num_threads(1)
    summarize, encoder = load_summarizer(model), RememberedCrossEncoder(work / "cross-encoder.json")
    pools = {name: validation(data, name) for name in ENGLISH_SETS}
    sets = {name: questions.with_distractors(*own) for name, own in pools.items()}
    systems = {
        "CoverSum": model_keeps(summarize),
        "CoverSum with the reranker": model_keeps(Summarizer(summarize.model, encoder)),
        "BM25": rival_keeps(questions.bm25_scores),
        "The cross-encoder": rival_keeps(lambda own: encoder.score(own.query, with_titles(own, own.sentences))),
    }
    scores = np.array([[quality(keeps, rows) for keeps in systems.values()] for rows in sets.values()])
    encoder.save()
    rows = [[name + " (unseen)" * (name in _UNSEEN), *map(_pair, own)] for name, own in zip(sets, scores, strict=True)]
    output.table("answers-sets", ["Set", *systems], [*rows, ["Mean", *map(_pair, scores.mean(0))]])

    times = _milliseconds(model, sets["squad"])
    rows = [
        [name, *(f"{score:.1f}%" for score in own), f"{spent:.1f}", f"{times[-1] / spent:.3g} x"]
        for name, own, spent in zip(systems, scores.mean(0), times, strict=True)
    ]
    output.table("answers", ["", "Answer kept in 100 words", "Answer is the one sentence", "ms a call", "Speed"], rows)

    articles, paragraphs = (whole_articles(*pools["squad"], joined=joined) for joined in (True, False))
    ranked = [questions.with_distractors(*own, ranked=True) for own in pools.values()]
    untitled = [[{**row, "titles": None} for row in own] for own in sets.values()]
    cases: dict[str, list[tuple[Keeps, Sequence[Sequence[Row]]]]] = {
        "Whole SQuAD articles": [(systems["CoverSum"], [articles]), (systems["BM25"], [paragraphs])],
        "The ten sets, without titles": [(systems["CoverSum"], untitled), (systems["BM25"], untitled)],
        "The ten sets, in BM25's order, with `ranked=True`": [
            (model_keeps(summarize, ranked=True), ranked), (systems["BM25"], ranked),
        ],
    }  # fmt: skip
    rows = [
        [name, *(_pair(np.mean([quality(keeps, part) for part in parts], 0)) for keeps, parts in own)]
        for name, own in cases.items()
    ]
    output.table("answers-inputs", ["Input", "CoverSum", "BM25"], rows)
    _report_relevance(summarize, sets, {name: own for name, (own, _) in pools.items()}, articles, output)
    _report_languages(data, systems["CoverSum"], systems["BM25"], output)
    _report_topics(data, summarize, sets, output)


def _milliseconds(model: str, rows: list[Row]) -> list[float]:
    """Median processor time of a call on a new question, once the process has answered others."""
    summarize, encoder = load_summarizer(model), CrossEncoder(RIVAL, "cpu")
    rival = rival_keeps(lambda own: _in_batches(encoder.score, own.query, with_titles(own, own.sentences)))
    systems = (
        model_keeps(summarize),
        model_keeps(Summarizer(summarize.model, encoder)),
        rival_keeps(questions.bm25_scores),
    )
    for row in rows[_TIMED:]:
        systems[0](row, _WORDS), systems[2](row, _WORDS)
    medians = []
    for keeps in (*systems, rival):
        clock = [time.process_time()]
        for row in rows[:_TIMED]:
            keeps(row, _WORDS)
            clock.append(time.process_time())
        medians.append(1_000 * float(np.median(np.diff(clock))))
    return medians


def _report_relevance(
    summarize: Summarizer, sets: dict[str, list[Row]], lone: dict[str, list[Row]], articles: list[Row], output: Output
) -> None:
    def against(others: Callable[[list[Row]], list[Row]], parts: Iterable[list[Row]]) -> np.ndarray:
        return np.mean([relevance(summarize, own, others(own)) for own in parts], 0)

    found = {f"Ten passages: {name}": against(questions.with_other_passages, [own]) for name, own in sets.items()}
    found |= {
        "Ten passages: mean": np.mean(list(found.values()), 0),
        "The set's own passage alone: mean": against(questions.with_other_passages, lone.values()),
        "Whole SQuAD articles": against(questions.with_other_passages, [articles]),
        "Ten passages, against the same less the answer's: mean": against(without_answer, sets.values()),
    }
    rows = [[name, f"{area:.3f}", f"{no:.1f}%", f"{yes:.1f}%"] for name, (area, no, yes) in found.items()]
    output.table("answers-relevance", ["Input", "AUC", "Empty, unanswerable", "Empty, answerable"], rows)


def _report_languages(data: Corpora, model: Keeps, bm25: Keeps, output: Output) -> None:
    rows, found = [], []
    for name in ("mlqa", "tydiqa"):
        for code in sorted({row["language"] for row in read(data, f"questions/{name}", "validation")} - {"en"}):
            asked = questions.with_distractors(*validation(data, name, code))
            tenths = [sum(map(count_words, row["documents"])) // 10 for row in asked]
            found.append([100 * np.mean(list(map(keeps, asked, tenths))) for keeps in (model, bm25)])
            label = f"{name}, {code}" + " (unseen)" * (code not in _TRAINED_LANGUAGES)
            rows.append([label, *(f"{score:.1f}" for score in found[-1])])
    rows.append(["Mean", *(f"{score:.1f}" for score in np.mean(found, 0))])
    output.table("answers-languages", ["Set and language", "CoverSum", "BM25"], rows)


def _report_topics(data: Corpora, summarize: Summarizer, sets: dict[str, list[Row]], output: Output) -> None:
    kinds: dict[str, Sequence[Row]] = {
        "DUC 2007": data.duc("2007"),
        "QMSum, validation": read(data, "other/qmsum", "validation"),
        "SQuALITY, validation": read(data, "other/squality", "validation"),
        "The ten sets of questions": [row for own in sets.values() for row in own[:50]],
    }
    rows = []
    for name, own in kinds.items():
        judged = [
            (
                not isinstance(gains, AnswerGains),
                gains.relevance is not None and gains.relevance.sentences.max() < _LEAST_RELEVANCE,
            )
            for gains in summarize.model.gains(list(map(parse_input, own)), Options())
        ]
        rows.append([name, *(f"{share:.1f}%" for share in 100 * np.mean(judged, 0))])
    output.table("answers-topics", ["Queries", "Taken as a broad topic", "Empty at `min_relevance=0.1`"], rows)
