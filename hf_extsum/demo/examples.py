"""The examples, as the page holds them. Their files are read as an upload is."""

import tomllib
from pathlib import Path
from typing import Any

from .uploads import read_upload

_HERE = Path(__file__).parent


def load_examples() -> list[dict[str, Any]]:
    examples = tomllib.loads((_HERE / "examples.toml").read_text("utf-8"))["example"]
    return [
        {name: example.get(name, "").strip() for name in ("label", "title", "text", "query", "reference")}
        | {"files": [read_upload(name, (_HERE / "samples" / name).read_bytes()) for name in example.get("files", ())]}
        for example in examples
    ]
