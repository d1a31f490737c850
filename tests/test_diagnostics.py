import pytest
import torch
from helpers import corpus, tiny_model

from hf_extsum import ExtractiveTrainer, ExtractiveTrainingArguments
from hf_extsum.training.diagnostics import movement


def test_movement():
    weight = torch.randn(3, 4)
    assert [movement(start, weight) for start in (weight, 0 * weight, weight / 2)] == pytest.approx([0, 1, 0.5])


def test_a_run_logs_its_diagnostics_and_shows_a_matrix_that_does_not_learn(tmp_path):
    model = tiny_model("neusum", freeze_embeddings=True)
    model.scorer.weight.register_hook(torch.zeros_like)
    rows = [{"documents": [row["article"]], "references": [row["highlights"]]} for row in corpus(8)]
    args = ExtractiveTrainingArguments(str(tmp_path), max_steps=2, logging_steps=1, save_strategy="no", weight_decay=0)
    trainer = ExtractiveTrainer(model, args, train_dataset=rows)
    trainer.train()
    assert ["saturation" in entry for entry in trainer.state.log_history] == [True] * 3
    last = trainer.state.log_history[-1]
    assert last["least_moved"] == last["moved/scorer.weight"] == 0 < last["moved/sentence_projection.weight"]
    assert "moved/embeddings.weight" not in last
