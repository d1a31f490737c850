"""Training arguments whose defaults come from the model."""

import copy
from dataclasses import dataclass, field
from typing import Any, Self

import torch
from transformers import TrainingArguments

# What each of these is when neither the user nor the model's recipe sets it.
_FALLBACKS = {
    "learning_rate": 1e-3,
    "per_device_train_batch_size": 16,
    "num_train_epochs": 3,
    "max_grad_norm": 1.0,
    "optim": "adamw_torch_fused",
    "lr_scheduler_type": "linear",
    "weight_decay": 0.0,
    "warmup_steps": 0,
    "embedding_rate_factor": 1.0,
}


def _from_recipe() -> Any:
    return field(default=None, metadata={"help": "Default: the model's recipe."})


@dataclass
class ExtractiveTrainingArguments(TrainingArguments):
    """`TrainingArguments` that follow the model's recipe, validate each epoch and keep the best checkpoint."""

    learning_rate: float | None = _from_recipe()
    per_device_train_batch_size: int | None = _from_recipe()
    num_train_epochs: float | None = _from_recipe()
    max_grad_norm: float | None = _from_recipe()
    optim: str | None = _from_recipe()
    lr_scheduler_type: str | None = _from_recipe()
    weight_decay: float | None = _from_recipe()
    warmup_steps: float | None = _from_recipe()
    embedding_rate_factor: float | None = field(
        default=None, metadata={"help": "The embeddings' learning rate over the rest's. Default: the model's recipe."}
    )

    fine_tune: bool | None = field(
        default=None, metadata={"help": "Whether the model is already trained. Default: yes, if it was loaded."}
    )
    learn_words: bool = field(default=True, metadata={"help": "In fine-tuning, add the data's common new words."})
    learn_length: bool = field(default=True, metadata={"help": "In fine-tuning, take the data's length of summary."})

    eval_strategy: str | None = field(default=None, metadata={"help": "Default: each epoch, given validation data."})
    save_strategy: str | None = field(default=None, metadata={"help": "Default: at each validation, or each epoch."})
    load_best_model_at_end: bool | None = field(default=None, metadata={"help": "Default: yes, if it validates."})
    metric_for_best_model: str | None = field(default="rouge2", metadata={"help": "rouge1, rouge2, rougeLsum or loss."})
    save_total_limit: int | None = field(default=2, metadata={"help": "Checkpoints to keep, the best among them."})
    overwrite_output_dir: bool = field(default=False, metadata={"help": "Replace a model that is in the folder."})
    preprocessing_num_workers: int | None = field(
        default=None, metadata={"help": "Processes that prepare the targets. Default: one a core, on large data."}
    )

    def __post_init__(self) -> None:
        # Without this, CPU processes under `accelerate launch` each believe that they are alone.
        self.use_cpu: bool = self.use_cpu or not torch.accelerator.is_available()
        self._defaulted = [name for name in _FALLBACKS if getattr(self, name) is None]
        for name in self._defaulted:
            setattr(self, name, _FALLBACKS[name])

        self.eval_steps: float | None
        self._validates_by_default = self.eval_strategy is None and not self.eval_steps
        if self.eval_strategy is None:
            self.eval_strategy = "steps" if self.eval_steps or self.save_strategy == "steps" else "epoch"
        if self.save_strategy is None:
            self.save_strategy = "steps" if self.eval_strategy == "steps" or self._sets_save_steps else "epoch"
        if self.save_strategy == "steps" and self._sets_save_steps and self._validates_by_default:
            self.eval_strategy, self.eval_steps = "steps", self.save_steps
        elif self.eval_strategy == self.save_strategy == "steps" and not self._sets_save_steps:
            self.save_steps: float = self.eval_steps or self.logging_steps
        if self.load_best_model_at_end is None:
            self.load_best_model_at_end = self.eval_strategy != "no" and self.save_strategy in (
                self.eval_strategy,
                "best",
            )
        super().__post_init__()

    @property
    def _sets_save_steps(self) -> bool:
        return bool(self.save_steps != TrainingArguments.save_steps)

    def resolved(self, recipe: dict[str, Any], *, has_validation: bool) -> Self:
        """A copy in which the recipe fills what the user left open."""
        resolved = copy.copy(self)
        for name in self._defaulted:
            if name in recipe and getattr(self, name) == _FALLBACKS[name]:
                setattr(resolved, name, recipe[name])
        if self._validates_by_default and not has_validation:
            resolved.eval_strategy, resolved.load_best_model_at_end = "no", False
        return resolved
