"""`review`."""

from typing import Annotated

import typer

from memtriage.app.review.cards import cards
from memtriage.app.review.said_again import said_again
from memtriage.app.workspace import Workspace
from memtriage.cli.common import open_workspace
from memtriage.cli.output import print_json
from memtriage.cli.start_app import run_app

commands = typer.Typer()


@commands.command()
def review(
    context: typer.Context,
    pair: Annotated[bool, typer.Option("--pair", help="Two people vote on each card.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Only list the cards.")] = False,
) -> None:
    """Go through the cleanup, one card at a time."""
    if not as_json:
        run_app(Workspace.open(context.obj), "pair-review" if pair else "review")
        return
    workspace = open_workspace(context)
    pile = cards(workspace.memory, workspace.check(), workspace.reads())
    waiting = [*(each.finding for each in said_again(workspace)), *pile.waiting]
    print_json({"cards": [card.to_json() for card in waiting], "left_out": pile.left_out})
