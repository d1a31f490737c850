"""File formats to prose. One module reads each format; `prose` holds the rules that they share."""

from .formats import read_document, read_stream
from .prose import Document

__all__ = ["Document", "read_document", "read_stream"]
