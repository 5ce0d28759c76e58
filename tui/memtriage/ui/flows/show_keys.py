"""The list of keys."""

from itertools import groupby

from rich.console import RenderableType

from memtriage.ui.flow_context import FlowContext
from memtriage.ui.screens.text_viewer import TextViewer
from memtriage.ui.styling.text import styled


async def show_help(flow: FlowContext) -> None:
    lines: list[RenderableType] = []
    for group, actions in groupby(flow.actions, key=lambda action: action.group):
        lines += [styled(), styled((group, "heading"))]
        for action in actions:
            keys = " ".join(flow.key_names[action.id])
            lines.append(styled((f"  {keys:14}", "key"), action.help))
    await flow.ask(TextViewer("Keys", lines[1:]))
