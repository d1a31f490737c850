"""One `Trainer` for every model."""

import atexit
import copy
import time
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from accelerate.utils import gather_object
from datasets import Dataset, concatenate_datasets
from torch import nn
from torch.optim import Optimizer
from torch.utils.data import DataLoader
from transformers import EvalPrediction, TrainingArguments
from transformers.trainer_utils import EvalLoopOutput, PredictionOutput, TrainOutput

from ..data.columns import Row
from ..evaluation.answering import BUDGET, MEASURES, ask, measure
from ..evaluation.protocol import headline_scores, model_system, references_of, run_system
from ..evaluation.question_rows import has_questions, is_usable, training_questions, usable_questions
from ..models.base import ExtractiveModel
from ..models.batch import collate
from ..models.processing import ExtractiveProcessor
from ..rouge.scores import METRICS
from ..selection.results import Result
from .adaptation import check_rows, fine_tuning_recipe, learn_words, length_samples, restore
from .arguments import ExtractiveTrainingArguments, refuse_unsupported
from .diagnostics import DiagnosingTrainer
from .examples import prepare_examples
from .output_dir import OutputFolder, record_of
from .publishing import PublishingTrainer
from .validation import NoGainWarning, as_validated, compare, format_comparison, judge, overall_score

Data: TypeAlias = Dataset | list[Dataset] | list[Row]

_SECONDS_FOR_THREADS = 0.2


class ExtractiveTrainer(DiagnosingTrainer, PublishingTrainer):
    """Trains on the loaders' rows: it prepares the model's targets itself, and validates by ROUGE.

    `train_dataset` and `eval_dataset` each take one `Dataset` or a list of them. Validation reports `rouge1`,
    `rouge2` and `rougeLsum` in 0..1, as the mean over the data sets: F1, or recall where rows carry a limit.
    `compute_metrics` adds to those: it gets the summaries' texts as `predictions`, and the references as `label_ids`.

    A table of questions trains the answer network, and reports `answer_kept`, `answer_first`, `relevance_auc` and
    `score`, which then chooses the checkpoint.

    A model that is already trained first takes the data's length of summary. If it ends worse on validation than it
    began, it is put back as it was.
    """

    def __init__(
        self,
        model: ExtractiveModel | None = None,
        args: TrainingArguments | None = None,
        *,
        train_dataset: Data | None = None,
        eval_dataset: Data | dict[str, Data] | None = None,
        processing_class: ExtractiveProcessor | None = None,
        **kwargs: Any,
    ) -> None:
        if model is None or kwargs.get("model_init"):
            raise ValueError("ExtractiveTrainer takes no model_init, since it prepares data for one model; pass model.")
        if kwargs.get("preprocess_logits_for_metrics"):
            raise ValueError("compute_metrics gets summaries, not logits; leave preprocess_logits_for_metrics out.")
        if processing_class is not None:
            model.set_processor(processing_class)
        args = args or ExtractiveTrainingArguments()
        refuse_unsupported(args)
        self._train_rows = _as_datasets(train_dataset)
        parts = eval_dataset.values() if isinstance(eval_dataset, dict) else [eval_dataset]
        self._validation_rows = [rows for part in parts for rows in _as_datasets(part)]
        for rows in (*self._train_rows, *self._validation_rows):
            check_rows(rows, model)

        # One of this run's own checkpoints has been adapted already.
        own = record_of(model.name_or_path) if OutputFolder(args.output_dir).holds(model.name_or_path) else {}
        given = getattr(args, "fine_tune", None)
        self._is_fine_tuning = own.get("fine_tune", bool(model.name_or_path)) if given is None else given
        size = sum(map(len, self._train_rows))
        if isinstance(args, ExtractiveTrainingArguments):
            recipe = fine_tuning_recipe(model, self._train_rows) if size and self._is_fine_tuning else model.recipe
            args = args.resolved(recipe, has_validation=eval_dataset is not None)
        args.remove_unused_columns = False
        args.prediction_loss_only = True
        # DataParallel would cut the flat tensors apart; several GPUs are for `accelerate launch`.
        args._n_gpu = min(args.n_gpu, 1)
        kwargs.setdefault("data_collator", collate)
        super().__init__(model, args, eval_dataset=eval_dataset, **kwargs)
        model.config.__dict__.pop("use_cache", None)  # the Trainer adds it, for models that generate
        kinds = set(map(has_questions, self._validation_rows)) or {False}
        if True in kinds and self.args.metric_for_best_model == "rouge2":
            self.args.metric_for_best_model = "score"
        self._metric = (self.args.metric_for_best_model or "rouge2").removeprefix("eval_")
        known = (*METRICS,) * (False in kinds) + (*MEASURES, "score") * (True in kinds)
        if self.args.metric_for_best_model and not self._metric.endswith((*known, "loss")) and not self.compute_metrics:
            raise ValueError(f"metric_for_best_model must be {', '.join(known)} or loss, not {self._metric!r}.")

        self.before = copy.deepcopy(model) if size and (self._is_fine_tuning or model.name_or_path) else None
        if size and not own:
            summaries = [rows for rows in self._train_rows if not has_questions(rows)]
            if getattr(args, "learn_words", False):
                learn_words(model, summaries)
            samples = self._is_fine_tuning and getattr(args, "learn_length", True) and length_samples(summaries)
            if samples:
                model.learn_length(samples)
        self._eval_rows: list[Dataset] = []
        self._prepared: dict[tuple[str, ...], Dataset] = {}
        self._comparison = ""
        self.train_dataset = self._examples(self._train_rows, is_training=True) if size else None
        if self.args.world_size > 1:
            # Gloo's threads need the GIL to free their last message, and abort the process if Python has ended.
            # They cannot be joined while the wrapped model holds their group.
            atexit.register(time.sleep, _SECONDS_FOR_THREADS)

    def train(self, resume_from_checkpoint: str | bool | None = None, **kwargs: Any) -> TrainOutput:
        if self.train_dataset is None:
            raise ValueError("There is no train_dataset to train on.")
        if self.model_wrapped is self.model:
            # After an earlier `evaluate`, accelerate would skip its wrapping and processes would not share gradients.
            self.model._is_accelerate_prepared = False
        output = super().train(resume_from_checkpoint, **kwargs)
        self._conclude()
        return output

    def comparison(self) -> str:
        """After `train`: the model's validation scores beside a baseline's, and then whether it got better."""
        return self._comparison

    def _conclude(self) -> None:
        """Notes in the model how it scores now, or puts back the one that it began with."""
        fallback = self.before if self._is_fine_tuning and getattr(self.args, "keeps_best", True) else None
        if _has_diverged(self.model):
            results, gain, verdict = {}, -1.0, "Training made the model worse: it diverged. Lower --learning-rate."
            if fallback is None:
                raise ValueError(verdict)
        else:
            own = compare(self.model, self.before, self._validation_rows) if self.is_world_process_zero() else {}
            results = gather_object([own])[0]
            gain, verdict = judge(results, self._metric)
        scores = results
        if fallback is not None and gain < 0:
            restore(self.model, fallback)
            self._prepared.clear()
            verdict += " The model that it began with is kept, unchanged."
            scores = self.model.current_provenance().results or {name: own[1:] for name, own in results.items()}
        self.model.provenance = replace(self.model.current_provenance(), results=scores)
        self._comparison = "\n\n".join(filter(None, [format_comparison(results), verdict]))
        if self.before is not None and gain <= 0 and self.is_world_process_zero():
            warnings.warn(verdict, NoGainWarning, stacklevel=3)

    def create_optimizer(self, model: nn.Module | None = None) -> Optimizer:
        """Gives the embeddings a learning rate of their own, since most of their rows are seldom updated."""
        is_new, tables = self.optimizer is None, {table.weight for table in self.model.word_tables()}
        optimizer = super().create_optimizer(model)
        for group in list(optimizer.param_groups) if is_new else ():
            if own := [parameter for parameter in group["params"] if parameter in tables]:
                group["params"] = [parameter for parameter in group["params"] if parameter not in tables]
                rate = group["lr"] * getattr(self.args, "embedding_rate_factor", 1)
                optimizer.add_param_group({**group, "params": own, "lr": rate})
        return optimizer

    def create_scheduler(self, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().create_scheduler(*args, **kwargs)
        except TypeError as error:
            raise ValueError(f"--lr-scheduler-kwargs does not suit --lr-scheduler-type: {error}") from error

    def _maybe_log_save_evaluate(self, *args: Any, **kwargs: Any) -> None:
        """Stops at weights that are not numbers, which the Trainer would hide in its logs, and save."""
        control = self.control
        if (control.should_log or control.should_evaluate or control.should_save) and _has_diverged(self.model):
            control.should_training_stop = True
            warnings.warn(f"Training diverged by step {self.state.global_step}, and stops there.", stacklevel=1)
        else:
            super()._maybe_log_save_evaluate(*args, **kwargs)

    def evaluate(self, eval_dataset: Any = None, *args: Any, **kwargs: Any) -> dict[str, float]:
        """Named sets are reported one by one, and their mean too, which chooses the checkpoint."""
        metrics = super().evaluate(eval_dataset, *args, **kwargs)
        if eval_dataset is None and isinstance(self.eval_dataset, dict):
            for metric in (*METRICS, *MEASURES, "loss"):
                if values := [
                    metrics[key] for name in self.eval_dataset if (key := f"eval_{name}_{metric}") in metrics
                ]:
                    metrics[f"eval_{metric}"] = float(np.mean(values))
            metrics |= overall_score(metrics, "eval")
        return metrics

    def get_eval_dataloader(self, eval_dataset: Data | str | None = None) -> DataLoader:
        if eval_dataset is None or isinstance(eval_dataset, str):
            eval_dataset = self.eval_dataset if eval_dataset is None else self.eval_dataset[eval_dataset]
        if eval_dataset is None:
            raise ValueError("There is no eval_dataset to evaluate on.")
        self._eval_rows = list(map(as_validated, _as_datasets(eval_dataset)))
        if (key := tuple(rows._fingerprint for rows in self._eval_rows)) not in self._prepared:
            self._prepared[key] = self._examples(self._eval_rows, is_training=False)
        return super().get_eval_dataloader(self._prepared[key])

    def evaluation_loop(self, *args: Any, metric_key_prefix: str = "eval", **kwargs: Any) -> EvalLoopOutput:
        output = super().evaluation_loop(*args, metric_key_prefix=metric_key_prefix, **kwargs)
        output.metrics.update(self.predict(self._eval_rows, metric_key_prefix=metric_key_prefix).metrics)
        return output

    def predict(
        self, test_dataset: Data, ignore_keys: list[str] | None = None, metric_key_prefix: str = "test"
    ) -> PredictionOutput:
        """The pipeline's result for each row, and ROUGE over the rows that have references, or the questions' measure.

        Each process takes its share of the rows, through the pipeline and in full precision, as users would.
        """
        system, sets = model_system(self.model), _as_datasets(test_dataset)
        results, means, asked = [], [], []
        for rows in sets:
            share = np.array_split(np.arange(len(rows)), self.args.world_size)[self.args.process_index]
            if has_questions(rows):
                outcomes = gather_object(ask(system, list(rows.with_format(None).select(share)), BUDGET))
                results += [result for result, _ in outcomes]
                asked.append(measure([own for row, (_, own) in zip(rows, outcomes, strict=True) if is_usable(row)]))
                continue
            outcomes = gather_object(
                [(result, _headline(row, result)) for row, result in run_system(system, rows.select(share), {})]
            )
            results += [result for result, _ in outcomes]
            if scores := [score for _, score in outcomes if score is not None]:
                means.append(np.mean(scores, 0))
        metrics = dict(zip(METRICS, np.mean(means, 0).tolist(), strict=True)) if means else {}
        for name in MEASURES:
            if values := [own[name] for own in asked if name in own]:
                metrics[name] = float(np.mean(values))
        if self.compute_metrics and metrics:
            references = [references_of({"references": [], **row}) for rows in sets for row in rows]
            metrics |= self.compute_metrics(EvalPrediction([result["summary_text"] for result in results], references))
        metrics = {f"{metric_key_prefix}_{name}": value for name, value in metrics.items()}
        return PredictionOutput(results, None, metrics | overall_score(metrics, metric_key_prefix))

    def _examples(self, sets: list[Dataset], *, is_training: bool) -> Dataset:
        workers = getattr(self.args, "preprocessing_num_workers", None)
        prepare = partial(
            prepare_examples, workers=workers, is_training=is_training, with_questions=any(map(has_questions, sets))
        )
        parts = (
            training_questions(usable_questions(rows.with_format(None)))
            if is_training and has_questions(rows)
            else rows
            for rows in sets
        )
        return concatenate_datasets([prepare(rows, self.model) for rows in parts])


def _has_diverged(model: nn.Module) -> bool:
    return not all(weight.isfinite().all() for weight in model.parameters())


def _headline(row: Row, result: Result) -> np.ndarray | None:
    return headline_scores(row, result) if row.get("references") and references_of(row) else None


def _as_datasets(data: Data | None) -> list[Dataset]:
    if data is None or isinstance(data, Dataset):
        return [] if data is None else [data]
    if isinstance(data, Mapping) or not isinstance(data, Iterable):
        raise ValueError(f"Expected a Dataset or a list of them, not {type(data).__name__}; choose one split.")
    items = list(data)
    return items if items and isinstance(items[0], Dataset) else [Dataset.from_list(items)]
