"""Whether one sentence holds the whole of another, so that it can stand for both."""

import re
from unicodedata import normalize

from memtriage.text.lexicon import pattern
from memtriage.text.similarity.restating import Statement

_TOKEN = re.compile(r"`[^`]+`|[ぁ-ヿ㐀-鿿]|[^\Wぁ-ヿ㐀-鿿]+(?:[-./'’][^\Wぁ-ヿ㐀-鿿]+)*|[^\s*]")
_FEWEST_TERMS = 2


def holds(fuller: str, shorter: str) -> bool:
    """The same words in the same order, with more around them or at one place between them."""
    long, short = _tokens(fuller), _tokens(shorter)
    extra = len(long) - len(short)
    if extra <= 0 or not short or not set(short) <= set(long):
        return False
    old, new = Statement(normalize("NFC", shorter)), Statement(normalize("NFC", fuller))
    if len(old.terms) < _FEWEST_TERMS or old.denied != new.denied & old.terms:
        return False
    for at in range(extra + 1):
        if long[at : at + len(short)] == short:
            before, after = long[:at], long[at + len(short) :]
            return not (_says("embeds_next", before) or _says("embeds_previous", after))
    at = next(at for at, token in enumerate(short) if token != long[at])
    return long[at + extra :] == short[at:] and _says("insertion", long[at : at + extra])


def _tokens(sentence: str) -> list[str]:
    tokens = _TOKEN.findall(normalize("NFC", sentence).rstrip("*.!。！"))
    return [token if token.startswith("`") else token.lower() for token in tokens]


def _says(key: str, tokens: list[str]) -> bool:
    return bool(pattern("similarity", key).search(" ".join(tokens)))
