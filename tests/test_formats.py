"""Telling formats apart, refusing the others, and what a broken or hostile file may do."""

import gzip
import subprocess
import sys
import warnings
import zipfile

import pytest
from helpers import ARTICLE, ROOT
from hypothesis import given, settings
from hypothesis import strategies as st
from test_captions import read, srt, vtt
from test_mail import ANN, FIRST, FIRST_HTML, REPLIES, letter, mbox
from test_office import EXPORTS, epub, odt, unzipped, zipped

from hf_extsum import read_document
from hf_extsum.demo.uploads import read_upload

SAMPLES = {
    **{kind: (EXPORTS / f"libreoffice.{kind}").read_bytes() for kind in ("odt", "rtf", "pptx", "epub")},
    "docx": (EXPORTS / "pandoc.docx").read_bytes(),
    "srt": srt("ANN: It <i>rained</i> all", "day.", "- It froze.").encode(),
    "vtt": vtt("<v Ann>It rained all", "day.</v>", "<v Bo>It froze.").encode(),
    "eml": bytes(letter(ANN, FIRST, FIRST_HTML)),
    "mbox": mbox(letter(ANN, FIRST), *REPLIES[-4:]),
}
PYTHON = "import os\n\n\ndef main():\n    # Say where we are, and then stop.\n    here = os.getcwd()\n    print(here)\n"
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


@pytest.mark.parametrize("kind", SAMPLES)
def test_contents_count_for_more_than_the_name(kind, tmp_path):
    (path := tmp_path / f"a.{kind}").write_bytes(SAMPLES[kind])
    document = read_document(path)
    assert (document.file, document.language) == (str(path), "en")
    for name in (f"a.{kind.upper()}", "Standard input", "a.txt", "a.md", "a.pdf", "a.csv", "a.zip"):
        assert read(SAMPLES[kind], name) == document
    held = read_upload(path.name, SAMPLES[kind])
    assert (held["document"]["text"], held["notes"]) == (document.text, [])


@pytest.mark.parametrize(
    ("content", "what"),
    [
        ('id,text\n1,It rained all day.\n2,"It froze, and then it thawed."\n', "a table.*--corpus"),
        ("Sales\n\nJahr;Umsatz\n2020;1,5\n2021;2,5\n2022;3\n".encode("utf-16"), "a table"),
        ("1\t2.5\n2\t3.5\n3\t4.5\n", "a table"),
        ('[\n  {"text": "It rained."}\n]', "JSON"),
        ('<?xml version="1.0"?>\n<!-- Drawn -->\n<svg><text>It rained.</text></svg>', "an SVG"),
        ("<notes><note>It rained.</note></notes>", "XML"),
        (PYTHON, "source code"),
        ('#include <stdio.h>\n\nint main(void) {\n  puts("It rained.");\n  return 0;\n}\n', "source code"),
        ("#!/bin/sh\necho It rained.\n", "source code"),
        (gzip.compress(b"It rained.", mtime=0), "an archive.*unpack"),
        (zipped({"word/list.txt": "It rained.", "a.docx": SAMPLES["docx"]}, zipfile.ZIP_STORED), "an archive"),
        (zipped({"xl/workbook.xml": ""}), "a spreadsheet"),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.presentation"}), "an ODP.*PPTX"),
        (OLE + "WordDocument".encode("utf-16-le"), "a DOC.*DOCX"),
        (b"\x89PNG\r\n\x1a\n", "an image"),
        (b"\0\0\0\x20ftypisom", "audio or video.*captions"),
        ("From: <Saved by Blink>\nSubject: Rain\nMIME-Version: 1.0\n\n", "a web archive"),
    ],
    ids=lambda value: "",
)
def test_what_is_not_prose_is_refused_by_name(content, what):
    for name in ("Standard input", "a.txt"):
        with pytest.raises(ValueError, match=f"^{name}: it is {what}"):
            read(content, name)


@pytest.mark.parametrize(("name", "what"), [("a.CSV", "table"), ("a.svg", "SVG"), ("a.py", "code"), ("a.xls", "sheet")])
def test_a_suffix_is_enough_to_refuse(name, what):
    with pytest.raises(ValueError, match=what):
        read("It rained.", name)


@pytest.mark.parametrize(
    "text",
    [
        ARTICLE,
        "Well, yes\nNo, never\nOh, why\nSo, then\n",
        "Ann:\tWho pays\nBo:\tThe county\nAnn:\tGood\n",
        "\tThe rain\n\tcame down\n\tall day\n",
        "[1] It rained.\n[2] It froze.\n",
        "<ann> it rained\n<bo> it froze\n",
        "From: the clerk\nTo: all staff\nSubject: Rain\n\nIt rained.\n",
        "The tenant shall:\n(a) pay £500;\n(b) mow (in summer);\n(c) leave in 30 days;\n",
        "ann: hello\nbo: hi\nann: ready?\nbo: yes\nann: good\n",
        f"Run this, and it will say where you are.\n\n```\n{PYTHON}```\n",
    ],
    ids=lambda text: text[:12],
)
def test_prose_that_looks_like_something_else_is_read(text):
    assert read(text, "a.txt").text == text


def test_markup_is_known_without_a_name():
    for text in ("# Rain\n\nIt **rained** all day.", "<h2>Rain</h2><p>It <b>rained</b> all day.</p>"):
        assert read(text).text.endswith("It rained all day.")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: odt("<text:p/>" * 3_000_000), "3,000,000 tags"),
        (lambda: odt("<text:span>" * 300 + "</text:span>" * 300), "nested too deeply"),
        (lambda: odt("", **{"content.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'.encode("utf-16")}), "entities"),
        (lambda: odt("", **{"META-INF/manifest.xml": "<encryption-data/>"}), "password"),
        (lambda: odt("", **{"content.xml": bytes(6_000_000)}), "unpacked"),
        (lambda: zipped(unzipped("pandoc.odt"), zipfile.ZIP_BZIP2), "packed in a way"),
        (lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "password"),
        (lambda: epub("<br/>" * 300_000, "<br/>" * 600_000), "tags"),
        (lambda: SAMPLES["pptx"][:9000], "cut short"),
        (lambda: SAMPLES["rtf"][:-900], "cut short"),
        (lambda: rb"{\rtf1" + b"{" * 2000, "256 groups"),
        (lambda: rb"{\rtf1" + b"{}" * 3_000_000, "5,000,000 control"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_damaged_locked_and_oversized_files_are_refused(make, cause, monkeypatch):
    if cause == "unpacked":
        monkeypatch.setattr("hf_extsum.readers.limits.MAX_UNPACKED_BYTES", 5_000_000)
    with pytest.raises(ValueError, match=cause):
        read(make())


def spoiled(content, data):
    """With a part of it cut out, or copied to another place, or with stray bytes."""
    start, source = (data.draw(st.integers(0, len(content))) for _ in range(2))
    put = data.draw(st.binary(max_size=4) | st.integers(0, 60).map(lambda size: content[source : source + size]))
    return content[:start] + put + content[start + data.draw(st.integers(0, 60)) :]


@settings(max_examples=200)
@given(st.sampled_from(sorted(SAMPLES)), st.data())
def test_a_spoiled_file_is_read_or_refused(kind, data):
    if kind in ("odt", "pptx", "epub") and data.draw(st.booleans()):  # or nearly all would fail their checksum
        parts = unzipped(f"libreoffice.{kind}")
        name = data.draw(st.sampled_from([name for name in parts if "ayout" not in name]))
        content = zipped({**parts, name: spoiled(parts[name], data)}, zipfile.ZIP_STORED)
    else:
        content = spoiled(SAMPLES[kind], data)
    try:
        with warnings.catch_warnings(action="ignore"):
            document = read(content, f"a.{kind}")
    except ValueError as error:
        assert str(error).startswith((f"a.{kind}: it", f"a.{kind}: unpacked"))
    else:
        edges = [0, *(edge for block in document.blocks for edge in (block.start, block.end)), len(document.text)]
        assert edges == sorted(edges)


def test_plain_text_imports_no_other_reader():
    code = "import sys, hf_extsum.cli.fetch as f; f.read_stream(sys.stdin.buffer, 'a'); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], input=b"It rained.", capture_output=True, check=True, cwd=ROOT)
    assert {"lxml", "selectolax", "webvtt", "striprtf", "httpx2"}.isdisjoint(run.stdout.decode().split())
