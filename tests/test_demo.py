"""`hf-extsum demo`, as a real server: through its API, and in a browser."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from gradio_client import Client
from gradio_client.exceptions import AppError
from helpers import ARTICLE, ROOT, corpus
from huggingface_hub.utils import httpx
from playwright.sync_api import expect, sync_playwright
from sample_files import typeset, write_pdf
from test_pipeline import chosen, load
from test_readers import PARAGRAPHS, TITLE

from hf_extsum.hub.shipped import shipped_names

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
MARKUP = "<script>window.ran = 1</script> <img src=x onerror='window.ran = 1'> and ${window.ran = 1} {{7*7}} are text."


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    uploads = tmp_path_factory.mktemp("uploads")
    env = {**os.environ, "GRADIO_TEMP_DIR": str(uploads), "GRADIO_SERVER_NAME": "127.0.0.2"}
    command = [sys.executable, ROOT / "demo" / "app.py", "--port", str(port), "--device", "cpu"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as server:
        try:
            url = f"http://127.0.0.1:{port}/"
            assert url in server.stdout.readline()
            yield SimpleNamespace(url=url, uploads=uploads)
        finally:
            server.send_signal(signal.SIGTERM)


def client(demo):
    return Client(demo.url, verbose=False, analytics_enabled=False)


def test_eight_clients_each_get_their_own_answer(demo):
    names = shipped_names()
    jobs = [(row["article"], names[number % 4], 1 + number % 3) for number, row in enumerate(corpus(200))]

    def ask(own):
        api = client(demo)
        return [api.predict(text, model=model, num_sentences=k, api_name="/summarize") for text, model, k in own]

    with ThreadPoolExecutor(8) as pool:
        answers = [answer for own in pool.map(ask, (jobs[n : n + 25] for n in range(0, 200, 25))) for answer in own]
    expected = [load(model)(text, num_sentences=k)[0] for text, model, k in jobs]
    assert [answer["summary_text"] for answer in answers] == [result["summary_text"] for result in expected]


def test_one_endpoint_with_limits_and_plain_errors(demo):
    api = client(demo)
    assert list(api.view_api(return_format="dict")["named_endpoints"]) == ["/summarize"]
    answer = api.predict([ARTICLE, "A toll will pay."], query="Who pays?", max_words=40, api_name="/summarize")
    assert chosen([answer]) == chosen(
        load("coversum")({"documents": [ARTICLE, "A toll will pay."]}, query="Who pays?", max_words=40)
    )
    mistakes = {
        "limit is 1,000,000": {"text": "a" * 1_000_001},
        "Choose a model": {"text": ARTICLE, "model": str(ROOT)},
        "cannot use a query": {"text": ARTICLE, "model": "neusum-cnndm", "query": "Who?"},
        "1 or more": {"text": ARTICLE, "max_words": 0},
    }
    for message, request in mistakes.items():
        with pytest.raises(AppError, match=message):
            api.predict(**request, api_name="/summarize")
    assert httpx.post(f"{demo.url}gradio_api/upload", files={"files": bytes(20_000_001)}).status_code == 413
    assert httpx.get(f"{demo.url}config").json()["analytics_enabled"] is False


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium")
def test_in_a_browser(demo, tmp_path):
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=BROWSER) as browser:
        page, requests = browser.new_page(), []
        expect.set_options(timeout=30_000)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(demo.url)
        output, run = page.locator("#output"), page.get_by_role("button", name="Summarize")

        page.get_by_label("Text", exact=True).fill(MARKUP)
        run.click()
        expect(output.locator("mark")).to_have_text(MARKUP)
        page.get_by_label("Why these?").check()
        expect(output.locator("summary")).to_contain_text(MARKUP)
        assert page.evaluate("window.ran") is None

        page.get_by_label("Text", exact=True).fill("")
        page.get_by_label("Summary", exact=True).check()
        files = [
            write_pdf(tmp_path / "bridge.pdf", typeset(PARAGRAPHS, title=TITLE)),
            write_pdf(tmp_path / "b.pdf", [[]]),
        ]
        page.locator("input[type=file]").set_input_files(files)
        expect(page.locator("#files")).to_contain_text(re.compile("b.pdf: .* scanned.*bridge.pdf"))
        expect(output.locator("h3")).to_have_text(TITLE)
        assert not [path for path in demo.uploads.rglob("*") if path.is_file()]
        page.get_by_label("Query", exact=True).fill("When does the ferry run?")
        run.click()
        expect(output.locator("mark", has_text="free ferry")).to_be_visible()
        assert output.locator(".shade").count() > 5

        page.get_by_label("Compare", exact=True).check()
        page.get_by_role("button", name="Try a cluster").click()
        expect(output.locator(".card", has_text="ROUGE")).to_have_count(4)
        page.get_by_label("Text", exact=True).press("a")  # the example's reference is not this text's
        run.click()
        expect(output).to_contain_text("Add a reference")
        assert [url for url in requests if not url.startswith((demo.url, "data:", "blob:"))] == []
        assert "storm" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")
