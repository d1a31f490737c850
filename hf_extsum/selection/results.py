"""From a search to the result that users get."""

from pathlib import PurePath
from typing import Any

from ..text.source import Sentence, Source
from .budget import cut_length
from .gains import Gains
from .options import Options
from .reading import collapse
from .search import Search

Result = dict[str, Any]


def build_result(gains: Gains, options: Options) -> Result:
    """Selects, and describes the summary in plain Python values."""
    source = gains.source
    search = Search(gains, options).run()
    chosen = {number: source.sentences[number] for number in search.chosen}
    if search.must_cut:
        chosen[search.chosen[-1]] = _cut_last(search, options)
    entries: dict[int, Result] = {}
    for rank, (number, sentence) in enumerate(chosen.items()):
        if sentence.text:  # or not even one character of it fitted
            entries[number] = _describe(gains, number, sentence) | {"rank": rank}
            if options.explain:
                named = gains.explain(number).items()
                entries[number]["explanation"] = {name: [span._asdict() for span in spans] for name, spans in named}

    ordered = [entries[number] for number in sorted(entries)]
    summary = " ".join(collapse(entry["text"]) for entry in ordered)
    result: Result = {"summary_text": summary, "sentences": ordered, "language": source.language}
    if gains.relevance:
        result["relevance"] = gains.relevance.whole
    if options.return_all:
        result["all_sentences"] = [_describe(gains, *numbered) for numbered in enumerate(source.sentences)]
    return result


def empty_result(source: Source, options: Options) -> Result:
    """Of an input without a sentence."""
    result: Result = {"summary_text": "", "sentences": [], **({"relevance": 0.0} if source.query else {})}
    return result | ({"all_sentences": []} if options.return_all else {})


def as_lines(result: Result) -> str:
    """The summary with one sentence a line, as ROUGE takes it."""
    return "\n".join(collapse(sentence["text"]) for sentence in result["sentences"])


def citation(sentence: Result, file: str | None = None) -> str:
    """Such as "(report.pdf, p. 3, Findings)", from all that is known of the sentence's place; "" if nothing is."""
    parts = citation_parts(sentence, file)
    return f"({collapse(', '.join(parts))})" if parts else ""


def citation_parts(sentence: Result, file: str | None = None) -> list[str]:
    """Those of its file, page, time, section and speaker that are known."""
    parts = [sentence.get("file", file)]
    if "page" in sentence:
        parts.append(page_label(sentence["page"], parts[0]))
    if "time" in sentence:
        minutes, seconds = divmod(int(sentence["time"]), 60)
        parts.append(f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}")
    parts += " > ".join(sentence.get("section", ())), sentence.get("speaker")
    return list(filter(None, parts))


def page_label(page: int, file: str | None) -> str:
    return f"{'slide' if PurePath(file or '').suffix.lower() == '.pptx' else 'p.'} {page}"


def sentence_key(sentence: Result) -> tuple[int, int]:
    """The same for its entries in `sentences` and `all_sentences`, and in any model's result."""
    return sentence["document"], sentence["index"]


def _describe(gains: Gains, number: int, sentence: Sentence) -> Result:
    return {
        "text": sentence.text,
        "document": sentence.document,
        "index": sentence.position,
        "start": sentence.start,
        "end": sentence.end,
        "score": float(gains.scores[number]),
        **({"relevance": float(gains.relevance.sentences[number])} if gains.relevance else {}),
        **gains.source.place(sentence),
    }


def _cut_last(search: Search, options: Options) -> Sentence:
    """The longest start of the last-chosen sentence with which the summary fits."""
    *others, last = search.chosen
    before, after = ([search.texts[n] for n in sorted(others) if (n > last) == side] for side in (False, True))
    sentence, limit = search.gains.source.sentences[last], options.size_limit or 0
    length = cut_length(
        sentence.text,
        lambda start: options.size(" ".join([*before, collapse(start), *after])) <= limit,
        inside_words=options.cut_last and bool(options.max_bytes),
    )
    return sentence._replace(end=sentence.start + length, text=sentence.text[:length])
