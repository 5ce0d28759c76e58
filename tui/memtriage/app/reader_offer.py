"""Whether the user has been offered the reader for this store. This is never consent."""

from contextlib import suppress

from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal

_NAME = "reader-offered"


def was_offered(workspace: Workspace) -> bool:
    return workspace.snapshots.get(_NAME) is not None


def note_offered(workspace: Workspace) -> None:
    with suppress(Refusal):  # Then the next review offers it again.
        workspace.snapshots.put(_NAME, {"version": 1})
