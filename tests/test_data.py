import zipfile

import pytest
from datasets import Dataset, DatasetDict
from helpers import DATA, corpus, needs_data, write_glove, write_jsonl

from hf_extsum import load_cnn_dailymail, load_corpus, load_glove
from hf_extsum.data.corpus import load_part

ROWS = corpus(6)
EXPECTED = [
    {"id": row["id"], "documents": [row["article"]], "titles": None, "query": None, "references": [row["highlights"]]}
    for row in ROWS
]


def test_split_files_of_both_formats(tmp_path):
    Dataset.from_list(ROWS[:2]).to_parquet(tmp_path / "train-00000-of-00002.parquet")
    Dataset.from_list(ROWS[2:4]).to_parquet(tmp_path / "train-00001-of-00002.parquet")
    write_jsonl(tmp_path / "val.jsonl", ROWS[4:])
    data = load_cnn_dailymail(tmp_path)
    assert {split: list(rows) for split, rows in data.items()} == {"train": EXPECTED[:4], "validation": EXPECTED[4:]}
    assert list(load_part(f"{tmp_path}:train[1:3]")) == EXPECTED[1:3]
    assert list(load_part(str(tmp_path), "validation[-1:]")) == EXPECTED[-1:]
    with pytest.raises(ValueError, match="no 'test' split; it has train, validation"):
        load_part(str(tmp_path), "test")


def test_versions_of_one_corpus_are_not_joined(tmp_path):
    for name in ("raw", "sentences"):
        (tmp_path / name).mkdir()
        write_jsonl(tmp_path / name / "train.jsonl", ROWS)
    with pytest.raises(ValueError, match="several data sets"):
        load_corpus(tmp_path)


def test_presplit_articles(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"Article": ["one .", "two ."], "Highlights": "one"}])
    assert load_cnn_dailymail(path)[0]["documents"] == [["one .", "two ."]]


def test_stories(tmp_path):
    (tmp_path / "cnn").mkdir()
    (tmp_path / "cnn" / "ab12.story").write_bytes(
        b"It rained.\r\n\r\nIt poured.\r\n\r\n@highlight\r\n\r\nRain\r\n\r\n@highlight\r\n\r\nMore"
    )
    [row] = load_cnn_dailymail(tmp_path)
    assert (row["id"], row["documents"], row["references"]) == ("ab12", ["It rained.\n\nIt poured."], ["Rain\nMore"])


def test_the_hub_is_asked_for_version_3(monkeypatch):
    hub = {("abisee/cnn_dailymail", "3.0.0"): DatasetDict(test=Dataset.from_list(ROWS))}
    monkeypatch.setattr("hf_extsum.data.corpus.load_dataset", lambda *key: hub[key])
    assert list(load_cnn_dailymail()["test"]) == EXPECTED


def test_a_changed_file_is_read_again(tmp_path):
    assert list(load_corpus(write_jsonl(tmp_path / "a.jsonl", ROWS))) == EXPECTED
    assert list(load_corpus(write_jsonl(tmp_path / "a.jsonl", ROWS[::-1]))) == EXPECTED[::-1]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a", "summary": "b"}\n{"text": ', "line 2: it is not valid JSON"),
        ("a.jsonl", '{"body": "a", "summary": "b"}', "no text column .* among body, summary"),
        ("a.jsonl", '{"text": 5, "summary": "b"}', "'text' holds int"),
        ("a.jsonl", '{"text": "a", "summary": "b"}\n{"text": ["a"], "summary": "b"}', "some are lists"),
        ("a.jsonl", "[1]", "expected an object"),
        ("a.jsonl", "", "holds no text"),
        ("a.parquet", "PAR1", "not a readable parquet"),
        ("a.story", "No highlights.", "no @highlight"),
        ("a.xyz", "", "not data that can be read"),
    ],
)
def test_malformed_data(name, content, message, tmp_path):
    (tmp_path / name).write_text(content)
    with pytest.raises(ValueError, match=message):
        load_corpus(tmp_path / name)


def test_glove_from_every_source(tmp_path, monkeypatch):
    text = write_glove(tmp_path / "glove.6B.8d.txt")
    with zipfile.ZipFile(tmp_path / "glove.6B.zip", "w") as archive:
        archive.writestr("glove.6B.2d.txt", "bridge 1 2\n")
        archive.write(text, text.name)
    hub = {("stanfordnlp/glove", "glove.6B.zip"): tmp_path / "glove.6B.zip"}
    monkeypatch.setattr("hf_extsum.data.glove.hf_hub_download", lambda *key: hub[key])
    [line] = [line for line in text.read_text().splitlines() if line.startswith("bridge ")]
    for source in (text, str(tmp_path / "glove.6B.zip"), None):
        vectors = load_glove(source, size=8, words={"bridge", "absent"})
        assert list(vectors) == ["bridge"]
        assert vectors["bridge"].tolist() == pytest.approx(list(map(float, line.split()[1:])))
    for size in (4, 50):
        with pytest.raises(ValueError, match="embedding_size"):
            load_glove(text, size=size)


@needs_data
def test_real_stories():
    rows = load_cnn_dailymail(DATA / "cnndm" / "stories")
    assert len(rows) == 20
    assert not any("@highlight" in row["documents"][0] + row["references"][0] for row in rows)
