"""English function words, which say nothing about a text's topic."""

from itertools import count

import numpy as np

from .vocabulary import stem_id

STOP_WORDS = """
a an the this that these those some any each every all both either neither no such other another own same
i me my we us our you your he him his she her it its they them their who whom whose which what
myself ourselves yourself himself herself itself themselves
am is are was were be been being have has had having do does did doing done
will would shall should can could may might must ca wo 's 're 've 'll 'm 'd n't not
and or but nor so yet if because although though while whereas unless whether than as
of to in on at by for with from into onto about above below over under between among through during
before after against without within upon up down out off since until
when where why how there here then now also too very just only even still again ever more most much many
say says said mr mrs ms
""".split()  # noqa: SIM905

# A hash table of the smallest size at which no two stop words collide.
_STOP_STEMS = sorted(set(map(stem_id, STOP_WORDS)))
_SIZE = next(size for size in count(2_000) if len({stem % size for stem in _STOP_STEMS}) == len(_STOP_STEMS))
_TABLE = np.zeros(_SIZE, dtype=np.int64)
_TABLE[np.array(_STOP_STEMS) % _SIZE] = _STOP_STEMS


def is_content(stems: np.ndarray) -> np.ndarray:
    """False for the stem ids of stop words and punctuation."""
    return (stems > 0) & (_TABLE.take(stems % _SIZE) != stems)
