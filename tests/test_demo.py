"""The demo's server: its API, its limits, and what its views say. `test_demo_page.py` uses a browser."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache

import httpx2 as httpx
import pytest
from demo_server import running_demo
from gradio_client import Client
from gradio_client.exceptions import AppError
from helpers import ARTICLE, ROOT, corpus
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from hf_extsum import Document, load_summarizer, read_document
from hf_extsum.display.direction import direction
from hf_extsum.display.highlight import sources
from hf_extsum.hub.shipped import shipped_names
from hf_extsum.selection.results import citation

load = cache(load_summarizer)


@pytest.fixture(scope="module")
def temporary(tmp_path_factory):
    return tmp_path_factory.mktemp("server")


@pytest.fixture(scope="module")
def url(temporary):
    with running_demo(temporary) as address:
        yield address


@pytest.fixture(scope="module")
def web(url):
    with httpx.Client(base_url=url, timeout=120) as session:
        yield session


def client(url):
    return Client(url, verbose=False, analytics_enabled=False)


def upload(web, name, data):
    return web.post("page/read", content=data, headers={"File-Name": name}).json()


def show(web, **form):
    return web.post("page/show", json={"model": "coversum", "text": ARTICLE, **form}).json()


def view(web, **form):
    return html.fragment_fromstring(show(web, **form)["view"], "div")


def texts(root, path):
    return [" ".join(node.text_content().split()) for node in root.xpath(path)]


def test_eight_clients_each_get_their_own_answer(url, web):
    names = shipped_names()
    jobs = [(row["article"], names[number % 4], 1 + number % 3) for number, row in enumerate(corpus(48))]

    def ask(own):
        api = client(url)
        return [api.predict(text, model=model, num_sentences=k, api_name="/summarize") for text, model, k in own]

    with ThreadPoolExecutor(8) as pool:
        answers = [answer for own in pool.map(ask, (jobs[n : n + 6] for n in range(0, 48, 6))) for answer in own]
    alone = [web.post("api/summarize", json={"text": t, "model": m, "num_sentences": k}).json() for t, m, k in jobs]
    assert answers == alone
    assert all(
        own["text"] in text for answer, (text, _, _) in zip(answers, jobs, strict=True) for own in answer["sentences"]
    )


def test_eight_visitors_upload_files_of_one_name(web):
    def visit(number):
        file = upload(web, "notes.txt", f"The ferry of visitor {number} leaves the north pier at noon.".encode())
        return show(web, text="", files=[file["document"]])["text"]

    with ThreadPoolExecutor(8) as pool:
        seen = list(pool.map(visit, range(8)))
    assert seen == [f"The ferry of visitor {n} leaves the north pier at noon. (notes.txt)\n" for n in range(8)]


def test_the_call_is_the_librarys_and_is_described(url, web):
    api, documents = client(url), [ARTICLE, "A toll will pay."]
    [(name, call)] = api.view_api(return_format="dict")["named_endpoints"].items()
    assert name == "/summarize"
    assert all(
        own["label"] == own["parameter_name"] and own["python_type"]["description"] for own in call["parameters"]
    )
    [expected] = load()({"documents": documents}, query="Who pays?", max_words=40)
    assert api.predict(documents, query="Who pays?", max_words=40, api_name="/summarize") == expected
    assert web.post("api/summarize", json={"text": documents, "query": "Who pays?", "max_words": 40}).json() == expected


def test_mistakes_get_plain_errors(url, web):
    api = client(url)
    mistakes = {
        "limit is 1,000,000": {"text": "a" * 1_000_001},
        "limit is 30 documents": {"text": ["A text."] * 31},
        "Choose a model": {"text": ARTICLE, "model": str(ROOT)},
        "cannot use a query": {"text": ARTICLE, "model": "neusum-cnndm", "query": "Who?"},
        "must be a string": {"text": ARTICLE, "query": 7},
        "1 or more": {"text": ARTICLE, "max_words": 0},
        "ISO 639-1": {"text": ARTICLE, "language": "German"},
    }
    for message, request in mistakes.items():
        with pytest.raises(AppError, match=message):
            api.predict(**request, api_name="/summarize")
        assert message in web.post("api/summarize", json=request).json()["error"]
    assert "max_words" in web.post("api/summarize", json={"text": ARTICLE, "max_word": 9}).json()["error"]
    assert "whole number of words" in show(web, unit="words", amount=2.5)["error"]
    assert "up to 100" in show(web, unit="percent")["error"]
    assert "20 MB" in upload(web, "big.txt", bytes(20_000_001))["error"]
    assert "no text" in upload(web, "blank.txt", b" \n")["error"]
    overlapping = {"text": ARTICLE, "blocks": [["paragraph", 0, len(ARTICLE)]] * 2}
    assert web.post("page/show", json={"model": "coversum", "files": [overlapping]}).status_code == 422


def test_no_file_is_stored_served_or_fetched(url, web, temporary):
    before = set(temporary.rglob("*"))
    assert upload(web, "long.txt", ARTICLE.encode() * 500)["document"]["text"] == ARTICLE * 500
    assert web.post("gradio_api/upload", files={"files": b"A text."}).status_code == 404
    assert "fetches no files" in web.get(f"gradio_api/file={url}static/icon.svg").text
    assert set(temporary.rglob("*")) == before
    assert web.get("config").json()["analytics_enabled"] is False


@pytest.mark.parametrize("path", sorted((ROOT / "tests" / "exports").glob("*.*")), ids=lambda path: path.name)
def test_a_file_gives_what_the_library_gives(web, path):
    [result] = load()(read_document(path), num_sentences=4)
    file = upload(web, path.name, path.read_bytes())
    lines = show(web, text="", files=[file["document"]], unit="sentences", amount=4)["text"].splitlines()
    assert lines == [f"{' '.join(own['text'].split())} {citation(own, path.name)}" for own in result["sentences"]]


@pytest.mark.parametrize("model", shipped_names())
def test_why_has_every_sentence_as_the_summary_does(web, model):
    form = {"model": model, "unit": "sentences", "amount": 17}
    summary, why = view(web, **form), view(web, view="why", **form)
    assert len(sentences := texts(summary, "//*[@class='sentence']")) == 17
    assert texts(why, "//*[@class='sentence']") == sentences
    assert texts(why, "//tbody//button") == summary.xpath("//li/@data-number")
    assert model in texts(why, "//h2")[0]
    assert "the" not in texts(why, "//li//*[@class='shade']")
    for item in why.xpath("//li"):
        scores = list(map(float, texts(item, ".//div[contains(@class, 'bar')]/span")))
        assert scores == sorted(scores, reverse=True)
        assert item.xpath(".//*[@class='shade']") or len(item.xpath(".//*[@class='bar own']")) == 1


def test_notices(web):
    assert "Nothing here seems to answer" in show(web, query="Who wrote the opera about a magic flute?")["view"]
    assert "notice" not in show(web, query="How much are the repairs expected to cost?")["view"]
    assert "takes no questions" in show(web, query="Who pays?", model="neusum-cnndm")["view"]
    assert "cannot tell" in show(web, query="Who pays?", model="srsum-duc-query")["view"]
    assert show(web, unit="words", amount=2)["text"].endswith(" […]\n")


def test_compare_opens_with_a_table_and_outlives_a_long_reference(web):
    scored, unscored = (view(web, view="compare", reference=ARTICLE * copies) for copies in (1, 9))
    assert "ROUGE-1" in texts(scored, "//thead//th")
    assert "nothing is scored" in unscored.text_content()
    for page in scored, unscored:
        assert texts(page, "//tbody//th") == texts(page, "//h3") == shipped_names()


@given(st.lists(st.sampled_from([*"<>&\"' .\nب", "<b>", "&lt;", "\n# ", "A ship sank. "]), max_size=30).map("".join))
def test_the_source_keeps_any_text_as_text(text):
    document = Document(text, title=text, file=text)
    [result] = load()(document, return_all=True)
    page = html.fragment_fromstring(sources([document], result), "div")
    assert {node.tag for node in page.iter()} <= {"div", "article", "p", "bdi", "h3", "h4", "span", "mark"}
    assert [mark.text for mark in page.iter("mark")] == [sentence["text"] for sentence in result["sentences"]]


def test_a_text_runs_the_way_of_most_of_its_letters():
    assert direction("BBC: بدأت المحطة تزويد القرى بالمياه.") == "rtl"
    assert direction("שלום is how the letter opens.") == "ltr"
