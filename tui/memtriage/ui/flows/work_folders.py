"""Work folders: start, log, hand over and close."""

import asyncio
from collections import Counter
from collections.abc import Sequence

from memtriage import intents
from memtriage.base.display import visible
from memtriage.base.errors import Refusal
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.flows.save_lesson import save_lesson
from memtriage.ui.listing.views import View
from memtriage.ui.screens.form import Field
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.screens.text_viewer import TextViewer
from memtriage.ui.styling.text import styled
from memtriage.work.log import LogLine
from memtriage.work.resume import lesson_lines, resume
from memtriage.work.task import Task

_PARTS = {"done": "Done", "blocked": "Blocked", "next": "Next"}


def _task(flow: FlowContext) -> Task:
    task = flow.main.current
    assert isinstance(task, Task)
    return task


def _items(typed: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, typed.split(";"))))


async def start(flow: FlowContext) -> None:
    fields = [
        Field("name", "Name", required=True),
        Field("goal", "Goal", required=True),
        Field("criteria", "Done when (with ; between)", example="something that can be checked"),
        Field("command", "To run before starting"),
    ]
    if await flow.change_by_form(
        "Start a task",
        fields,
        lambda v: intents.StartTask(
            v["name"], v["goal"], _items(v["criteria"]), tuple(filter(None, [v["command"]]))
        ),
        preview=True,
    ):
        flow.main.action_view(list(View).index(View.WORK))


async def append(flow: FlowContext) -> None:
    task = _task(flow)
    used = ", ".join(tag for tag, _ in _tags(task).most_common(6))
    fields = [
        Field("text", "What happened", required=True),
        Field("tag", f"Tag (in use: {used})" if used else "Tag", example="NOTE"),
    ]
    await flow.change_by_form(
        f"Log for {task.name}",
        fields,
        lambda v: intents.AppendLog(task.id, v["tag"] or "NOTE", v["text"]),
    )


async def correct(flow: FlowContext) -> None:
    task = _task(flow)
    if line := await _pick_line(flow, "Which line is wrong?", task.log.recent if task.log else []):
        field = Field(
            "text", "What is right? It is added below; the line itself stays.", required=True
        )
        await flow.change_by_form(
            "Correction", [field], lambda v: intents.CorrectLog(task.id, v["text"], line.text)
        )


async def update_context(flow: FlowContext) -> None:
    task = _task(flow)
    now = {key: visible(task.context_part(key)) for key in _PARTS}
    fields = [Field(key, label, now[key], has_lines=True) for key, label in _PARTS.items()]
    await flow.change_by_form(
        f"Context of {task.name}",
        fields,
        lambda v: intents.UpdateContext(
            task.id, *(None if v[key] == now[key] else v[key] for key in _PARTS)
        ),
        preview=True,
    )


def _tags(task: Task) -> Counter[str]:
    return Counter(line.tag for line in (task.log.recent if task.log else ()) if line.tag)


async def filter_by_tag(flow: FlowContext) -> None:
    choices = [
        Choice("All lines", ""),
        *(Choice(tag, tag) for tag, _ in _tags(_task(flow)).most_common()),
    ]
    tag = await flow.ask(Menu("Show which tag?", choices))
    if tag is not None:
        flow.main.log_tag = tag
        flow.main.show_listing(flow.main.listing)


async def hand_over(flow: FlowContext) -> None:
    text = await asyncio.to_thread(resume, _task(flow))
    if await flow.ask(TextViewer("For the agent", [styled(text)], "copy")):
        flow.app.copy_to_clipboard(styled(text).plain)
        flow.app.tell(
            "Copied, if your terminal allows it. `memtriage work resume` prints the same."
        )


async def _pick_line(flow: FlowContext, title: str, lines: Sequence[LogLine]) -> LogLine | None:
    if not lines:
        raise Refusal("The log has no lines.")
    choices = [Choice(line.words, line, line.tag) for line in reversed(lines)]
    return await flow.ask(Menu(title, choices, classes="roomy"))


async def to_lesson(flow: FlowContext) -> None:
    task = _task(flow)
    if line := await _pick_line(
        flow, "Which line holds a lesson?", task.log.recent if task.log else []
    ):
        await _save_as_lesson(flow, task, line)


async def _save_as_lesson(flow: FlowContext, task: Task, line: LogLine) -> bool:
    return await save_lesson(flow, {"rule": line.words, "source": f"the log of {task.name}"})


async def close(flow: FlowContext) -> None:
    task, met = _task(flow), []
    for number, criterion in enumerate(task.criteria, 1):
        choices = [Choice("It is met", True, key="y"), Choice("It is not", False, key="n")]
        title = f"Criterion {number} of {len(task.criteria)}"
        answer = await flow.ask(
            Menu(title, choices, [styled(criterion.text)], start=int(not criterion.is_met))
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
        picked = await flow.ask(Menu("Lessons to keep?", offered, classes="roomy"))
        if picked is None:
            return
        if not isinstance(picked, LogLine):
            break
        if await _save_as_lesson(flow, task, picked):
            lessons.remove(picked)
    unmet = tuple(criterion.row for criterion in task.criteria if criterion.row not in met)
    await flow.change(intents.CloseTask(task.id, tuple(met), unmet=unmet))


async def queue_guards(flow: FlowContext) -> None:
    field = Field(
        "globs",
        "Shared documents that may only grow too (with ; between)",
        example="docs/decisions.md",
    )
    await flow.change_by_form(
        "Queue the guards for work folders",
        [field],
        lambda v: intents.QueueWorkGuards(_items(v["globs"])),
    )
