"""What the preview pane says about a work folder."""

from collections.abc import Iterator

from rich.console import RenderableType
from rich.rule import Rule
from rich.text import Text

from memtriage.memory.work.log import LogLine
from memtriage.memory.work.task import Task, text_of
from memtriage.ui.ink import STATE_STYLES, ink
from memtriage.ui.prose import Prose

TAIL = 20


def log_text(line: LogLine) -> Text:
    if not line.time:
        return ink(line.text)
    return ink((f"{line.time:%Y-%m-%d %H:%M} ", "faint"), (f"{line.tag} ", "accent"), line.words)


def _title(words: str) -> Rule:
    return Rule(ink((words, "muted")), align="left", style="faint")


def task_head(task: Task) -> Iterator[RenderableType]:
    yield ink((task.name, "bold"), "  ", (task.state, STATE_STYLES[task.state]))
    yield Prose(task.goal or "It has no goal.")
    for criterion in task.criteria:
        yield ink(("✓ ", "success") if criterion.is_met else ("○ ", "muted"), criterion.text)


def task_files(task: Task, tag: str) -> Iterator[RenderableType]:
    lines = task.log.last(TAIL, tag) if task.log else []
    yield _title(f"log.md, only [{tag}]" if tag else "log.md, newest first")
    yield from map(log_text, reversed(lines))
    if not lines:
        yield ink(("No such lines." if task.log else "There is none.", "muted"))
    yield _title("context.md")
    yield Prose(text_of(task.context)) if task.context else ink(("There is none.", "muted"))
