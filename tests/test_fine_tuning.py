import csv
import random
import re

import pytest
import torch
from datasets import Dataset
from helpers import ARTICLE, corpus, sentence, tiny_model
from huggingface_hub import ModelCard
from transformers import AutoModel

from hf_extsum import ExtractiveTrainer, ExtractiveTrainingArguments, checkpoint
from hf_extsum.training.validation import set_aside

ROWS = [(f"{row['article']} The zorblax{n} met the flumgrist.", row["highlights"]) for n, row in enumerate(corpus(60))]


def loaded(architecture, folder):
    tiny_model(architecture).save_pretrained(folder)
    return AutoModel.from_pretrained(folder)


@pytest.mark.parametrize("name", ["coversum", "neusum-cnndm", "srsum-duc"])
def test_one_command_from_a_spreadsheet(name, command, tmp_path, caplog):
    with (tmp_path / "mine.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows([("Text", "Summary"), *ROWS, ("No summary here.", "")])
    status, output, _ = command(
        "train", "--model", name, "--data", tmp_path / "mine.csv", "--output-dir", tmp_path / "a"
    )
    assert status == 0
    assert "Skipped 1 of 55" in caplog.text
    table = {row[0]: row[1:] for row in (re.findall(r"[\w.-]+", line) for line in output.splitlines()[-3:])}
    assert list(table) == ["Lead-1", "Before", "After"]
    assert float(table["After"][1]) > float(table["Before"][1])

    model, base = AutoModel.from_pretrained(tmp_path / "a"), AutoModel.from_pretrained(checkpoint(name))
    assert model.processor.words[: base.config.vocab_size] == base.processor.words
    assert "flumgrist" in model.processor.words
    assert "zorblax7" not in model.processor.words
    assert len(model.summarize(model.processor(ROWS[0][0]))[0]["sentences"]) == 1
    card = ModelCard.load(tmp_path / "a" / "README.md")
    assert [result.metric_value for result in card.data.eval_results] == list(map(float, table["After"][:3]))
    assert f"fine-tuned from {name}" in card.text


def test_longer_summaries_are_learnt_too(architecture, tmp_path):
    rng = random.Random(0)
    documents = [[sentence(rng) for _ in range(25)] for _ in range(20)]
    rows = [{"documents": [" ".join(own)], "references": [" ".join(own[::3])]} for own in documents]
    model = loaded(architecture, tmp_path)
    ExtractiveTrainer(model, ExtractiveTrainingArguments(str(tmp_path / "a"), max_steps=30), train_dataset=rows).train()
    assert len(model.summarize(model.processor(rows[0]))[0]["sentences"]) >= 7


def test_words_and_length_can_be_kept(architecture, tmp_path):
    model, rows = loaded(architecture, tmp_path), [{"documents": [text], "references": [gist]} for text, gist in ROWS]
    before, scores = model.fingerprint(), model(**model.processor(ARTICLE)).scores
    ExtractiveTrainer(model, ExtractiveTrainingArguments(learn_words=False, learn_length=False), train_dataset=rows)
    assert model.fingerprint() == before
    ExtractiveTrainer(model, ExtractiveTrainingArguments(learn_length=False), train_dataset=rows)
    assert "flumgrist" in model.processor.words
    assert model(**model.processor(ARTICLE)).scores.equal(scores)


def test_no_text_is_on_both_sides_of_validation():
    rows = [{"documents": [text], "references": [gist] * (n > 0)} for text, gist in ROWS[:30] for n in range(3)]
    train, validation = set_aside(Dataset.from_list(rows), seed=0)
    assert (len(train), len(validation)) == (84, 6)
    taught = {row["documents"][0] for row in train if row["references"]}
    assert all(row["references"] and row["documents"][0] not in taught for row in validation)


def test_validation_rows_that_give_no_loss(tmp_path):
    rows = [{"documents": [text], "references": [gist]} for text, gist in ROWS[:4]]
    args, unrelated = ExtractiveTrainingArguments(str(tmp_path), max_steps=1), [{**rows[0], "references": ["Ferry"]}]
    trainer = ExtractiveTrainer(tiny_model("neusum"), args, train_dataset=rows, eval_dataset=unrelated)
    trainer.train()
    assert trainer.evaluate()["eval_rouge2"] == 0


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_fine_tuning_on_cuda(architecture, tmp_path):
    model, rows = loaded(architecture, tmp_path), [{"documents": [text], "references": [gist]} for text, gist in ROWS]
    trainer = ExtractiveTrainer(model, ExtractiveTrainingArguments(str(tmp_path / "a")), train_dataset=rows)
    before = trainer.evaluate(rows)["eval_loss"]
    trainer.train()
    assert model.device.type == "cuda"
    assert trainer.evaluate(rows)["eval_loss"] < before
