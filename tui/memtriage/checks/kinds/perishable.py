"""Temporary state, which the agent will go on quoting after it has stopped being true."""

import re
from collections.abc import Iterator

from memtriage.base.deferred import deferred_pattern
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Ask, Finding, Fix, Severity
from memtriage.checks.from_verdict import finding_from
from memtriage.checks.rewrite_fixes import rewrite_fixes
from memtriage.intents import DateValues, MoveTo, Reword
from memtriage.judge import verdicts
from memtriage.judge.verdict import Staleness
from memtriage.markdown.plain import clip
from memtriage.memory.entry import Entry, Tier

CHECK = Check(
    name="perishable",
    rank=140,
    severity="warning or hint",
    finds="Counts, scores, work in progress, a deadline that has passed",
    fixes="The reader's lasting lesson; archive; date it; replace one value with how to look it up",
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
# The writer's own date. A second one, from git or the file, could only contradict it.
_OWN_DATE = deferred_pattern(
    r"(?:\bas of|截至|截止到?)[^\n,;:]{0,16}?(?<!\d)20\d\d(?!\d)"
    rf"|\bas of (?:\d\d? {_MONTH}|{_MONTH}\.? \d)"
    r"|(?<!\d)20\d\d[-/.년年][-/.\d 월月일日]{0,9}(?:時点|現在|기준|현재)",
    re.IGNORECASE,
)


def check(inputs: Inputs) -> Iterator[Finding]:
    for entry in inputs.memory.entries:
        if verdict := verdicts.perishable(inputs.memory, entry):
            sentences = tuple(quote.text for quote in verdict.quotes)
            lasting = rewrite_fixes(inputs.memory, verdict)
            fixes = (*lasting, *_fixes(entry, sentences, verdict.detail))
            severity = Severity.WARNING if verdict.detail.is_clear else Severity.HINT
            yield finding_from(verdict, sentences, fixes, severity)


def _fixes(entry: Entry, sentences: tuple[str, ...], staleness: Staleness) -> tuple[Fix, ...]:
    in_body = next((sentence for sentence in sentences if sentence in entry.body), sentences[0])
    lookup = Ask("new", f"In place of “{clip(in_body, 50)}”: how is it looked up?")
    archive = Fix("Archive it", MoveTo((entry.id,), Tier.ARCHIVE))
    undated = tuple(sentence for sentence in sentences if not _OWN_DATE.search(sentence))
    others = (
        *([Fix("Date it", DateValues(entry.id, undated))] if undated else []),
        Fix("Replace the value with how to look it up", Reword(entry.id, in_body), (lookup,)),
    )
    if staleness.is_whole_entry and entry.tier is not Tier.RULES:
        return (archive, *others)
    return (*others, archive)
