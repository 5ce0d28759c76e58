"""Word lists: TOML files that hold regular expressions under [key], for each language.

Every pattern is meant for lower-cased text in NFC, and is compiled when it is first used.
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path

from memtriage.base.deferred import deferred_pattern

# A fragment that begins with one of these has no bar outside its brackets, and its first \b is
# the start of a word. Passing over the ends of words halves the places at which it is tried.
ANCHORS = (r"\b", "^")
_NARROWED = {r"\b": r"\b(?=\w)"}
_CJK = deferred_pattern("[ぁ-힣]")
_LINE = deferred_pattern(".+")


@cache
def word_lists(file: Path) -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(file.read_text(encoding="utf-8"))


@cache
def pattern(file: Path, key: str, english_only: bool = False) -> re.Pattern[str]:
    """Any fragment of the list. Fragments bring their own word boundaries."""
    return _any_of(_fragments(file, key, english_only))


def _fragments(file: Path, key: str, english_only: bool) -> list[str]:
    lists = word_lists(file)[key]
    languages = ["en"] if english_only else lists
    return [each for language in languages for each in lists.get(language, ())]


def _any_of(fragments: Iterable[str], anchor: str = "") -> re.Pattern[str]:
    choices = "|".join(f"(?:{each.removeprefix(anchor)})" for each in fragments)
    return re.compile(f"{_NARROWED.get(anchor, anchor)}(?:{choices or '(?!)'})", re.MULTILINE)


@cache
def _by_anchor(file: Path, keys: tuple[str, ...], english_only: bool) -> list[re.Pattern[str]]:
    """All fragments of the lists. An anchor that many begin with is tested once for them all."""
    groups = defaultdict(list)
    for key in keys:
        for fragment in _fragments(file, key, english_only):
            groups[next(filter(fragment.startswith, ANCHORS), "")].append(fragment)
    return [_any_of(fragments, anchor) for anchor, fragments in groups.items()]


def lower(text: str) -> str:
    """Lower case of the same length, so that a match can be quoted as it was written."""
    return text.replace("İ", "i").lower()


@lru_cache(maxsize=1 << 14)  # Several checks ask the same of one sentence.
def says(text: str, file: Path, key: str) -> bool:
    return any(Scan(text).matches(file, key))


def words_in(text: str, file: Path, key: str) -> list[str]:
    """The words of a list that occur in the text, as written."""
    found = Scan(text).matches(file, key)
    return list(dict.fromkeys(text[m.start() : m.end()].strip(" ,;:—–-.。") for m in found))


class Scan:
    """A text that is searched line by line. Positions are valid in the original text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lower = lower(text)
        self._english_only = text.isascii() or not _CJK.search(text)
        self._lines = [line.span() for line in _LINE.finditer(self.lower)]

    def keep_lines_with(self, file: Path, keys: tuple[str, ...]) -> None:
        """From now on, pass over the lines that none of these lists matches.

        For a long text and several lists, this is much quicker than a search for each list.
        """
        patterns = _by_anchor(file, keys, self._english_only)
        self._lines = sorted(
            {line for each in patterns for line in self._lines if each.search(self.lower, *line)}
        )

    def matches(self, file: Path, key: str) -> Iterator[re.Match[str]]:
        if self._lines:  # Otherwise the pattern need not be compiled.
            find = pattern(file, key, self._english_only).finditer
            for line in self._lines:
                yield from find(self.lower, *line)

    def first(self, file: Path, key: str) -> str:
        """The first words that match, as written; empty if none do."""
        match = next(self.matches(file, key), None)
        return self.text[match.start() : match.end()].strip() if match else ""
