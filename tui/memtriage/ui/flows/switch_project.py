"""List all stores on this machine, to switch to one or to promote a lesson that they share."""

import asyncio
from collections.abc import Sequence
from functools import partial

from memtriage.app.common_lessons import CommonLesson
from memtriage.app.survey import Surveyed, common_lessons_of, stores_on_machine, survey
from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.claude.places import Places, shorten
from memtriage.claude.stores import Store
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.flows import since_last_look
from memtriage.ui.render.markdown import Prose
from memtriage.ui.runtime.background import in_background
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.screens.text_viewer import TextViewer
from memtriage.ui.styling.text import styled


async def switch(flow: FlowContext) -> None:
    stores = await asyncio.to_thread(stores_on_machine, flow.workspace.places)
    if not stores:
        raise Refusal("Claude Code has no memory on this machine yet.")
    here = [store.places.memory for store in stores]
    start = here.index(flow.workspace.places.memory) if flow.workspace.places.memory in here else 0
    dialog = Menu("All projects", _choices(stores, [], []), start=start, classes="roomy")
    counting = asyncio.create_task(_count(dialog, stores, flow.workspace.places))
    chosen = await flow.ask(dialog)
    counting.cancel()
    if isinstance(chosen, Store):
        await flow.updater.open_store(
            await asyncio.to_thread(flow.workspace.sibling, chosen.places)
        )
        await since_last_look.go_through(flow)
    elif chosen:
        await _promote(flow, chosen)


def _choices(
    stores: Sequence[Store], surveyed: Sequence[Surveyed], common: Sequence[CommonLesson]
) -> list[Choice[Store | CommonLesson]]:
    remarks = [*map(_remark, surveyed), *["counting…"] * len(stores)]
    return [
        *(Choice(s.name, s, remark) for s, remark in zip(stores, remarks, strict=False)),
        *(
            Choice(f"Lesson: {c.entry.title}", c, f"learned in {count(c.projects, 'store')}")
            for c in common
        ),
    ]


def _remark(surveyed: Surveyed) -> str:
    others = [shorten(path) for path in surveyed.shared_by if path != surveyed.store.project]
    return f"shared with {', '.join(others)} · {surveyed.summary}" if others else surveyed.summary


async def _count(
    dialog: Menu[Store | CommonLesson], stores: Sequence[Store], current: Places
) -> None:
    surveyed: list[Surveyed] = []
    for store in stores:
        surveyed.append(await in_background(partial(survey, store, stores, current)))
        dialog.offer(_choices(stores, surveyed, []))
    dialog.offer(
        _choices(stores, surveyed, await in_background(partial(common_lessons_of, surveyed)))
    )


async def _promote(flow: FlowContext, lesson: CommonLesson) -> None:
    parts = [
        part
        for memory, entry in lesson.copies
        for part in (
            styled(
                (f"{shorten(memory.places.project or memory.places.memory)}  {entry.id}", "heading")
            ),
            Prose(entry.body),
            styled(),
        )
    ]
    if await flow.ask(
        TextViewer(lesson.entry.title, parts, "make the top one a rule for all my projects")
    ):
        await flow.change(lesson.as_user_rule())
