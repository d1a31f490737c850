"""ROUGE-1.5.5 (Lin 2004) in Python, and the training targets that are counted the same way."""
