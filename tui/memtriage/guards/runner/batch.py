"""Judge many calls in one process, for memtriage's trials and replays."""

from __future__ import annotations

import faulthandler
import json
import sys

from .call import OFF_DISK, Call
from .conversation import Marks
from .errors import Problem
from .events import REPLAYED
from .patterns import compiled
from .verdict import CALL_SECONDS, fired_rules, read_rules, record, skipped, verdict


def main() -> int:
    """Read rules and calls. For each call print null, or a response and its message."""
    batch = json.loads(sys.stdin.buffer.read())
    faulthandler.dump_traceback_later(CALL_SECONDS, exit=True)
    rules, problems = read_rules(batch["rules"])
    for rule in rules:
        try:
            if rule.is_regex:
                compiled(rule)
        except Problem as error:
            problems.append(skipped(rule.id, error))
    verdicts: list[tuple[str, str] | None] = []
    sessions: dict[str, Marks] = {}
    for data in batch["calls"]:
        if problems:
            break
        faulthandler.dump_traceback_later(CALL_SECONDS, exit=True)
        try:
            session = str(data.get("session_id"))
            marks = sessions.setdefault(session, Marks()) if REPLAYED in data else None
            call = Call({**data, OFF_DISK: True}, marks)
            fired, problems = fired_rules(rules, call)
            if data.get(REPLAYED):
                problems += record(rules, call)
        except Problem:
            fired = []  # the hook lets such a call through
        verdicts.append(verdict(fired) if fired else None)
    faulthandler.cancel_dump_traceback_later()
    print(json.dumps({"verdicts": verdicts, "problems": problems}))
    return 0
