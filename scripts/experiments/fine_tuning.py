"""The fine-tuning command, with no options, on a domain that is not news."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from hf_extsum.hub.provenance import FILE

from .corpora import Corpora
from .output import Output, cell

_MODELS = "coversum", "neusum-cnndm", "srsum-duc"


def report(data: Corpora, work: Path, output: Output) -> None:
    rows = []
    for name in _MODELS:
        with tempfile.TemporaryDirectory() as folder:
            flags = "--model", name, "--data", data.root / "other" / "scitldr", "--output-dir", folder
            start = time.perf_counter()
            subprocess.run([sys.executable, "-m", "hf_extsum", "train", *flags], check=True, stdout=sys.stderr)
            seconds = time.perf_counter() - start
            [records] = json.loads(Path(folder, FILE).read_text())["results"].values()
        scores = (cell(100 * record[metric]["f1"] for metric in ("rouge1", "rouge2")) for record in reversed(records))
        rows.append([name, *scores, f"{seconds:.0f}"])
    output.table("fine-tuning", ["ROUGE-1 / -2 F1", records[-1]["system"], "Before", "After", "Seconds"], rows)
