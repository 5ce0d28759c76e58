"""Edit in $EDITOR. The editor gets a copy, so that the save goes through the journal."""

import os
import shlex
import shutil
import subprocess
import tempfile
from contextlib import nullcontext
from pathlib import Path

from memtriage.checks.finding import Finding
from memtriage.errors import Refusal
from memtriage.intents import Edit
from memtriage.memory.document import read_document
from memtriage.memory.work.task import CONTEXT, TASK, Task
from memtriage.ui.desk import Desk
from memtriage.ui.screens.choosing import Choice, Choosing

_TAKE_A_LINE = {"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "hx", "kak"}
# These return at once unless they are told to wait for the window.
_NEED_WAIT = {"code", "codium", "cursor", "subl", "zed"}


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
    folder = Path(tempfile.mkdtemp(prefix="edit-", dir=desk.workspace.cache.made()))
    copy = folder / path.name
    copy.write_bytes(before.encode())
    try:
        with nullcontext() if desk.app.is_headless else desk.app.suspend():
            failure = _run_editor(copy, line)
        after = read_document(copy).text
        if failure and after == before:
            desk.tell(failure, problem=True)
        elif failure:
            raise Refusal(f"{failure} Nothing was saved.")
        elif after != before:
            await desk.change(Edit(path, before, after), preview=False)
    except Refusal as refusal:
        raise Refusal(f"{refusal} Your version is kept in {copy}") from None
    shutil.rmtree(folder, ignore_errors=True)
    return after != before


def _run_editor(file: Path, line: int) -> str | None:
    """What went wrong, if anything did."""
    default = "notepad" if os.name == "nt" else "vi"
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or default
    try:
        program, *words = shlex.split(editor, posix=os.name != "nt")
        name = Path(program).stem
        words += [f"+{line}"] * (name in _TAKE_A_LINE) + ["--wait"] * (name in _NEED_WAIT)
        code = subprocess.run(
            [shutil.which(program.strip('"')) or program, *words, file]
        ).returncode
    except (OSError, ValueError) as error:
        return f"The editor “{editor}” did not start ({error}). Set $EDITOR."
    return f"The editor ended with status {code}." if code else None
