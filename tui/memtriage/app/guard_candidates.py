"""The lessons that could become guards, and are neither queued nor installed."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from memtriage.app.workspace import Workspace
from memtriage.base.deferred import deferred
from memtriage.base.display import how_often
from memtriage.judge.reading.texts import readable
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory
from memtriage.memory.state import queued

if TYPE_CHECKING:
    from memtriage.checks.breaches import Breaches
    from memtriage.guards import installed as installed_guards
    from memtriage.guards.rule import Rule
    from memtriage.judge import guard_draft, verdicts
else:
    verdicts = deferred("memtriage.judge.verdicts")
    installed_guards = deferred("memtriage.guards.installed")
    guard_draft = deferred("memtriage.judge.guard_draft")


@dataclass(frozen=True)
class Candidate:
    entry: Entry
    rule: "Rule | None"
    note: str  # that a model drafted the rule, or why there is none
    breaches: "Breaches | None"

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def times_broken(self) -> int:
        """The first time, which taught the lesson, does not count."""
        return max(self.breaches.times if self.breaches else 0, self.entry.repeats - 1)

    @property
    def history(self) -> str:
        if self.breaches:
            return self.breaches.summary
        return f"has happened {how_often(self.entry.repeats)}" if self.entry.repeats > 1 else ""


def candidates(workspace: Workspace, memory: Memory) -> list[Candidate]:
    """Those with a drafted rule, read as checkable or marked as repeated; the most broken first."""
    waiting, guards = queued(memory), installed_guards.installed(memory)
    ids, targets = {guard.id for guard in guards}, {guard.rule.target for guard in guards}
    broken, found = workspace.breaches(memory), []
    for entry in readable(memory):
        rule = guard_draft.drafted(memory, entry)
        if not (rule or entry.repeats > 1 or verdicts.checkable(memory, entry)):
            continue
        is_guarded = installed_guards.guard_id(memory, entry) in ids or (
            rule and rule.target in targets
        )
        if not (is_guarded or entry.id in waiting or "enforced" in entry.meta):
            found.append(
                Candidate(
                    entry, rule, guard_draft.draft_note(memory, entry.id), broken.get(entry.id)
                )
            )
    return sorted(found, key=lambda each: (-each.times_broken, not each.rule))
