"""`check`."""

import textwrap
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from memtriage.base.display import count
from memtriage.checks.finding import Finding
from memtriage.checks.registry import all_checks, chosen_checks
from memtriage.cli.common import AsJson, open_workspace
from memtriage.cli.output import is_large, print_json, progress, say
from memtriage.judge.verdict import Basis
from memtriage.memory.context_text import context_json, context_text, entries_with_context
from memtriage.memory.model import Memory
from memtriage.memory.summary import where_it_looked

commands = typer.Typer()
_SEVERITY_STYLES = {"error": "bold red", "warning": "yellow", "hint": "dim"}
_LEVELS = ("never", "error", "warning", "hint")


def _described_checks() -> str:
    paragraphs = [
        textwrap.fill(
            check.finds, 76, initial_indent=f"{check.name:18}", subsequent_indent=" " * 18
        )
        for check in all_checks()
    ]
    return "\n".join(["\b", "Checks:", *paragraphs])  # After \b, Typer keeps the line breaks.


@commands.command(epilog=_described_checks())
def check(
    context: typer.Context,
    only: Annotated[
        list[str] | None, typer.Option(metavar="CHECK", help="Run only these (comma-separated).")
    ] = None,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="CHECK", help="Leave these out (comma-separated).")
    ] = None,
    fail_on: Annotated[
        Literal["error", "warning", "hint", "never"],
        typer.Option(help="The lowest severity that makes it exit with 1."),
    ] = "warning",
    as_json: AsJson = False,
) -> None:
    """Report what is wrong, as file:line. Exits with 1 on an error or a warning."""
    names = chosen_checks(_split(only), _split(skip))
    workspace = open_workspace(context)
    with progress("Checking…", is_long=is_large(workspace)):
        findings = workspace.check(names)
    if as_json:
        print_json({"findings": [_finding_json(workspace.memory, f) for f in findings]})
    else:
        _print_findings(workspace.memory, findings)
    if any(_LEVELS.index(finding.severity) <= _LEVELS.index(fail_on) for finding in findings):
        raise typer.Exit(1)


def _split(values: list[str] | None) -> list[str]:
    return [name.strip() for value in values or () for name in value.split(",") if name.strip()]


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
            (" (read by a model)" if finding.basis is Basis.READING else "", "dim"),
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
