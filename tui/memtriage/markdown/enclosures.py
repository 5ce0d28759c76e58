"""Pairs of HTML tags, or of BEGIN and END comments, that stand around several lines."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memtriage.base.deferred import deferred_pattern
from memtriage.markdown.code import blanked, block_spans

_TAG = deferred_pattern(r"<(/?)([A-Za-z][\w-]*)(?:\s[^<>]*)?(?<!/)>")
_SUMMARY = deferred_pattern(r"(?is)<summary[^<>]*>(.*?)</summary>")
_OPENS = {"begin", "start"}


class Enclosure(NamedTuple):
    opening: range  # the rows of its first tag or comment, with a <summary> that follows
    closing: int  # a row
    name: str  # such as <details>
    summary: str = ""

    @property
    def rows(self) -> range:
        return range(self.opening.start, self.closing + 1)


def find_enclosures(text: str) -> list[Enclosure]:
    """Only a line that begins with a tag or a comment counts, and none in a block of code."""
    if "</" not in text and "<!--" not in text:
        return []
    code = (span for span in block_spans(text) if not span.is_comment)
    lines = [line.strip("\ufeff \t\r") for line in blanked(text, code).split("\n")]
    found = [*_tag_pairs(lines), *_comment_pairs(lines)]
    return sorted(found, key=lambda each: each.opening.start)


def _tag_pairs(lines: list[str]) -> Iterator[Enclosure]:
    waiting: defaultdict[str, list[int]] = defaultdict(list)
    for row, line in enumerate(lines):
        is_tag_line = line.startswith("<") and not line.startswith("<!--")
        for slash, name in _TAG.findall(line.lower()) if is_tag_line else ():
            if not slash:
                waiting[name].append(row)
            elif waiting[name] and (start := waiting[name].pop()) < row:
                rows, summary = _summary(lines, start) if name == "details" else (1, "")
                yield Enclosure(range(start, start + rows), row, f"<{name}>", summary)


def _summary(lines: list[str], start: int) -> tuple[int, str]:
    """The number of rows up to the end of a <summary>, and its words."""
    head = "\n".join(lines[start : start + 6])
    match = _SUMMARY.search(head)
    if not match or _TAG.sub("", head[: match.start()]).strip():
        return 1, ""
    return head.count("\n", 0, match.end()) + 1, " ".join(_TAG.sub("", match[1]).split())


def _comment_pairs(lines: list[str]) -> Iterator[Enclosure]:
    waiting: dict[int, set[str]] = {}
    for row, line in enumerate(lines):
        if not (line.startswith("<!--") and line.endswith("-->")):
            continue
        words = set(re.findall(r"[^\W_]+", line.lower()))
        # The comment at the start may also give a version or a source.
        starts = (start for start in reversed(waiting) if words - {"end"} <= waiting[start])
        if "end" in words and (start := next(starts, None)) is not None:
            del waiting[start]
            yield Enclosure(range(start, start + 1), row, lines[start])
        elif words & _OPENS:
            waiting[row] = words
