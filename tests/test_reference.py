"""The reference pages name everything that a user can type, or get back."""

import asyncio
import inspect
import re
from dataclasses import fields

import pytest
from helpers import ROOT

import hf_extsum
from hf_extsum import cli
from hf_extsum.hub.shipped import shipped_names
from hf_extsum.integrations import passages
from hf_extsum.integrations.mcp import build_server
from hf_extsum.integrations.shelf import Shelf
from hf_extsum.selection.options import Options
from hf_extsum.text.document import Block

TOWN = ROOT / "examples" / "town"


def in_code(text):
    """The names and flags that are written as code."""
    return set(re.findall(r"--[\w-]+|\w[\w-]*", " ".join(re.findall(r"`([^`\n]+)`", text))))


def named(page, heading=None):
    text = (ROOT / page).read_text("utf-8")
    if heading:
        text = re.search(rf"^(#+) {heading}\n(.*?)(?=^#(?!\1)#* |\Z)", text, re.DOTALL | re.MULTILINE)[2]
    return in_code(text)


def test_public_names_and_their_parameters():
    assert {*hf_extsum.__all__, "TASK", passages.OFFSETS, passages.RELEVANCE} <= named("docs/api.md")
    lines = (ROOT / "docs" / "api.md").read_text("utf-8").splitlines()
    for name in hf_extsum.__all__:
        if inspect.isfunction(value := getattr(hf_extsum, name)) or name == "ExtractiveTrainer":
            line = next(line for line in lines if f"`{name}(" in line)
            assert set(inspect.signature(value).parameters) <= in_code(line), name
    assert {field.name for field in fields(hf_extsum.Document)} | set(Block._fields) <= named(
        "docs/api.md", "Documents"
    )
    assert set(inspect.get_annotations(hf_extsum.ExtractiveTrainingArguments)) <= named("docs/api.md", "Training")
    assert set(shipped_names()) <= named("docs/models.md")


def test_options():
    options = {field.name for field in fields(Options)} | {"query", "language", "batch_size", "num_workers"}
    assert options <= named("docs/api.md", "Options")


def keys(value):
    if isinstance(value, dict):
        return set(value) | keys(list(value.values()))
    return set().union(*map(keys, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize("model", shipped_names())
def test_result_keys(model):
    summarize = hf_extsum.load_summarizer(model, explain=True, return_all=True)
    documents = [hf_extsum.read_document(path) for path in sorted(TOWN.iterdir())]
    queries = [None, "How much will the repairs cost?"][: 1 + summarize.takes_query]
    found = keys(summarize([{"documents": documents, "query": query} for query in queries]))
    assert {"page", "time", "weight"} <= found <= named("docs/api.md", "Results")


@pytest.mark.parametrize("name", cli._COMMANDS)
def test_flags(name, command):
    flags = set(re.findall(r"^  (--[\w-]+)", command(name, "--help")[1], re.MULTILINE))
    own = {word for word in named("docs/commands.md", name) if word.startswith("--")}
    assert flags
    assert flags <= own | named("docs/commands.md", "Shared flags")
    assert name == "train" or own <= flags  # training has further flags, in --help-all


def test_mcp_tools():
    tools = asyncio.run(build_server(hf_extsum.load_summarizer(), Shelf([str(TOWN)])).list_tools())
    names = {name for tool in tools for name in (tool.name, *tool.input_schema["properties"])}
    assert {"answer", "path"} <= names <= named("docs/retrieval.md", "Give an agent the tools")
