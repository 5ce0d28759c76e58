"""`list` and `similar`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from memtriage.app.review.proposals import proposed_tier
from memtriage.checks.former_stores import former_stores
from memtriage.cli.common import AsJson, Id, open_workspace
from memtriage.cli.output import print_json, progress, say
from memtriage.judge import verdicts
from memtriage.judge.verdict import Basis
from memtriage.memory.context_text import context_json, context_text
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.model import Memory
from memtriage.memory.state import queued
from memtriage.memory.summary import index_size, where_it_looked
from memtriage.memory.usage import usage_of

commands = typer.Typer()


@commands.command("list")
def list_entries(
    context: typer.Context,
    tier: Annotated[Tier | None, typer.Option(help="Only this tier.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the entries by tier, with the tier that is proposed for each."""
    workspace = open_workspace(context)
    memory = workspace.memory
    with progress("Reading the transcripts…"):
        waiting, reads = queued(memory), workspace.reads()
    entries = [
        {
            "id": entry.id,
            "title": entry.title,
            "context": context_json(entry),
            "tier": entry.tier,
            "proposed_tier": proposed_tier(memory, entry, proposal),
            "basis": proposal.basis,
            "usage": usage and asdict(usage),
            "kind": entry.kind,
            "cut_off": memory.is_cut_off(entry),
            "queued": entry.id in waiting,
            "repeats": entry.repeats,
        }
        for entry in memory.entries
        if tier in (None, entry.tier)
        for usage in [usage_of(entry, reads)]
        for proposal in [verdicts.placement(memory, entry, usage).detail]
    ]
    if as_json:
        cut, row = memory.cutoff, memory.cutoff.first_unloaded_row
        line = None if row is None else row + 1
        index = {"lines": cut.lines, "units": cut.units, "first_unloaded_line": line}
        print_json({"memory": workspace.places.memory, "index": index, "entries": entries})
    else:
        _print_entries(memory, entries)
        if former_stores(memory, workspace.state_folder):  # Only then are the checks imported.
            for finding in workspace.check(["moved-project"]):
                say((f"\n{finding.message}", "yellow"))


def _print_entries(memory: Memory, entries: list[dict[str, Any]]) -> None:
    say(f"MEMORY.md: {index_size(memory)}" if memory.index else where_it_looked(memory.places))
    for tier in Tier:
        listed = [entry for entry in entries if entry["tier"] is tier]
        if listed:
            say((f"\n{tier.capitalize()} ({len(listed)})", "bold"))
        for entry in listed:
            proposed = entry["proposed_tier"]
            source = " (read)" if entry["basis"] is Basis.READING else ""
            say(
                f"  {entry['title']}  ",
                _id_and_context(memory.by_id[entry["id"]]),
                ("" if proposed is tier else f"  → {proposed or 'drop'}{source}", "cyan"),
                ("  not loaded" if entry["cut_off"] else "", "red"),
                ("  queued" if entry["queued"] else "", "green"),
            )


def _id_and_context(entry: Entry) -> tuple[str, str]:
    context = context_text(entry)
    return (f"{entry.id}  ({context})" if context else entry.id), "dim"


@commands.command()
def similar(context: typer.Context, name: Id, as_json: AsJson = False) -> None:
    """Rank the entries that are nearest to one."""
    memory = open_workspace(context).memory
    nearest = [(v.detail, v.confidence) for v in verdicts.similar(memory, memory.entry(name))]
    if as_json:
        ranked = [
            {"id": e.id, "score": round(score, 3), "title": e.title, "context": context_json(e)}
            for e, score in nearest
        ]
        print_json({"similar": ranked})
        return
    for entry, score in nearest:
        say(f"{score:.2f}  {entry.title}  ", _id_and_context(entry))
    if not nearest:
        say("No other entry shares a telling word with it.")
