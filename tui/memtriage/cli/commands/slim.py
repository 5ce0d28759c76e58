"""`slim` and `split`."""

from typing import Annotated

import typer

from memtriage import intents
from memtriage.cli.common import AsJson, DryRun, Id, Share, open_workspace
from memtriage.cli.proposals import EditFirst, change_with_proposal

commands = typer.Typer()


@commands.command()
def slim(
    context: typer.Context,
    to: Annotated[
        int | None, typer.Option(metavar="LINES", help="Group until it is this short.")
    ] = None,
    edit: EditFirst = False,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Turn an overgrown index into pointers. No text is lost."""
    intent = intents.Slim(to, share=share)
    change_with_proposal(
        open_workspace(context), intent, edit=edit, dry_run=dry_run, as_json=as_json
    )


@commands.command()
def split(
    context: typer.Context,
    name: Id,
    edit: EditFirst = False,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Split a catch-all file into one memo for each lesson."""
    intent = intents.Split(name, share=share)
    change_with_proposal(
        open_workspace(context), intent, edit=edit, dry_run=dry_run, as_json=as_json
    )
