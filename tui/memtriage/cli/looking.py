"""Commands that only look."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memtriage.cli.common import AsJson, Id, is_large, open_workspace, print_json, progress, say
from memtriage.memory.entry import Tier
from memtriage.memory.model import Memory
from memtriage.memory.queue import queued
from memtriage.memory.summary import index_size, where_it_looked
from memtriage.text.plain import count

if TYPE_CHECKING:
    from memtriage.checks.finding import Finding

commands = typer.Typer()
_SEVERITY_STYLES = {"error": "bold red", "warning": "yellow", "hint": "dim"}


@commands.command("list")
def list_entries(
    context: typer.Context,
    tier: Annotated[Tier | None, typer.Option(help="Only this tier.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the entries by tier, with the tier that is proposed for each."""
    from memtriage.placement.propose import propose
    from memtriage.placement.usage import usage_of

    workspace = open_workspace(context)
    memory = workspace.memory
    with progress("Reading the transcripts…"):
        waiting, reads = queued(memory), workspace.reads()
    entries = [
        {
            "id": entry.id,
            "title": entry.title,
            "tier": entry.tier,
            "proposed_tier": propose(entry, usage).tier,
            "usage": usage and asdict(usage),
            "kind": entry.kind,
            "cut_off": memory.is_cut_off(entry),
            "queued": entry.id in waiting,
            "repeats": entry.repeats,
        }
        for entry in memory.entries
        if tier in (None, entry.tier)
        for usage in [usage_of(entry, reads)]
    ]
    if as_json:
        cut, row = memory.cutoff, memory.cutoff.first_unloaded_row
        line = None if row is None else row + 1
        index = {"lines": cut.lines, "units": cut.units, "first_unloaded_line": line}
        print_json({"memory": workspace.places.memory, "index": index, "entries": entries})
    else:
        _print_entries(memory, entries)


def _print_entries(memory: Memory, entries: list[dict[str, Any]]) -> None:
    say(f"MEMORY.md: {index_size(memory)}" if memory.index else where_it_looked(memory.places))
    for tier in Tier:
        listed = [entry for entry in entries if entry["tier"] is tier]
        if listed:
            say((f"\n{tier.capitalize()} ({len(listed)})", "bold"))
        for entry in listed:
            proposed = entry["proposed_tier"]
            say(
                f"  {entry['title']}  ",
                (entry["id"], "dim"),
                ("" if proposed is tier else f"  → {proposed or 'drop'}", "cyan"),
                ("  not loaded" * entry["cut_off"], "red"),
                ("  queued" * entry["queued"], "green"),
            )


@commands.command()
def check(
    context: typer.Context,
    only: Annotated[
        list[str] | None, typer.Option(metavar="CHECK", help="Run only these (comma-separated).")
    ] = None,
    skip: Annotated[
        list[str] | None, typer.Option(metavar="CHECK", help="Leave these out (comma-separated).")
    ] = None,
    fail_on: Annotated[
        str, typer.Option(metavar="SEVERITY", help="error, warning, hint or never.")
    ] = "warning",
    as_json: AsJson = False,
) -> None:
    """Report what is wrong, as file:line. Exits with 1 on an error or a warning."""
    from memtriage.checks.run import chosen_checks

    levels = ["never", "error", "warning", "hint"]
    if fail_on not in levels:
        raise typer.BadParameter(f"choose from {', '.join(levels)}", param_hint="--fail-on")
    names = chosen_checks(_split(only), _split(skip))
    workspace = open_workspace(context)
    with progress("Checking…", is_long=is_large(workspace)):
        findings = workspace.check(names)
    if as_json:
        print_json({"findings": [_finding_json(workspace.memory, f) for f in findings]})
    else:
        _print_findings(workspace.memory, findings)
    if any(levels.index(finding.severity) <= levels.index(fail_on) for finding in findings):
        raise typer.Exit(1)


def _split(values: list[str] | None) -> list[str]:
    return [name.strip() for value in values or () for name in value.split(",") if name.strip()]


def _finding_json(memory: Memory, finding: "Finding") -> dict[str, Any]:
    path, line = finding.location(memory)
    return finding.to_json() | {"file": path, "line": line}


def _print_findings(memory: Memory, findings: "list[Finding]") -> None:
    here = Path.cwd()
    for finding in findings:
        path, line = finding.location(memory)
        shown = path.relative_to(here) if path.is_relative_to(here) else path
        say(
            (f"{shown}:{line}: ", "bold"),
            (finding.severity, _SEVERITY_STYLES[finding.severity]),
            f": {finding.check}: {finding.message}",
        )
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


@commands.command()
def similar(context: typer.Context, name: Id, as_json: AsJson = False) -> None:
    """Rank the entries that are nearest to one."""
    from memtriage.checks import neighbours

    memory = open_workspace(context).memory
    nearest = neighbours.similar(memory, memory.entry(name))
    if as_json:
        ranked = [{"id": e.id, "score": round(score, 3), "title": e.title} for e, score in nearest]
        print_json({"similar": ranked})
        return
    for entry, score in nearest:
        say(f"{score:.2f}  {entry.title}  ", (entry.id, "dim"))
    if not nearest:
        say("No other entry shares a telling word with it.")
