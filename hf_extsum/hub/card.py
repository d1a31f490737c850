"""Writes a model's card, for shipped and trained models alike."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from huggingface_hub import EvalResult, ModelCardData
from huggingface_hub.repocard import REGEX_YAML_BLOCK

from ..markdown import literal, markdown_table, percent
from .credits import DATA, METHODS, SCORED_ON
from .provenance import Provenance
from .shipped import shipped_names

FILE = "README.md"
MARKER = "<!-- hf-extsum card"
METRIC_NAMES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeLsum": "ROUGE-L"}

_MEASURES = {"f1": "F1", "recall": "recall"}
_ANSWER_NAMES = {"answer_kept": "Answer kept in 100 words", "answer_first": "Answer is the one sentence"}
_CITATION = """@software{hf_extsum,
  title = {hf\\_extsum: extractive summarization for the Hugging Face ecosystem},
  year = {2027}
}"""


def write_card(provenance: Provenance, config: Any, location: str | None) -> str:
    """`location` is what users give as `model`: a Hub id, a folder's name, or None for a shipped model."""
    metadata, parts = card_parts(provenance, config, location)
    return join_card(metadata, "\n\n".join(parts.values()) + "\n")


def marker(provenance: Provenance) -> str:
    return f"{MARKER} {provenance.fingerprint[:16]} -->"


def card_parts(provenance: Provenance, config: Any, location: str | None) -> tuple[dict[str, Any], dict[str, str]]:
    """The metadata, and the parts of the text in order."""
    name, method = (location or provenance.name or "").split("/")[-1], METHODS[config.model_type]
    base = provenance.base_model
    languages = sorted({code for key in provenance.data if key in DATA for code in DATA[key].languages.split()})
    metadata = ModelCardData(
        language=languages if len(languages) > 1 else "en",
        license="apache-2.0" if provenance.name else None,  # a trained model's is for its author to choose
        library_name="transformers",
        pipeline_tag="summarization",
        tags=["extractive-summarization", "hf-extsum", config.model_type],
        datasets=[hub_id for key in provenance.data if key in DATA and (hub_id := DATA[key].hub_id)] or None,
        base_model=None if base in shipped_names() else base,
        model_name=name,
        eval_results=list(_eval_results(provenance)) or None,
    )
    scope = " for any language" if len(languages) > 1 else " for English"
    usage = _usage(json.dumps(location) if location else f'hf_extsum.checkpoint("{name}")', config.use_query)
    return metadata.to_dict(), {
        "marker": marker(provenance),
        "title": f"# {literal(name)}",
        "about": f"An extractive summarizer{scope}: text in, its own best sentences out, on a CPU. "
        f"{method.name} {method.summary}{', with or without a query' if config.use_query else ''}."
        + (f" This one is fine-tuned from {literal(base)}." if base else ""),
        "needs": "## Usage\n\nIt needs the `hf-extsum` package, which is not on PyPI: "
        "install it from the project's repository, or from a wheel built there.",
        "usage": usage,
        "results heading": "## Results",
        "results": _results(provenance),
        "data heading": "## Training data",
        "data": _training_data(provenance),
        "limits": "## Limits\n\n"
        "- It has word vectors for English alone, and reads other languages by their counts, shapes and positions.\n"
        "- A sentence taken out of its context can mislead, and nothing checks that the source is true.\n"
        f"- {method.limits}\n"
        "- ROUGE counts shared words. No person has rated these summaries.",
        "citation": "## Citation\n\n```bibtex\n" + "\n".join(filter(None, [_CITATION, method.paper])) + "\n```",
    }


def read_card(folder: Path) -> str:
    return (folder / FILE).read_text("utf-8-sig", "replace") if (folder / FILE).is_file() else ""


def split_card(text: str) -> tuple[dict[str, Any], str]:
    """The metadata and the text. `ModelCard` would drop metadata that it does not understand."""
    if not (found := REGEX_YAML_BLOCK.search(text)):
        return {}, text
    try:
        return dict(yaml.safe_load(found[2]) or {}), text[found.end() :]
    except (yaml.YAMLError, ValueError, TypeError) as error:
        raise ValueError(f"The metadata at the top of {FILE} is not valid YAML: {error}") from None


def join_card(metadata: dict[str, Any], body: str) -> str:
    return f"---\n{yaml.safe_dump(metadata, sort_keys=False, allow_unicode=True)}---\n{body}"


def _usage(model: str, use_query: bool) -> str:
    asking = '\nprint(summarize(text, query="Is there a ferry?", num_sentences=1)[0]["summary_text"])' * use_query
    return f"""```python
import hf_extsum  # registers the task
from transformers import pipeline

summarize = pipeline("extractive-summarization", model={model})
text = (
    "The town will close its harbour bridge for repairs in April. "
    "Engineers found cracks in two of the bridge's piers last autumn. "
    "A free ferry will cross the harbour while the work goes on."
)
print(summarize(text, num_sentences=2)[0]["summary_text"]){asking}
```"""


def _scored_on(key: str) -> tuple[str, str, str]:
    return SCORED_ON.get(key, (key, "private", "validation"))


def _eval_results(provenance: Provenance) -> Iterator[EvalResult]:
    for key, [record, *_] in provenance.results.items():
        (name, kind, split), measure = _scored_on(key), record["measure"]
        if measure == "answers":
            scores = [(metric, label, record[metric]) for metric, label in _ANSWER_NAMES.items()]
        else:
            scores = [(m, f"{label} {_MEASURES[measure]}", record[m][measure]) for m, label in METRIC_NAMES.items()]
        for metric, label, value in scores:
            yield EvalResult(
                task_type="question-answering" if measure == "answers" else "summarization",
                dataset_type=kind,
                dataset_name=name,
                dataset_config=None if key in SCORED_ON else key,  # a name alone does not keep two sets apart
                dataset_split=split,
                metric_type=metric,
                metric_name=label,
                metric_value=float(percent(value)),
            )


def _results(provenance: Provenance) -> str:
    if not provenance.results:
        return "None are recorded for these weights. `hf-extsum evaluate --model M --data DATA` measures them."
    asked = {key: records for key, records in provenance.results.items() if records[0]["measure"] == "answers"}
    summaries = {key: records for key, records in provenance.results.items() if key not in asked}
    parts = [write(results) for write, results in ((_rouge_results, summaries), (_answer_results, asked)) if results]
    chosen = " The same rows chose the checkpoint, so the model's figures are a little high."
    return "\n\n".join(parts) + chosen * (not provenance.name)


def _answer_results(results: dict[str, Any]) -> str:
    rows = []
    for key, (own, *_, bm25) in results.items():
        scores = (" / ".join(percent(record[metric]) for metric in _ANSWER_NAMES) for record in (own, bm25))
        rows.append([literal(_scored_on(key)[0]), f"{own['rows']:,}", *scores])
    note = "How often the answer is kept in 100 words / is the one sentence (%), with its passage among distractors."
    return f"{markdown_table(['Data', 'Questions', 'This model', 'BM25'], rows)}\n\n{note}"


def _rouge_results(results: dict[str, Any]) -> str:
    rows = []
    for key, (own, *others) in results.items():
        lead = next(record for record in others if record["system"].startswith("Lead"))
        scores = (" / ".join(percent(r[metric][r["measure"]]) for metric in METRIC_NAMES) for r in (own, lead))
        rows.append([literal(_scored_on(key)[0]), f"{own['rows']:,}", _MEASURES[own["measure"]], *scores])
    notes = ["ROUGE-1 / -2 / -L as ROUGE-1.5.5 counts them, with stemming."]
    if "cnndm/sentences" in results:
        notes.append(
            "The CNN/Daily Mail figures are on a part of that corpus and are not comparable with published ones: "
            "compare the margin over the first sentences."
        )
    table = markdown_table(["Data", "Rows", "Measure", "This model", "The first sentences"], rows)
    return f"{table}\n\n{' '.join(notes)}"


def _training_data(provenance: Provenance) -> str:
    rows = [[DATA[key].name, DATA[key].terms] for key in provenance.data if key in DATA]
    if provenance.own_rows or not provenance.name:
        size = f"{provenance.own_rows:,} rows" if provenance.own_rows else "Any further data"
        rows.append([f"{size} that the model's author chose", "Not recorded"])
    return (
        markdown_table(["Data", "Terms"], rows) + "\n\nThe model holds single words of that data, but none of its text."
    )
