"""`mark` and `verify`."""

from typing import Annotated, Literal

import typer

from memtriage import intents
from memtriage.cli.common import AsJson, DryRun, Id, change, open_workspace

commands = typer.Typer()


@commands.command()
def mark(
    context: typer.Context,
    name: Id,
    role: Annotated[
        Literal["original", "copy", "neither"],
        typer.Argument(help="Whether the memo is the only record of a fact, or repeats a file."),
    ],
    source: Annotated[
        str, typer.Argument(help="For a copy: the file, from the project's root.")
    ] = "",
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Mark a memo as the original, or as a copy of a file."""
    intent = intents.MarkRole(name, None if role == "neither" else role, source)
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


@commands.command()
def verify(
    context: typer.Context,
    name: Id,
    how: Annotated[str, typer.Option(help="How you verified it, if a search cannot.")] = "",
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Search the project for what a memo cites, show the hits, and record the date."""
    change(open_workspace(context), intents.Verify(name, how), dry_run=dry_run, as_json=as_json)
