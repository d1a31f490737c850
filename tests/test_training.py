import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from helpers import ARTICLE_FILE, ROOT, corpus, tiny_model, tiny_settings, two_machines, write_jsonl
from one_step import one_step
from safetensors import safe_open
from safetensors.torch import load_file
from transformers import AutoModel, TrainerCallback

from hf_extsum import ExtractiveTrainer, ExtractiveTrainingArguments, load_corpus, load_glove
from hf_extsum.models.architectures import ARCHITECTURES
from hf_extsum.training.examples import prepare_examples


def new_model(architecture, data_file, glove_file, folder):
    settings = [f"{name}={value}" for name, value in tiny_settings(architecture).items() if "answer" not in name]
    return [
        "--architecture",
        architecture,
        "--data",
        data_file,
        "--glove",
        glove_file,
        "--output-dir",
        folder,
        "--config",
        *settings,
    ]


@pytest.fixture
def flags(data_file, tmp_path):
    """Fine-tuning at one step an epoch."""
    tiny_model("neusum").save_pretrained(tmp_path / "start")
    flags = ["train", "--model", tmp_path / "start", "--data", data_file, "--output-dir", tmp_path / "out"]
    return [*flags, "--per-device-train-batch-size", 64]


def test_two_processes_give_the_gradients_of_one(tmp_path):
    two_machines(ROOT / "tests" / "one_step.py", tmp_path)
    for architecture in ARCHITECTURES:
        expected, _, rouge = one_step(architecture, tmp_path, batch_size=8, accumulation=1)
        facts = safe_open(tmp_path / f"{architecture}.gradients", "pt").metadata()
        assert facts["world_size"] == "2"
        assert float(facts["rouge2"]) == pytest.approx(rouge)
        assert expected["embeddings.weight"].abs().max() > 1e-4
        torch.testing.assert_close(load_file(tmp_path / f"{architecture}.gradients"), expected, atol=2e-6, rtol=1e-4)


def test_the_script_under_accelerate(data_file, glove_file, tmp_path):
    flags = new_model("neusum", data_file, glove_file, tmp_path / "out")
    output = two_machines(
        ROOT / "scripts" / "train.py", *flags, "--num_train_epochs", 1, "--per_device_train_batch_size", 6
    )
    assert output.count("Saved the model") == 1
    assert (
        json.loads((tmp_path / "out" / "trainer_state.json").read_text())["global_step"] == 3
    )  # 36 rows, 2 x 6 a step


def test_a_new_model_learns(architecture, glove_file, tmp_path, command):
    flags = new_model(architecture, write_jsonl(tmp_path / "a.jsonl", corpus(200)), glove_file, tmp_path / "out")
    quick = ["--learning-rate", 0.03, "--num-train-epochs", 10, "--per-device-train-batch-size", 16]
    status, output, _ = command("train", *flags, *quick)
    assert (status, output.splitlines()[0]) == (0, f"Saved the model in {tmp_path / 'out'}")
    model = AutoModel.from_pretrained(tmp_path / "out")
    results = model.summarize(model.processor([row["article"] for row in corpus(20, seed=1)]), num_sentences=1)
    assert sum("announced" in result["summary_text"] for result in results) >= 15  # chance is about 3
    assert output.splitlines()[-1].startswith("The new model is better than the first sentences")
    assert "unseen" not in model.processor.words
    assert not list((tmp_path / "out").rglob("*.bin"))


def test_frozen_embeddings_stay_gloves(data_file, glove_file, tmp_path, command):
    command("train", *new_model("neusum", data_file, glove_file, tmp_path / "out"), "--freeze-embeddings")
    model = AutoModel.from_pretrained(tmp_path / "out")
    vector = model.embeddings.weight[model.processor.words.index("bridge")]
    assert vector.tolist() == load_glove(glove_file, size=8)["bridge"].tolist()


def test_a_model_is_not_overwritten_unasked(flags, data_file, tmp_path, command, refusal):
    assert "no checkpoint" in refusal(*flags, "--resume")
    assert command(*flags, "--num-train-epochs", 3)[0] == 0
    weights = (tmp_path / "out" / "model.safetensors").read_bytes()
    assert "already holds a model" in refusal(*flags)
    trainer = ExtractiveTrainer(
        tiny_model("neusum"), ExtractiveTrainingArguments(str(tmp_path / "out")), train_dataset=load_corpus(data_file)
    )
    with pytest.raises(FileExistsError):
        trainer.train()
    assert (tmp_path / "out" / "model.safetensors").read_bytes() == weights
    assert command(*flags, "--num-train-epochs", 4, "--resume")[0] == 0
    assert (tmp_path / "out" / "checkpoint-4").exists()
    assert command(*flags, "--num-train-epochs", 1, "--overwrite-output-dir")[0] == 0
    assert [path.name for path in (tmp_path / "out").glob("checkpoint-*")] == ["checkpoint-1"]


class Crash(TrainerCallback):
    def on_step_end(self, args, state, control, **kwargs):
        if state.global_step == 5:
            raise KeyboardInterrupt


def test_resuming_gives_the_same_weights(architecture, data_file, tmp_path):
    def trainer(name, **keywords):
        args = ExtractiveTrainingArguments(
            str(tmp_path / name), per_device_train_batch_size=8, max_steps=8, save_steps=3
        )
        return ExtractiveTrainer(tiny_model(architecture), args, train_dataset=load_corpus(data_file), **keywords)

    (whole := trainer("whole")).train()
    with pytest.raises(KeyboardInterrupt):
        trainer("parts", callbacks=[Crash()]).train()
    (resumed := trainer("parts")).train(resume_from_checkpoint=True)
    torch.testing.assert_close(resumed.model.state_dict(), whole.model.state_dict())


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("more", [[], ["--overwrite-output-dir"], ["--save-total-limit", 1], ["--resume"]])
def test_other_files_are_left_alone(more, flags, tmp_path, command):
    names = "checkpoint-500/model.safetensors", "checkpoint-500/trainer_state.json", "checkpoint-notes/mine.txt"
    mine = dict.fromkeys([*names, "checkpoint-3/config.json", "training_args.bin", "README.md"], b"mine")
    for name, content in mine.items():
        (tmp_path / "out" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "out" / name).write_bytes(content)
    assert command(*flags, "--num-train-epochs", 3, *more)[0] == 0
    assert mine.items() <= files_in(tmp_path / "out").items()
    assert len(list((tmp_path / "out").glob("checkpoint-*/optimizer.pt"))) == (1 if 1 in more else 2)
    assert not list((tmp_path / "out").glob(".*"))


@pytest.mark.parametrize("name", ["provenance.json", "trainer_state.json", "processor_config.json"])
def test_a_file_in_the_models_way_is_named(name, flags, tmp_path, refusal):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / name).write_text("mine")
    assert name in refusal(*flags)
    assert files_in(tmp_path / "out") == {name: b"mine"}


def test_resuming_after_a_kill_at_any_moment(flags, tmp_path, command, monkeypatch):
    """A kill leaves the folder as it is, so it is copied around each step that writes, moves or deletes."""
    out, moments = tmp_path / "out", []

    def watched(function):
        def call(*args, **kwargs):
            for result in (lambda: None, lambda: function(*args, **kwargs)):
                result = result()
                if (files := files_in(out)) not in moments:
                    moments.append(files)
            return result

        return call

    flags = [*flags[:-1], 16, "--max-steps", 4, "--save-steps", 2, "--save-total-limit", 1, "--learning-rate", 0.03]
    with monkeypatch.context() as patch:
        for owner, name in ((torch, "save"), (Path, "rename"), (Path, "replace")):
            patch.setattr(owner, name, watched(getattr(owner, name)))
        assert command(*flags)[0] == 0
    whole = files_in(out)
    assert any(name.endswith("optimizer.pt") for files in moments for name in files)
    for files in moments[:: len(moments) // 8] + moments[-1:]:
        shutil.rmtree(out)
        out.mkdir()
        for name, content in files.items():
            (out / name).parent.mkdir(parents=True, exist_ok=True)
            (out / name).write_bytes(content)
        assert command(*flags, "--resume")[0] == 0, list(files)
        for name in ("model.safetensors", "provenance.json", "README.md"):
            assert (out / name).read_bytes() == whole[name], list(files)


def test_an_interrupted_run(flags, tmp_path, command, refusal):
    out, flags = tmp_path / "out", [*flags, "--num-train-epochs", 2]
    command(*flags)
    (out / "config.json").unlink()
    assert re.search("--resume.*checkpoint-1, checkpoint-2", refusal("summarize", ARTICLE_FILE, "--model", out))
    other = write_jsonl(tmp_path / "other.jsonl", corpus(40, seed=1))
    before = files_in(out)
    for change, cause in (
        (["--data", other], "other data"),
        (["--config", "temperature=3"], "other model settings"),
        (["--gradient-accumulation-steps", 2], "other batch"),
    ):
        status, _, messages = command(*flags, *change, "--resume")
        assert status == 1
        assert cause in messages.splitlines()[-1]
    assert files_in(out) == before
    (out / "checkpoint-2" / "optimizer.pt").write_bytes(b"cut short")
    status, _, messages = command(*flags, "--resume")
    assert status == 0
    assert "checkpoint-1." in messages
    assert sorted(path.name for path in out.glob("checkpoint-*")) == ["checkpoint-1", "checkpoint-2"]


def test_the_best_checkpoint_is_kept(data_file, tmp_path):
    # Validation rewards the sentences that training teaches the model to avoid, so its best epoch is not the last.
    validation = [
        {"documents": [r["article"]], "references": [r["article"].replace(r["highlights"], "")]} for r in corpus(30, 1)
    ]
    args = ExtractiveTrainingArguments(str(tmp_path / "out"), learning_rate=0.02, num_train_epochs=12)
    trainer = ExtractiveTrainer(
        tiny_model("neusum"), args, train_dataset=load_corpus(data_file), eval_dataset=validation
    )
    trainer.train()
    scores = [entry["eval_rouge2"] for entry in trainer.state.log_history if "eval_rouge2" in entry]
    assert trainer.evaluate()["eval_rouge2"] == max(scores) > scores[-1]
    assert len(trainer.predict(validation).predictions) == 30


def test_the_recipe_fills_only_what_is_left_open(tmp_path):
    args = ExtractiveTrainer(tiny_model("neusum"), ExtractiveTrainingArguments(str(tmp_path), max_grad_norm=1.0)).args
    assert (args.max_grad_norm, args.per_device_train_batch_size) == (1.0, 32)


def test_workers_prepare_the_same_examples(tmp_path):
    rows, model = load_corpus(write_jsonl(tmp_path / "a.jsonl", corpus(210))), tiny_model("neusum")
    assert prepare_examples(rows, model, workers=2).to_list() == prepare_examples(rows, model).to_list()


def test_useless_rows_are_counted(tmp_path, caplog):
    useless = [{"article": "", "highlights": "Rain."}, {"article": "It rained.", "highlights": None}]
    model = tiny_model("neusum")
    assert len(prepare_examples(load_corpus(write_jsonl(tmp_path / "a.jsonl", useless + corpus(3))), model)) == 3
    assert "Skipped 2 of 5" in caplog.text
    with pytest.raises(ValueError, match="No row"):
        prepare_examples(load_corpus(write_jsonl(tmp_path / "b.jsonl", useless)), model)


@pytest.mark.parametrize(
    "flag",
    [
        "--label-smoothing-factor 0.1",
        "--neftune-noise-alpha 5",
        "--hub-strategy checkpoint",
        "--gradient-checkpointing true",
        "--deepspeed a.json",
        "--report-to wandb",
        "--per-device-train-batch-size 0",
    ],
)
def test_a_flag_that_cannot_work_is_refused(flag, flags, refusal):
    assert flag.split()[0] in refusal(*flags, *flag.split())


def test_weights_that_are_not_numbers_are_never_saved(flags, tmp_path, command):
    flags += ["--learning-rate", "inf", "--num-train-epochs", 5, "--save-strategy", "no"]
    status, _, messages = command(*flags, "--fine-tune", "false")
    assert (status, "diverged" in messages.splitlines()[-1], files_in(tmp_path / "out")) == (1, True, {})
    status, output, _ = command(*flags)
    assert (status, "diverged" in output) == (0, True)
    assert AutoModel.from_pretrained(tmp_path / "out").fingerprint() == tiny_model("neusum").fingerprint()


def test_the_trainers_other_arguments(data_file, tmp_path):
    def shortest(prediction):
        assert prediction.label_ids == list(rows["references"])
        return {"shortest": min(map(len, prediction.predictions))}

    rows = load_corpus(data_file)
    args = ExtractiveTrainingArguments(str(tmp_path / "out"), max_steps=1, metric_for_best_model="shortest")
    with pytest.raises(ValueError, match="model_init"):
        ExtractiveTrainer(model_init=lambda: tiny_model("neusum"), args=args)
    with pytest.raises(ValueError, match="metric_for_best_model"):
        ExtractiveTrainer(tiny_model("neusum"), args)
    trainer = ExtractiveTrainer(
        tiny_model("neusum"), args, train_dataset=rows, eval_dataset=rows, compute_metrics=shortest
    )
    trainer.train()
    assert trainer.state.best_metric == min(len(r["summary_text"]) for r in trainer.predict(rows).predictions)


def test_the_help_is_short_and_says_what_is_stored(command):
    short, whole = command("train", "--help")[1], command("train", "--help-all")[1]
    assert len(short.splitlines()) < 70
    assert "plain text" in " ".join(short.split())
    assert "--adam-beta1" not in short
    assert whole.index("--validation-data") < whole.index("--adam-beta1")


@pytest.mark.parametrize("processes", [1, 2])
def test_processes_on_mps_share_the_cpu(processes, monkeypatch):
    monkeypatch.setattr("torch.accelerator.is_available", lambda: True)
    monkeypatch.setattr("torch.accelerator.current_accelerator", lambda **_: SimpleNamespace(type="mps"))
    monkeypatch.setattr("transformers.TrainingArguments.__post_init__", lambda _: None)  # it would wait for the other
    monkeypatch.setenv("WORLD_SIZE", str(processes))
    assert ExtractiveTrainingArguments().use_cpu == (processes > 1)


def test_mistakes_in_the_command(data_file, glove_file, tmp_path, refusal):
    flags = ["train", *new_model("neusum", data_file, glove_file, tmp_path / "out")]
    assert "no setting 'tempratur'" in refusal(*flags, "tempratur=3")
    assert "kl_direction" in refusal(*flags, "kl_direction=sideways")
    assert "--output-dir" in refusal("train", "--model", "neusum-cnndm", "--data", data_file)
    assert "--bogus" in refusal(*flags, "--bogus")
    data_file.write_text("{oops")
    assert "line 1" in refusal(*flags)
