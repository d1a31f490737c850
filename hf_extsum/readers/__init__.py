"""File formats to text."""

from .plain import Document, decode, read_document

__all__ = ["Document", "decode", "read_document"]
