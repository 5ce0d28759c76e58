"""Commands that move and reshape entries."""

from typing import Annotated

import typer

from memtriage import intents
from memtriage.cli.common import AsJson, DryRun, Id, Ids, Share, change, open_workspace
from memtriage.cli.revising import change_after_editing
from memtriage.memory.entry import Tier

commands = typer.Typer()


@commands.command()
def move(
    context: typer.Context,
    names: Ids,
    tier: Annotated[
        Tier, typer.Argument(metavar="TIER", case_sensitive=False, help=", ".join(Tier))
    ],
    share: Share = False,
    file: Annotated[str | None, typer.Option(help="For structured: one of the six files.")] = None,
    rule: Annotated[str | None, typer.Option(help='For index: the line under "Always".')] = None,
    leaving: Annotated[
        str | None, typer.Option(metavar="ID", help='For index: what leaves a full "Always".')
    ] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Move entries to a tier. Pointers and links follow."""
    intent = intents.MoveTo(tuple(names), tier, share, file, rule, leaving)
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


@commands.command()
def drop(
    context: typer.Context,
    names: Ids,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Delete entries and their pointers. `undo` brings them back."""
    change(
        open_workspace(context),
        intents.Drop(tuple(names), share=share),
        dry_run=dry_run,
        as_json=as_json,
    )


@commands.command()
def merge(
    context: typer.Context,
    keep: Annotated[str, typer.Argument(help="The entry that stays.")],
    other: Annotated[str, typer.Argument(help="The entry that is archived.")],
    repeated: Annotated[
        bool, typer.Option("--repeated", help="Count the lesson as repeated.")
    ] = False,
    edit: Annotated[
        bool, typer.Option("--edit", help="Edit the result in $EDITOR before it is written.")
    ] = False,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Keep one text, add what only the other says, and repoint the links."""
    intent = intents.Merge(keep, other, repeated, share)
    run = change_after_editing if edit else change
    run(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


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
    change(
        open_workspace(context), intents.Split(name, share=share), dry_run=dry_run, as_json=as_json
    )
