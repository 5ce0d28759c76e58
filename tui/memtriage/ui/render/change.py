"""A planned change as the app shows it: the user's words, then a summary of the bookkeeping."""

from collections.abc import Iterable

from rich.console import RenderableType
from rich.text import Text

from memtriage.changes.diff import divided_diff
from memtriage.changes.plan import Plan
from memtriage.memory.model import Memory
from memtriage.ui.render.command_keys import KeyNames, with_keys
from memtriage.ui.render.parts import Parts
from memtriage.ui.styling.text import diff_lines, styled

FOLD_KEY = "z"


class Folded(Text):
    """A summary, below which a page shows `hidden` on request."""

    hidden: Iterable[Text] = ()


def change_lines(plan: Plan, memory: Memory, keys: KeyNames) -> list[Text]:
    divided = divided_diff(plan, memory.places, memory.secrets.values)
    lines = [styled((with_keys(note, keys), "warning")) for note in plan.notes]
    lines += diff_lines(divided.words)[1:]
    if divided.summary:
        folded = Folded()
        folded.append_text(
            styled((f"{FOLD_KEY} ", "key"), (f"Bookkeeping: {divided.summary}", "muted"))
        )
        folded.hidden = diff_lines(divided.bookkeeping)
        lines.append(folded)
    return lines


def unfolded(parts: Iterable[RenderableType]) -> Parts:
    for part in parts:
        yield part
        if isinstance(part, Folded):
            yield from part.hidden
