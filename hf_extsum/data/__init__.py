"""Corpora and word vectors."""
