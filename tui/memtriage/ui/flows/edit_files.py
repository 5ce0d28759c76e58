"""Edit in $EDITOR. The editor gets a copy, so that the save goes through the journal."""

from pathlib import Path

from memtriage.app.editor import working_copy
from memtriage.base.errors import Refusal
from memtriage.checks.finding import Finding
from memtriage.files.document import read_document
from memtriage.intents import Edit
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.runtime.external_editor import open_in_editor
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.work.task import CONTEXT, TASK, Task


async def edit(flow: FlowContext) -> None:
    item = flow.main.current
    if isinstance(item, Finding):
        await edit_file(flow, *item.location(flow.main.listing.memory))
    elif isinstance(item, Task):
        files = {
            (d.path if d else item.folder / n): n
            for d, n in ((item.context, CONTEXT), (item.task, TASK))
        }
        if path := await flow.ask(
            Menu("Edit", [Choice(name, path) for path, name in files.items()])
        ):
            await edit_file(flow, path, 1)
    else:
        entry = flow.main.chosen[0] if flow.main.entry is None else flow.main.entry
        await edit_file(flow, entry.path, entry.line)


async def edit_index(flow: FlowContext) -> None:
    await edit_file(flow, flow.workspace.places.index, 1)


async def edit_file(flow: FlowContext, path: Path, line: int) -> bool:
    flow.workspace.reload()
    document = flow.workspace.memory.document(path)
    before = document.text if document else ""
    with working_copy(flow.workspace.cache.made(), path.name, before) as copy:
        failure = open_in_editor(flow.app, copy, line)
        after = read_document(copy).text
        if failure and after == before:
            flow.app.tell(failure, problem=True)
        elif failure:
            raise Refusal(f"{failure} Nothing was saved.")
        elif after != before:
            await flow.change(Edit(path, before, after), preview=False)
    return after != before
