"""Edit in $EDITOR. The editor gets a copy, so that the save goes through the journal."""

from pathlib import Path

from memtriage.app.editor import working_copy
from memtriage.base.errors import Refusal
from memtriage.checks.finding import Finding
from memtriage.files.document import read_document
from memtriage.intents import Edit
from memtriage.ui.desk import Desk
from memtriage.ui.in_editor import open_in_editor
from memtriage.ui.screens.choosing import Choice, Choosing
from memtriage.work.task import CONTEXT, TASK, Task


async def edit(desk: Desk) -> None:
    item = desk.main.current
    if isinstance(item, Finding):
        await edit_file(desk, *item.location(desk.main.listing.memory))
    elif isinstance(item, Task):
        files = {
            (d.path if d else item.folder / n): n
            for d, n in ((item.context, CONTEXT), (item.task, TASK))
        }
        if path := await desk.ask(
            Choosing("Edit", [Choice(name, path) for path, name in files.items()])
        ):
            await edit_file(desk, path, 1)
    else:
        entry = desk.main.chosen[0] if desk.main.entry is None else desk.main.entry
        await edit_file(desk, entry.path, entry.line)


async def edit_index(desk: Desk) -> None:
    await edit_file(desk, desk.workspace.places.index, 1)


async def edit_file(desk: Desk, path: Path, line: int) -> bool:
    desk.workspace.reload()
    document = desk.workspace.memory.document(path)
    before = document.text if document else ""
    with working_copy(desk.workspace.cache.made(), path.name, before) as copy:
        failure = open_in_editor(desk.app, copy, line)
        after = read_document(copy).text
        if failure and after == before:
            desk.tell(failure, problem=True)
        elif failure:
            raise Refusal(f"{failure} Nothing was saved.")
        elif after != before:
            await desk.change(Edit(path, before, after), preview=False)
    return after != before
