"""Commands that open the full-screen app."""

import sys
import tempfile
from pathlib import Path

import typer

from memtriage.config import load_config
from memtriage.crash import CRASHED
from memtriage.errors import Refusal
from memtriage.workspace import Workspace

commands = typer.Typer()


def open_app(context: typer.Context, first_action: str | None = None) -> None:
    run_app(Workspace.open(context.obj), first_action)


def run_app(
    workspace: Workspace, first_action: str | None = None, given: dict[str, str] | None = None
) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise Refusal("The app needs a terminal. For scripts, see `memtriage --help`.")
    from memtriage.ui.app import MemtriageApp

    app = MemtriageApp(workspace, first_action)
    app.desk.given = given or {}
    if parting := app.run():
        print(parting)
    if app.return_code:
        sys.exit(CRASHED)


@commands.command()
def keys() -> None:
    """List the app's actions, with their names for config.toml and their keys."""
    from memtriage.ui.actions import ACTIONS
    from memtriage.ui.keymap import key_names, keymap

    bound = keymap(load_config())
    for action in ACTIONS:
        print(f"{action.id:15}{' '.join(key_names(bound[action.id])):16}{action.help}")


@commands.command()
def demo() -> None:
    """Open the app on a throwaway copy of a small shop's memory."""
    from memtriage.demo import demo_workspace

    with tempfile.TemporaryDirectory(prefix="memtriage-", ignore_cleanup_errors=True) as folder:
        run_app(demo_workspace(Path(folder)))
