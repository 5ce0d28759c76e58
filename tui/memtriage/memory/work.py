"""A work folder: one task's goal, its context and its log."""

import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from unicodedata import normalize

from memtriage.memory.document import Document
from memtriage.memory.outline import sections
from memtriage.memory.worklog import Log
from memtriage.text.lexicon import pattern
from memtriage.text.plain import first_line, without_bullet
from memtriage.text.secrets import mask

TASK, CONTEXT, LOG = "task.md", "context.md", "log.md"
IDLE_DAYS = 30
_STATUS = re.compile(
    r"(?im)^[-*\s]{0,6}(?:status|state|상태|状態|状态)[*\s]{0,4}[:：][*\s]{0,4}(\S.*)"
)


@dataclass(frozen=True)
class Criterion:
    text: str
    is_met: bool
    row: int  # in task.md


@dataclass(frozen=True)
class Task:
    """Any of the three files may be missing. Every text here has its secrets masked."""

    id: str  # the folder, from the project's root
    folder: Path
    task: Document | None
    context: Document | None
    log: Log | None

    @property
    def name(self) -> str:
        return normalize("NFC", self.folder.name)

    @cached_property
    def goal(self) -> str:
        return _part(self.task, "goal") or (first_line(text_of(self.task)) if self.task else "")

    @cached_property
    def checks_to_run(self) -> str:
        """What to run before starting. It is shown, never run."""
        return _part(self.task, "before")

    @cached_property
    def criteria(self) -> list[Criterion]:
        lines = mask(self.task.text).split("\n") if self.task else []
        items = [
            row
            for row in _rows(self.task, "criteria")
            if re.match(r" ?(?:[-*+]|\d+[.)]) ", lines[row])
        ]
        return [
            Criterion(
                without_bullet(normalize("NFC", lines[row])), "[x]" in lines[row][:9].lower(), row
            )
            for row in items
        ]

    def context_part(self, key: str) -> str:
        """What the context says under "done", "blocked" or "next"."""
        return _part(self.context, key)

    @property
    def is_marked_done(self) -> bool:
        status = _STATUS.search(self.task.text) if self.task else None
        return bool(status and pattern("work", "finished").match(status[1].lower()))

    @property
    def is_logged_done(self) -> bool:
        tagged = [line for line in self.log.recent if line.tag] if self.log else []
        return bool(tagged and pattern("work", "closing-tag").fullmatch(tagged[-1].tag.lower()))

    @property
    def last_worked(self) -> datetime | None:
        times = [line.time for line in self.log.recent if line.time] if self.log else []
        stamps = [document.modified for document in (self.task, self.context) if document]
        return max(times or map(datetime.fromtimestamp, stamps), default=None)

    @property
    def state(self) -> str:
        if self.is_marked_done or self.is_logged_done:
            return "done"
        blocked = without_bullet(self.context_part("blocked")).lower().rstrip(".。")
        if blocked and not pattern("work", "nothing").fullmatch(blocked):
            return "blocked"
        is_idle = self.last_worked and (datetime.now() - self.last_worked).days > IDLE_DAYS
        return "idle" if is_idle else "active"


def text_of(document: Document | None) -> str:
    """A file's body for reading, without its comments."""
    body = document.text[document.body_start :] if document else ""
    return _readable(body)


def _readable(text: str) -> str:
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", text.replace("\r\n", "\n"))
    return mask(normalize("NFC", text)).strip()


def _rows(document: Document | None, key: str) -> range:
    """Those under the first heading of this kind."""
    words = pattern("work", key)
    for section in sections(document, 3) if document else ():
        is_part = section.heading and section.heading.level > 1
        if section.heading and is_part and words.search(normalize("NFC", section.title).lower()):
            return range(section.heading.rows.stop, section.rows.stop)
    return range(0)


def _part(document: Document | None, key: str) -> str:
    if not document:
        return ""
    if rows := _rows(document, key):
        return _readable(document.slice(rows))
    labelled = re.findall(r"(?m)^[-* ]{0,4}([^:：\n*]{1,30})\**[:：]\** *(.+)", text_of(document))
    return next(
        (value for label, value in labelled if pattern("work", key).search(label.lower())), ""
    )
