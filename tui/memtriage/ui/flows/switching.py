"""All stores on this machine."""

import asyncio
from collections.abc import Sequence
from functools import partial

from memtriage.app.common_lessons import CommonLesson
from memtriage.app.survey import Surveyed, common_lessons_of, stores_beside, survey
from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.claude.places import shorten
from memtriage.claude.stores import Store
from memtriage.ui.background import in_background
from memtriage.ui.desk import Desk
from memtriage.ui.render.markdown import Prose
from memtriage.ui.render.text import ink
from memtriage.ui.screens.choosing import Choice, Choosing
from memtriage.ui.screens.reading import Reading


async def switch(desk: Desk) -> None:
    stores = await asyncio.to_thread(stores_beside, desk.workspace.places)
    if not stores:
        raise Refusal("Claude Code has no memory on this machine yet.")
    here = [store.places.memory for store in stores]
    start = here.index(desk.workspace.places.memory) if desk.workspace.places.memory in here else 0
    dialog = Choosing("All projects", _choices(stores, [], []), start=start, classes="roomy")
    counting = asyncio.create_task(_count(dialog, stores))
    chosen = await desk.ask(dialog)
    counting.cancel()
    if isinstance(chosen, Store):
        await desk.app.open_store(await asyncio.to_thread(desk.workspace.sibling, chosen.places))
    elif chosen:
        await _promote(desk, chosen)


def _choices(
    stores: Sequence[Store], surveyed: Sequence[Surveyed], common: Sequence[CommonLesson]
) -> list[Choice[Store | CommonLesson]]:
    remarks = [*(each.summary for each in surveyed), *["counting…"] * len(stores)]
    return [
        *(Choice(s.name, s, remark) for s, remark in zip(stores, remarks, strict=False)),
        *(
            Choice(f"Lesson: {c.entry.title}", c, f"learned in {count(c.projects, 'store')}")
            for c in common
        ),
    ]


async def _count(dialog: Choosing[Store | CommonLesson], stores: Sequence[Store]) -> None:
    surveyed: list[Surveyed] = []
    for store in stores:
        surveyed.append(await in_background(partial(survey, store)))
        dialog.offer(_choices(stores, surveyed, []))
    dialog.offer(
        _choices(stores, surveyed, await in_background(partial(common_lessons_of, surveyed)))
    )


async def _promote(desk: Desk, lesson: CommonLesson) -> None:
    parts = [
        part
        for memory, entry in lesson.copies
        for part in (
            ink(
                (f"{shorten(memory.places.project or memory.places.memory)}  {entry.id}", "heading")
            ),
            Prose(entry.body),
            ink(),
        )
    ]
    if await desk.ask(
        Reading(lesson.entry.title, parts, "make the top one a rule for all my projects")
    ):
        await desk.change(lesson.as_user_rule())
