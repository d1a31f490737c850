"""Target preparation and training, and NeuSum on `nn.GRU` for comparison."""

import io
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

import datasets
import torch
from experiments.corpora import Corpora
from experiments.output import Output
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

import hf_extsum
from hf_extsum.data.columns import Row
from hf_extsum.models.recurrent import BiGRU

from .timing import fresh, load, peak_megabytes, seconds

_ROWS, _WARM_UP = 640, 64
_RUNS = {
    "coversum": ("coversum", False, False),
    "srsum-duc": ("srsum-duc", False, False),
    "neusum-cnndm": ("neusum-cnndm", False, False),
    "neusum-cnndm, `--bf16`": ("neusum-cnndm", False, True),
    "NeuSum on packed `nn.GRU`": ("neusum-cnndm", True, False),
}


class PlainGRU(nn.Module):
    """`BiGRU`'s two methods, as they are usually written."""

    def __init__(self, like: BiGRU) -> None:
        super().__init__()
        self.gru = nn.GRU(len(like.input_weights[0]), like.hidden_size, batch_first=True, bidirectional=True)

    def last_states(self, table: Tensor, rows: Tensor, first: Tensor, lengths: Tensor) -> Tensor:
        places = (first[:, None] + torch.arange(int(lengths.max()))).clamp(max=len(rows) - 1)
        words = nn.functional.embedding(rows[places], table)
        _, states = self.gru(pack_padded_sequence(words, lengths.clamp(min=1), True, enforce_sorted=False))
        return states.transpose(0, 1).flatten(1)

    def forward(self, inputs: Tensor, lengths: Tensor) -> Tensor:
        padded = pad_sequence(list(inputs.split(lengths.tolist())), True)
        states, _ = pad_packed_sequence(self.gru(pack_padded_sequence(padded, lengths, True, False))[0], True)
        return states[torch.arange(states.shape[1]) < lengths[:, None]]


def report(data: Corpora, work: Path, output: Output) -> None:
    rows = data.part("cnndm/raw").select(range(_ROWS + _WARM_UP)).to_list()
    found = {label: fresh(_time_training, *run, rows) for label, run in _RUNS.items()}
    plain = list(found.values())[-1][1]
    cells = [
        [label, f"{targets:,.0f}", f"{rate:,.0f}", f"{rate / plain:.1f}" * ("neusum" in label.lower()), f"{peak:,}"]
        for label, (targets, rate, peak) in found.items()
    ]
    output.table(
        "speed-training", ["Articles a second", "Targets, one core", "Training", "x `nn.GRU`", "Peak MB"], cells
    )


def _time_training(name: str, is_plain: bool, bf16: bool, rows: list[Row]) -> tuple[float, float, int]:
    datasets.disable_progress_bars()
    model = load(name).model
    if is_plain:
        model.sentence_encoder, model.document_encoder = map(PlainGRU, (model.sentence_encoder, model.document_encoder))
    trainers = []
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        settings = {
            "num_train_epochs": 1,
            "save_strategy": "no",
            "disable_tqdm": True,
            "fine_tune": False,
            "use_cpu": True,
            "bf16": bf16,
        }
        args = hf_extsum.ExtractiveTrainingArguments(folder, **settings)

        def prepare(part: list[Row]) -> None:
            trainers.append(hf_extsum.ExtractiveTrainer(model, args, train_dataset=part))

        for part in (rows[:_WARM_UP], rows[_WARM_UP:]):
            preparing, training = seconds(prepare, part), seconds(trainers[-1].train)
    return _ROWS / preparing, len(trainers[-1].train_dataset) / training, peak_megabytes()
