"""The PreToolUse hook: read a call from standard input, and print the answer."""

from __future__ import annotations

import faulthandler
import json
import os
import sys

from .call import Call
from .errors import Problem
from .firings import log
from .paths import RULES_NAME
from .rule import FORMAT, VERSIONS, BaseRule, Response
from .verdict import CALL_SECONDS, fired_rules, read_rules, verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse_json(data: bytes, what: str) -> Any:
    try:
        return json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError) as error:
        raise Problem(f"{what} is not JSON: {error}") from None


def load_rules(path: str) -> list[Any]:
    try:
        with open(path, "rb") as file:
            data = parse_json(file.read(), path)
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Problem(f"{path} is not a file of guards")
    if data.get("version") not in VERSIONS:
        raise Problem(f"{path} has version {data.get('version')}, which this runner cannot read")
    if not isinstance(data.get("rules", []), list):
        raise Problem(f"the rules in {path} are not a list")
    return list(data.get("rules", []))


def answer(fired: list[BaseRule], warning: str) -> str:
    """It never says "allow", which would skip the user's own permission prompt."""
    response, message = verdict(fired)
    fields = {"permissionDecision": response, "permissionDecisionReason": message}
    if response == Response.REMIND:
        fields = {"additionalContext": message}
    output: dict[str, object] = {"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}}
    if warning:
        output["systemMessage"] = warning
    return json.dumps(output)


def main(runner_folder: str) -> int:
    """Exit 1 shows an error and lets the call go on. Exit 2 would block it, and is never used."""
    fired: list[BaseRule] = []
    try:
        data = parse_json(sys.stdin.buffer.read(), "the hook's input")
        # This watchdog runs outside the interpreter, so it can end a running match.
        faulthandler.dump_traceback_later(CALL_SECONDS, exit=True)
        rules, problems = read_rules(
            load_rules(os.path.join(os.path.dirname(runner_folder), RULES_NAME))
        )
        fired, more = fired_rules(rules, Call(data))
        problems += more
    except Problem as error:
        problems = [f"no rule was applied, as {error}"]
    faulthandler.cancel_dump_traceback_later()
    warning = f"memtriage guard: {'; '.join(problems)}." if problems else ""
    if fired:
        print(answer(fired, warning))
        log(fired)
    elif warning:
        sys.stderr.buffer.write(warning.encode("utf-8", "replace") + b"\n")
        return 1
    return 0
