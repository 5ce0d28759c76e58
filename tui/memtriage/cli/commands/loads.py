"""`loads`."""

import typer

from memtriage.app.budget import all_loads, budget_groups
from memtriage.cli.common import AsJson, open_workspace
from memtriage.cli.output import print_json, say

commands = typer.Typer()


@commands.command()
def loads(context: typer.Context, as_json: AsJson = False) -> None:
    """Show what Claude Code loads at every start, and what it leaves out."""
    memory = open_workspace(context).memory
    if as_json:
        files = [
            {"path": load.path, "tokens": tokens, "loads": load.loads, "why": load.why}
            for load, tokens in all_loads(memory)
        ]
        print_json({"files": files})
        return
    for number, group in enumerate(budget_groups(memory)):
        if number:
            say()
        say((group.heading, "bold"))
        for row in group.rows:
            say((row.bar, "cyan" if group.loads else "dim"), f" {row.tokens}  {row.name}")
            say(" " * len(f"{row.bar} {row.tokens}  "), (row.why, "dim"))
