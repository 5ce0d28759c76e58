"""Two entries that give opposite instructions about the same subject."""

from collections.abc import Iterator
from dataclasses import replace

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Ask, Finding, Fix
from memtriage.checks.from_verdict import finding_from, named_quotes
from memtriage.intents import MoveTo, Reword
from memtriage.judge import verdicts
from memtriage.judge.verdict import Basis, Succession, Verdict
from memtriage.markdown.plain import clip
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.model import Memory

CHECK = Check(
    name="conflict",
    rank=60,
    severity="warning or hint",
    finds="Opposite instructions on one subject, such as a ban or a reversed preference, order "
    "or comparison; two values for one thing",
    fixes="Archive either one; correct the outdated words",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    for verdict in verdicts.conflicts(inputs.memory):
        finding = finding_from(verdict, named_quotes(verdict), _fixes(inputs.memory, verdict))
        yield (
            _as_read(inputs.memory, verdict, finding) if verdict.basis is Basis.READING else finding
        )


def _as_read(memory: Memory, verdict: Verdict[Succession], finding: Finding) -> Finding:
    """Say which entry is newer, and offer to deal with the older one first."""
    if not verdict.detail.newer:
        return replace(finding, message=f"{verdict.reason} The texts do not tell which is newer.")
    newer = memory.by_id[verdict.detail.newer]
    name, outdated = next(quote for quote in verdict.quotes if quote.entry != newer.id)
    older = memory.by_id[name]
    ask = Ask("new", f"In place of “{clip(outdated, 50)}”: what holds now?")
    correct = Fix(f"Correct the outdated words in “{older.title}”", Reword(name, outdated), (ask,))
    archive = _archive_fix(newer, older)
    fixes = (correct, archive) if verdict.detail.is_partial else (archive, correct)
    return replace(
        finding,
        message=f"{verdict.reason} {newer.id} is the newer one.",
        fixes=(*fixes, _archive_fix(older, newer)),
    )


def _fixes(memory: Memory, verdict: Verdict[Succession]) -> tuple[Fix, ...]:
    """The team's rule, or else the newer entry, is the likelier to hold, and comes first."""
    entries = (memory.by_id[name] for name in verdict.entries)
    other, likelier = sorted(
        entries, key=lambda e: (e.tier is Tier.RULES, e.id == verdict.detail.newer)
    )
    return _archive_fix(likelier, other), _archive_fix(other, likelier)


def _archive_fix(valid: Entry, outdated: Entry) -> Fix:
    return Fix(f"“{valid.title}” holds: archive the other", MoveTo((outdated.id,), Tier.ARCHIVE))
