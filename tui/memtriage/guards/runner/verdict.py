"""Apply all rules to a call, so that a damaged or slow rule does not stop the others."""

from __future__ import annotations

import signal
import sys

from .call import Call
from .errors import Problem
from .kinds import fires
from .rule import BaseRule, Response, parts_in, read_rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RULE_SECONDS, CALL_SECONDS = 1, 5


def skipped(name: object, error: Exception) -> str:
    return f"rule {name or 'without an id'} was skipped, as {error}"


def read_rules(entries: list[Any]) -> tuple[list[BaseRule], list[str]]:
    rules, problems = [], []
    for entry in entries:
        try:
            rules += [read_rule(entry), *map(read_rule, parts_in(entry))]
        except Problem as error:
            problems.append(skipped(entry.get("id") if isinstance(entry, dict) else None, error))
    return rules, problems


def fires_in_time(rule: BaseRule, call: Call) -> bool:
    """Give up on a slow pattern, on systems that have SIGALRM."""
    if not rule.is_regex or sys.platform == "win32":
        return fires(rule, call)

    def give_up(*_: object) -> None:
        raise Problem(f"its pattern is too slow (over {RULE_SECONDS} s)")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(RULE_SECONDS)
    try:
        return fires(rule, call)
    finally:
        signal.alarm(0)


def fired_rules(rules: list[BaseRule], call: Call) -> tuple[list[BaseRule], list[str]]:
    """The rules that fire, the strongest first, and what went wrong with others."""
    fired: list[BaseRule] = []
    problems = []
    for rule in sorted(rules, key=lambda each: each.is_regex):
        if rule.id and any(each.id == rule.id for each in fired):
            continue  # Another part of the same guard has fired.
        if rule.is_regex and any(each.response is Response.DENY for each in fired):
            break  # The call is denied already, and a slow pattern could time the hook out.
        try:
            if fires_in_time(rule, call):
                fired.append(rule)
        except Exception as error:  # whatever it is, the other rules still hold
            problems.append(skipped(rule.id, error))
    return sorted(fired, key=lambda rule: list(Response).index(rule.response)), problems


def verdict(fired: list[BaseRule]) -> tuple[str, str]:
    return fired[0].response, "\n\n".join(rule.message() for rule in fired)
