import io
import json
import random
from pathlib import Path

import pytest
from helpers import ARTICLE, ARTICLE_FILE, corpus, write_jsonl
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import hf_extsum
from hf_extsum.readers.encoding import decode

TEXT = ARTICLE.replace('"Nobody wanted this,"', "“Nobody at the café wanted this,”")


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("utf-8", "\r")],
)
def test_files_as_people_save_them(encoding, line_end, tmp_path):
    (tmp_path / "a.txt").write_text(TEXT, encoding=encoding, newline=line_end)
    assert hf_extsum.read_document(tmp_path / "a.txt").text == TEXT


@given(st.text(st.characters(min_codepoint=160, max_codepoint=0x9FFF), max_size=6), st.booleans())
def test_utf_8_is_never_taken_for_anything_else(odd, is_long):
    text = f'<meta charset="latin1"> The café {odd} shut.' + ARTICLE * is_long
    assert decode(text.encode()) == text


def test_summarize(command, monkeypatch):
    status, output, messages = command("summarize", ARTICLE_FILE, "--sentences", 2)
    assert (status, messages, len(output.splitlines())) == (0, "", 2)
    assert all(line in ARTICLE for line in output.splitlines())
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(ARTICLE.encode("utf-16"))))
    assert command("summarize", "-", "--sentences", 2)[1] == output


def test_several_files(command, tmp_path):
    (other := tmp_path / "b.txt").write_text("The ferry is free.")
    assert f"\n\n==> {other} <==\nThe ferry is free.\n" in command("summarize", ARTICLE_FILE, other)[1]
    results = list(map(json.loads, command("summarize", ARTICLE_FILE, other, "--json", "--words", 40)[1].splitlines()))
    assert results[1]["summary_text"] == "The ferry is free."
    together = json.loads(command("summarize", ARTICLE_FILE, other, "--together", "--json", "--ratio", 1)[1])
    assert [sentence["document"] for sentence in together["sentences"]] == [0] * 19 + [1]


def test_a_folder_with_an_unreadable_file(command, tmp_path):
    (tmp_path / "inner").mkdir()
    files = {
        "a.pdf": "%PDF-",
        "inner/b.md": "# Ferry\n\nThe *ferry* is free.",
        "c.png": "",
        "~$d.docx": "",
        "e.txt": "Rain.",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    status, output, messages = command("summarize", tmp_path, "--json")
    assert status == 1
    assert [(result["file"], result["summary_text"]) for result in map(json.loads, output.splitlines())] == [
        (str(tmp_path / "e.txt"), "Rain."),
        (str(tmp_path / "inner" / "b.md"), "The ferry is free."),
    ]
    assert "a.pdf: it is damaged" in messages
    assert "c.png" in messages
    assert "d.docx" not in messages


def test_the_html_report(command, refusal, tmp_path):
    markup = "<script>alert(1)</script> & <img src='x'> are text."
    (source := tmp_path / "a&b.txt").write_text(f"{ARTICLE}\n{markup}")
    for _ in range(2):  # an earlier report is replaced, and is not read as an input
        status, output, _ = command("summarize", tmp_path, "--html", tmp_path / "report.html")
    page = html.parse(tmp_path / "report.html").getroot()
    assert status == 0
    assert [mark.text for mark in page.iter("mark")] == output.splitlines()[1:]
    assert [heading.text for heading in page.iter("h2")] == [str(source)]
    assert markup in page.text_content()
    assert not page.xpath("//script | //@src")
    assert page.xpath("//@href") == [f"#{anchor}" for anchor in page.xpath("//mark/@id")]
    assert "not an earlier report" in refusal("summarize", ARTICLE_FILE, "--html", source)


def test_mistakes_give_one_line(refusal, tmp_path):
    (tmp_path / "noise.bin").write_bytes(random.Random(0).randbytes(3000))
    (tmp_path / "zeros.txt").write_bytes(bytes(64))
    assert "missing.txt: No such file" in refusal("summarize", tmp_path / "missing.txt")
    assert "unsupported" in refusal("summarize", tmp_path / "noise.bin")
    assert "unsupported" in refusal("summarize", tmp_path / "zeros.txt")
    (tmp_path / "empty").mkdir()
    assert "holds no text" in refusal("summarize", tmp_path / "empty")
    assert "neusum-cnndm" in refusal("summarize", ARTICLE_FILE, "--model", "neusom")
    assert "no config.json" in refusal("summarize", ARTICLE_FILE, "--model", tmp_path)
    assert "--words must be a whole number of 1 or more" in refusal("summarize", ARTICLE_FILE, "--words", 0)
    assert "--tokens needs --token-counter" in refusal("evaluate", "--data", ARTICLE_FILE, "--tokens", 9)
    assert "needs --query" in refusal("summarize", ARTICLE_FILE, "--min-relevance", 0.1)
    assert "not allowed with" in refusal("summarize", ARTICLE_FILE, "--words", 9, "--ratio", 0.1)
    assert "invalid choice" in refusal("shorten")
    assert "No such file" in refusal("evaluate", "--data", tmp_path / "missing.jsonl")


def test_evaluate(command, tmp_path):
    rows = corpus(30)
    data = write_jsonl(tmp_path / "a.jsonl", rows)
    status, output, _ = command("evaluate", "--model", "neusum-cnndm", "--data", data, "--sentences", 1, "--json")
    records = {record["system"]: record for record in map(json.loads, output.splitlines())}
    assert status == 0
    assert {"neusum-cnndm", "Lead", "TextRank", "Oracle"} <= set(records)
    assert records["Oracle"]["rouge2"]["f1"] == 1

    firsts = [row["article"].split(" today.")[0] + " today." for row in rows]
    lead, expected = records["Lead"], hf_extsum.compute_rouge(firsts, [row["highlights"] for row in rows])
    assert lead["rougeLsum"]["f1"] == pytest.approx(expected["rougeLsum"]["f1"])
    assert lead["rouge1"]["interval"][0] < lead["rouge1"]["f1"] < lead["rouge1"]["interval"][1]
    assert lead["precision_at_step"] == [pytest.approx(sum("announced" in first for first in firsts) / 30), None, None]
    assert lead["positions"][0] == 1

    output = command("evaluate", "--data", data, "--plots", tmp_path / "plots")[1]
    assert "ROUGE F1 on 30 rows" in output
    assert {path.name for path in (tmp_path / "plots").iterdir()} == {"positions.png", "precision_at_step.png"}


def test_control_codes_are_inert(command, tmp_path):
    code = "\x1b]0;owned\x07\x1b[2J\x9b"
    (tmp_path / f"a{code}.txt").write_text(ARTICLE.replace("council", f"council{code}"), "utf-8")
    (tmp_path / f"b{code}.pdf").write_text("%PDF-")
    (tmp_path / f"c{code}.png").write_text("")
    for flags in ([], ["--cite"], ["--json"], [f"--{code}"]):
        _, output, messages = command("summarize", tmp_path, *flags)
        assert "owned" in messages
        assert not set(output + messages) & set("\x1b\x07\x9b")
    assert r"council\x1b]0;owned" in command("summarize", tmp_path)[1]


def test_citations(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.md").write_text("# Harbour\n\n## Costs\n\n### Repairs\n\nThe repairs will cost $18 million in all.")
    Path("b.txt").write_text("Ann: The ferry is free.\nBo: Is it?\nAnn: It is.\nBo: Good for us.\n")
    lines = command("summarize", "a.md", "b.txt", "--together", "--cite", "--ratio", 1, "--html", "r.html")[
        1
    ].splitlines()
    assert lines[:2] == [
        "The repairs will cost $18 million in all. (a.md, Costs > Repairs)",
        "The ferry is free. (b.txt, Ann)",
    ]
    assert html.parse("r.html").find(".//cite").text_content() == "a.md, Costs > Repairs"
    result = json.loads(command("summarize", "a.md", "--json")[1])
    assert (result["language"], result["sentences"][0]["section"]) == ("en", ["Costs", "Repairs"])
