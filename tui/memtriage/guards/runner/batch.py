"""Judge many calls in one process, for memtriage's trials and replays."""

from __future__ import annotations

import faulthandler
import json
import sys

from .call import OFF_DISK, Call
from .errors import Problem
from .kinds import text_finder
from .verdict import CALL_SECONDS, fired_rules, read_rules, skipped, verdict


def main() -> int:
    """Read rules and calls. For each call print null, or a response and its message."""
    batch = json.loads(sys.stdin.buffer.read())
    faulthandler.dump_traceback_later(CALL_SECONDS, exit=True)
    rules, problems = read_rules(batch["rules"])
    for rule in rules:
        try:
            text_finder(rule)
        except Problem as error:
            problems.append(skipped(rule.id, error))
    verdicts: list[tuple[str, str] | None] = []
    for data in batch["calls"]:
        if problems:
            break
        faulthandler.dump_traceback_later(CALL_SECONDS, exit=True)
        try:
            fired, problems = fired_rules(rules, Call({**data, OFF_DISK: True}))
        except Problem:
            fired = []  # the hook lets such a call through
        verdicts.append(verdict(fired) if fired else None)
    faulthandler.cancel_dump_traceback_later()
    print(json.dumps({"verdicts": verdicts, "problems": problems}))
    return 0
