"""The list of keys."""

from itertools import groupby

from rich.console import RenderableType

from memtriage.ui.actions import ACTIONS
from memtriage.ui.desk import Desk
from memtriage.ui.render.text import ink
from memtriage.ui.screens.reading import Reading


async def show_help(desk: Desk) -> None:
    lines: list[RenderableType] = []
    for group, actions in groupby(ACTIONS, key=lambda action: action.group):
        lines += [ink(), ink((group, "heading"))]
        for action in actions:
            keys = " ".join(desk.main.keys_of(action))
            lines.append(ink((f"  {keys:14}", "key"), action.help))
    await desk.ask(Reading("Keys", lines[1:]))
