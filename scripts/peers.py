"""Other summarizers, each as a function from raw text and a rough length in words to a summary."""

import re
from collections.abc import Callable
from functools import partial

import lede
import sentencex
from nltk.tokenize import NLTKWordTokenizer
from summa import summarizer as summa
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.parsers.plaintext import PlaintextParser
from sumy.summarizers.lex_rank import LexRankSummarizer
from sumy.utils import get_stop_words

LEXRANK = "sumy LexRank"
TUNED_LEXRANK = "sumy LexRank, regex words"


class _Tokenizer(Tokenizer):
    """sumy's own words. Its sentence splitter needs a download of NLTK's data, so it gets ours, which is faster."""

    def __init__(self) -> None:
        self._language = "english"
        self._word_tokenizer = NLTKWordTokenizer()

    def to_sentences(self, paragraph: str) -> list[str]:
        return [sentence.strip() for sentence in sentencex.segment("en", paragraph) if sentence.strip()]


class _RegexTokenizer(_Tokenizer):
    """Nearly the same words, as fast as sumy can be made."""

    def to_words(self, sentence: str) -> list[str]:
        return re.findall(r"[^\W\d_]+(?:['-][^\W\d_]+)*", sentence)


_lex_rank = LexRankSummarizer(Stemmer("english"))
_lex_rank.stop_words = get_stop_words("english")


def sumy_lex_rank(text: str, words: int, tokenizer: type[_Tokenizer] = _RegexTokenizer) -> str:
    document = PlaintextParser.from_string(text, tokenizer()).document
    return "\n\n".join(map(str, _lex_rank(document, max(round(words / 25), 1))))


STOCK_LEXRANK: Callable[[str, int], str] = partial(sumy_lex_rank, tokenizer=_Tokenizer)
PEERS: dict[str, Callable[[str, int], str]] = {
    TUNED_LEXRANK: sumy_lex_rank,
    "summa": lambda text, words: summa.summarize(text, words=words),
    "lede": lambda text, words: lede.summarize(text, max_length=round(words * 20 / 3)).summary,
}
