"""Whether two sentences are the same but for one value, in any language."""

import re
from os.path import commonprefix

from memtriage.markdown.terms import terms

# Chinese and Japanese have no spaces, so a run of kana or one ideograph counts as a word.
_WORD = re.compile(r"[ぁ-ゟ]+|[ァ-ー]+|[一-鿿]|[^\Wぁ-鿿]+")
_LONGEST_VALUE = 3  # words


def differ_in_one_value(a: str, b: str) -> bool:
    """As do "Send it to Slack" and "Send it to Teams"."""
    ours, theirs = _WORD.findall(a.casefold()), _WORD.findall(b.casefold())
    before = _common_length(ours, theirs)
    after = _common_length(ours[before:][::-1], theirs[before:][::-1])
    values = [words[before : len(words) - after] for words in (ours, theirs)]
    longest = max(map(len, values))
    if longest > _LONGEST_VALUE or before + after < 2 * longest:
        return False
    our_terms, their_terms = (set(terms(" ".join(value))) for value in values)
    return bool(our_terms - their_terms and their_terms - our_terms)


def _common_length(ours: list[str], theirs: list[str]) -> int:
    return len(commonprefix([ours, theirs]))  # noqa: RUF071 (not paths)
