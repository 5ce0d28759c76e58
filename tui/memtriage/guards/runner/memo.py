"""What the agent is shown when a command's output has a memo's symptom."""

from __future__ import annotations

import os
import re
from importlib import import_module

from .rule import BaseRule
from .text import text_on_disk

MAX_LETTERS = 10_000  # in UTF-16 units; of a longer text the client shows only the start
_MAX_MEMO = 100_000  # letters that are searched for secrets, far more than can be shown
_FRONTMATTER = r"\A---[ \t]*\n.*?\n---[ \t]*(?:\n|\Z)"


def shown(rules: list[BaseRule], off_disk: bool) -> str:
    """The memos share the client's limit. What a short one leaves over goes to the longer ones."""
    texts = [rule.message() if off_disk else _text_of(rule) for rule in rules]
    room = MAX_LETTERS - 2 * len(texts)
    by_length = sorted(range(len(texts)), key=lambda at: len(texts[at]))
    for done, at in enumerate(by_length):
        texts[at] = _cut(texts[at], room // (len(texts) - done))
        room -= _units(texts[at])
    return "\n\n".join(texts)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "replace")) // 2


def _cut(text: str, units: int) -> str:
    if _units(text) <= units:
        return text
    ending = "\n[The rest does not fit here.]"
    start = text.encode("utf-16-le", "replace")[: 2 * max(units - len(ending), 0)]
    return start.decode("utf-16-le", "ignore") + ending


def _text_of(rule: BaseRule) -> str:
    path = _find_memo(rule)
    text = (text_on_disk(path) or "") if path else ""
    if not text:
        return rule.message()
    try:
        # The installer copies this module of memtriage's `secrets` beside this one.
        masked = import_module(".hiding", __package__).mask(text[:_MAX_MEMO])
    except Exception:  # It needs Python 3.11, and a text that it has not seen is not shown.
        return f"{rule.message()}\nThe whole memo is {path}."
    body = re.sub(_FRONTMATTER, "", masked, count=1, flags=re.DOTALL).strip()
    head = f"Guard {rule.id}: This output shows a known symptom. The memo {path} says:"
    return f"{head}\n\n{body}" if body else rule.message()


def _find_memo(rule: BaseRule) -> str:
    """A memo that was renamed or archived is known by the guard's id in its frontmatter."""
    if not rule.memo.endswith(".md"):
        return ""
    if os.path.isfile(rule.memo):
        return rule.memo
    mark = re.compile(rf"""(?m)^\s*enforced: *["']?{re.escape(rule.id)}["']? *$""")
    for folder, subfolders, names in os.walk(os.path.dirname(rule.memo)):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for path in (os.path.join(folder, name) for name in names if name.endswith(".md")):
            if mark.search(text_on_disk(path) or ""):
                return path
    return ""
