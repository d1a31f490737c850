"""The demo in a real browser, by really pasting, typing, deleting and uploading."""

import re
import shutil
import subprocess
import sys

import pytest
from demo_server import running_demo
from helpers import ARTICLE
from playwright.sync_api import expect, sync_playwright
from sample_files import typeset, write_pdf

from hf_extsum import load_summarizer
from hf_extsum.demo.examples import load_examples

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
MARKUP = "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> and ${window.ran = 1} {{7*7}} are text."
OWN = "The ferry leaves the north pier every hour."
PHONE = {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True}

pytestmark = pytest.mark.skipif(BROWSER is None, reason="needs Chromium")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with running_demo(tmp_path_factory.mktemp("server")) as address:
        yield address


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=BROWSER) as chromium:
        yield chromium


@pytest.fixture
def page(browser, url, request):
    """A new visitor. No script may fail, and no request may leave the demo."""
    settings = getattr(request, "param", {})
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"], **settings) as context:
        context.set_default_timeout(60_000)
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith((url, "blob:")) or faults.append(sent.url))
        page.goto(url)
        yield page
        assert faults == []


def field(page, label):
    return page.get_by_label(label, exact=True)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def paste(page, label, text):
    """Over all that the field holds."""
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    field(page, label).press("ControlOrMeta+a")
    page.keyboard.press("ControlOrMeta+v")


def add(page, *files):
    """Each is a path, or a name with its text."""
    given = [{"name": f[0], "mimeType": "", "buffer": f[1].encode()} if isinstance(f, tuple) else f for f in files]
    with page.expect_file_chooser() as chooser:
        click(page, "Add files")
    chooser.value.set_files(given)


def sentences(page):
    """Once the result is that of the page as it stands."""
    expect(page.locator("#output")).to_have_attribute("aria-busy", "false")
    return page.locator(".sentence").all_inner_texts()


def summary_of(text):
    return [" ".join(own["text"].split()) for own in load_summarizer()(text)[0]["sentences"]]


def hold(page, address):
    """Keeps the next request to that address waiting, and gives a function that waits for it and returns it."""
    held = []
    page.route(f"**/{address}", lambda route: held.append(route), times=1)

    def arrived():
        for _ in range(3000):
            if held:
                return held[0]
            page.wait_for_timeout(20)
        pytest.fail(f"The page never asked for {address}")

    return arrived


def test_an_example_gives_way_to_a_paste_or_a_deletion_but_not_to_an_edit(page):
    click(page, "Try an article")
    field(page, "Text").press("x")
    sentences(page)
    expect(page.locator("#source h3")).to_contain_text("Beavers")
    expect(page.locator("#output")).to_contain_text("ROUGE-1")

    paste(page, "Text", ARTICLE)
    assert sentences(page) == summary_of(ARTICLE)
    expect(page.locator("#result")).not_to_contain_text(re.compile("Beavers|ROUGE"))

    click(page, "Try an article")
    field(page, "Text").press("ControlOrMeta+a")
    page.keyboard.press("Delete")
    expect(field(page, "Title")).to_have_value("")
    expect(page.locator("#welcome")).to_be_visible()

    click(page, "Try a question")
    paste(page, "Text", ARTICLE)
    assert sentences(page) == summary_of(ARTICLE)
    expect(page.locator("#files li")).to_have_count(0)


@pytest.mark.parametrize("example", load_examples(), ids=lambda example: example["label"])
def test_each_example_gives_a_result_and_gives_way_to_an_upload(page, example):
    click(page, f"Try {example['label']}")
    assert sentences(page)
    expect(page.locator("#output .notice")).to_have_count(0)
    add(page, ("own.txt", OWN))
    expect(page.locator("#source")).to_have_text(f"own.txt{OWN}")
    expect(page.locator("#output")).not_to_contain_text(re.compile(r"\?|ROUGE"))


def test_own_work_can_be_got_back_and_outlives_a_reload(page):
    field(page, "Text").press_sequentially(OWN)
    add(page, ("article.txt", ARTICLE))
    field(page, "Length").select_option("words")
    paste(page, "How many", "250")
    field(page, "Length").select_option("words")
    expect(page.locator("#files")).to_contain_text("words")
    before = sentences(page)
    click(page, "Try a paper")
    click(page, "Try a meeting")
    page.reload()
    click(page, "Bring it back")
    page.reload()
    expect(field(page, "Text")).to_have_value(OWN)
    expect(field(page, "How many")).to_have_value("250")
    assert sentences(page) == before


def test_it_works_by_keyboard_alone(page):
    def tab_to(target):
        for _ in range(40):
            if target.evaluate("own => own === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab never reaches {target}")

    tab_to(page.get_by_role("button", name="Summarize"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("nothing to summarize")
    paste(page, "Text", ARTICLE)
    for label in ("Length", "Model"):
        tab_to(field(page, label))
        page.keyboard.press("ArrowDown")
    field(page, "How many").press("ControlOrMeta+a")
    page.keyboard.type("5")
    assert len(sentences(page)) == 5
    expect(page.locator(".facts")).to_contain_text("neusum-cnndm")
    tab_to(page.locator(".sentence").last)
    page.keyboard.press("Enter")
    expect(page.locator("mark.current")).to_have_attribute("data-number", "5")
    field(page, "Summary").press("ArrowRight")
    expect(page.locator("#output h2")).to_have_text("Why neusum-cnndm chose these")


def test_the_newest_request_wins_and_an_old_result_is_marked(page):
    paste(page, "Text", ARTICLE)
    sentences(page)
    comparing = hold(page, "page/show")
    field(page, "Compare").check()
    late = comparing()
    expect(page.get_by_role("status")).to_have_text("Working…")
    expect(page.get_by_role("button", name="Copy")).to_be_disabled()
    with page.expect_event("requestfailed", lambda request: request == late.request):
        field(page, "Why these?").check()
    expect(page.locator("#output h2")).to_have_text("Why coversum chose these")


def test_it_carries_on_when_the_network_is_back(page):
    page.context.set_offline(True)
    field(page, "Text").press_sequentially(OWN)
    expect(page.get_by_role("status")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    assert sentences(page) == [OWN]


def test_each_file_arrives_or_fails_by_itself(page, tmp_path):
    rows, reading = page.locator("#files li"), hold(page, "page/read")
    add(page, ("slow.txt", ARTICLE))
    slow = reading()
    (big := tmp_path / "big.txt").write_bytes(bytes(20_000_001))
    (good := tmp_path / "good.txt").write_text(OWN)
    add(page, big, write_pdf(tmp_path / "scan.pdf", [[]]), good)
    expect(rows).to_contain_text(["slow.txt", "limit of 20 MB", "scanned", "8 words"])
    expect(rows.first.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_role("status")).to_have_text("Reading slow.txt…")
    slow.continue_()
    expect(page.locator("#source .file")).to_have_text(["slow.txt", "good.txt"])

    add(page, ("good.txt", OWN), ("good.txt", "Another file has the same name."))
    expect(rows.locator("bdi")).to_have_text(["slow.txt", "good.txt", "good (2).txt"])
    click(page, "Remove slow.txt")
    expect(page.locator("#source .file")).to_have_text(["good.txt", "good (2).txt"])


def test_a_file_can_be_dropped(page):
    dragged = page.evaluate_handle("new DataTransfer()")
    dragged.evaluate("(own, text) => own.items.add(new File([text], 'überfahrt.txt'))", OWN)
    field(page, "Text").dispatch_event("drop", {"dataTransfer": dragged})
    expect(page.locator("#summary li")).to_have_text(f"{OWN} überfahrt.txt")


def test_an_answer_is_cited_copied_and_saved(page, tmp_path):
    pages = typeset(ARTICLE.split("\n\n")[:2], lines_on_a_page=30)
    answer = "A season ticket for the ferry costs ninety euros."
    pdf = write_pdf(tmp_path / "report.pdf", [*pages, [(16, 72, 700, "Fares", "B"), (11, 72, 676, answer)]])
    (notes := tmp_path / "notes.md").write_text("The bakery on the quay opens at seven.")
    add(page, notes, pdf)
    question = "How much does a season ticket cost?"
    field(page, "Question (optional)").press_sequentially(question)
    expect(page.locator("#source .file")).to_have_count(2)
    assert answer in sentences(page)
    expect(page.locator("#summary li", has_text=answer).locator("cite")).to_have_text("report.pdf, p. 2, Fares")

    click(page, "Copy")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert question in copied
    assert f"{answer} (report.pdf, p. 2, Fares)" in copied
    with page.expect_download() as download:
        click(page, "Save")
    assert download.value.path().read_text("utf-8").splitlines() == copied.splitlines()

    first, *_, last = page.locator(".sentence", has_text=answer).evaluate(
        "own => [...own.getClientRects(), ...own.getClientRects()].map(box => box.toJSON())"
    )
    page.mouse.move(first["left"] + 1, first["top"] + 8)
    page.mouse.down()
    page.mouse.move(last["right"] - 1, last["top"] + 8, steps=3)
    page.mouse.up()
    assert page.evaluate("getSelection().toString()") == answer

    paste(page, "Question (optional)", "Who wrote the opera about a magic flute?")
    expect(page.get_by_role("alert")).to_contain_text("Nothing here seems to answer")
    expect(page.locator(".sentence").first).to_be_hidden()


@pytest.mark.parametrize("page", [{}, PHONE], ids=["desktop", "phone"], indirect=True)
def test_a_click_shows_the_source_with_the_sentence_still_in_view(page):
    click(page, "Try a paper")
    field(page, "Length").select_option("percent")
    paste(page, "How many", "50")
    count = len(sentences(page))
    for number in count, 1:
        page.keyboard.press("Escape")
        (sentence := page.locator(".sentence").nth(number - 1)).click()
        expect(mark := page.locator("mark.current")).to_have_text(sentence.inner_text())
        for shown in sentence, mark:
            expect(shown).to_be_in_viewport(ratio=0.95)
            assert shown.evaluate(
                "own => [...own.getClientRects()].every(r => own.contains(document.elementFromPoint(r.x + 2, r.y + 8)))"
            )


@pytest.mark.parametrize("page", [PHONE | {"color_scheme": "dark"}], ids=["dark phone"], indirect=True)
def test_every_view_fits_a_phone_in_dark_mode(page):
    click(page, "Try an article")
    for name in ("Summary", "Why these?", "Compare"):
        field(page, name).check()
        sentences(page)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
        assert min(own.bounding_box()["height"] for own in page.locator(":is(button, select, a):visible").all()) >= 44
    colours = page.evaluate(
        "(({ color, backgroundColor }) => [color, backgroundColor])(getComputedStyle(document.body))"
    )
    ink, paper = (sum(map(int, re.findall(r"\d+", colour))) / 3 for colour in colours)
    assert ink > 200 > 50 > paper


def test_arabic_runs_from_right_to_left(page):
    click(page, "Try Arabic")
    sentences(page)
    for path in ("#text", ".sentence", "#source h3", "mark"):
        expect(page.locator(path).first).to_have_css("direction", "rtl")


def test_markup_stays_text(page):
    paste(page, "Text", MARKUP)
    for label in ("Title", "Question (optional)"):
        paste(page, label, MARKUP)
    add(page, (name := "<img src=x onerror=ran=1>.txt", f"# <img src=x>\n\n{OWN}"))
    field(page, "Length").select_option("sentences")
    expect(page.locator("#files bdi")).to_have_text(name)
    for view in ("Summary", "Why these?", "Compare"):
        field(page, view).check()
        sentences(page)
        expect(page.locator("#output")).to_contain_text(MARKUP)
        expect(page.locator("#output")).to_contain_text(f"{name}, <img src=x>")
        expect(page.locator("main :is(img, script)")).to_have_count(0)


@pytest.mark.parametrize(
    ("snippet", "needs", "command"),
    [
        ("python", sys.executable, [sys.executable, "-c"]),
        ("curl", "curl", ["sh", "-c"]),
        ("javascript", "node", ["node", "-e"]),
    ],
    ids=["python", "curl", "javascript"],
)
def test_the_snippets_of_the_api_page_run_as_shown(page, snippet, needs, command):
    if not shutil.which(needs):
        pytest.skip(f"needs {needs}")
    page.get_by_role("link", name="Use the API").click()
    expect(shown := page.locator(f"#{snippet}")).to_contain_text("http://")
    assert "A ticket costs four euros." in subprocess.check_output([*command, shown.inner_text()], text=True)
