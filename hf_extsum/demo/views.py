"""The page's three views of a form."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from ..display.answers import seems_unanswered
from ..display.highlight import place, sources
from ..rouge.scores import compute_rouge
from ..selection.reading import collapse
from ..selection.results import Result, as_lines, citation, sentence_key
from ..text.languages import language_of
from ..text.sentences import split_sentences
from ..text.words import count_words
from .form import Form
from .reasons import explain
from .rendering import render
from .service import Service

MAX_REFERENCE_CHARACTERS = 10_000


def show(service: Service, form: Form, is_wanted: Callable[[], bool]) -> dict[str, str]:
    """The HTML of the view and of the source beside it, and the text that Copy and Save give."""
    if form.view == "compare":
        return {"view": _compare(service, form, is_wanted), "source": "", "text": ""}
    run = _run(service, form, form.model, is_wanted, explain=form.view == "why")
    reasons = explain(form, run) if form.view == "why" else {}
    view = render(f"{form.view}.html", service=service, form=form, run=run, **reasons, **_scoring(form, [run]))
    return {"view": view, "source": sources(form.documents, run), "text": _as_text(form, run)}


def _run(service: Service, form: Form, model: str, is_wanted: Callable[[], bool], **options: Any) -> Result:
    """The model's result, with what the page says of it and of each sentence."""
    documents, query = form.documents, form.query.strip() if model in service.takes_query else ""
    request = {"documents": documents, "query": query}
    result, seconds = service.answer(model, request, is_wanted, return_all=True, **form.budget, **options)
    if not result["all_sentences"]:
        raise ValueError("There is no sentence in this text.")
    whole = {sentence_key(entry): entry for entry in result["all_sentences"]}
    for number, entry in enumerate(result["sentences"], 1):
        file, is_cut = documents[entry["document"]].file, entry["end"] < whole[sentence_key(entry)]["end"]
        entry |= {"number": number, "is_cut": is_cut, "shown": collapse(entry["text"]) + " […]" * is_cut}
        entry |= {"citation": citation(entry, file), "place": place(entry, file)} if form.cite else {}
    return result | {
        "model": model,
        "query": query,
        "seconds": seconds,
        "words": count_words(result["summary_text"]),
        "language_name": language_of(result["language"]).name or result["language"],
        "is_unanswered": seems_unanswered(result),
    }


def _as_text(form: Form, run: Result) -> str:
    lines = [f"{entry['shown']} {entry.get('citation', '')}".strip() for entry in run["sentences"]]
    notice = ["Nothing seems to answer this question. These are the nearest sentences."] * run["is_unanswered"]
    question = [f"Question: {collapse(run['query'])}", *notice, ""] if run["query"] else []
    return "\n".join([*question, *lines, ""])


def _compare(service: Service, form: Form, is_wanted: Callable[[], bool]) -> str:
    runs = [_run(service, form, model, is_wanted) for model in service.models]
    choosers = Counter(sentence_key(entry) for run in runs for entry in run["sentences"])
    for run in runs:
        for entry in run["sentences"]:
            entry["is_shared"] = choosers[sentence_key(entry)] > 1
    return render("compare.html", service=service, form=form, runs=runs, **_scoring(form, runs))


def _scoring(form: Form, runs: list[Result]) -> dict[str, Any]:
    """Each model's ROUGE-1, ROUGE-2 and ROUGE-L against the reference, or why there is none."""
    if len(form.reference) > MAX_REFERENCE_CHARACTERS:
        fault = f"Your own summary is over the limit of {MAX_REFERENCE_CHARACTERS:,} characters, so nothing is scored."
        return {"rouge": {}, "reference_fault": fault}
    lines = "\n".join(collapse(form.reference[start:end]) for start, end in split_sentences(form.reference))
    scores = {run["model"]: compute_rouge([as_lines(run)], [lines], language=run["language"]) for run in runs if lines}
    return {"rouge": {model: [100 * score["f1"] for score in own.values()] for model, own in scores.items()}}
