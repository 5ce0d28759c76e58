"""A lesson that has been broken repeatedly, and that a hook could enforce."""

import os
from collections.abc import Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.guards.installed import exported_test, installed
from memtriage.intents import Enqueue
from memtriage.judge.guard_draft import drafted
from memtriage.judge.verdict import Basis
from memtriage.memory.entry import Tier
from memtriage.memory.state import queued

CHECK = Check(
    name="repeated",
    rank=70,
    severity="warning",
    finds="A mistake that has happened twice, and that a hook could stop",
    fixes="Queue it for a hook",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    waiting, enough = queued(memory), memory.places.settings.repeats_for_hook
    for entry in memory.entries:
        if entry.repeats < enough or entry.tier is Tier.ARCHIVE or entry.id in waiting:
            continue
        test, project = exported_test(entry), memory.places.project
        if test and project and os.path.isfile(project / test):
            continue
        rule = drafted(memory, entry)
        # The guard of a duplicate, or of a memo merged into this one, serves as well.
        if rule and not any(
            guard.id == rule.id or guard.rule.target == rule.target for guard in installed(memory)
        ):
            yield Finding(
                CHECK.name,
                Severity.WARNING,
                (entry.id,),
                f"This mistake has happened {entry.repeats} times, and a hook could stop it.",
                (f"“{rule.statement}”",),
                fixes=(Fix("Queue it for a hook", Enqueue((entry.id,))),),
                about=str(entry.repeats),
                basis=Basis.FACT,
            )
