"""Make a change for a Workspace, and bring what memtriage keeps about the store up to date."""

import shutil
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from memtriage.base.errors import MovedOn, Refusal
from memtriage.changes.plan import Append, Plan, Write
from memtriage.claude.places import Places
from memtriage.claude.transcript_files import conversations
from memtriage.guards.doctor import examine
from memtriage.guards.runner.conversation import StoredMarks
from memtriage.intents import InstallGuards, Intent, MoveTo, Relink, Several
from memtriage.journal.history import Record
from memtriage.judge.reading.moves import readings_after_move
from memtriage.memory.model import Memory
from memtriage.work import seen_logs

if TYPE_CHECKING:
    from memtriage.app.workspace import Workspace

MAX_PLANNING_ATTEMPTS = 5


def apply(workspace: "Workspace", intent: Intent, seen: Plan | None) -> Record | None:
    recovered = workspace.recover()  # Another process may have been killed since the start.
    for _ in range(MAX_PLANNING_ATTEMPTS):
        plan, before = workspace.preview(intent), workspace.memory
        if seen and plan.changed_lines() != seen.changed_lines():
            raise MovedOn("The files have changed since the preview.")
        if not plan.steps:
            return None
        with suppress(MovedOn):
            record = workspace.journal.apply(plan)
            record = replace(record, notes=(*recovered, *record.notes))
            workspace.reload()
            # At once, as it may hold a secret just redacted.
            workspace.snapshot.take(workspace.memory)
            _remember_logs(workspace, plan)
            if before.readings and _only_moves(intent):
                _keep_readings(workspace, before, plan)
            if isinstance(intent, Relink):
                _take_readings(workspace, intent)
            if isinstance(intent, InstallGuards):
                return _tested_guards(workspace, intent, record)
            return record
    raise MovedOn("Something else keeps changing these files. Nothing was done; try again.")


def _remember_logs(workspace: "Workspace", plan: Plan) -> None:
    if written := {step.path for step in plan.steps if isinstance(step, Append)}:
        seen_logs.remember(workspace.logs, workspace.memory, written)


def _keep_readings(workspace: "Workspace", before: Memory, plan: Plan) -> None:
    texts = {step.path: step.after for step in plan.steps if isinstance(step, Write)}
    now = workspace.memory.documents
    written = {path for path, text in texts.items() if path in now and now[path].text == text}
    with suppress(OSError, Refusal):  # The move is done, and its entries can be read again.
        workspace.readings.add(readings_after_move(before, workspace.memory, written))
        workspace.reload()


def _take_readings(workspace: "Workspace", intent: Relink) -> None:
    with suppress(OSError, Refusal):  # The memos are here, and can be read again.
        if found := workspace.readings_of_store(intent.store).load():
            workspace.readings.add(found)
            workspace.reload()


def _tested_guards(workspace: "Workspace", intent: InstallGuards, record: Record) -> Record:
    """Run the installed command on the examples, and take back a guard that fails them."""
    found = [health for health in examine(workspace.memory) if health.site.scope == intent.scope]
    if problem := next((health.problem for health in found if health.problem), None):
        workspace.journal.withdraw(record)
        workspace.reload()
        raise Refusal(f"The guard would not work, so it was taken back. {problem}")
    examples = sum(len(health.rule.examples) for health in found if health.rule)
    return replace(record, notes=(*record.notes, f"The installed hook passes {examples} examples."))


def _only_moves(intent: Intent) -> bool:
    if isinstance(intent, Several):
        return all(map(_only_moves, intent.intents))
    return isinstance(intent, MoveTo)


def forget_marks(places: Places) -> None:
    """Delete what guards have noted about this project's conversations."""
    # All projects keep their marks in one folder, and the guards of the others still need them.
    for transcript in conversations(places):
        with suppress(FileNotFoundError):
            shutil.rmtree(StoredMarks(transcript.stem).folder)
