"""`repeat` and `promote`."""

from typing import Annotated

import typer

from memtriage import intents
from memtriage.cli.common import AsJson, DryRun, Id, Ids, change, open_workspace

commands = typer.Typer()


@commands.command()
def repeat(
    context: typer.Context, name: Id, dry_run: DryRun = False, as_json: AsJson = False
) -> None:
    """Record that a lesson's mistake has happened again."""
    change(open_workspace(context), intents.RecordRepeat(name), dry_run=dry_run, as_json=as_json)


@commands.command()
def promote(
    context: typer.Context,
    names: Ids,
    remove: Annotated[bool, typer.Option("--remove", help="Take them off the queue.")] = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Queue lessons to become hooks. `hooks install` then installs them."""
    intent = (intents.Dequeue if remove else intents.Enqueue)(tuple(names))
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)
