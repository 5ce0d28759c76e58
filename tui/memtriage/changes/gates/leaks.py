"""Refuse a Plan that saves a typed secret, copies one, shares one, or puts one into a name."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from memtriage import intents
from memtriage.base.errors import Refusal
from memtriage.changes.plan import Append, Move, MoveFolder, Plan, Write, paths_of
from memtriage.claude.places import Area, inside
from memtriage.markdown.plain import slug
from memtriage.memory.model import Memory
from memtriage.secrets import StoreSecrets

SHORTEST_IN_NAME = 7  # characters; a shorter slug may be part of a name by chance


def refuse_typed_secrets(secrets: StoreSecrets, intent: intents.Intent) -> None:
    """Run before planning, which may clip a text or make a file name of it."""
    for part in _parts(intent):
        for text, what in part.typed_texts():
            secrets.refuse(text, what)


def without_leaks(plan: Plan, intent: intents.Intent, after: Memory) -> Plan:
    """The Plan with its summary and notes redacted. One whose steps leak is refused."""
    secrets = after.secrets
    _refuse_copies(plan, intent, after)
    _refuse_names(plan, after)
    for step in plan.steps:
        if isinstance(step, Append):
            secrets.refuse(f"[{step.tag}] {step.text}", "The line")
    notes = tuple(map(secrets.redact, plan.notes))
    return replace(plan, summary=secrets.redact(plan.summary), notes=notes)


def _parts(intent: intents.Intent) -> Iterator[intents.Intent]:
    if isinstance(intent, intents.Several):
        for part in intent.intents:
            yield from _parts(part)
    else:
        yield intent


def _refuse_copies(plan: Plan, intent: intents.Intent, memory: Memory) -> None:
    """A secret may move from one file to another, but may not stand in more places than it did."""
    old, new = _files(plan)
    found = {path: Counter(memory.secrets.found_in(text)) for path, text in new.items() if text}
    values = {value for counts in found.values() for value in counts}
    own = list(_own_texts(intent))
    places = memory.places

    def gaining(value: str, counts: Callable[[Path], bool]) -> Path | None:
        """Among the files that count, one that gains the value, if together they gain it."""
        gains: Counter[Path] = Counter()
        for path, occurrences in found.items():
            if occurrences[value] and counts(path):
                gains[path] += occurrences[value]
        for path, text in old.items():
            if text and value in text and counts(path):
                gains[path] -= text.count(value)
        is_gained = gains.total() > sum(text.count(value) for text in own)
        return gains.most_common(1)[0][0] if is_gained else None

    for value in values:
        # The archive keeps the original of what is split or moved, and that is no copy.
        is_copied = gaining(value, lambda _: True) is not None
        live = gaining(value, lambda path: places.area_of(path) is not Area.ARCHIVE)
        shared = gaining(value, places.is_shared)
        stored = gaining(value, lambda path: inside(path, places.state))
        if path := shared or stored or (live if is_copied else None):
            raise Refusal(
                f"This would copy a secret into {places.name_of(path)}. "
                "Redact it first: `memtriage check --only secret` shows where it is."
            )


def _files(plan: Plan) -> tuple[dict[Path, str | None], dict[Path, str | None]]:
    """The texts of the files that the Plan touches, before and after it."""
    old: dict[Path, str | None] = {}
    new: dict[Path, str | None] = {}
    for step in plan.steps:
        if isinstance(step, Move):
            old[step.source] = new[step.target] = step.content
        elif isinstance(step, Write):
            if step.path not in new:
                old[step.path] = step.before
            new[step.path] = step.after
    return old, new


def _own_texts(intent: intents.Intent) -> Iterator[str]:
    """A file that the user edits, or brings back, is saved as it is."""
    for part in _parts(intent):
        if isinstance(part, intents.Edit):
            yield part.after
        elif isinstance(part, intents.RestoreMemo):
            yield part.text


def _refuse_names(plan: Plan, memory: Memory) -> None:
    slugs = {slug(value) for value in memory.secrets.values}
    slugs = {each for each in slugs if len(each) >= SHORTEST_IN_NAME}
    for step in plan.steps if slugs else ():
        path = paths_of(step)[-1]
        old_names = step.source.parts if isinstance(step, Move | MoveFolder) else ()
        for made in (path, *path.parents):
            if os.path.lexists(made):
                break
            name = slug(made.name, len(made.name))
            if made.name not in old_names and any(each in name for each in slugs):
                raise Refusal("The name of a new file would hold a secret. Redact it first.")
