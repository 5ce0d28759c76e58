"""`keys`."""

import typer

from memtriage.base.config import load_config

commands = typer.Typer()


@commands.command()
def keys() -> None:
    """List the app's actions, with their names for config.toml and their keys."""
    from memtriage.ui.actions import ACTIONS
    from memtriage.ui.keymap import key_names, keymap

    bound = keymap(load_config())
    for action in ACTIONS:
        print(f"{action.id:15}{' '.join(key_names(bound[action.id])):16}{action.help}")
