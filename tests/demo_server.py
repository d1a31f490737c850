"""`hf-extsum demo` as a real server, started as a Space starts it."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

from helpers import ROOT


@contextmanager
def running_demo(temporary):
    """Gives its address. Any file that it writes goes under `temporary`."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = {**os.environ, "TMPDIR": str(temporary), "GRADIO_SERVER_NAME": "127.0.0.2"}
    command = [sys.executable, ROOT / "demo" / "app.py", "--port", str(port), "--device", "cpu"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=env) as server:
        try:
            url = f"http://127.0.0.1:{port}/"
            assert url in server.stdout.readline()
            yield url
        finally:
            server.terminate()
