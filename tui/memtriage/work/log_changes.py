"""How a log differs from an earlier version of itself, other than by growing."""

import re
from collections import Counter
from typing import NamedTuple

from memtriage.secrets import MASK, REDACTED

_REDACTION_LINE = re.compile(r"(?i)\[[^]]+\] *\[[^]]*redact")
_MASKS = re.compile(MASK)
_CONFLICT_MARKS = ("<<<<<<< ", "||||||| ", "=======", ">>>>>>> ")


class Change(NamedTuple):
    line: int  # in the log as it is now
    gone: list[str]
    new: list[str]


def compare(old: list[str], new: list[str]) -> tuple[list[Change], list[str]]:
    """The changes, and the old lines followed by those that were appended.

    It takes one pass, where difflib takes minutes on a long log with many small edits.
    """
    last = len(old) - 1
    if old[:last] == new[:last] and len(new) > last and new[last].startswith(old[last]):
        return [], new
    old, new = _without_conflict_marks(old), _without_conflict_marks(new)
    surplus = Counter(old)
    surplus.subtract(new)
    is_logged = any(n < 0 and _REDACTION_LINE.match(line) for line, n in surplus.items())
    stand_ins = re.compile(rf"{MASK}|{REDACTED}\**|\*{{4,}}" if is_logged else MASK)
    changes: list[Change] = []
    baseline: list[str] = []
    change: Change | None = None
    there = 0
    for here, line in enumerate(old):
        while line and there < len(new):
            now = new[there]
            # A value is masked only for as long as some file labels it as a secret.
            is_same = _is_same(line, now, stand_ins) or _is_same(now, line, _MASKS)
            if is_same or (here == last and now.startswith(line)):
                baseline.append(now)
                there, change, line = there + 1, None, ""
            elif now and (surplus[line] > 0 or surplus[now] >= 0):
                break
            else:
                there += 1
                if now:
                    change = change or _start_change(changes, there)
                    change.new.append(now)
                    surplus[now] += 1
        if line:
            change = change or _start_change(changes, min(there + 1, len(new)))
            change.gone.append(line)
            baseline.append(line)
            surplus[line] -= 1
    if change:  # What stands in the place of the last lines was not appended.
        instead = [line for line in new[there : there + len(change.gone) - len(change.new)] if line]
        change.new.extend(instead)
        there += len(instead)
    return changes, [*baseline, *(new[there:] or [""])] if changes else new


def _without_conflict_marks(lines: list[str]) -> list[str]:
    return ["" if line.startswith(_CONFLICT_MARKS) else line for line in lines]


def _start_change(changes: list[Change], line: int) -> Change:
    changes.append(Change(line, [], []))
    return changes[-1]


def _is_same(old: str, new: str, stand_ins: re.Pattern[str]) -> bool:
    """Whether two lines are equal, apart from single words that are now hidden."""
    if old == new:
        return True
    parts = stand_ins.split(new)
    if len(parts) == 1 or not old.startswith(parts[0]):
        return False
    # Each atomic group takes the first fit, which keeps the time linear.
    middle = "".join(rf"(?>\S+?{re.escape(part)})" for part in parts[1:-1])
    return bool(re.fullmatch(rf"{re.escape(parts[0])}{middle}\S+{re.escape(parts[-1])}", old))
