"""Tables as people and spreadsheets save them."""

import csv
import io

import pytest
from helpers import corpus

from hf_extsum import load_corpus

ROWS = [[row["article"], row["highlights"]] for row in corpus(4)]
ROWS[2][0] = 'The café said: "No; not now, thanks."\nIt shut – for €5.'
ROWS[1][0] *= 500  # past the csv module's own limit, and past what one look at the encoding sees
EXPECTED = [
    {"id": str(number), "documents": [text], "titles": None, "query": None, "references": [summary]}
    for number, (text, summary) in enumerate(ROWS)
]


def table(header=("text", "summary"), rows=ROWS, above=(), **dialect):
    csv.writer(out := io.StringIO(), lineterminator="\n", **dialect).writerows([*above, header, *rows])
    return out.getvalue()


@pytest.mark.parametrize(
    ("text", "saving"),
    [
        (table(), {}),
        (table(delimiter=";"), {"encoding": "cp1252", "newline": "\r\n"}),
        (table(delimiter="\t"), {"encoding": "utf-16", "newline": "\r\n"}),
        (table(quoting=csv.QUOTE_ALL), {"encoding": "utf-8-sig"}),
        (table(), {"newline": "\r"}),
        ("sep=;\n" + table(delimiter=";"), {}),
        (table((" Article", "HIGHLIGHTS ")), {}),
        (table(above=[["Articles, text and summary", ""], ["Text"], []]), {}),
        (table(rows=[[], ROWS[0], ["", ""], [" "], *ROWS[1:], ["text", "summary"], []]), {}),
        (table(("", "text", "summary", ""), [["", *row, "", ""] for row in ROWS]), {}),
    ],
    ids=range(10),
)
def test_the_same_rows(text, saving, tmp_path):
    (tmp_path / "a.csv").write_text(text, **{"encoding": "utf-8", **saving})
    assert list(load_corpus(tmp_path / "a.csv")) == EXPECTED


def test_columns_by_other_names(tmp_path):
    (path := tmp_path / "a.csv").write_text("Export of 3 May\n\nBody;Gist;Question\nIt rained.;Rain;Wet?\n")
    with pytest.raises(ValueError, match=r"no text column .* among Body, Gist, Question\. Name it with --text-column"):
        load_corpus(path)
    [row] = load_corpus(path, text_column="body", summary_column="Gist")
    assert (row["documents"], row["references"], row["query"]) == (["It rained."], ["Rain"], "Wet?")


def test_an_abstract_can_be_the_text(tmp_path):
    (path := tmp_path / "a.tsv").write_text('abstract\ttitle\n"Rain," she said.\tRain\n')
    [row] = load_corpus(path, text_column="abstract", summary_column="title")
    assert (row["documents"], row["references"], row["titles"]) == (['"Rain," she said.'], ["Rain"], None)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"text,summary\nIt rained, hard.,Rain\n", "line 2: 3 cells for 2 columns"),
        ("a.csv", b'text,summary\nFine.,Sun\n"It rained.,Rain\n', "line 3: a quotation mark"),
        ("a.csv", b"text,Text,summary\na,b,c\n", "two columns are named"),
        ("a.csv", b"text,summary\nCaf\xc3\xa9,a\n" + b"Caf\xe9,a\n", "line 3: .* not UTF-8"),
        ("a.jsonl", b'{"text": "Caf\xe9", "summary": "a"}', "line 1: .* not UTF-8"),
        ("a.csv", b"PK\x03\x04" + bytes(range(200)), "not a text file"),
        ("a.csv.gz", b"text,summary", "Not a gzipped file"),
        ("a.xlsx", b"PK", "save its sheet as CSV"),
    ],
    ids=range(8),
)
def test_faults_are_named(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        load_corpus(tmp_path / name)
