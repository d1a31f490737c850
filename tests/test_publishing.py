"""The real huggingface_hub client against a server on loopback."""

import json
import os
import re
import runpy
import time
from pathlib import Path

import pytest
from helpers import ARTICLE, ARTICLE_FILE, ROOT, corpus, python, tiny_model
from huggingface_hub import ModelCard
from test_pipeline import chosen, load
from transformers import AutoModel, pipeline

from hf_extsum import ExtractiveProcessor, ExtractiveTrainer, ExtractiveTrainingArguments, checkpoint
from hf_extsum.hub.shipped import shipped_names

# The first is between huggingface_hub and its HTTP client.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:Training made the model")
FILES = {
    "README.md",
    "config.json",
    "load_hf_extsum.py",
    "model.safetensors",
    "processor_config.json",
    "provenance.json",
}


def test_every_model_loads_by_id_in_a_new_process(hub, command, tmp_path):
    for name in shipped_names():
        assert command("push", name, name)[:2] == (0, f"Published {hub.url}/someone/{name}\n")
        assert set(hub.files[f"someone/{name}"]) == FILES
    code = f"""
import json
from transformers import AutoModel, pipeline
text, results = open({str(ARTICLE_FILE)!r}).read(), []
for name in {list(hub.files)}:
    model = AutoModel.from_pretrained(name, trust_remote_code=True)
    results += model.summarize(model.processor(text))
    results += pipeline("summarization", model=name, trust_remote_code=True, device="cpu")(text)
print(json.dumps(results))
"""
    env = {**os.environ, "HF_ENDPOINT": hub.url, "HF_HUB_OFFLINE": "0", "HF_HOME": str(tmp_path)}
    expected = [load(name)(ARTICLE)[0] for name in shipped_names() for _ in range(2)]
    assert chosen(json.loads(python("-c", code, env=env))) == chosen(expected)


def test_every_way_to_push_gives_the_same_files_and_nothing_private(hub, command, tmp_path):
    tiny_model("neusum").save_pretrained(tmp_path / "start")
    rows = [{"documents": [row["article"]], "references": [row["highlights"]]} for row in corpus(12)]
    args = ExtractiveTrainingArguments(str(folder := tmp_path / "mine"), max_steps=2, push_to_hub=True, fine_tune=False)
    model = AutoModel.from_pretrained(tmp_path / "start")
    trainer = ExtractiveTrainer(model, args, train_dataset=rows, eval_dataset=rows[:3])
    (folder / "data.json").write_text(json.dumps(rows))
    trainer.train()
    trainer.save_model()
    expected = hub.files.pop("someone/mine")
    assert set(expected) == FILES
    assert len(ModelCard(expected["README.md"].decode()).data.eval_results) == 3
    assert not any(str(tmp_path).encode() in data or b"announced that" in data for data in expected.values())

    from_folder = type(load("coversum"))(AutoModel.from_pretrained(folder))
    for push in (trainer.push_to_hub, lambda: model.push_to_hub("mine"), lambda: from_folder.push_to_hub("mine")):
        push()
        assert hub.files.pop("someone/mine") == expected
    with (folder / "README.md").open("a") as card:
        card.write("A note of mine.\n")
    command("push", folder, "someone/mine")
    assert hub.files["someone/mine"]["README.md"] == expected["README.md"] + b"A note of mine.\n"


def edit_card(files, old, new):
    assert old.encode() in files["README.md"]
    files["README.md"] = files["README.md"].replace(old.encode(), new.encode())


def test_a_card_keeps_what_was_edited_on_the_hub(hub):
    AutoModel.from_pretrained(checkpoint("srsum-duc")).push_to_hub("someone/mine")
    edit_card(files := hub.files["someone/mine"], "## Results", "My own paragraph.\n\n## Results")
    edit_card(files, "language: en", "language: fr\nmine: 1")
    edited, model = files["README.md"], AutoModel.from_pretrained("someone/mine")
    model.push_to_hub("someone/mine")
    assert files["README.md"] == edited

    model.mlp[0].bias.data += 1
    model.add_model_tags("legal")
    model.push_to_hub("someone/mine", tags="draft")
    card = ModelCard(files["README.md"].decode())
    assert (card.data.language, card.data["mine"], card.data.tags[-2:]) == ("fr", 1, ["legal", "draft"])
    assert "My own paragraph." in card.text
    assert card.data.eval_results is None
    assert "None are recorded for these weights" in card.text

    files["README.md"] = b"All my own."
    AutoModel.from_pretrained(checkpoint("srsum-duc")).push_to_hub("someone/mine")
    assert files["README.md"] == b"All my own."


def test_edits_in_the_folder_go_up_until_the_hub_has_its_own(hub, command, data_file, tmp_path):
    tiny_model("neusum").save_pretrained(tmp_path / "start")
    card = tmp_path / "mine" / "README.md"
    train = "train", "--model", tmp_path / "start", "--data", data_file, "--output-dir", card.parent, "--max-steps"
    command(*train, 1)
    written = card.read_text()
    for note in ("A frist note.\n", "A first note.\n"):
        card.write_text(written + note)
        command("push", card.parent, "mine")
        assert hub.files["someone/mine"]["README.md"].decode().endswith(note)
    command(*train, 6, "--learning-rate", 0.03, "--overwrite-output-dir")
    assert card.read_text().endswith(note)
    assert card.read_text() != written + note
    edit_card(hub.files["someone/mine"], "first note", "note from the Hub")
    assert "edited on the Hub" in command("push", card.parent, "mine")[2]
    assert hub.files["someone/mine"]["README.md"].endswith(b"A note from the Hub.\n")


def test_a_push_never_costs_the_model(hub, command, refusal, data_file, tmp_path):
    tiny_model("neusum").save_pretrained(tmp_path / "start")
    command("push", tmp_path / "start", "open")
    train = (
        "train",
        "--model",
        tmp_path / "start",
        "--data",
        data_file,
        "--max-steps",
        2,
        "--push-to-hub",
        "--output-dir",
    )
    assert "--hub-model-id" in refusal(*train, tmp_path / "my model")
    assert "is public" in refusal(*train, tmp_path / "open", "--hub-private-repo", "true")
    assert not list(tmp_path.glob("*/checkpoint-*"))
    hub.drops_commits = True
    status, output, messages = command(*train, tmp_path / "mine")
    assert (status, output.startswith("Saved the model")) == (1, True)
    assert "The model is safe" in messages.splitlines()[-1]
    assert FILES | {"trainer_state.json"} <= {path.name for path in (tmp_path / "mine").iterdir()}


def test_a_cached_model_does_not_wait_for_the_hub(hub, command, monkeypatch):
    (model := tiny_model("neusum")).push_to_hub("someone/cached")
    AutoModel.from_pretrained("someone/cached")
    hub.shutdown()
    hub.server_close()
    monkeypatch.setattr(time, "sleep", lambda _: pytest.fail("waited to try again"))
    assert AutoModel.from_pretrained("someone/cached").fingerprint() == model.fingerprint()
    assert ExtractiveProcessor.from_pretrained("someone/cached").words == model.processor.words
    assert pipeline("extractive-summarization", model="someone/cached", device="cpu")(ARTICLE)
    assert command("summarize", ARTICLE_FILE, "--model", "someone/cached")[0] == 0


def test_changed_weights_do_not_keep_the_old_scores(hub, tmp_path):
    model = AutoModel.from_pretrained(checkpoint("srsum-duc"))
    model.mlp[0].bias.data += 1
    model.save_pretrained(tmp_path / "changed", push_to_hub=True)
    card = ModelCard(hub.files["someone/changed"]["README.md"].decode())
    assert card.data.eval_results is None
    assert "fine-tuned from srsum-duc" in card.text
    assert "NIST" in card.text


def test_failures_are_one_clear_line(hub, command, refusal, monkeypatch):
    push = "push", "srsum-duc"
    assert "may not write there" in refusal(*push, "other/model")
    assert command(*push, "someone/hidden", "--private")[0] == command(*push, "someone/open")[0] == 0
    assert hub.private == {"someone/hidden": True, "someone/open": False}
    assert "exists and is public" in refusal(*push, "someone/open", "--private")
    hub.drops_commits = True
    assert f"the connection to {hub.url} failed" in refusal(*push, "someone/model")
    monkeypatch.setenv("HF_TOKEN", "hf_wrong")
    assert "token is not valid" in refusal(*push, "someone/model")
    monkeypatch.delenv("HF_TOKEN")
    assert "hf auth login" in refusal(*push, "someone/model")


def test_a_dry_run_needs_no_token_or_network(command, monkeypatch):
    monkeypatch.delenv("HF_TOKEN", raising=False)
    status, output, _ = command("push", "coversum", "someone/model", "--dry-run")
    assert (status, {line.split()[-1] for line in output.splitlines()}) == (0, FILES)


def test_the_space_holds_all_that_it_runs(hub, command, tmp_path):
    assert command("push", "demo", "someone/demo")[0] == 0
    for name, content in hub.files["someone/demo"].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    assert ModelCard.load(tmp_path / "README.md", ignore_metadata_errors=True).data["app_file"] == "app.py"
    assert not list(tmp_path.rglob("*.pyc"))
    code = "import hf_extsum, hf_extsum.demo.server; print(hf_extsum.checkpoint())"
    assert python("-c", code, cwd=tmp_path).startswith(str(tmp_path.resolve()))


def test_the_space_is_replaced_on_a_free_plan(hub, command, refusal):
    hub.is_unpaid = True
    assert "paid plan" in refusal("push", "demo", "someone/demo", "--private")
    old = {"hf_extsum/checkpoints/old/config.json": b"{}", "logo.png": b"mine"}
    hub.files["someone/demo"] = files = old | {"README.md": b"---\ntitle: Mine\nsdk_version: 1.0.0\n---\nMy words."}
    hub.private["someone/demo"] = True
    assert command("push", "demo", "someone/demo", "--private")[0] == 0
    assert old.keys() & files.keys() == {"logo.png"}
    card = ModelCard(files["README.md"].decode())
    assert (card.data["title"], card.text) == ("Mine", "My words.")
    assert card.data["sdk_version"] != "1.0.0"


def test_generated_files_agree_with_the_recorded_results():
    for path, text in runpy.run_path(str(ROOT / "scripts" / "write_cards.py"))["generated_files"]().items():
        assert path.read_text("utf-8") == text, "run scripts/write_cards.py"


@pytest.mark.parametrize("name", shipped_names())
def test_a_card_has_the_recorded_scores_and_usage_that_runs(name, capsys):
    card = ModelCard.load(ROOT / "model_cards" / f"{name}.md")
    records = [own for own, *_ in json.loads(Path(checkpoint(name), "results.json").read_text()).values()]
    recorded = [100 * r[metric][r["measure"]] for r in records for metric in ("rouge1", "rouge2", "rougeLsum")]
    assert [result.metric_value for result in card.data.eval_results] == pytest.approx(recorded, abs=0.0051)
    exec(re.search(r"```python\n(.*?)```", card.text, re.DOTALL)[1], {})
    assert "bridge" in capsys.readouterr().out
