"""The demo, as a Hugging Face Space runs it."""

import sys

from hf_extsum.cli import main

sys.exit(main(["demo", *sys.argv[1:]]))
