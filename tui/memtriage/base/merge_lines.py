"""Three-way merge by lines. Unlike diff3, edits that only touch each other do not conflict."""

import io
from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq
from typing import NamedTuple

BOM = "\ufeff"


class _Hunk(NamedTuple):
    """Lines start..end of the base become these lines."""

    start: int
    end: int
    lines: list[str]


def merge(base: str, ours: str, theirs: str) -> str | None:
    """Both sides' edits of base, or None where they changed the same line differently."""
    if base in (ours, theirs) or ours == theirs:
        return theirs if ours == base else ours
    merged = _merge_lines(base, ours, theirs)
    if merged is None and _is_glued(base, theirs):
        return _merge_lines(base, ours, base + _line_end(base) + theirs[len(base) :])
    return merged


def _is_glued(base: str, theirs: str) -> bool:
    """`echo line >> file` joins the new line to a last line that has no line end."""
    if base.endswith("\n") or not theirs.startswith(base):
        return False
    return theirs.endswith("\n") and not theirs[len(base)].isspace()


def _merge_lines(base: str, ours: str, theirs: str) -> str | None:
    old, mine, other = _lines(base), _lines(ours), _lines(theirs)
    if _line_end(theirs) != _line_end(base) and old[1:] and other[1:]:
        # An editor changed every line end, which is no edit of any one line.
        old, mine = (
            [line.rstrip("\r\n") + _line_end(theirs) for line in side] for side in (old, mine)
        )
    hunks = _combine(_hunks(old, mine), _hunks(old, other))
    if hunks is None:
        return None
    lines: list[str] = []
    position = 0
    for hunk in hunks:
        lines += old[position : hunk.start] + hunk.lines
        position = max(position, hunk.end)
    lines += old[position:]

    text = "".join(lines)
    ends_as_theirs = lines[-1:] == other[-1:] != old[-1:]
    we_set_the_end = ours.endswith("\n") != base.endswith("\n") and ours and not ends_as_theirs
    if not (ours if we_set_the_end else theirs).endswith("\n"):
        text = text.removesuffix("\n").removesuffix("\r")
    has_bom = (ours if ours.startswith(BOM) != base.startswith(BOM) else theirs).startswith(BOM)
    return BOM + text if has_bom and text else text


def _line_end(text: str) -> str:
    return "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"


def _lines(text: str) -> list[str]:
    """Every line with a line end, so that a line is the same whether or not it is the last."""
    lines = io.StringIO(text.removeprefix(BOM), newline="\n").readlines()
    return [line if line.endswith("\n") else line + _line_end(text) for line in lines]


def _hunks(old: list[str], new: list[str]) -> list[_Hunk]:
    # The matcher is quadratic in repeated lines, so it sees only the part that differs.
    a, b = _bare(old), _bare(new)
    head = _shared(a, b)
    tail = _shared(a[head:][::-1], b[head:][::-1])
    matcher = SequenceMatcher(a=a[head : len(a) - tail], b=b[head : len(b) - tail], autojunk=False)
    return [
        _Hunk(head + start, head + end, new[head + first : head + last])
        for tag, start, end, first, last in matcher.get_opcodes()
        if tag != "equal"
    ]


def _shared(a: list[str], b: list[str]) -> int:
    """How many lines the two begin with in common."""
    return len(list(takewhile(bool, map(eq, a, b))))


def _bare(lines: list[str]) -> list[str]:
    return [line.rstrip("\r\n") for line in lines]


def _combine(ours: list[_Hunk], theirs: list[_Hunk]) -> list[_Hunk] | None:
    """All hunks in order; of two insertions at one place, ours comes first."""
    ours = [mine for mine in ours if not any(_includes(other, mine) for other in theirs)]
    theirs = [other for other in theirs if not any(_includes(mine, other) for mine in ours)]
    if any(_clash(mine, other) for mine in ours for other in theirs):
        return None
    return sorted(ours + theirs, key=lambda hunk: (hunk.start, hunk.end))


def _includes(whole: _Hunk, part: _Hunk) -> bool:
    """The same edit was made on both sides, on one perhaps with more lines next to it."""
    if (whole.start, whole.end) != (part.start, part.end) or not "".join(part.lines).strip():
        return whole == part
    return part.lines in (whole.lines[: len(part.lines)], whole.lines[-len(part.lines) :])


def _clash(one: _Hunk, other: _Hunk) -> bool:
    share_a_line = max(one.start, other.start) < min(one.end, other.end)
    return share_a_line and bool(one.lines or other.lines)
