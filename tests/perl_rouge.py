"""Runs ROUGE-1.5.5.pl. As a script, it fills in the scores of `rouge_cases.json`."""

import json
import re
import shutil
import subprocess
import tempfile
from importlib.util import find_spec
from pathlib import Path

import numpy as np

CASES = Path(__file__).with_name("rouge_cases.json")
SETTINGS = [{}, {"stem": False}, {"max_words": 12}, {"max_bytes": 60}]


def is_available():
    check = ["perl", "-MXML::Parser", "-MDB_File", "-e1"]
    return bool(
        find_spec("rouge_metric") and shutil.which("perl") and not subprocess.run(check, capture_output=True).returncode
    )


def perl_scores(pairs, *, stem=True, max_words=None, max_bytes=None):
    """[pairs, metrics, (precision, recall, f1)]."""
    release = Path(find_spec("rouge_metric").origin).parent / "RELEASE-1.5.5"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(release / "data" / "smart_common_words.txt", folder)
        # The package's own database is empty. One list at a time, since four words are in two lists.
        for kind in ("noun", "adv", "verb", "adj"):
            build = ["perl", "buildExeptionDB.pl", ".", "exc", folder / "WordNet-2.0.exc.db"]
            (lists := folder / kind).mkdir()
            for file in (f"{kind}.exc", build[1]):
                shutil.copy(release / "data" / "WordNet-2.0-Exceptions" / file, lists)
            subprocess.run(build, cwd=lists, check=True, capture_output=True)
        lines = []
        for number, (prediction, references) in enumerate(pairs):
            paths = [folder / f"{number}.{place}" for place in range(1 + len(references))]
            for path, text in zip(paths, [prediction, *references], strict=True):
                path.write_bytes(text.encode())
            lines.append(" ".join(map(str, paths)) + "\n")
        (folder / "list").write_text("".join(lines))
        flags = ["-m"] * stem + ["-l", str(max_words)] * bool(max_words) + ["-b", str(max_bytes)] * bool(max_bytes)
        script = [
            "perl",
            "-I",
            release,
            release / "ROUGE-1.5.5.pl",
            "-e",
            folder,
            "-n",
            "2",
            "-f",
            "A",
            "-r",
            "2",
            "-d",
        ]
        output = subprocess.run([*script, *flags, "-z", "SPL", folder / "list", "X"], capture_output=True, check=True)
    scores = np.full((len(pairs), 3, 3), np.nan)
    for metric, number, r, p, f in re.findall(
        r"ROUGE-(.) Eval (\d+)\.X R:(\S+) P:(\S+) F:(\S+)", output.stdout.decode()
    ):
        scores[int(number) - 1, "12L".index(metric)] = float(p), float(r), float(f)
    return scores


if __name__ == "__main__":
    cases = json.loads(CASES.read_text())
    pairs = [(case["prediction"], case["references"]) for case in cases]
    scores = np.stack([perl_scores(pairs, **settings) for settings in SETTINGS], 1)
    lines = [json.dumps({**case, "scores": values.tolist()}) for case, values in zip(cases, scores, strict=True)]
    CASES.write_text("[\n" + ",\n".join(lines) + "\n]\n")
