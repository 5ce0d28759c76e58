"""Notes are worded for the command line. In the app they name the key that does the same."""

import re
from collections.abc import Mapping

KeyNames = Mapping[str, list[str]]  # by the action's id
_ACTIONS = {
    "judge": "read",
    "hooks edit": "rule",
    "hooks install": "install",
    "history --purge": "purge",
}
_COMMAND = re.compile(rf"(^|\. |with |\()`(?:memtriage )?({'|'.join(_ACTIONS)})(?: [^`]*)?`")


def with_keys(note: str, keys: KeyNames) -> str:
    def key(command: re.Match[str]) -> str:
        article = "The" if command[1] in ("", ". ") else "the"
        return f"{command[1]}{article} key {keys[_ACTIONS[command[2]]][0]}"

    return _COMMAND.sub(key, note)
