"""A Plan as a unified diff for people, with secrets masked."""

import difflib
from collections.abc import Iterator

from memtriage.memory.places import Places
from memtriage.plans.plan import Move, Plan, Write
from memtriage.text.plain import visible
from memtriage.text.secrets import mask

CONTEXT_LINES = 2


def diff(plan: Plan, places: Places) -> str:
    lines: list[str] = []
    for step in plan.steps:
        if isinstance(step, Move):
            lines.append(f"rename {places.name_of(step.source)} → {places.name_of(step.target)}")
        else:
            lines += _changes(step, places.name_of(step.path))
    return visible("\n".join(lines))


def _changes(step: Write, name: str) -> Iterator[str]:
    yield f"--- {'/dev/null' if step.before is None else name}"
    yield f"+++ {'/dev/null' if step.after is None else name}"
    # Whole texts are masked, as a secret may be known only by a label on an earlier line.
    before, after = (_lines(mask(text or "")) for text in (step.before, step.after))
    yield from list(difflib.unified_diff(before, after, lineterm="", n=CONTEXT_LINES))[2:]


def _lines(text: str) -> list[str]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []
