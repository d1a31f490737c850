from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hf_extsum.text.batch import KINDS, encode
from hf_extsum.text.document import Block, Document
from hf_extsum.text.source import parse_input
from hf_extsum.text.structure import find_blocks, with_turns
from hf_extsum.text.vocabulary import STEMS_ONLY

REPORT = """Harbour report
==============
It is short. It is plain.

## **Findings** ##
- The wall leans

### C#
```sh
# no heading
```

Costs
-----
It is dear.

---
# Annex
Nothing more."""
PIECES = ["# ", "#", "\n", "\n\n", "\r", "===", "---", "```", "**", "Ann: ", "Bob:", "I do. ", "- ", " ", "\ufeff", "x"]


def places(value, key):
    source = parse_input(value)
    return [(sentence.text, source.place(sentence).get(key)) for sentence in source.sentences]


@pytest.mark.parametrize("text", [REPORT, REPORT.replace("\n", "\r\n"), "\ufeff" + REPORT])
def test_sections(text):
    found = dict(places(text, "section"))
    assert found["Findings"] == found["It is plain."] == ["Harbour report"]
    assert found["- The wall leans"] == ["Harbour report", "Findings"]
    assert found["# no heading"] == ["Harbour report", "Findings", "C#"]
    assert found["It is dear."] == ["Harbour report", "Costs"]
    assert (found["Annex"], found["Nothing more."]) == (None, ["Annex"])


def test_a_batch_has_the_structure():
    batch = encode(STEMS_ONLY, [parse_input(REPORT)])
    assert [KINDS[kind] for kind in batch.sentence_kinds[:5]] == ["heading", *["paragraph"] * 2, "heading", "item"]
    assert batch.sentence_levels[:6].tolist() == [1, 0, 0, 2, 0, 3]
    assert batch.sentence_openings[:4].tolist() == [1, 1, 0, 1]


@pytest.mark.parametrize(
    ("label", "speakers"),
    [
        ("{}: ", ["Project Manager", "Grad E"]),
        ("{}: ", ["ann", "bob_7"]),
        ("{}:\n", ["ANN", "BOB"]),
        ("**{}:** ", ["Lee, Ann", "Hon. Bob Ng (Minister of Works)"]),
        ("[00:01:02] {}: ", ["Speaker 1", "Speaker 2"]),
        ("{} (10:15): ", ["Ann", "Bob"]),
        ("{}：", ["张三", "李四"]),
    ],
)
@pytest.mark.parametrize("between", ["\n", "\n\n"])
def test_turns(label, speakers, between):
    said = list(zip(["shall we buy the remote control", "yeah", "Then I will."], speakers * 2, strict=False))
    assert places(between.join(label.format(speaker) + words for words, speaker in said), "speaker") == said


def test_a_thread_keeps_its_speaker_over_paragraphs():
    text = "Ann Lee: Can we meet?\n\nNote: bring the plan.\n\nPhone: 555\n\nBob Ng: Yes.\n\n# Minutes\nIt rained."
    assert [speaker for _, speaker in places(text, "speaker")] == [*["Ann Lee"] * 3, "Bob Ng", None, None]


def test_minutes_with_a_preamble():
    head = "Harbour board\nDate: 3 May\nAttendees: all\n\n"
    text = head + "Design Lead: The budget is approved.\nDoris Day: Wir beginnen im Mai.\nDesign Lead: Good."
    assert [speaker for _, speaker in places(text, "speaker")[-4:]] == [None, "Design Lead", "Doris Day", "Design Lead"]


def test_an_article_goes_on_after_an_interview():
    turns = "Post: Will you stay?\nLee: I will.\nPost: Why?\nLee: We need a wall.\n"
    found = places("The mayor spoke on Monday.\n" * 5 + turns + "The vote is in May.", "speaker")
    assert [speaker for _, speaker in found[4:]] == [None, "Post", "Lee", "Post", "Lee", None]


@pytest.mark.parametrize(
    "text",
    [
        "London (CNN): The bridge closed.\nDrivers complained.\nNote: we updated this story.",
        "Background: We studied walls.\nMethods: We measured them.\nResults: They lean.",
        "Quay: a landing place for ships.\nMole: a wall that breaks the waves.\nBerth: a ship's place.",
        "Step 1: Drain the dock.\nStep 2: Lift the arch if you can.",
        "He said this: we must go.\nShe gave one reason: you cannot stay.",
        "Colour: red\nSize: 4\n\nColour: blue\nSize: 6",
    ],
)
def test_other_colons_make_no_turns(text):
    assert {block.speaker for block in find_blocks(text)} == {None}
    assert "".join(sentence for sentence, _ in places(text, "speaker")).count(":") == text.count(":")


def test_ready_cut_turns_stay_as_they_are():
    given = ["Ann: Shall we go?", "It is late.", "", "Bob: Yes."]
    assert places({"documents": [given]}, "speaker") == [(given[0], "Ann"), (given[1], "Ann"), (given[3], "Bob")]


def test_a_readers_blocks_get_their_turns():
    text = "Ann: Shall we go?\n\nIt is late.\n\nBob: Yes."
    blocks = [Block("paragraph", start, end, page=2) for start, end in [(0, 17), (19, 30), (32, 41)]]
    assert with_turns(text, blocks) == tuple(block._replace(page=2) for block in find_blocks(text))


def test_a_document_is_an_input():
    blocks = (Block("heading", 0, 9, 1, page=1), Block("turn", 9, 32, page=1, speaker="Ann"))
    paper = Document(
        "1. A. End\n\nIt leans. It falls.  ", "Walls", None, blocks, ((0, 1), (21, 2)), ((11, 0.0),), "a.pdf"
    )
    alone = parse_input(paper)
    assert (alone.titles, alone.documents) == (["Walls"], [paper.text])
    assert [sentence.text for sentence in alone.sentences] == ["1. A. End", "It leans.", "It falls."]
    known = {"section": ["1. A. End"], "speaker": "Ann", "time": 0.0}
    assert list(map(alone.place, alone.sentences)) == [{"page": 1}, {"page": 1, **known}, {"page": 2, **known}]

    several = parse_input({"documents": [paper, "More.", Document("# Top\nLast.")], "titles": [None, "B", None]})
    assert several.titles == ["Walls", "B", ""]
    assert several.place(several.sentences[0]) == {"file": "a.pdf", "page": 1}
    assert list(map(several.place, several.sentences[3:])) == [{}, {}, {"section": ["Top"]}]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_blocks_are_ordered_and_lose_only_marks_and_labels(text):
    blocks = find_blocks(text)
    assert all(a.end <= b.start for a, b in pairwise(blocks))
    held = [text[block.start : block.end] for block in blocks]
    assert all(part == part.strip() != "" for part in held)
    assert any(block.speaker for block in blocks) or "".join(held).count("x") == text.count("x")
    assert "".join(held).count("do.") == text.count("do.")


def test_any_space_may_follow_a_headings_marks():
    assert [block.kind for block in find_blocks("#\xa0Costs\n\nIt is dear.")] == ["heading", "paragraph"]
