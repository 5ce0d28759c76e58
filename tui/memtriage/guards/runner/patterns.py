"""Look for a rule's text or pattern, and give up on a pattern that is slow."""

from __future__ import annotations

import re
import sys

from .errors import Problem
from .rule import BaseRule

RULE_SECONDS = 1


def compiled(rule: BaseRule) -> re.Pattern[str]:
    try:
        return re.compile(rule.text, re.MULTILINE if rule.whole_file else 0)
    except (re.error, OverflowError, RecursionError) as error:
        raise Problem(f"its pattern is not a regular expression: {error}") from None


def holds_text(rule: BaseRule, texts: list[str]) -> bool:
    """A pattern is tried on each line, unless the rule is about the whole file."""
    if not rule.is_regex or not texts:
        return any(rule.text in text for text in texts)
    pieces = texts if rule.whole_file else (line for text in texts for line in text.split("\n"))
    matches = map(compiled(rule).search, pieces)
    if sys.platform == "win32":  # It has no SIGALRM, so the hook's watchdog ends a slow pattern.
        return any(matches)
    import signal

    signal.signal(signal.SIGALRM, _give_up)
    signal.alarm(RULE_SECONDS)
    try:
        return any(matches)
    finally:
        signal.alarm(0)


def _give_up(*_: object) -> None:
    raise Problem(f"its pattern is too slow (over {RULE_SECONDS} s)")


def is_excused(rule: BaseRule, texts: list[str]) -> bool:
    """Whether one of the texts holds one of the rule's `unless`."""
    return any(excuse in text for excuse in rule.unless for text in texts)
