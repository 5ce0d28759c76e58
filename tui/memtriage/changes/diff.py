"""A Plan as a unified diff for people, with secrets masked."""

import difflib
import re
from collections.abc import Collection, Iterator
from datetime import datetime

from memtriage.base.display import visible
from memtriage.changes.plan import Append, Move, MoveFolder, Overwrite, Plan, Write
from memtriage.claude.places import Places
from memtriage.secrets import MASK, REDACTED, mask, telling_elsewhere, values_of
from memtriage.work.log import stamped

CONTEXT_LINES = 2


def diff(plan: Plan, places: Places, known: frozenset[str] = frozenset()) -> str:
    """Render a plan. `known` has the secrets of the files that the plan leaves alone."""
    known |= telling_elsewhere(_secret_values(plan))
    lines: list[str] = []
    for step in plan.steps:
        if isinstance(step, Move | MoveFolder):
            lines.append(f"rename {places.name_of(step.source)} → {places.name_of(step.target)}")
        elif isinstance(step, Append):
            line = stamped(datetime.now(), step.tag, step.text)
            lines += [f"append to {places.name_of(step.path)}", f"+{mask(line, known)}"]
        elif isinstance(step, Overwrite):
            lines += _redaction(step, places.name_of(step.path), known)
        else:
            lines += _changes(step, places.name_of(step.path), known)
    return visible("\n".join(lines))


def _secret_values(plan: Plan) -> Iterator[str]:
    for step in plan.steps:
        if isinstance(step, Write | Overwrite):
            texts = [step.before, step.after]
        else:
            texts = [step.content] if isinstance(step, Move) else []
        for text in filter(None, texts):
            yield from values_of(text)


def _changes(step: Write, name: str, known: Collection[str]) -> Iterator[str]:
    yield f"--- {'/dev/null' if step.before is None else name}"
    yield f"+++ {'/dev/null' if step.after is None else name}"
    # Whole texts are masked, as a secret may be known only by a label on an earlier line.
    before, after = (_lines(mask(text or "", known)) for text in (step.before, step.after))
    yield from list(difflib.unified_diff(before, after, lineterm="", n=CONTEXT_LINES))[2:]


def _redaction(step: Overwrite, name: str, known: Collection[str]) -> list[str]:
    # Both sides are made from the redacted one: one line of a key is not recognised alone.
    redacted = (step.before if step.restores else step.after).strip("\ufeff\r")
    redacted = mask(redacted.encode("utf-8", "replace").decode(), known)
    secret = re.sub(rf"{REDACTED}\**|\*{{3,}}", MASK, redacted)
    before, after = (redacted, secret) if step.restores else (secret, redacted)
    return [f"overwrite in {name}", f"-{before}", f"+{after}"]


def _lines(text: str) -> list[str]:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []
