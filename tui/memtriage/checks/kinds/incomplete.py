"""A rule with no reason, a ban with no alternative, a memo with no description."""

from collections.abc import Iterator
from dataclasses import replace

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Ask, Finding, Fix
from memtriage.checks.from_verdict import finding_from, quoted
from memtriage.checks.rewrite_fixes import rewrite_fixes
from memtriage.intents import AddMissingPart
from memtriage.judge import verdicts
from memtriage.judge.verdict import Part, Verdict
from memtriage.memory.model import Memory

CHECK = Check(
    name="incomplete",
    rank=210,
    severity="hint",
    finds="A rule with no reason, a ban with no alternative, a memo with no description. A "
    "one-sentence rule under `## Always` is exempt",
    fixes="Add what is missing",
)


HABIT = 5  # with more memos than this that have no frontmatter, that is how the folder is kept

_PROMPTS: dict[Part, str] = {
    "reason": "Why is this the rule?",
    "alternative": "What should be done instead?",
    "description": "In one line: when is this memo worth opening?",
}


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    found = [each for entry in memory.entries for each in verdicts.missing_parts(memory, entry)]
    plain_notes = {
        each
        for each in found
        if each.detail == "description" and not memory.by_id[each.entries[0]].meta
    }
    passed_over = plain_notes if len(plain_notes) > HABIT else set()
    return (_finding(memory, each) for each in found if each not in passed_over)


def _finding(memory: Memory, verdict: Verdict[Part]) -> Finding:
    name, part = verdict.entries[0], verdict.detail
    fix = Fix(f"Add the {part}", AddMissingPart(name, part), (Ask("text", _PROMPTS[part]),))
    evidence = quoted(verdict) or (f"{name} has no {part}",)
    entry = memory.by_id[name]
    read = verdicts.wrong_summary(memory, entry, "description") if part == "description" else None
    written = rewrite_fixes(memory, read) if read else ()
    return replace(finding_from(verdict, evidence, (*written, fix)), about=part)
