"""Run the full-screen app."""

import sys
from contextlib import suppress

from memtriage.app.workspace import Workspace
from memtriage.base.errors import CRASHED, Refusal


def run_app(
    workspace: Workspace, first_action: str | None = None, given: dict[str, str] | None = None
) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("The app needs a terminal. For scripts, see `memtriage --help`.")
    from memtriage.ui.app import MemtriageApp  # Other commands do not load Textual.

    app = MemtriageApp(workspace, first_action, given)
    if last_message := app.run():
        with suppress(OSError):  # After SIGHUP there may be no terminal.
            print(last_message, flush=True)
    if app.ending_signal:
        sys.exit(128 + app.ending_signal)
    if app.return_code:
        sys.exit(CRASHED)
