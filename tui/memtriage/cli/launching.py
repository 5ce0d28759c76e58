"""Run the full-screen app."""

import sys

from memtriage.crash import CRASHED
from memtriage.errors import Refusal
from memtriage.workspace import Workspace


def run_app(
    workspace: Workspace, first_action: str | None = None, given: dict[str, str] | None = None
) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("The app needs a terminal. For scripts, see `memtriage --help`.")
    from memtriage.ui.app import MemtriageApp

    # The screen gets its turn quickly while the checks run in a thread.
    sys.setswitchinterval(0.0005)
    app = MemtriageApp(workspace, first_action, given)
    if parting := app.run():
        print(parting)
    if app.return_code:
        sys.exit(CRASHED)
