"""The log of the rules that have fired."""

from __future__ import annotations

import os
import sys
import time

from .rule import BaseRule

TRIAL = "MEMTRIAGE_GUARD_TRIAL"  # in the environment: log nothing
MAX_LOG_BYTES = 128_000


def log_path() -> str:
    """In the folder that platformdirs gives memtriage for its state. The 1 is the format."""
    base = os.environ.get("XDG_STATE_HOME", "").strip() or "~/.local/state"
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        base = "~/Library/Application Support"
    return os.path.join(os.path.expanduser(base), "memtriage", "guards-fired-1.log")


def log(fired: list[BaseRule]) -> None:
    """Append the Unix time, a tab and the id of each rule. A full log is renamed to `.old`."""
    path = log_path()
    if os.environ.get(TRIAL) == "1" or not os.path.isabs(path):
        return
    lines = "".join(f"{int(time.time())}\t{' '.join(rule.id.splitlines())}\n" for rule in fired)
    try:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        with open(path, "ab") as file:
            file.write(lines.encode("utf-8", "replace"))
            is_full = file.tell() > MAX_LOG_BYTES
        if is_full:
            os.replace(path, path + ".old")
    except OSError:
        pass
