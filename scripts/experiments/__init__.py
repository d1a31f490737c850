"""The experiments behind the shipped models and the figures in the docs. `reproduce.py` runs them."""
