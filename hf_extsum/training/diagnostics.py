"""Signs of a network that has collapsed, which a falling loss does not show."""

from typing import Any

from torch import Tensor, nn
from transformers import Trainer
from transformers.trainer_utils import TrainOutput

_EXAMPLES = 16


class DiagnosingTrainer(Trainer):
    """Logs, with each training loss, the model's `diagnose` on a few fixed examples, and `least_moved`.

    That is the least `movement`, since `train` was called, of the matrices that the loss has reached. Each matrix's own
    figure is too much for a terminal, and goes only into `state.log_history`, as `moved/NAME`.
    """

    def train(self, *args: Any, **kwargs: Any) -> TrainOutput:
        self._start = {name: weight.to("cpu", copy=True) for name, weight in _matrices(self.model).items()}
        self._reached: set[str] = set()
        return super().train(*args, **kwargs)

    def training_step(self, *args: Any, **kwargs: Any) -> Tensor:
        loss = super().training_step(*args, **kwargs)
        weights = self.model.named_parameters()
        self._reached |= {name for name, weight in weights if name in self._start and weight.grad is not None}
        return loss

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if not logs.keys() & {"loss", "train_loss"}:
            return super().log(logs, start_time)
        size = len(self.train_dataset)
        batch = self.data_collator([self.train_dataset[row] for row in range(0, size, -(-size // _EXAMPLES))])
        moved = {f"moved/{name}": movement(self._start[name], now.cpu()) for name, now in _matrices(self.model).items()}
        logs |= self.model.diagnose(**self._prepare_inputs(batch))
        logs["least_moved"] = min((moved[f"moved/{name}"] for name in self._reached), default=0.0)
        super().log(logs, start_time)
        self.state.log_history[-1] |= moved
        return None


def movement(start: Tensor, now: Tensor) -> float:
    """The size of the change over that of the larger matrix: 0 for none, and 1 or more if nothing is left of it."""
    return float((now - start).norm() / start.norm().maximum(now.norm()).clamp(min=1e-12))


def _matrices(model: nn.Module) -> dict[str, Tensor]:
    return {name: own.detach() for name, own in model.named_parameters() if own.requires_grad and own.dim() > 1}
