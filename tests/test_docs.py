"""Runs each page's examples in order, as a reader would, and compares what they print with what the page shows.

A `text` block after a `sh` block is its output, and so are the comment lines below a `print`. `...` is any text.
"""

import doctest
import importlib
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sysconfig
import threading
import tomllib
import zipfile
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from helpers import ROOT, corpus, write_glove, write_jsonl
from hub_server import USER

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```(?:\n\n```text\n(.*?)^```)?", re.DOTALL | re.MULTILINE)
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore:Training made the model")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return str(free.getsockname()[1])


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    """Small stand-ins for what the examples download. A folder that is named like a Hub id is taken for it."""
    from transformers import BertConfig, BertForSequenceClassification, BertTokenizer

    folder = tmp_path_factory.mktemp("downloads")
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    reranker = folder / "cross-encoder" / "ms-marco-MiniLM-L6-v2"
    BertForSequenceClassification(BertConfig(vocab_size=5, num_labels=1, **sizes)).save_pretrained(reranker)
    for tokenizer in (reranker, folder / "openai-community" / "gpt2"):
        BertTokenizer().save_pretrained(tokenizer)
    (news := folder / "abisee" / "cnn_dailymail").mkdir(parents=True)
    write_jsonl(news / "test.jsonl", corpus(5))
    with zipfile.ZipFile(folder / "glove.6B.zip", "w") as archive:
        archive.write(write_glove(folder / "vectors.txt", size=50), "glove.6B.50d.txt")
    return folder


@pytest.fixture
def stand_ins(downloads, hub, tmp_path, monkeypatch):
    """Moves into a folder like a clone, and gives what replaces each address and name of the pages."""
    shutil.copytree(downloads, tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo")
    handler = partial(SimpleHTTPRequestHandler, directory=ROOT / "examples" / "town")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as web:
        threading.Thread(target=web.serve_forever, args=(0.01,), daemon=True).start()
        yield {
            "https://example.org": f"http://127.0.0.1:{web.server_port}",
            "my-name/": f"{USER}/",
            "$HOST": "127.0.0.1",
            "29500": free_port(),
            "7860": free_port(),
            ".venv/bin/": "",
        }
        web.shutdown()


@pytest.fixture
def shell(stand_ins, command, monkeypatch):
    """Runs one line, and gives its messages and then its output."""

    def in_bash(*lines):
        start = partial(subprocess.Popen, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        running = [stack.enter_context(start(["bash", "-eo", "pipefail", "-c", line])) for line in lines]
        for process in running:
            stack.callback(process.kill)
        printed = [process.communicate(timeout=300)[0] for process in running]
        assert not any(process.returncode for process in running), printed
        return printed[0]

    def serve_demo(words):
        start = subprocess.Popen([*words, "--port", stand_ins["7860"]], stdout=subprocess.PIPE, text=True)
        stack.callback(stack.enter_context(start).kill)
        assert f"http://127.0.0.1:{stand_ins['7860']}" in start.stdout.readline()

    def run(line):
        words = shlex.split(line, comments=True)
        if "venv" in words or words[:2] == ["pip", "install"]:  # .ci/run installs, by the README's lines
            assert set(",".join(re.findall(r'"\.\[(.*?)\]"', line)).split(",")) <= {"", *EXTRAS}
            assert "hf-extsum[" not in line, "the package is not on PyPI"
        elif "$DATA" in line:
            check_recipe(words, monkeypatch)
        elif "$RANK" in line:
            return in_bash(*(line.replace("$RANK", rank) for rank in "01"))
        elif words[:2] == ["hf-extsum", "demo"]:
            serve_demo(words)
        elif words[0] == "hf-extsum" and "|" not in words:  # in this process, which has imported torch already
            status, output, messages = command(*words[1:])
            assert status == 0, messages
            return messages + output
        else:
            return in_bash(line)
        return ""

    with ExitStack() as stack:
        yield run


def check_recipe(words, monkeypatch):
    """These run for hours on licensed data, so only their arguments are checked."""
    if words[:2] == ["hf-extsum", "train"]:
        from hf_extsum.cli.train import _parser

        _parser(everything=False).parse_args(words[2:])
        return
    monkeypatch.syspath_prepend(ROOT / "scripts")
    script = importlib.import_module(Path(words[1]).stem)
    assert words[2:4] == ["--data", "$DATA"]
    assert set(words[4:]) <= {*script.PARTS, "--update-docs"}


def assert_shown(shown, printed):
    assert doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS), printed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_print_what_the_page_shows(page, stand_ins, shell, capsys):
    text, names = page.read_text("utf-8"), {}
    for written, local in stand_ins.items():
        text = text.replace(written, local)
    for language, code, shown in BLOCK.findall(text):
        assert language in ("sh", "python", "json"), code
        if language == "sh":
            printed = "".join(map(shell, filter(str.strip, code.replace("\\\n", "").splitlines())))
            assert_shown(shown or "...", printed)
        elif language == "python":
            capsys.readouterr()
            exec(code, names)
            assert_shown("".join(re.findall(r"^# (.*\n)", code, re.MULTILINE)), capsys.readouterr().out)
        else:
            json.loads(code)
    for recipe in re.findall(r"`(python scripts/(?:reproduce|benchmark)\.py\s[^`]*)`", text):
        shell(" ".join(recipe.split()))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), (target, anchor)


def test_the_readme_leads_to_every_page_and_the_source_names_no_other():
    pages = {f"docs/{page.name}" for page in PAGES[1:]}
    assert set(re.findall(r"docs/[\w-]+\.md", PAGES[0].read_text("utf-8"))) == pages
    for path in (*ROOT.glob("hf_extsum/**/*.py"), *ROOT.glob("scripts/**/*.py")):
        assert set(re.findall(r"docs/[\w-]+\.md", path.read_text("utf-8"))) <= pages, path
