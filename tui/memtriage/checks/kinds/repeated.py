"""A lesson that has been broken repeatedly, and that a hook could enforce."""

import os
from collections.abc import Iterator
from dataclasses import replace

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.checks.from_verdict import finding_from, quoted
from memtriage.guards.installed import exported_test, guard_id, installed
from memtriage.guards.rule import Rule
from memtriage.intents import Enqueue
from memtriage.judge import verdicts
from memtriage.judge.guard_draft import drafted
from memtriage.judge.verdict import Basis
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.model import Memory
from memtriage.memory.state import queued

CHECK = Check(
    name="repeated",
    rank=70,
    severity="warning or hint",
    finds="A mistake that has happened twice, and that a hook could stop; a memo that, as read, "
    "itself says that its mistake was repeated",
    fixes="Queue it for a hook",
)

_GROUP = 3  # the fewest repeats that the merge of a group of duplicates leaves


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    waiting, enough = queued(memory), memory.places.settings.repeats_for_hook
    for entry in memory.entries:
        told = verdicts.repeated(memory, entry)
        times = max(entry.repeats, told.detail if told else 1)
        if times < enough or entry.tier is Tier.ARCHIVE or entry.id in waiting:
            continue
        rule = drafted(memory, entry)
        if _is_enforced(memory, entry, rule):
            continue
        fixes = (Fix("Queue it for a hook", Enqueue((entry.id,))),)
        message = f"This mistake has happened {times} times, and a hook could stop it."
        finding = Finding(CHECK.name, Severity.HINT, (entry.id,), message, fixes=fixes)
        if rule and entry.repeats == times:
            evidence = (f"“{rule.statement}”",)
            finding = replace(
                finding, severity=Severity.WARNING, evidence=evidence, basis=Basis.FACT
            )
        elif read := told or verdicts.checkable(memory, entry):
            message = f"This mistake has happened {times} times. {read.reason}"
            finding = replace(
                finding_from(read, quoted(read), fixes), check=CHECK.name, message=message
            )
        elif times >= _GROUP and verdicts.awaits_reading(memory, entry):
            message = f"This mistake has happened {times} times. Could a hook stop it?"
            finding = replace(finding, message=message, evidence=(f"repeats: {times}",))
        else:
            continue
        yield replace(finding, about=str(times))


def _is_enforced(memory: Memory, entry: Entry, rule: Rule | None) -> bool:
    test, project = exported_test(entry), memory.places.project
    if test and project and os.path.isfile(project / test):
        return True
    # The guard of a duplicate, or of a memo merged into this one, serves as well.
    own = guard_id(memory, entry)
    return any(
        guard.id == own or (rule is not None and guard.rule.target == rule.target)
        for guard in installed(memory)
    )
