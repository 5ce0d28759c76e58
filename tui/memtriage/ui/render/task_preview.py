"""What the preview pane says about a work folder."""

from rich.text import Text

from memtriage.ui.render.markdown import Prose
from memtriage.ui.render.parts import Parts, titled_line
from memtriage.ui.styling.text import STATE_STYLES, styled
from memtriage.work.log import LogLine
from memtriage.work.task import CONTEXT, LOG, TASK, Task, text_of

TAIL = 20


def log_text(line: LogLine) -> Text:
    if not line.time:
        return styled(line.text)
    return styled((f"{line.time:%Y-%m-%d %H:%M} ", "faint"), (f"{line.tag} ", "accent"), line.words)


def _why_missing(task: Task, name: str, otherwise: str) -> Text:
    problem = task.problem_with(name)
    return styled((problem, "error") if problem else (otherwise, "muted"))


def task_head(task: Task) -> Parts:
    yield styled((task.name, "bold"), "  ", (task.state, STATE_STYLES[task.state]))
    yield Prose(task.goal) if task.goal else _why_missing(task, TASK, "It has no goal.")
    for criterion in task.criteria:
        yield styled(("✓ ", "success") if criterion.is_met else ("○ ", "muted"), criterion.text)


def task_files(task: Task, tag: str) -> Parts:
    lines = task.log.last(TAIL, tag) if task.log else []
    yield titled_line(f"log.md, only [{tag}]" if tag else "log.md, newest first")
    yield from map(log_text, reversed(lines))
    if not lines:
        yield _why_missing(task, LOG, "No such lines." if task.log else "There is none.")
    yield titled_line("context.md")
    yield (
        Prose(text_of(task.context))
        if task.context
        else _why_missing(task, CONTEXT, "There is none.")
    )
