"""Say so when a change puts text into a place that Claude Code never loads."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from memtriage.changes.plan import Move, Plan, Write
from memtriage.claude.loading import When
from memtriage.claude.places import Area
from memtriage.memory.model import Memory
from memtriage.memory.startup import (
    instructions_mention,
    instructions_of,
    is_subagent_store,
    memory_obstacle,
    other_store,
)


def with_loading_notes(plan: Plan, after: Memory) -> Plan:
    """The notes come first, because the app shows only a few."""
    filled = (path for path in _filled_files(plan) if path.suffix == ".md")
    areas = {path: after.places.area_of(path) for path in filled}
    notes = []
    if Area.MEMORY in areas.values() and (obstacle := _obstacle(after)):
        notes.append(f"The agent will not see this: {obstacle}.")
    if None in areas.values():
        notes += [
            f"Claude Code will not load {after.places.name_of(load.path)}: {load.why}."
            for load in instructions_of(after)
            if load.when is When.NEVER and load.path in areas
        ]
    return replace(plan, notes=(*notes, *plan.notes))


def _obstacle(memory: Memory) -> str | None:
    places = memory.places
    if obstacle := memory_obstacle(memory):
        return obstacle
    other = None if is_subagent_store(places) else other_store(places)
    return None if not other or instructions_mention(memory, f"{places.memory.name}/") else other


def _filled_files(plan: Plan) -> Iterator[Path]:
    """The files that are new, or that grow."""
    for step in plan.steps:
        if isinstance(step, Move):
            yield step.target
        elif isinstance(step, Write) and len(step.after or "") > len(step.before or ""):
            yield step.path
