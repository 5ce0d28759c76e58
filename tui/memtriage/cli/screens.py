"""Commands that open the full-screen app."""

import tempfile
from pathlib import Path

import typer

from memtriage.app.workspace import Workspace
from memtriage.base.config import load_config
from memtriage.cli.launching import run_app

commands = typer.Typer()


def open_app(context: typer.Context, first_action: str | None = None) -> None:
    run_app(Workspace.open(context.obj), first_action)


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
    from memtriage.app.demo import demo_workspace

    with tempfile.TemporaryDirectory(prefix="memtriage-", ignore_cleanup_errors=True) as folder:
        run_app(demo_workspace(Path(folder)))
