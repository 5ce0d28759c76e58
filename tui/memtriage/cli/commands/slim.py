"""`slim` and `split`."""

from typing import Annotated

import typer

from memtriage import intents
from memtriage.cli.common import AsJson, DryRun, Id, Share, change, open_workspace

commands = typer.Typer()


@commands.command()
def slim(
    context: typer.Context,
    to: Annotated[
        int | None, typer.Option(metavar="LINES", help="Group until it is this short.")
    ] = None,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Turn an overgrown index into pointers. No text is lost."""
    change(open_workspace(context), intents.Slim(to, share=share), dry_run=dry_run, as_json=as_json)


@commands.command()
def split(
    context: typer.Context,
    name: Id,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Split a catch-all file into one memo for each lesson."""
    intent = intents.Split(name, share=share)
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)
