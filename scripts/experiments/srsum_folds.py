"""The SRSum paper's protocol: a model for each test year, trained on the task's other years."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from transformers import set_seed

from hf_extsum import (
    ExtractiveProcessor,
    ExtractiveTrainer,
    ExtractiveTrainingArguments,
    SRSumConfig,
    SRSumModel,
    load_glove,
)
from hf_extsum.data.columns import Row
from hf_extsum.models.base import Targets
from hf_extsum.models.batch import IGNORED, Example
from hf_extsum.models.srsum.targets import RougeTargets
from hf_extsum.selection.results import Result
from hf_extsum.summarizer import Summarizer
from hf_extsum.text.batch import encode
from hf_extsum.text.source import Source, parse_input
from hf_extsum.text.vocabulary import UNKNOWN, Vocabulary
from hf_extsum.training.examples import prepare_examples

from .corpora import DEVELOPMENT, GENERIC_YEARS, QUERY_YEARS, Corpora, without
from .runs import remembered, scores

_RELATIONS = {"CSRSum": "context", "TSRSum": "title", "QSRSum": "query"}
_NO_RELATIONS = {f"use_{name}": False for name in _RELATIONS.values()}
# Every variant has the same targets and the same selection.
_PAPERS_NETWORK = {
    name: value for name, value in SRSumConfig.earlier_defaults.items() if name not in ("length_exponent", "novelty")
}
_ADAGRAD = {"optim": "adagrad", "learning_rate": 0.01, "embedding_rate_factor": 5.0, "lr_scheduler_type": "constant"}

_NO_MATCHES = {"use_matches": False}

# Each variant's settings. The development fold compares these, from the whole model down to the paper's.
DEPARTURES: dict[str, dict[str, Any]] = {
    "SRSum": {},
    "with length_exponent 0": {"length_exponent": 0},
    "without the matches": _NO_MATCHES,
    "without normalize_relations": _NO_MATCHES | {"normalize_relations": False},
    "without identity_start": _NO_MATCHES | {"identity_start": False},
    "with attention_scale 1": _NO_MATCHES | {"attention_scale": 1},
    "with embedding_dropout 0.5": _NO_MATCHES | {"embedding_dropout": 0.5},
    "the paper's network": _PAPERS_NETWORK,
    "with AdaGrad": _PAPERS_NETWORK,
    "with AdaGrad and 20 sentences a step": _PAPERS_NETWORK,
    "without all relations": _NO_RELATIONS,
    "SFSum": _NO_RELATIONS | {"use_prior": False},
}
VARIANTS = DEPARTURES | {
    **{f"without {name}": {f"use_{part}": False} for name, part in _RELATIONS.items()},
    "without the relations' networks": {f"use_{name}_network": False for name in _RELATIONS.values()},
}
_ARGUMENTS = {"with AdaGrad": _ADAGRAD, "with AdaGrad and 20 sentences a step": _ADAGRAD | {"num_train_epochs": 2}}
_SENTENCES_A_STEP = {"with AdaGrad and 20 sentences a step": 20}
_DIAGNOSED_CLUSTERS = 8


class Fold:
    """Rows to train on and rows to score on. All the variants and seeds share their preparation."""

    def __init__(self, folder: Path, glove: Path, train: list[Row], test: list[Row]) -> None:
        self.folder, self.glove, self.train_rows, self.test_rows = folder, glove, train, test
        self.has_queries = any(row["query"] for row in train)
        self._examples: dict[Targets, list[Example]] = {}

    def result(self, variant: str, seed: int) -> dict[str, Any]:
        """`scores` [clusters, metrics], the `correlation` with `truth`, and the diagnostics' `signs`."""

        def run() -> dict[str, Any]:
            model = self.model(variant, seed)
            signs = model.diagnose(**model.require_processor()(self.sources[:_DIAGNOSED_CLUSTERS]))
            fit = np.corrcoef(self.predictions(model), self.truth)[0, 1]
            return {"scores": self.scores(model), "correlation": fit, "signs": signs}

        result: dict[str, Any] = remembered(self.folder / f"{variant} {seed}.json", run)
        return result

    def scores(self, model: SRSumModel) -> np.ndarray:
        """[clusters, metrics] The test rows are cut into sentences once, and not for every model."""

        def system(_: object, **options: Any) -> Iterator[Result]:
            for source in self.sources:
                own = source if model.config.use_query else replace(source, query="")
                yield from Summarizer(model).summarize_sources([own], **options)

        return scores(system, self.test_rows)

    def predictions(self, model: SRSumModel) -> np.ndarray:
        """[sentences] of all the test clusters."""
        with model.evaluating():
            return np.concatenate([model.score(encode(model.vocabulary, [own]))[0].numpy() for own in self.sources])

    @cached_property
    def truth(self) -> np.ndarray:
        """[sentences] ROUGE-2 as the paper has it, scaled within each cluster."""
        pairs = zip(self.sources, self.test_rows, strict=True)
        targets = ((RougeTargets()(source, row["references"]), source) for source, row in pairs)
        return np.concatenate([own["labels"] if own else np.zeros(len(source.sentences)) for own, source in targets])

    def model(self, variant: str, seed: int) -> SRSumModel:
        """Only the first full model is kept on disk, for the figures."""
        kept = self.folder / "model" if (variant, seed) == ("SRSum", 0) else None
        if kept and (kept / "model.safetensors").exists():
            return SRSumModel.from_pretrained(kept)
        print(f"Training {self.folder.name}: {variant}, seed {seed}", file=sys.stderr)
        model = self._untrained(VARIANTS[variant], seed)
        if (targets := model.targets()) not in self._examples:
            prepared = prepare_examples(self.train_rows, model)
            self._examples[targets] = [{name: values.copy() for name, values in own.items()} for own in prepared]
        examples, size = self._examples[targets], _SENTENCES_A_STEP.get(variant)
        with TemporaryDirectory() as scratch, redirect_stdout(sys.stderr):
            quiet = {"save_strategy": "no", "logging_strategy": "no", "disable_tqdm": True}
            args = ExtractiveTrainingArguments(scratch, seed=seed, **quiet, **_ARGUMENTS.get(variant, {}))
            trainer = ExtractiveTrainer(model, args.resolved(model.recipe, has_validation=False))
            trainer.train_dataset = _in_steps(examples, size, seed) if size else examples
            trainer.train()
        if kept:
            model.save_pretrained(kept)
        return model.eval()

    @cached_property
    def sources(self) -> list[Source]:
        return [parse_input(row) for row in self.test_rows]

    @cached_property
    def _vectors(self) -> tuple[ExtractiveProcessor, torch.Tensor]:
        """As in the paper, a word is unknown only if GloVe lacks it. Rows that no text would read are left out."""
        glove = load_glove(self.glove)
        every = Vocabulary(ExtractiveProcessor(list(glove)).words)
        rows = self.train_rows + self.test_rows
        texts = {text for row in rows for text in (*row["documents"], *(row["titles"] or ()), row["query"]) if text}
        words = [every.words[row] for row in np.unique(every.encode(list(texts)).ids) if row != UNKNOWN]
        return ExtractiveProcessor(words), torch.from_numpy(np.stack([glove[word] for word in words]))

    def _untrained(self, settings: Mapping[str, Any], seed: int) -> SRSumModel:
        set_seed(seed)
        processor, vectors = self._vectors
        model = SRSumModel(
            SRSumConfig(vocab_size=len(processor.words), use_query=self.has_queries).with_settings(settings)
        )
        model.set_processor(processor)
        model.embeddings.weight.detach()[1:] = vectors
        return model


def _in_steps(examples: Sequence[Example], size: int, seed: int) -> list[Example]:
    """A cluster once for each `size` of its sentences, with only their labels, so that its TF and DF stay whole."""
    rng, steps = np.random.default_rng(seed), []
    for example in examples:
        parts = rng.permutation(len(example["labels"])) // size
        for part in range(parts.max() + 1):
            steps.append(example | {"labels": np.where(parts == part, example["labels"], np.float32(IGNORED))})
    return steps


def paper_folds(data: Corpora, work: Path) -> dict[str, Fold]:
    folds = {}
    for year in data.years:
        task = GENERIC_YEARS if year in GENERIC_YEARS else QUERY_YEARS
        others = [other for other in task if other != year and other in data.years]
        train = _rows(data, *others, unseen=(year, DEVELOPMENT))
        folds[year] = Fold(work / "srsum-folds" / year, data.glove, train, _rows(data, year))
    return folds


def development_fold(data: Corpora, work: Path) -> Fold:
    """DUC 2006 has four references a cluster, so it shows small differences that the 2001 training set hides."""
    train = _rows(data, "2001", "2002", unseen=(DEVELOPMENT,))
    return Fold(work / "srsum-folds" / "development", data.glove, train, without("query", data.duc("2006")))


def _rows(data: Corpora, *years: str, unseen: tuple[str, ...] = ()) -> list[Row]:
    """As in the paper, first sentences stand in for the titles of the generic years."""
    rows = data.duc(*years, unseen=unseen)
    return without("titles", rows) if years[0] in GENERIC_YEARS else rows
