"""NIST's document, summary and topic files. They look like XML, but no XML parser accepts them."""

import html
import re
from typing import NamedTuple

from ..text.sentences import split_sentences

_BODY = re.compile(r"<(LP|LEADPARA|TEXT)\b[^>]*>(.*?)</\1>", re.DOTALL | re.IGNORECASE)
_HEADLINE = re.compile(r"<(HEADLINE|HEAD|HL|TI)>(.*?)</\1>", re.DOTALL | re.IGNORECASE)
_NOT_PROSE = re.compile(r"<(ANNOTATION|TABLE|F|H\d)\b[^>]*>.*?</\1>|^@.*?$", re.DOTALL | re.MULTILINE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_TYPESETTING = re.compile(r"&(?:Q[LCR]|HT|LR|UR|Cx\w+);")
_PARAGRAPH_BREAK = re.compile(r"</?P>|\n[ \t]*\n|\n(?=[ \t])|; {3,}", re.IGNORECASE)
_FBIS_OPENING = re.compile(r"\A.{0,600}?\[(?:Text|Excerpts?|Editorial Report)\]|\A\s*Language:.*?Type:\w+", re.DOTALL)
_DATELINE = re.compile(r"\A[A-Z][A-Z.'-]+[^_\n\"]{0,60}?(?:[ .]_|\) ?(?:--?|_)| --) *")
_DESK_NOTE = re.compile(r"\s*(?:\$|For Release|Eds?[:.]|With [AP]M-|LaserPhoto|An AP |Precede)", re.IGNORECASE)
_FT_DATE = re.compile(r"\AFT +\d+ \w+ \d+ */ *")


class Article(NamedTuple):
    number: str
    text: str
    title: str


def parse_article(sgml: str) -> Article | None:
    """The prose, one paragraph a line and without the agency's dateline; None if this is not a document."""
    if not (number := field(sgml, "DOCNO")):
        return None
    body = "\n\n".join(_NOT_PROSE.sub("", text) for _, text in _BODY.findall(sgml))
    if number.startswith("FBIS"):
        body = _FBIS_OPENING.sub("", body)
    text = "\n\n".join(filter(None, map(_plain, _PARAGRAPH_BREAK.split(body))))
    headlines = [headline for _, headline in _HEADLINE.findall(sgml) if not _DESK_NOTE.match(headline)]
    # The Wall Street Journal puts its byline in the headline, below a rule.
    title = _plain(re.split(r"---+", headlines[0])[0].replace("@", " ")) if headlines else ""
    return Article(number, _DATELINE.sub("", text).replace(" _ ", " -- "), _FT_DATE.sub("", title))


def parse_reference(text: str) -> str:
    """One sentence a line. The summaries of 2001 and 2002 come wrapped, inside a tag."""
    if re.search("<SUM", text, re.IGNORECASE):
        text = _plain(text)
        return "\n".join(text[start:end] for start, end in split_sentences(text))
    return "\n".join(filter(None, map(str.strip, text.split("\n"))))


def parse_topics(sgml: str) -> dict[str, str]:
    """Each topic's query, its title and then its narrative, by the topic's name."""
    topics = re.findall(r"<topic>(.*?)</topic>", sgml, re.DOTALL | re.IGNORECASE)
    return {field(topic, "num"): f"{field(topic, 'title')}\n\n{field(topic, 'narr')}".strip() for topic in topics}


def field(sgml: str, tag: str) -> str:
    match = re.search(rf"<{tag}>(.*?)</{tag}>", sgml, re.DOTALL | re.IGNORECASE)
    return _plain(match[1]) if match else ""


def _plain(sgml: str) -> str:
    text = html.unescape(_TYPESETTING.sub(" ", _TAG.sub(" ", sgml)))
    return " ".join(text.replace("``", '"').replace("''", '"').split())
