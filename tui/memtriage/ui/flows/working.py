"""Work folders: start, log, hand over and close."""

import asyncio
from collections import Counter
from collections.abc import Sequence

from memtriage import intents
from memtriage.base.display import visible
from memtriage.base.errors import Refusal
from memtriage.ui.desk import Desk
from memtriage.ui.flows.saving import save_lesson
from memtriage.ui.listing import View
from memtriage.ui.render.text import ink
from memtriage.ui.screens.choosing import Choice, Choosing
from memtriage.ui.screens.form import Field
from memtriage.ui.screens.reading import Reading
from memtriage.work.log import LogLine
from memtriage.work.resume import lesson_lines, resume
from memtriage.work.task import Task

_PARTS = {"done": "Done", "blocked": "Blocked", "next": "Next"}


def _task(desk: Desk) -> Task:
    task = desk.main.current
    assert isinstance(task, Task)
    return task


def _items(typed: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, typed.split(";"))))


async def start(desk: Desk) -> None:
    fields = [
        Field("name", "Name", required=True),
        Field("goal", "Goal", required=True),
        Field("criteria", "Done when (with ; between)", example="something that can be checked"),
        Field("command", "To run before starting"),
    ]
    if await desk.change_by_form(
        "Start a task",
        fields,
        lambda v: intents.StartTask(
            v["name"], v["goal"], _items(v["criteria"]), tuple(filter(None, [v["command"]]))
        ),
        preview=True,
    ):
        desk.main.action_view(list(View).index(View.WORK))


async def append(desk: Desk) -> None:
    task = _task(desk)
    used = ", ".join(tag for tag, _ in _tags(task).most_common(6))
    fields = [
        Field("text", "What happened", required=True),
        Field("tag", f"Tag (in use: {used})" if used else "Tag", example="NOTE"),
    ]
    await desk.change_by_form(
        f"Log for {task.name}",
        fields,
        lambda v: intents.AppendLog(task.id, v["tag"] or "NOTE", v["text"]),
    )


async def correct(desk: Desk) -> None:
    task = _task(desk)
    if line := await _pick_line(desk, "Which line is wrong?", task.log.recent if task.log else []):
        field = Field(
            "text", "What is right? It is added below; the line itself stays.", required=True
        )
        await desk.change_by_form(
            "Correction", [field], lambda v: intents.CorrectLog(task.id, v["text"], line.text)
        )


async def update_context(desk: Desk) -> None:
    task = _task(desk)
    now = {key: visible(task.context_part(key)) for key in _PARTS}
    fields = [Field(key, label, now[key], has_lines=True) for key, label in _PARTS.items()]
    await desk.change_by_form(
        f"Context of {task.name}",
        fields,
        lambda v: intents.UpdateContext(
            task.id, *(None if v[key] == now[key] else v[key] for key in _PARTS)
        ),
        preview=True,
    )


def _tags(task: Task) -> Counter[str]:
    return Counter(line.tag for line in (task.log.recent if task.log else ()) if line.tag)


async def filter_by_tag(desk: Desk) -> None:
    choices = [
        Choice("All lines", ""),
        *(Choice(tag, tag) for tag, _ in _tags(_task(desk)).most_common()),
    ]
    tag = await desk.ask(Choosing("Show which tag?", choices))
    if tag is not None:
        desk.main.log_tag = tag
        desk.main.take(desk.main.listing)


async def hand_over(desk: Desk) -> None:
    text = await asyncio.to_thread(resume, _task(desk))
    if await desk.ask(Reading("For the agent", [ink(text)], "copy")):
        desk.app.copy_to_clipboard(ink(text).plain)
        desk.tell("Copied, if your terminal allows it. `memtriage work resume` prints the same.")


async def _pick_line(desk: Desk, title: str, lines: Sequence[LogLine]) -> LogLine | None:
    if not lines:
        raise Refusal("The log has no lines.")
    choices = [Choice(line.words, line, line.tag) for line in reversed(lines)]
    return await desk.ask(Choosing(title, choices, classes="roomy"))


async def to_lesson(desk: Desk) -> None:
    task = _task(desk)
    if line := await _pick_line(
        desk, "Which line holds a lesson?", task.log.recent if task.log else []
    ):
        await _harvest(desk, task, line)


async def _harvest(desk: Desk, task: Task, line: LogLine) -> bool:
    return await save_lesson(desk, {"rule": line.words, "source": f"the log of {task.name}"})


async def close(desk: Desk) -> None:
    task, met = _task(desk), []
    for number, criterion in enumerate(task.criteria, 1):
        choices = [Choice("It is met", True, key="y"), Choice("It is not", False, key="n")]
        title = f"Criterion {number} of {len(task.criteria)}"
        answer = await desk.ask(
            Choosing(title, choices, [ink(criterion.text)], start=int(not criterion.is_met))
        )
        if answer is None:
            return
        met += [criterion.row] if answer else []
    lessons = list(lesson_lines(task))
    while lessons:
        offered: list[Choice[LogLine | str]] = [
            Choice("Go on and close the task", "close", key="c")
        ]
        offered += [Choice(f"Save: {line.words}", line, line.tag) for line in lessons]
        picked = await desk.ask(Choosing("Lessons to keep?", offered, classes="roomy"))
        if picked is None:
            return
        if not isinstance(picked, LogLine):
            break
        if await _harvest(desk, task, picked):
            lessons.remove(picked)
    unmet = tuple(criterion.row for criterion in task.criteria if criterion.row not in met)
    await desk.change(intents.CloseTask(task.id, tuple(met), unmet=unmet))


async def queue_guards(desk: Desk) -> None:
    field = Field(
        "globs",
        "Shared documents that may only grow too (with ; between)",
        example="docs/decisions.md",
    )
    await desk.change_by_form(
        "Queue the guards for work folders",
        [field],
        lambda v: intents.QueueWorkGuards(_items(v["globs"])),
    )
