"""Prints the seconds of a cold check, and of the findings after one edit, as the app gets them."""

import sys
import time
from pathlib import Path

from memtriage.intents import Edit
from memtriage.ui.listing import Listing, View
from memtriage.workspace import Workspace

started = time.perf_counter()
workspace = Workspace.open(Path(sys.argv[1]))
workspace.check()
cold = time.perf_counter() - started

listing = Listing(workspace.memory).checked(workspace)
document = workspace.memory.entry("memo-00001.md").document
edited = document.text + "\nOne more sentence, about another matter.\n"
workspace.journal.apply(workspace.preview(Edit(document.path, document.text, edited)))
started = time.perf_counter()
workspace.reload()
listing.following(workspace.memory, View.ON_DEMAND).checked(workspace)
print(cold, time.perf_counter() - started)
workspace.undo()
