import os
import tempfile
import threading

# Before the libraries read them: no test uses the network or the user's caches.
_home = tempfile.TemporaryDirectory()
os.environ.update(HF_HOME=_home.name, HF_HUB_OFFLINE="1", OMP_NUM_THREADS="1")

import pytest  # noqa: E402
from helpers import corpus, write_glove, write_jsonl  # noqa: E402
from hub_server import TOKEN, Hub  # noqa: E402
from hypothesis import settings  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(params=["neusum", "srsum", "coversum"])
def architecture(request):
    return request.param


@pytest.fixture
def data_file(tmp_path):
    return write_jsonl(tmp_path / "data.jsonl", corpus(40))


@pytest.fixture
def glove_file(tmp_path):
    return write_glove(tmp_path / "glove.txt")


@pytest.fixture
def hub(monkeypatch):
    with Hub() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name, value in {"ENDPOINT": server.url, "HF_HUB_OFFLINE": False, "HF_HUB_DISABLE_XET": True}.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        template = f"{server.url}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
        monkeypatch.setattr("huggingface_hub.constants.HUGGINGFACE_CO_URL_TEMPLATE", template)
        # These two clients took their address when they were made.
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", server.url)
        monkeypatch.setattr("transformers.utils.hub._hf_api", None)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        yield server
        server.shutdown()


@pytest.fixture
def command(capsys):
    """Runs `hf-extsum` and gives its status, output and messages."""
    from hf_extsum.cli import main

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def refusal(command):
    """Runs a command that must fail with one line, and gives that line."""

    def run(*arguments):
        status, output, messages = command(*arguments)
        assert status != 0
        assert output == ""
        assert len(messages.splitlines()) == 1, messages
        return messages

    return run
