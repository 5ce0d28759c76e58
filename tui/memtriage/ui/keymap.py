"""The keys of each action, after the user's own choices."""

import re

from textual.binding import Binding
from textual.keys import Keys, format_key

from memtriage.base.config import Config
from memtriage.ui.actions import ACTIONS

_NAMES = {key.value for key in Keys} | {"comma", "slash", "colon", "question_mark"}


def key_names(keys: str) -> list[str]:
    """Name the keys for display. An action whose keys were all given away shows "none"."""
    return [key if "+" in key else format_key(key) for key in keys.split(",") if key] or ["none"]


def keymap(config: Config) -> dict[str, str]:
    """A key that the user gives to one action leaves the action that had it."""
    owners: dict[str, str] = {}
    for action, keys in config.keys.items():
        if action not in {known.id for known in ACTIONS}:
            raise config.error(
                "keys", action, f"there is no action “{action}”. `memtriage keys` lists them."
            )
        for typed in keys.split(","):
            name = typed.strip() if len(typed.strip()) == 1 else typed.strip().lower()
            bare = re.sub(r"(?:ctrl|alt|shift)\+", "", name)
            if len(bare) != 1 and bare not in _NAMES:
                raise config.error("keys", action, f"“{typed}” is not the name of a key.")
            [binding] = Binding.make_bindings([Binding(name, "")])
            if owners.setdefault(binding.key, action) != action:
                raise config.error(
                    "keys", action, f"{typed} is given to {owners[binding.key]} too."
                )
    return {
        action.id: ",".join(
            [key for key, owner in owners.items() if owner == action.id]
            or [key for key in action.keys.split(",") if key not in owners]
        )
        for action in ACTIONS
    }
