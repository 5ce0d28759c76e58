"""Entries that teach the same thing: copied, restated, or learned a second time."""

from collections.abc import Iterator
from dataclasses import replace

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.checks.from_verdict import finding_from, named_quotes
from memtriage.checks.rewrite_fixes import rewrite_fixes
from memtriage.intents import Merge, MoveTo, Several
from memtriage.judge import verdicts
from memtriage.judge.identical import are_interchangeable
from memtriage.judge.verdict import Basis, Verdict
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.long_instructions import POINTERS_HEADING
from memtriage.memory.model import Memory

CHECK = Check(
    name="duplicate",
    rank=130,
    severity="warning if identical or surely read, else hint; always a hint for a skill",
    finds="One lesson saved twice, copied or reworded, in any tier, the rules or a skill",
    fixes="The reader's merged memo; merge; merge and count a repeat; archive one",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    for verdict in verdicts.duplicates(inputs.memory):
        if not _is_guess_about_pointers(inputs.memory, verdict):
            describe = _finding if len(verdict.entries) == 2 else _group_finding
            yield describe(inputs.memory, verdict)
    for covered in verdicts.covered_by_skills(inputs.memory):
        yield _skill_finding(inputs.memory, covered)


def _is_guess_about_pointers(memory: Memory, verdict: Verdict[object]) -> bool:
    """The pointers that `slim` leaves in an instruction file all have the same wording."""
    return verdict.basis is Basis.GUESS and all(
        any(heading.text == POINTERS_HEADING for heading in memory.by_id[name].context.headings)
        for name in verdict.entries
    )


def _skill_finding(memory: Memory, verdict: Verdict[object]) -> Finding:
    """A skill is no entry, so no fix can change it."""
    entry = memory.by_id[verdict.entries[0]]
    archive = Fix(f"Archive “{entry.title}”", MoveTo((entry.id,), Tier.ARCHIVE))
    why = "A skill loads only when it is used, so keep the memo if it is needed at other times."
    finding = finding_from(verdict, named_quotes(verdict), (archive,))
    return replace(finding, message=f"{verdict.reason} {why}", about="skill")


def _group_finding(memory: Memory, verdict: Verdict[tuple[str, ...]]) -> Finding:
    keep, *others = (memory.by_id[name] for name in verdict.entries)
    size = len(verdict.entries)

    def merges(*, repeated: bool) -> Several:
        each = tuple(Merge(keep.id, other.id, repeated=repeated) for other in others)
        return Several(each, f"Merge {size} memos into {keep.id}")

    label = f"Merge all {size} into “{keep.title}”"
    fixes = (
        *rewrite_fixes(memory, verdict),
        Fix(f"{label}, and count the lesson as repeated", merges(repeated=True)),
        Fix(label, merges(repeated=False)),
    )
    message = f"{verdict.reason} This lesson was saved {size} times, so a hook may serve it better."
    return replace(finding_from(verdict, named_quotes(verdict), fixes), message=message)


def _finding(memory: Memory, verdict: Verdict[tuple[str, ...]]) -> Finding:
    keep, other = (memory.by_id[name] for name in verdict.entries)
    evidence = named_quotes(verdict)
    if verdict.detail:
        evidence = ("both: " + ", ".join(f'"{word}"' for word in verdict.detail), *evidence)
    why = (
        "The rules are always loaded, so a second copy adds nothing."
        if keep.tier is Tier.RULES
        else "Kept twice, a lesson gets corrected in only one place."
    )
    is_fact = verdict.basis is Basis.FACT
    fixes = _fixes(keep, other, loses_nothing=is_fact and are_interchangeable(keep, other))
    if verdict.basis is Basis.READING:
        fixes = (*rewrite_fixes(memory, verdict), *fixes)
    finding = finding_from(verdict, evidence, fixes, Severity.WARNING if is_fact else Severity.HINT)
    return replace(finding, message=f"{verdict.reason} {why}")


def _fixes(keep: Entry, other: Entry, *, loses_nothing: bool) -> tuple[Fix, ...]:
    fixes = [
        Fix(f"Merge into “{keep.title}”", Merge(keep.id, other.id), loses_nothing=loses_nothing)
    ]
    if not keep.is_part:
        label = f"Merge into “{keep.title}”, and count the lesson as repeated"
        fixes.append(Fix(label, Merge(keep.id, other.id, repeated=True)))
    fixes.append(Fix(f"Merge into “{other.title}”", Merge(other.id, keep.id)))
    archive = Fix(f"Archive “{other.title}”", MoveTo((other.id,), Tier.ARCHIVE))
    # A merge would write a private memo's words into the team's file.
    is_teams = keep.tier in (Tier.RULES, Tier.STRUCTURED) and other.tier is not keep.tier
    return (archive, *fixes) if is_teams else (*fixes, archive)
