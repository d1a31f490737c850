"""Words and punctuation marks, cut so that raw and pre-tokenized text give the same tokens."""

import re
import unicodedata

from .layout import Span

_INVISIBLE = "\u00ad\u200b-\u200d\u2060\ufe0f\ufeff"
_WORD = rf"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*|[{_INVISIBLE}][^\W_]+)*"
_TOKEN = re.compile(
    rf"""n['’]t\b | ['’](?:s|re|ve|ll|m|d)\b | can(?=not\b) | -[lr][rsc]b-
    | {_WORD}(?<!n(?=['’]t\b))
    | -{{2,}} | \.{{3,}} | `` | '' | [^\s{_INVISIBLE}]""",
    re.VERBOSE | re.IGNORECASE,
)
_DROPPED = re.compile(f"[\u0300-\u036f{_INVISIBLE}]")
_SAME_AS = {
    **dict.fromkeys(["“", "”", "„", "«", "»", "``", "''"], '"'),
    **dict.fromkeys(["‘", "`"], "'"),
    **dict.fromkeys(["–", "—", "―", "---"], "--"),
    **dict.fromkeys(["‐", "−"], "-"),
    **{"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"},
}


def tokenize(text: str) -> list[str]:
    """Lower-case tokens without accents. Hyphens and clitics stand alone: `Didn't` gives `did`, `n't`."""
    if text.isascii() and text.isalpha() and (word := text.lower()) != "cannot":  # most calls are for one plain word
        return [word]
    return list(map(_normalize, _TOKEN.findall(text)))


def token_spans(text: str) -> list[Span]:
    """Where each token of `tokenize(text)` lies."""
    return [match.span() for match in _TOKEN.finditer(text)]


def _normalize(token: str) -> str:
    if not token.isascii():
        token = _DROPPED.sub("", unicodedata.normalize("NFKD", token)).replace("’", "'").strip() or token
    token = token.lower()
    return _SAME_AS.get(token, token)
