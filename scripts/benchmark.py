"""Times every model through every interface, beside the peers.

python scripts/benchmark.py --data FOLDER [PART...]

Each system runs in a new process, and no process times a text that it has seen.
"""

from benchmarks import books, commands, demo, files, formats, interfaces, plot, rouge, sizes, training
from experiments.command import run_parts

PARTS = {
    part.__name__.removeprefix("benchmarks."): part.report
    for part in (interfaces, sizes, books, commands, training, rouge, files, formats, demo, plot)
}

if __name__ == "__main__":
    run_parts(__doc__, PARTS)
