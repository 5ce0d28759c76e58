"""`merge`."""

from typing import Annotated

import typer

from memtriage import intents
from memtriage.cli.common import (
    AsJson,
    DryRun,
    Share,
    change,
    open_workspace,
)
from memtriage.cli.proposals import EditFirst, change_after_editing

commands = typer.Typer()


@commands.command()
def merge(
    context: typer.Context,
    keep: Annotated[str, typer.Argument(help="The entry that stays.")],
    other: Annotated[str, typer.Argument(help="The entry that is archived.")],
    repeated: Annotated[
        bool, typer.Option("--repeated", help="Also record that the mistake has happened again.")
    ] = False,
    edit: EditFirst = False,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Merge two entries: keep one, add what only the other says, and update the links."""
    intent = intents.Merge(keep, other, repeated, share)
    run = change_after_editing if edit else change
    run(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)
