"""Append a line or a correction to a log, and refuse to rewrite one."""

import os
import re
from pathlib import Path
from unicodedata import normalize

from memtriage import intents
from memtriage.base.display import visible
from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.plan import Append
from memtriage.claude.places import inside
from memtriage.files.document import Unreadable
from memtriage.markdown.plain import clip
from memtriage.memory.model import Memory
from memtriage.work.log import CORRECTION, MAX_TAG_LENGTH, reference_to
from memtriage.work.task import LOG, Task

MAX_TEXT_LENGTH = 10_000


def validated(text: str, what: str) -> str:
    """The typed text in NFC. Text that is too long or is invalid Unicode is refused."""
    if len(text) > MAX_TEXT_LENGTH:
        raise Refusal(f"{what} is longer than the limit of {MAX_TEXT_LENGTH:,} characters.")
    if re.search("[\ud800-\udfff]", text):
        raise Refusal(f"{what} is not valid Unicode.")
    return normalize("NFC", text)


def one_line(text: str, what: str) -> str:
    if not text.strip():
        raise Refusal(f"{what} is empty.")
    return visible(" ".join(validated(text, what).split()))


def file_of(draft: Draft, task: Task, name: str) -> Path:
    """The path of a task's file, in whatever letter case its name has. It need not exist."""
    for path, cause in draft.memory.unreadable.items():
        if path.parent == task.folder and path.name.lower() == name:
            raise Unreadable(path, cause)
    paths = (file.path for file in (task.task, task.context, task.log) if file)
    return next((path for path in paths if path.name.lower() == name), task.folder / name)


def add_line(draft: Draft, task: Task, tag: str, text: str) -> None:
    draft.direct_steps.append(Append(file_of(draft, task, LOG), tag, text))


def append(draft: Draft, intent: intents.AppendLog) -> str:
    task = draft.memory.task(intent.task)
    tag = one_line(intent.tag.strip().strip("[]"), "The tag").upper()
    if len(tag) > MAX_TAG_LENGTH or "[" in tag or "]" in tag:
        raise Refusal(f"A tag is a word of up to {MAX_TAG_LENGTH} characters, such as NOTE.")
    text = one_line(intent.text, "The text")
    add_line(draft, task, tag, text)
    return f"Log in {task.id}: [{tag}] {clip(text, 60)}"


def correct(draft: Draft, intent: intents.CorrectLog) -> str:
    task, text = draft.memory.task(intent.task), one_line(intent.text, "The correction")
    wrong = task.line_with(intent.wrong)
    add_line(draft, task, CORRECTION, f"{text} (corrects {reference_to(wrong)})")
    return f"Correct the log of {task.id}: {clip(text, 60)}"


def is_log(memory: Memory, path: Path) -> bool:
    """Whether the path is, or links to, the log of an open or closed task."""
    if not memory.tasks and path.name.lower() != LOG:
        return False
    real = Path(os.path.realpath(path))
    return any(
        each.name.lower() == LOG and inside(each, root)
        for each in (path, real)
        for root in memory.places.work_roots
    ) or any(task.log and Path(os.path.realpath(task.log.path)) == real for task in memory.tasks)


def refuse_rewriting(memory: Memory, path: Path) -> None:
    if is_log(memory, path):
        name = memory.places.name_of(path)
        raise Refusal(f"{name} is a log, which only grows. Add a correction (`work correct`).")
