"""Apply all rules to a call, so that a damaged or slow rule does not stop the others."""

from __future__ import annotations

from .call import Call
from .errors import Problem
from .events import follows_order
from .kinds import fires
from .rule import BaseRule, Response, parts_in, read_rule

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CALL_SECONDS = 5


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


def record(rules: list[BaseRule], call: Call) -> list[str]:
    """Let the rules about order note a call that has run. It returns what went wrong."""
    problems = []
    for rule in filter(follows_order, rules):
        from . import order

        try:
            order.record(rule, call)
        except Exception as error:  # whatever it is, the other rules still hold
            problems.append(skipped(rule.id, error))
    return problems


def fired_rules(rules: list[BaseRule], call: Call) -> tuple[list[BaseRule], list[str]]:
    """The rules that fire, the strongest first, and what went wrong with others."""
    fired: list[BaseRule] = []
    problems = [problem for earlier in call.earlier_calls() for problem in record(rules, earlier)]
    for rule in sorted(rules, key=lambda each: each.is_regex):
        if rule.id and any((each.id, each.response) == (rule.id, rule.response) for each in fired):
            continue  # Another part of the same guard has fired.
        if rule.is_regex and any(each.response is Response.DENY for each in fired):
            break  # The call is denied already, and a slow pattern could time the hook out.
        try:
            if fires(rule, call):
                fired.append(rule)
        except Exception as error:  # whatever it is, the other rules still hold
            problems.append(skipped(rule.id, error))
    return sorted(fired, key=lambda rule: list(Response).index(rule.response)), problems


def verdict(fired: list[BaseRule]) -> tuple[str, str]:
    return fired[0].response, "\n\n".join(rule.message() for rule in fired)
