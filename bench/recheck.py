"""Prints the seconds of a cold check, and of the findings after one edit, as the app gets them."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from memtriage.app.workspace import Workspace
from memtriage.intents import Edit
from memtriage.ui.listing.views import Listing, View


def seconds_after_an_edit(workspace: Workspace) -> float:
    listing = Listing(workspace.memory).checked(workspace)
    document = workspace.memory.entry("memo-00001.md").document
    edited = document.text + "\nOne more sentence, about another matter.\n"
    workspace.journal.apply(workspace.preview(Edit(document.path, document.text, edited)))
    started = time.perf_counter()
    workspace.reload()
    listing.following(workspace.memory, View.ON_DEMAND).checked(workspace)
    taken = time.perf_counter() - started
    workspace.undo()
    return taken


started = time.perf_counter()
opened = Workspace.open(Path(sys.argv[1]))
opened.check()
cold = time.perf_counter() - started

# The app checks on a worker thread, and keeps all that it has worked out.
with ThreadPoolExecutor(1) as worker:
    print(cold, worker.submit(seconds_after_an_edit, opened).result())
