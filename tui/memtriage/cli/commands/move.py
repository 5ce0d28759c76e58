"""`move` and `drop`."""

from enum import StrEnum
from typing import Annotated

import typer

from memtriage import intents
from memtriage.cli.common import AsJson, DryRun, Ids, Share, change, open_workspace
from memtriage.cli.proposals import EditFirst, change_with_proposal
from memtriage.memory.entry import Tier

commands = typer.Typer()
Destination = StrEnum(  # type: ignore[misc]
    "Destination", {name: name for name in (*map(str, Tier), "user-rules")}
)


@commands.command()
def move(
    context: typer.Context,
    names: Ids,
    tier: Annotated[
        Destination,
        typer.Argument(metavar="TIER", case_sensitive=False, help=", ".join(Destination)),
    ],
    share: Share = False,
    file: Annotated[
        str | None,
        typer.Option(help="For structured: the file of the memory bank, such as techContext."),
    ] = None,
    rule: Annotated[
        str | None, typer.Option(help='For index: the line to write under "## Always".')
    ] = None,
    leaving: Annotated[
        str | None,
        typer.Option(
            metavar="ID", help='For index: the rule that makes room if "## Always" is full.'
        ),
    ] = None,
    paths: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="For a rule: the files that it is for. Repeat for more."),
    ] = None,
    edit: EditFirst = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Move entries to a tier, and update their pointers and links."""
    for_all_projects = tier == "user-rules"
    target = Tier.RULES if for_all_projects else Tier(tier)
    intent = intents.MoveTo(
        tuple(names), target, share, file, rule, leaving, tuple(paths or ()), for_all_projects
    )
    change_with_proposal(
        open_workspace(context), intent, edit=edit, dry_run=dry_run, as_json=as_json
    )


@commands.command()
def drop(
    context: typer.Context,
    names: Ids,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Delete entries and their pointers. `undo` brings them back."""
    intent = intents.Drop(tuple(names), share=share)
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)
