"""The page that shows what Claude Code loads at every start."""

from rich.console import RenderableType
from rich.table import Table

from memtriage.app.budget import Group, budget_groups
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.screens.text_viewer import TextViewer
from memtriage.ui.styling.text import styled


async def show(flow: FlowContext) -> None:
    memory = flow.workspace.memory
    groups = await flow.with_progress("Counting what loads…", lambda: budget_groups(memory))
    parts: list[RenderableType] = []
    for group in groups:
        parts += [styled(), styled((group.heading, "heading")), _table(group)]
    await flow.ask(TextViewer("What Claude Code loads, in estimated tokens", parts[1:]))


def _table(group: Group) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for row in group.rows:
        table.add_row(
            styled((row.bar, "accent" if group.loads else "muted"), f" {row.tokens}"),
            styled(row.name, styled("\n"), (row.why, "muted")),
        )
    return table
