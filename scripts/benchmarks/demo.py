"""What the demo adds to the pipeline's time, through its API on loopback."""

import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from experiments.corpora import Corpora
from experiments.output import Output

from hf_extsum.hub.shipped import DEFAULT

from .timing import deal, load, one_by_one, raw_articles, seconds

_CLIENTS, _REQUESTS = 8, 200
_HUNDRED_PAGES = 300_000


def report(data: Corpora, work: Path, output: Output) -> None:
    from gradio_client import Client

    articles, crowd, pages = deal(raw_articles(data, 340), 40, _REQUESTS, 100)
    cases = {"An article, median ms": articles, "100 pages, ms": ["\n\n".join(pages)[:_HUNDRED_PAGES]]}
    summarize = load(DEFAULT)
    with subprocess.Popen([sys.executable, "-m", "hf_extsum", "demo"], stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url = next(word for word in server.stdout.readline().split() if word.startswith("http"))
            clients = [Client(url, verbose=False, analytics_enabled=False) for _ in range(_CLIENTS)]
            calls = [partial(client.predict, api_name="/summarize") for client in clients]
            rows = [[name, _median_ms(summarize, texts), _median_ms(calls[0], texts)] for name, texts in cases.items()]
            with ThreadPoolExecutor(_CLIENTS) as pool:
                hands = [map(call, crowd[number::_CLIENTS]) for number, call in enumerate(calls)]
                taken = seconds(lambda: list(pool.map(list, hands)))
        finally:
            server.terminate()
    rows.append([f"{_CLIENTS} clients at once, articles a second", "", f"{_REQUESTS / taken:.0f}"])
    output.table("speed-demo", ["CoverSum", "Pipeline", "Demo"], rows)


def _median_ms(call: Callable[[str], object], texts: list[str]) -> str:
    _, (median, _) = one_by_one(call, texts)
    return f"{1000 * median:.0f}"
