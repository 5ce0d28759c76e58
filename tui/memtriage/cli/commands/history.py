"""`undo`, `redo` and `history`."""

from typing import Annotated

import typer

from memtriage.cli import common
from memtriage.cli.common import AsJson, DryRun, open_workspace
from memtriage.cli.output import print_json, say

commands = typer.Typer()


@commands.command()
def undo(
    context: typer.Context,
    skip: Annotated[
        bool, typer.Option("--skip", help="Leave the last change in place, to reach older ones.")
    ] = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Take back the last change. What the agent wrote since is kept."""
    workspace = open_workspace(context)
    if dry_run:
        common.show_plan(workspace, workspace.journal.preview_undo(), as_json=as_json)
    else:
        common.show_record(workspace, workspace.undo(skip=skip), as_json=as_json)


@commands.command()
def redo(context: typer.Context, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Make the last undone change again."""
    workspace = open_workspace(context)
    if dry_run:
        common.show_plan(workspace, workspace.journal.preview_redo(), as_json=as_json)
    else:
        common.show_record(workspace, workspace.redo(), as_json=as_json)


@commands.command()
def history(
    context: typer.Context,
    purge: Annotated[
        bool,
        typer.Option("--purge", help="Delete the undo history, snapshots, readings and caches."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the changes, newest first."""
    workspace = open_workspace(context)
    if purge:
        workspace.purge()
    records = workspace.journal.history()
    if as_json:
        print_json({"history": [common.record_json(record) for record in records]})
        return
    for record in records:
        when = f"{record.number:4}  {record.time.astimezone():%Y-%m-%d %H:%M}  "
        kind = "" if record.kind == "change" else f"{record.kind}: "
        say((when, "dim"), kind, record.summary, (" (undone)" if record.undone else "", "dim"))
    if not records:
        say("Purged." if purge else "memtriage has changed nothing here yet.")
