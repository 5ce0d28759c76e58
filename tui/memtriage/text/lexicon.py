"""Word lists are data: words/FILE.toml holds regex fragments under [key], for each language.

Every pattern is meant for lower-cased text in NFC.
"""

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

_SCRIPTS = {"ko": "[가-힣]", "ja": "[ぁ-ヿ一-鿿]", "zh": "[一-鿿]"}
_NOT_LITERAL = re.compile(r"(?:\\.|\[(?:\\.|[^]\\])+\]|[.^$])")
_INNER_GROUP = re.compile(r"\([^()]*\)")
_REPEATED = re.compile(r".(?:[?*+]|\{[\d,]+\})[?+]?")


@cache
def _lists(file: str) -> dict[str, dict[str, list[str]]]:
    words = files("memtriage.text") / "words" / f"{file}.toml"
    return tomllib.loads(words.read_text(encoding="utf-8"))


@cache
def pattern(file: str, key: str) -> re.Pattern[str]:
    """Any fragment of the list, in any language. Fragments bring their own word boundaries."""
    fragments = (fragment for language in _lists(file)[key].values() for fragment in language)
    return re.compile("|".join(f"(?:{fragment})" for fragment in fragments), re.MULTILINE)


def cue(fragment: str) -> str:
    """The longest literal that every match contains; empty if there is none."""
    rest, groups = _NOT_LITERAL.sub("\0", fragment), 1
    while groups:
        rest, groups = _INNER_GROUP.subn("\0", rest)
    return "" if "|" in rest else max(_REPEATED.sub("\0", rest).split("\0"), key=len)


@cache
def _cued(file: str, key: str, languages: tuple[str, ...]) -> list[tuple[str, str]]:
    lists = _lists(file)[key]
    fragments = dict.fromkeys(each for language in languages for each in lists.get(language, ()))
    return [(cue(fragment), fragment) for fragment in fragments]


@cache
def _compiled(fragment: str) -> re.Pattern[str]:
    return re.compile(fragment, re.MULTILINE)


class Scan:
    """One text, ready to be searched with many lists, much faster than with `pattern`.

    A fragment is tried only if its script is in the text, and only on the lines that hold its
    cue, so no match spans lines. Positions are valid in the original text.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        # The one letter whose lower case is longer, which would shift every position.
        self.lower = text.replace("İ", "i").lower()
        foreign = not text.isascii() and _compiled("[ぁ-힣]").search(text)
        used = (name for name, script in _SCRIPTS.items() if _compiled(script).search(text))
        self._languages = ("en", *used) if foreign else ("en",)

    def matches(self, file: str, key: str) -> Iterator[re.Match[str]]:
        """In the order of the list, not of the text."""
        lower = self.lower
        for literal, fragment in _cued(file, key, self._languages):
            at = lower.find(literal)
            while at >= 0:
                end = lower.find("\n", at)
                end = len(lower) if end < 0 else end
                yield from _compiled(fragment).finditer(lower, lower.rfind("\n", 0, at) + 1, end)
                at = lower.find(literal, end + 1)

    def first(self, file: str, key: str) -> str:
        """The words that match first in the order of the list, as written; empty if none do."""
        match = next(self.matches(file, key), None)
        return self.text[match.start() : match.end()].strip() if match else ""
