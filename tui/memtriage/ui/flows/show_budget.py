"""The page that shows what Claude Code loads at every start."""

import re
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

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
    slim = (flow.key_names["slim"][0], "key")
    advice = " shortens MEMORY.md or a long instruction file."
    parts.append(styled(("\nAfter you close this page, ", "muted"), slim, (advice, "muted")))
    await flow.ask(TextViewer("What Claude Code loads, in estimated tokens", parts[1:]))


def _table(group: Group) -> Table:
    table = Table.grid(padding=(0, 2), expand=True)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold", ratio=1)
    for row in group.rows:
        table.add_row(
            styled((row.bar, "accent" if group.loads else "muted"), f" {row.tokens}"),
            _WithPaths(styled(row.name, styled("\n"), (row.why, "muted"))),
        )
    return table


@dataclass
class _WithPaths:
    """Text that may also wrap after a slash or a hyphen, so that no word of a path is torn."""

    text: Text

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for line in self.text.split():
            row = Text()
            for piece in line.divide(m.end() for m in re.finditer(r"[/\\ -]+", line.plain)):
                if row and row.cell_len + piece.cell_len > options.max_width:
                    yield row
                    row = Text()
                row.append_text(piece)
            yield row
