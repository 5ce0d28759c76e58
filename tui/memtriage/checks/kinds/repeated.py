"""A lesson that has been broken repeatedly, and that a hook could enforce."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from memtriage.base.deferred import deferred
from memtriage.base.display import count, how_often
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.checks.from_verdict import finding_from, quoted
from memtriage.intents import Enqueue, InstallGuards
from memtriage.judge import verdicts
from memtriage.judge.verdict import SURE, Basis, Verdict
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.model import Memory
from memtriage.memory.state import queued

if TYPE_CHECKING:
    from memtriage.checks.breaches import Breaches
    from memtriage.guards import installed as installed_guards
    from memtriage.guards import scopes
    from memtriage.guards.rule import Rule
    from memtriage.judge import guard_draft
else:
    installed_guards = deferred("memtriage.guards.installed")
    scopes = deferred("memtriage.guards.scopes")
    guard_draft = deferred("memtriage.judge.guard_draft")


CHECK = Check(
    name="repeated",
    rank=70,
    severity="warning or hint",
    finds="A lesson that the transcripts show as broken in two conversations since it was saved; "
    "a memo that you have marked as repeated; a memo that, as read, itself says that its mistake "
    "was repeated",
    fixes="Queue it for a hook, or install its queued rule",
)

MAX_SHOWN = 5


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    waiting, enough = queued(memory), memory.places.settings.repeats_for_hook
    for entry in memory.entries:
        if entry.tier is Tier.ARCHIVE:
            continue
        broken = inputs.breaches.get(entry.id)
        if broken and broken.conversations >= enough:
            if not _is_enforced(inputs, entry, broken.rule):
                yield _from_transcripts(memory, entry, broken, is_queued=entry.id in waiting)
            continue
        told = verdicts.repeated(memory, entry)
        times = max(entry.repeats, told.detail if told else 1)
        if times < enough or entry.id in waiting:
            continue
        rule = guard_draft.drafted(memory, entry)
        if not _is_enforced(inputs, entry, rule):
            yield replace(_from_count(memory, entry, rule, told, times), about=str(times))


def _from_transcripts(
    memory: Memory, entry: Entry, broken: "Breaches", *, is_queued: bool
) -> Finding:
    where = count(broken.conversations, "conversation")
    remedy = "Its rule is queued, and not installed." if is_queued else "A hook could stop that."
    evidence = [call.shown(memory.secrets) for call in broken.calls[:MAX_SHOWN]]
    if broken.times > MAX_SHOWN:
        evidence.append(f"and {count(broken.times - MAX_SHOWN, 'earlier call')}")
    if broken.stopped:
        evidence.append(f"Not counted: {count(broken.stopped, 'call')} that did not get to run.")
    draft = verdicts.guard_rule(memory, entry)
    is_read = draft and draft.basis is Basis.READING and draft.detail == broken.rule
    return Finding(
        CHECK.name,
        Severity.WARNING,
        (entry.id,),
        f"This lesson was {broken.summary}, in {where}. {remedy}",
        tuple(evidence),
        fixes=(Fix("Install its rule", InstallGuards((entry.id,))),)
        if is_queued
        else _queue(entry),
        # A dismissal holds until the next breach, also when old transcripts are deleted.
        about=broken.calls[0].time.isoformat(),
        basis=Basis.READING if is_read else Basis.FACT,
        confidence=SURE,
    )


def _from_count(
    memory: Memory, entry: Entry, rule: "Rule | None", told: Verdict[int] | None, times: int
) -> Finding:
    happened = f"This mistake has happened {how_often(times)}"
    if rule and entry.repeats == times:
        message, evidence = f"{happened}, and a hook could stop it.", f"“{rule.statement}”"
    elif read := told or verdicts.checkable(memory, entry):
        finding = finding_from(read, quoted(read), _queue(entry))
        return replace(finding, check=CHECK.name, message=f"{happened}. {read.reason}")
    else:
        message, evidence = f"{happened}. Could a hook stop it?", f"repeats: {times}"
    severity = Severity.WARNING if rule else Severity.HINT
    return Finding(
        CHECK.name,
        severity,
        (entry.id,),
        message,
        (evidence,),
        fixes=_queue(entry),
        basis=Basis.FACT if rule else Basis.GUESS,
    )


def _queue(entry: Entry) -> tuple[Fix, ...]:
    return (Fix("Queue it for a hook", Enqueue((entry.id,))),)


def _is_enforced(inputs: Inputs, entry: Entry, rule: "Rule | None") -> bool:
    memory = inputs.memory
    test, project = installed_guards.exported_test(entry), memory.places.project
    if test and project and inputs.exists(project / test):
        return True
    for site in scopes.sites(memory.places):
        inputs.watch(site.rules)
    # The guard of a duplicate, or of a memo merged into this one, serves as well.
    own = installed_guards.guard_id(memory, entry)
    return any(
        guard.id == own or (rule is not None and guard.rule.target == rule.target)
        for guard in installed_guards.installed(memory)
    )
