"""An index line or a description that no longer says what its memo says."""

from collections.abc import Iterator
from dataclasses import replace

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding
from memtriage.checks.from_verdict import finding_from, quoted
from memtriage.checks.rewrite_fixes import rewrite_fixes
from memtriage.judge import verdicts
from memtriage.judge.reading.texts import hash_of, index_line, index_pointer
from memtriage.judge.verdict import Summary, Verdict
from memtriage.markdown.plain import clip
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

CHECK = Check(
    name="stale-summary",
    rank=65,
    severity="warning or hint",
    finds="An index line or a description that does not say what its memo says. Only a reader "
    "finds this",
    fixes="Write the reader's line in its place",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    for entry in memory.entries:
        if verdict := verdicts.wrong_summary(memory, entry, "index-line"):
            yield _index_line_finding(memory, entry, verdict)
        # A missing description is reported by `incomplete`.
        verdict = verdicts.wrong_summary(memory, entry, "description")
        if verdict and entry.description.strip():
            fixes = rewrite_fixes(memory, verdict)
            evidence = _evidence("description", entry.description, verdict)
            yield replace(finding_from(verdict, evidence, fixes), about="description")


def _index_line_finding(memory: Memory, entry: Entry, verdict: Verdict[Summary]) -> Finding:
    line, pointer = index_line(memory, entry), index_pointer(memory, entry)
    fixes = rewrite_fixes(memory, verdict)
    return replace(
        finding_from(verdict, _evidence("index line", line, verdict), fixes),
        at=(pointer.document.path, pointer.row + 1) if pointer else None,
        about=f"index line {hash_of(line)}",  # A dismissal then ends when the line changes.
    )


def _evidence(name: str, summary: str, verdict: Verdict[Summary]) -> tuple[str, ...]:
    return f"the {name} says: “{clip(summary, 200)}”", f"the memo says: {quoted(verdict)[0]}"
