"""Say so when a change puts text into a place that Claude Code never loads."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from memtriage.changes.plan import Move, Plan, Write
from memtriage.claude.loading import When
from memtriage.claude.places import Area
from memtriage.memory.model import Memory
from memtriage.memory.startup import instructions_of, memory_obstacle


def with_loading_notes(plan: Plan, after: Memory) -> Plan:
    """The notes come first, because the app shows only a few."""
    filled = (path for path in _filled_files(plan) if path.suffix == ".md")
    areas = {path: after.places.area_of(path) for path in filled}
    notes = []
    if Area.MEMORY in areas.values() and (obstacle := memory_obstacle(after)):
        notes.append(f"The agent will not see this: {obstacle}.")
    if None in areas.values():
        notes += [
            f"Claude Code will not load {after.places.name_of(load.path)}: {load.why}."
            for load in instructions_of(after)
            if load.when is When.NEVER and load.path in areas
        ]
    return replace(plan, notes=(*notes, *plan.notes))


def _filled_files(plan: Plan) -> Iterator[Path]:
    """The files that are new, or that grow."""
    for step in plan.steps:
        if isinstance(step, Move):
            yield step.target
        elif isinstance(step, Write) and len(step.after or "") > len(step.before or ""):
            yield step.path
