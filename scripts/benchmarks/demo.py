"""The demo in Chromium: from a click, or from picking a file, until the summary is painted on the page."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import Any

import pypdfium2
from experiments.corpora import Corpora
from experiments.output import Output

from .files import _is_readable
from .timing import ROUNDS, deal, raw_articles

_ARTICLES, _VISITORS, _PAGES = 20, 8, 100
# Runs in the page. It clicks Summarize at the given time, or else waits for a file to be picked. The text is set
# without an event, since the page would begin before the click.
_WATCH = """([text, at]) => {
  const result = document.getElementById("result");
  window.measured = new Promise((resolve) => {
    let start, progress;
    addEventListener("change", (event) => (start = event.timeStamp), true);
    const afterPaint = (then) => requestAnimationFrame(() => setTimeout(then));
    new MutationObserver(() => {
      if (result.matches(".busy")) afterPaint(() => (progress ??= performance.now() - start));
      else afterPaint(() => resolve([performance.now() - start, progress ?? null]));
    }).observe(result, { attributeFilter: ["class"] });
    if (text) setTimeout(() => {
      document.getElementById("text").value = text;
      start = performance.now() - (Date.now() - at);
      document.querySelector("button.primary").click();
    }, at - Date.now());
  });
}"""


def report(data: Corpora, work: Path, output: Output) -> None:
    from playwright.sync_api import sync_playwright

    alone, *crowds = deal(raw_articles(data, _ARTICLES + ROUNDS * _VISITORS), _ARTICLES, *[_VISITORS] * ROUNDS)
    pdf = _long_pdf(sorted(filter(_is_readable, data.root.glob("files/*.pdf"))), work / "demo.pdf")
    with (
        _server() as url,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        articles = [seconds for text in alone for seconds in _click(browser, url, [text])]
        uploads, progress = zip(*(_upload(browser, url, pdf) for _ in range(ROUNDS)), strict=True)
        together = [seconds for texts in crowds for seconds in _click(browser, url, texts)]
    cases = {
        "An article": articles,
        f"An article, for each of {_VISITORS} visitors at once": together,
        f"A PDF of {_PAGES} pages": uploads,
        "The same PDF, until progress shows": progress,
    }
    rows = [[name, f"{median(own):.2f}", f"{max(own):.2f}"] for name, own in cases.items()]
    output.table("speed-demo", ["Seconds until the summary is on the page", "Median", "Slowest"], rows)


@contextmanager
def _server() -> Iterator[str]:
    with subprocess.Popen([sys.executable, "-m", "hf_extsum", "demo"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield next(word for word in server.stdout.readline().split() if word.startswith("http"))
        finally:
            server.terminate()


def _long_pdf(paths: list[Path], target: Path) -> Path:
    """The real files, joined, and begun again if they have too few pages."""
    joined = pypdfium2.PdfDocument.new()
    for path in islice(cycle(paths), _PAGES):
        part = pypdfium2.PdfDocument(path)
        if count := min(len(part), _PAGES - len(joined)):
            joined.import_pages(part, list(range(count)))
    target.parent.mkdir(parents=True, exist_ok=True)
    joined.save(target)
    return target


def _visit(browser: Any, url: str) -> Any:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(url)
    return page


def _click(browser: Any, url: str, texts: list[str]) -> list[float]:
    """Each text has a visitor of its own, and all click at one moment."""
    pages = [_visit(browser, url) for _ in texts]
    moment, taken = 1000 * (time.time() + 0.25 * len(texts)), []
    for page, text in zip(pages, texts, strict=True):
        page.evaluate(_WATCH, [text, moment])
    for page in pages:
        taken.append(page.evaluate("measured")[0] / 1000)
    for page, text in zip(pages, texts, strict=True):
        shown, own = page.locator(".sentence").all_text_contents(), " ".join(text.split())
        if not shown or not all(sentence in own for sentence in shown):
            raise SystemExit("A visitor did not get a summary of their own text.")
        page.close()
    return taken


def _upload(browser: Any, url: str, pdf: Path) -> tuple[float, float]:
    with _visit(browser, url) as page:
        page.evaluate(_WATCH, ["", 0])
        page.set_input_files("#picker", pdf)
        summary, progress = page.evaluate("measured")
        if not page.locator(".sentence").count():
            raise SystemExit(f"The PDF got no summary: {page.inner_text('#files')}")
    return summary / 1000, progress / 1000
