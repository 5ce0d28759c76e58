"""Work out which events and tools the hook in a settings file must listen to for its rules."""

import re
from collections.abc import Iterable

from memtriage.guards.rule import Rule
from memtriage.guards.runner.events import FILE_TOOLS, MONITOR, SHELL_TOOLS, tools_by_event


def matchers_for(rules: Iterable[Rule]) -> dict[str, str]:
    """The matcher of each event that the rules need. That of an event without tools is empty."""
    tools: dict[str, set[str]] = {}
    for part in (part for rule in rules for part in rule.parts):
        for event, names in tools_by_event(part).items():
            tools.setdefault(event, set()).update(names)
    return {event: _matcher(names) for event, names in tools.items()}


def _matcher(tools: set[str]) -> str:
    usual = [name for name in (*SHELL_TOOLS, *FILE_TOOLS) if name in tools]
    names = [*usual, *sorted(tools.difference(usual))]
    if all(re.fullmatch(r"\w+", name, re.ASCII) for name in names):
        return "|".join(names)
    # The client reads any other matcher as a regular expression, which may match part of a name.
    names += [MONITOR] if "Bash" in tools else []
    return f"^({'|'.join(dict.fromkeys(map(_pattern, names)))})$"


def _pattern(glob: str) -> str:
    """It may match more than the glob does, as the runner looks at the name again."""
    start = re.split(r"[^A-Za-z0-9_-]", glob, maxsplit=1)[0]
    return start if start == glob else f"{start}.*"
