"""Where the secrets of a text lie, going by their shapes."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memtriage.secrets.columns import HEADING_CUES, secret_cells
from memtriage.secrets.cues import cues_in
from memtriage.secrets.shapes import PASS_AS_LABEL, SHAPES, SecretShape, compiled

LOOK_BACK = 200  # characters


class Secret(NamedTuple):
    """Where a secret's value lies, without its label or quotes."""

    kind: str
    start: int
    end: int


def find_secrets(text: str) -> list[Secret]:
    """The secrets in order. Overlapping ones are joined, so that no part of either shows."""
    text = text.replace("\u00a0", " ").replace("\u202f", " ")  # the no-break spaces
    # The dotted capital I is the one letter whose lower case is longer and would shift offsets.
    lowered = text.replace("İ", "i").lower()
    cues = cues_in(lowered)
    if "pass" in cues and not compiled(PASS_AS_LABEL).search(lowered):
        cues.remove("pass")
    found = [
        secret
        for shape in (SHAPES if cues else ())
        for cue in shape.cues
        if cue in cues
        for secret in _matches(text, lowered, cue, shape)
    ]
    if "|" in text and not cues.isdisjoint(HEADING_CUES):
        found += (Secret(*cell) for cell in secret_cells(text))
    return without_overlaps(found)


def without_overlaps(found: Iterable[Secret]) -> list[Secret]:
    joined: list[Secret] = []
    for secret in sorted(found, key=lambda secret: secret.start):
        if joined and secret.start < joined[-1].end:
            last = joined[-1]
            joined[-1] = Secret(last.kind, last.start, max(last.end, secret.end))
        else:
            joined.append(secret)
    return joined


def _matches(text: str, lowered: str, cue: str, shape: SecretShape) -> Iterator[Secret]:
    position = 0
    while (position := lowered.find(cue, position)) >= 0:
        match = shape.match(text, position)
        value = match.lastindex if match else None
        if match and value and _is_secret(match, value, shape):
            yield Secret(shape.kind, *match.span(value))
        # Going on after a refused value too is what keeps the time linear.
        position = match.end() if match else position + 1


def _is_secret(match: re.Match[str], value: int, shape: SecretShape) -> bool:
    before = match.string[max(match.start() - LOOK_BACK, 0) : match.start()]
    return (
        shape.accepts(match[value])
        and not _is_alternative(match, value)
        and bool(compiled(shape.after).search(before))
    )


def _is_alternative(match: re.Match[str], value: int) -> bool:
    """Whether the bar between label and value is the "or" of a pattern, and no cell's edge."""
    text, (start, end) = match.string, match.span(value)
    if text[start - 1] != "|" or text[start - 2] in " \t":
        return False
    before = text[max(start - 400, 0) : start].rpartition("\n")[2]
    is_row = before.lstrip("\ufeff \t>").startswith("|") and before.count("`") % 2 == 0
    is_enclosed = re.search(r"""[(/"'`]""", before.rpartition(" ")[2])
    return not is_row and bool(is_enclosed or re.search(r"\.[*+]", text[start:end]))
