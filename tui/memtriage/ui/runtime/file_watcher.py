"""Notice what the agent writes while the app is open."""

import asyncio
import os
from collections.abc import Awaitable, Callable
from pathlib import Path

from watchfiles import awatch
from watchfiles._rust_notify import WatchfilesRustInternalError

from memtriage.app.workspace import Workspace
from memtriage.claude.instructions import rule_folders
from memtriage.memory.model import Memory

QUIET_MS = 100
RETRY_SECONDS = 2


def _folders(memory: Memory) -> set[Path]:
    """Each is watched without its subfolders, which keeps node_modules out."""
    places = memory.places
    wanted = {places.memory, places.archive, places.state, places.start, *rule_folders(places)}
    wanted |= set(map(Path, {os.path.dirname(path) for path in memory.documents}))
    wanted |= {*places.work_roots, *(task.folder for task in memory.tasks)}
    wanted |= {places.bank} if places.bank else set()
    return {next(f for f in (folder, *folder.parents) if f.is_dir()) for folder in wanted}


def _is_relevant(change: object, path: str) -> bool:
    return path.lower().endswith(".md") or ".memtriage" in path or not os.path.isfile(path)


async def watch(workspace: Workspace, reload: Callable[[], Awaitable[None]]) -> None:
    while True:
        folders = await asyncio.to_thread(_folders, workspace.memory)
        changes = awatch(
            *folders,
            watch_filter=_is_relevant,
            recursive=False,
            debounce=4 * QUIET_MS,
            step=QUIET_MS,
            rust_timeout=500,
            yield_on_timeout=True,
        )
        # A folder may vanish as the watch is set, or the system may have no inotify instance or
        # watch left. Then the files are read at intervals, until a watch can be set again.
        is_watching = True
        try:
            is_first = True
            async for changed in changes:
                if changed or is_first:  # The first time, for what came before the watch began.
                    await reload()
                    if await asyncio.to_thread(_folders, workspace.memory) != folders:
                        break
                is_first = False
        except* (OSError, WatchfilesRustInternalError):
            is_watching = False
        if not is_watching:
            await asyncio.sleep(RETRY_SECONDS)
            await reload()
