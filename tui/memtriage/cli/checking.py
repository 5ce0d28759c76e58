"""The report of `check`."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from memtriage.base.display import count
from memtriage.checks.finding import Finding
from memtriage.cli.output import is_large, opened, print_json, progress, say
from memtriage.memory.context_text import context_json, context_text, entries_with_context
from memtriage.memory.model import Memory
from memtriage.memory.summary import where_it_looked

_SEVERITY_STYLES = {"error": "bold red", "warning": "yellow", "hint": "dim"}
_LEVELS = ("never", "error", "warning", "hint")


def report(
    path: Path, only: Collection[str] | None = None, fail_on: str = "warning", *, as_json: bool
) -> int:
    """Returns the exit status."""
    workspace = opened(path)
    with progress("Checking…", is_long=is_large(workspace)):
        findings = workspace.check(only)
    if as_json:
        print_json({"findings": [_finding_json(workspace.memory, f) for f in findings]})
    else:
        _print_findings(workspace.memory, findings)
    return int(any(_LEVELS.index(f.severity) <= _LEVELS.index(fail_on) for f in findings))


def _finding_json(memory: Memory, finding: Finding) -> dict[str, Any]:
    path, line = finding.location(memory)
    contexts = {e.id: context_json(e) for e in entries_with_context(memory, finding.entries)}
    return finding.to_json() | {"file": path, "line": line, "contexts": contexts}


def _print_findings(memory: Memory, findings: list[Finding]) -> None:
    here = Path.cwd()
    for finding in findings:
        path, line = finding.location(memory)
        shown = path.relative_to(here) if path.is_relative_to(here) else path
        say(
            (f"{shown}:{line}: ", "bold"),
            (finding.severity, _SEVERITY_STYLES[finding.severity]),
            f": {finding.check}: {finding.message}",
        )
        for entry in entries_with_context(memory, finding.entries[:3]):
            say((f"    {entry.id}: {context_text(entry)}", "dim"))
        for evidence in finding.evidence:
            say(("    " + " ".join(evidence.split()), "dim"))
    if not memory.entries and not findings:
        say(where_it_looked(memory.places))
    totals = [
        count(number, severity)
        for severity in _SEVERITY_STYLES
        if (number := sum(finding.severity == severity for finding in findings))
    ]
    say(
        f"{', '.join(totals) or 'No findings'} in {count(len(memory.entries), 'entry', 'entries')}."
    )
