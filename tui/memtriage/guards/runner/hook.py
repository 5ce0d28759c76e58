"""The hook: read an event from standard input, and print the answer."""

from __future__ import annotations

import faulthandler
import json
import os
import sys

from .call import Call
from .errors import Problem
from .events import AFTER_FAILURE, AFTER_TOOL, BEFORE_TOOL, STOP
from .paths import RULES_NAME
from .rule import FORMAT, VERSIONS, BaseRule, Response
from .verdict import CALL_SECONDS, fired_rules, read_rules, record, verdict

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def parse_json(data: bytes, what: str) -> Any:
    try:
        return json.loads(data.decode("utf-8", "replace").removeprefix("\ufeff"))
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


def answer(call: Call, fired: list[BaseRule]) -> dict[str, object]:
    """It never says "allow", which would skip the user's own permission prompt."""
    event, (response, message) = call.event, verdict(fired)
    if event == STOP:
        return {"decision": "block", "reason": message}
    fields = {"permissionDecision": response, "permissionDecisionReason": message}
    if event != BEFORE_TOOL:
        from .memo import shown

        fields = {"additionalContext": shown(fired, call.off_disk)}
    elif response == Response.REMIND:
        fields = {"additionalContext": message}
    return {"hookSpecificOutput": {"hookEventName": event, **fields}}


def main(runner_folder: str) -> None:
    status = respond(runner_folder)
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # Taking the interpreter apart would cost a tenth of the hook's time.


def respond(runner_folder: str) -> int:
    """Exit 1 shows an error and lets the call go on. Exit 2 would block it, and is never used."""
    output: dict[str, object] = {}
    try:
        data = parse_json(sys.stdin.buffer.read(), "the hook's input")
        # This watchdog runs outside the interpreter, so it can end a running match.
        faulthandler.dump_traceback_later(CALL_SECONDS, exit=True)
        rules, problems = read_rules(
            load_rules(os.path.join(os.path.dirname(runner_folder), RULES_NAME))
        )
        call = Call(data)
        # A file tool that has failed has changed nothing, but a command may have.
        if not call.off_disk and (
            call.event == AFTER_TOOL or (call.event == AFTER_FAILURE and call.script)
        ):
            problems += record(rules, call)
        fired, more = fired_rules(rules, call)
        problems += more
        output = answer(call, fired) if fired else {}
    except Problem as error:
        problems = [f"no rule was applied, as {error}"]
    warning = f"memtriage guard: {'; '.join(problems)}." if problems else ""
    if output:
        from .firings import log

        print(json.dumps({**output, "systemMessage": warning} if warning else output))
        log(fired)
    elif warning:
        sys.stderr.buffer.write(warning.encode("utf-8", "replace") + b"\n")
        return 1
    return 0
