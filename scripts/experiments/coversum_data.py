"""What CoverSum trains on: the corpora, and the rows that are made from them by rule."""

import random
from collections.abc import Collection, Iterator

from hf_extsum.data.columns import Row
from hf_extsum.evaluation.questions import Bm25, terms
from hf_extsum.text.sentences import split_sentences

from . import corpora
from .corpora import RAW_TRAIN, Corpora
from .layouts import in_another_layout, sentences_of
from .worthless import with_worthless

TEST_YEARS = ("2004", "2007")
LONG = ("elife", "rust_rfcs", "eips", "keps", "wiki_en", "billsum", "in_abs", "convosumm_email")
LANGUAGES = (
    *("klexikon_de", "wiki_ja", "wiki_zh", "wiki_ko", "wiki_hi"),
    *("orangesum_fr", "indosum_id", "vcsum_zh", "d2l_tr"),
)
# These are only scored. ScisummNet's papers are for non-commercial use, and the others' terms are unclear.
UNSEEN_LONG, UNSEEN_LANGUAGES = ("scisummnet", "ectsum"), ("easc_ar", "papers_ru", "vietnews_vi")
# How many times a set's references count, where not twice. Small sets of long texts need the weight.
WEIGHTS = {
    "elife": 5,
    "qmsum": 6,
    "keps": 4,
    "rust_rfcs": 3,
    "eips": 3,
    "wiki_en": 3,
    "billsum": 5,
    "convosumm_email": 5,
}
WEIGHTS |= {"news with queries": 1, "news with titles": 1, "news in no language": 1}

_UNLISTED_LANGUAGE = "qu"  # it has no row in the table of languages: no word vectors, stems or function words
_OPENING_HEADINGS = ("# Abstract", "# Abstract", "# Summary", "# Executive summary", "# Overview", "# Key findings", "")
_CLOSING_HEADINGS = ("# Conclusion", "# Conclusions", "# Summary", "# Summary and conclusions")
_WITH_ABSTRACTS = {"elife": 0.3, "rust_rfcs": 0.2, "eips": 0.2, "keps": 0.2, "d2l_tr": 0.2}
_WITH_LEADS = 0.1
_LONG_ARTICLE = 5_000  # characters


def training_sets(
    data: Corpora, epoch: int, duc_copies: int, left_out: Collection[str]
) -> Iterator[tuple[str, list[Row]]]:
    """All but the plain news, by name. Each epoch has its own share and variants of them."""
    rng = random.Random(epoch)
    raw, abstracts = list(data.part(RAW_TRAIN)), list(data.part("other/scitldr"))
    stories, meetings = list(data.part("other/squality")), list(data.part("other/qmsum"))
    # With all four of their long references, the stories would outweigh the news.
    stories = [{**row, "references": [rng.choice(row["references"])]} for row in stories]
    unseen = [*TEST_YEARS, corpora.DEVELOPMENT]
    clusters = data.duc(*(year for year in data.years if year not in unseen), unseen=unseen)

    yield "news with queries", corpora.news_with_queries(rng.sample(raw, 1_000))
    yield "news with titles", [_varied(row, rng) for row in corpora.news_with_titles(rng.sample(raw, 1_200))]
    yield "news in no language", [{**row, "language": _UNLISTED_LANGUAGE} for row in rng.sample(raw, 1_500)]
    long_articles = [row for row in raw if len(row["documents"][0]) > _LONG_ARTICLE]
    yield "news without a lead", [without_lead(row, rng) for row in rng.sample(long_articles, 900)]
    yield "scitldr", [_varied(row, rng) for row in rng.sample(abstracts, 1_200)]
    yield "squality", rng.sample(stories, 150) + corpora.whole_text_summaries(stories)
    yield "qmsum", rng.sample(meetings, 450) + corpora.whole_text_summaries(meetings)
    yield "duc", corpora.cluster_variants(clusters, duc_copies, rng)
    for folder, names in (("long", LONG), ("languages", LANGUAGES)):
        for name in (name for name in names if name not in left_out):
            rows = list(data.part(f"{folder}/{name}"))
            if name == "in_abs":  # its summaries are five times as long as the others', and would count as much more
                rows = rng.sample(rows, len(rows) // 3)
            share = _WITH_ABSTRACTS.get(name, _WITH_LEADS * name.startswith(("wiki", "klexikon")))
            rows = [with_abstract(row, rng) if rng.random() < share else row for row in rows]
            yield name, [_varied(row, rng) for row in rows]


def news_clusters(data: Corpora, count: int, rng: random.Random) -> list[Row]:
    """Articles with those most like them, for the teacher to label. DUC's few clusters are soon learnt by heart."""
    rows = list(data.part(RAW_TRAIN))
    index = Bm25(terms([row["documents"][0][:1_500] for row in rows], "en"))
    made = []
    for seed in rng.sample(rows, count):
        [query] = terms([seed["references"][0]], "en")
        members = [rows[number] for number in index.best(query, rng.choice([4, 8, 10, 10, 12, 20]))]
        rng.shuffle(members)
        leads = [row["references"][0].splitlines()[0] for row in members]
        topic = f"Describe what is reported of {' '.join(seed['references'][0].split()[:14])}."
        row = {"documents": [row["documents"][0][:4_000] for row in members], "references": ["\n".join(leads)]}
        made.append(row | {"query": topic if rng.random() < 0.4 else None, "teacher_weight": 4})
    return made


def with_abstract(row: Row, rng: random.Random) -> Row:
    """The document with its summary put back, as users' papers have it.

    An abstract opens with background, so its later sentences and the title, which hold the finding, count twice.
    """
    [text], abstract, is_english = row["documents"], row["references"][0], row["language"] == "en"
    spans = split_sentences(abstract, row["language"])
    finding = abstract[spans[len(spans) // 3][0] :]
    if is_english and rng.random() < 0.25:
        return {**row, "documents": [_with_conclusion(text, finding, rng)]}
    text = f"{rng.choice(_OPENING_HEADINGS) * is_english}\n\n{abstract}\n\n{text}"
    title = "".join(filter(None, row["titles"] or ()))
    return {**row, "documents": [text], "references": [abstract, f"{title}\n{finding}"]}


def _with_conclusion(text: str, finding: str, rng: random.Random) -> str:
    """A real conclusion holds only some of the abstract, among remarks. A network that has seen all of the abstract
    there takes whatever stands under that heading."""
    found, body = sentences_of(finding), [own for own in sentences_of(text) if not own.startswith("#")]
    closing = rng.sample(found, min(rng.randint(1, 2), len(found))) + rng.sample(
        body, min(rng.randint(3, 8), len(body))
    )
    rng.shuffle(closing)
    return f"{text}\n\n{rng.choice(_CLOSING_HEADINGS)}\n\n{' '.join(closing)}"


def without_lead(row: Row, rng: random.Random) -> Row:
    """An article's passages in any order, as in a talk, where only its content marks a sentence out."""
    sentences = sentences_of(row["documents"][0])
    passages = [sentences[at : at + 3] for at in range(0, len(sentences), 3)]
    rng.shuffle(passages)
    return {**row, "documents": [rng.choice(" \n").join(sentence for passage in passages for sentence in passage)]}


def _varied(row: Row, rng: random.Random) -> Row:
    """Sometimes without its title or its language, in another layout, or with boilerplate, as users' texts are."""
    row, is_english = dict(row), row.get("language", "en") == "en"
    if rng.random() < 0.25:
        row["titles"] = None
    if isinstance(row["documents"][0], str):
        row["documents"] = [in_another_layout(text, rng) for text in row["documents"]]
        if is_english and rng.random() < 0.35:
            return with_worthless(row, rng)
    if rng.random() < 0.15 and row.get("language") not in ("zh", "ja"):
        row["language"] = _UNLISTED_LANGUAGE
    return row
