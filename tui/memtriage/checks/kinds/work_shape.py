"""A work folder from which the next agent could not take up the task."""

import os
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from memtriage.base.deferred import deferred
from memtriage.base.display import count
from memtriage.base.word_lists import pattern
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Ask, Finding, Fix, Severity
from memtriage.checks.words import SHAPE_WORDS
from memtriage.intents import AppendLog, CloseTask, CorrectLog, UpdateContext
from memtriage.judge.verdict import Basis
from memtriage.markdown.plain import clip
from memtriage.memory.model import Memory
from memtriage.memory.recency import written
from memtriage.work.task import CONTEXT, LOG, TASK, Task, text_of

if TYPE_CHECKING:
    from memtriage.work import resume
else:
    resume = deferred("memtriage.work.resume")


CHECK = Check(
    name="work-shape",
    rank=180,
    severity="warning or hint",
    finds="A work folder that is hard to resume",
    fixes="See the table of its cases below",
)


SHOWN = 5
ALLOWED_LAG = timedelta(hours=1)  # Nobody rewrites the context after every line.
SURELY_STALE = timedelta(days=1)  # Less may be a colleague's time zone.
DIARY_DATES = 4
DIARY_LINES = 100
_DATED = re.compile(r"(?m)^[-*#>\[( \t]*(?:\w+ ){0,2}\(?(\d{4}-\d\d-\d\d(?:[ T]\d\d?:\d\d)?).*")
_PURPOSES = {TASK: "what the goal is", CONTEXT: "where the work stands", LOG: "what was tried"}
_CONTEXT_ASKS = (Ask("done", "What is done?"), Ask("next", "What comes next?"))


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    for task in memory.tasks:
        is_done = task.is_marked_done or task.is_logged_done
        yield from _missing_files(task, is_done)
        yield from _done_without_a_line(task)
        yield from _unverified(task)
        if not is_done:  # Nobody will resume a finished task.
            yield from _stale_context(memory, task)
            yield from _vague_criteria(task)
            yield from _diary(task)
        yield from _finished_or_idle(memory, task, is_done)


def _finding(
    task: Task,
    severity: Severity,
    about: str,
    message: str,
    evidence: list[str],
    at: tuple[Path, int] | None = None,
    fix: Fix | None = None,
    basis: Basis = Basis.GUESS,
) -> Finding:
    more = [f"and {len(evidence) - SHOWN:,} more"] if len(evidence) > SHOWN else []
    present = task.task or task.context or task.log
    return Finding(
        CHECK.name,
        severity,
        (task.id,),
        message,
        (*(clip(line, 200) for line in evidence[:SHOWN]), *more),
        fixes=(fix,) if fix else (),
        at=at or (present.path if present else task.folder / TASK, 1),
        about=about,
        basis=basis,
        confidence=0.5,
    )


def _missing_files(task: Task, is_done: bool) -> Iterator[Finding]:
    files = {TASK: task.task, CONTEXT: task.context, LOG: task.log}
    # One that is there and cannot be read has a finding of its own.
    missing = [n for n, file in files.items() if not file and not os.path.lexists(task.folder / n)]
    if not missing:
        return
    fix = None
    if CONTEXT in missing:
        fix = Fix("Write the context", UpdateContext(task.id), _CONTEXT_ASKS)
    elif LOG in missing:
        ask = Ask("text", "What has happened so far?")
        fix = Fix("Start the log", AppendLog(task.id, "NOTE", ""), (ask,))
    # A folder with one of the three may not be meant as a work folder at all.
    severity = Severity.HINT if is_done or len(missing) > 1 else Severity.WARNING
    message = (
        f"{task.name} has no {' and no '.join(missing)}, so the next agent cannot tell "
        f"{' or '.join(_PURPOSES[name] for name in missing)}."
    )
    evidence = [f"missing: {task.id}/{name}" for name in missing]
    yield _finding(
        task, severity, f"missing {' '.join(missing)}", message, evidence, fix=fix, basis=Basis.FACT
    )


def _vague_criteria(task: Task) -> Iterator[Finding]:
    vague = [
        criterion
        for criterion in task.criteria
        if not criterion.is_met
        and pattern(SHAPE_WORDS, "vague").search(criterion.text.lower())
        and not pattern(SHAPE_WORDS, "measurable").search(criterion.text.lower())
    ]
    if vague and task.task:
        yield _finding(
            task,
            Severity.HINT,
            " ".join(["criteria", *(criterion.text for criterion in vague)]),
            f"Does {task.name} have {count(len(vague), 'criterion', 'criteria')} that nobody could "
            "check? It is then done when the agent says so. Name a command, a number or a file.",
            [f"line {criterion.row + 1}: {criterion.text}" for criterion in vague],
            (task.task.path, vague[0].row + 1),
        )


def _stale_context(memory: Memory, task: Task) -> Iterator[Finding]:
    times = [line.time for line in task.log.recent if line.time] if task.log else []
    if not task.log or not task.context or not times:
        return
    # A line from the future was written in another time zone, or has a wrong date.
    latest = min(max(times), datetime.fromtimestamp(task.log.modified_ns / 1e9))
    updated = datetime.fromtimestamp(written(memory, task.context))
    if latest - updated > ALLOWED_LAG:
        later = [line.text for line in task.log.recent if line.time and line.time > updated]
        yield _finding(
            task,
            Severity.WARNING if latest - updated > SURELY_STALE else Severity.HINT,
            f"context {task.context.text}",
            f"The context of {task.name} is older than the latest work in its log. The next "
            "agent starts from it, and may do that work again.",
            [f"context written: {updated:%Y-%m-%d %H:%M}", *reversed(later)],
            (task.context.path, 1),
            Fix("Update the context", UpdateContext(task.id), _CONTEXT_ASKS),
            Basis.FACT,
        )


def _diary(task: Task) -> Iterator[Finding]:
    text = text_of(task.context)
    planned = task.context_part("next")
    dated = {m[1]: m[0].strip() for m in _DATED.finditer(text) if m[0].strip() not in planned}
    length = sum(1 for line in text.split("\n") if line.strip())
    if task.context and (len(dated) >= DIARY_DATES or length > DIARY_LINES):
        yield _finding(
            task,
            Severity.HINT,
            "diary",
            f"Has the context of {task.name} grown into a diary? That buries where the work "
            "stands. Keep what is done, blocked and next; the past belongs in the log.",
            [f"{count(length, 'line')}, {count(len(dated), 'date')}", *dated.values()],
            (task.context.path, 1),
        )


def _done_without_a_line(task: Task) -> Iterator[Finding]:
    lines = task.log.recent if task.log else []
    if not task.is_marked_done or any(
        pattern(SHAPE_WORDS, "done-tag").search(f"{line.tag or line.words}".lower())
        for line in lines
    ):
        return
    ask = Ask("text", "How did it end, and how was that verified?")
    yield _finding(
        task,
        Severity.HINT,
        "unlogged",
        f"{task.name} is marked done. Does a line of its log say so? Without one, nobody can tell "
        "when it ended, or what was checked.",
        [f"last log line: {lines[-1].text}" if lines else "the log has no lines"],
        fix=Fix("Log how it ended", AppendLog(task.id, "COMPLETE", ""), (ask,)),
    )


def _unverified(task: Task) -> Iterator[Finding]:
    claims = [line.text for line in resume.unverified_claims(task)]
    if claims and task.log:
        ask = Ask("text", "How was it verified? Or write “unverified”.")
        yield _finding(
            task,
            Severity.HINT,
            " ".join(["unverified", claims[-1]]),
            f"The log of {task.name} says “done” with no verification and no “unverified” mark. "
            "Was it verified? The next agent will build on it.",
            claims,
            (task.log.path, 1),
            Fix("Log how it was verified", CorrectLog(task.id, "", claims[-1]), (ask,)),
        )


def _finished_or_idle(memory: Memory, task: Task, is_done: bool) -> Iterator[Finding]:
    last = task.last_worked
    days = (datetime.now() - last).days if last else 0
    if is_done or days > memory.places.settings.idle_days:
        met = sum(criterion.is_met for criterion in task.criteria)
        yield _finding(
            task,
            Severity.HINT,
            "finished" if is_done else f"idle {last}",
            f"{task.name} {'is finished' if is_done else f'has been idle for {days:,} days'}, and "
            "still lies among the open tasks, where an agent takes it for current work.",
            [
                *([f"last worked on: {last:%Y-%m-%d}"] if last else []),
                f"criteria ticked: {met} of {len(task.criteria)}",
            ],
            fix=Fix("Close it", CloseTask(task.id)),
            basis=Basis.FACT,
        )
