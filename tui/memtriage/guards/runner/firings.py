"""The log of the rules that have fired."""

from __future__ import annotations

import os
import time

from .paths import state_folder
from .rule import BaseRule

TRIAL = "MEMTRIAGE_GUARD_TRIAL"  # in the environment: log nothing
MAX_LOG_BYTES = 128_000


def log_path() -> str:
    return os.path.join(state_folder(), "guards-fired-1.log")  # The 1 is the format.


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
