"""A work folder: one task's goal, its context and its log."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple
from unicodedata import normalize

from memtriage.base.errors import Refusal
from memtriage.base.word_lists import pattern
from memtriage.files.document import Document
from memtriage.files.sections import sections
from memtriage.markdown.blocks import BULLET
from memtriage.markdown.plain import first_line, without_bullet
from memtriage.work.log import Log, LogLine
from memtriage.work.words import TASK_WORDS

TASK, CONTEXT, LOG = "task.md", "context.md", "log.md"
ARCHIVE = "archive"
_STATUS = re.compile(
    r"(?im)^[-*\s]{0,6}(?:status|state|상태|状態|状态)[*\s]{0,4}[:：][*\s]{0,4}(\S.*)"
)
_LABEL = re.compile(r"[-* ]{0,4}([^:：\n*#]{1,30})\**[:：]\**")
_ITEM = re.compile(rf" ?{BULLET} +(?:\[([ xX]?)\](?!\() *)?(.*)")
_PART_KEYS = ("goal", "criteria", "before", "done", "blocked", "next")


class Criterion(NamedTuple):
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
    idle_days: int
    unreadable: Mapping[str, str] = field(default_factory=dict, hash=False)  # a cause by name

    def problem_with(self, name: str) -> str:
        """Why one of the three files is there and yet not shown; empty if nothing is wrong."""
        cause = self.unreadable.get(name)
        return f"{name} cannot be read: {cause}." if cause else ""

    @property
    def name(self) -> str:
        return normalize("NFC", self.folder.name)

    @cached_property
    def goal(self) -> str:
        return part_of(self.task, "goal") or (first_line(text_of(self.task)) if self.task else "")

    @cached_property
    def checks_to_run(self) -> str:
        """What to run before starting. It is shown, never run."""
        return part_of(self.task, "before")

    @cached_property
    def criteria(self) -> list[Criterion]:
        lines = self.task.mask(self.task.text).split("\n") if self.task else []
        rows = part_rows(self.task, "criteria") if self.task else None
        return [
            Criterion(normalize("NFC", item[2]).strip(), item[1] in ("x", "X"), row)
            for row in rows or ()
            if (item := _ITEM.match(lines[row]))
        ]

    def line_with(self, words: str) -> LogLine:
        """The last line of the log that holds these words."""
        if problem := self.problem_with(LOG):
            raise Refusal(problem)
        if line := self.log and self.log.last_with(words):
            return line
        raise Refusal(f"The log of {self.id} has no line{' with those words' if words else ''}.")

    def context_part(self, key: str) -> str:
        """What the context says under "done", "blocked" or "next"."""
        return part_of(self.context, key)

    @property
    def is_marked_done(self) -> bool:
        status = _STATUS.search(self.task.text) if self.task else None
        return bool(status and pattern(TASK_WORDS, "finished").match(status[1].lower()))

    @property
    def is_logged_done(self) -> bool:
        tagged = [line for line in self.log.recent if line.tag] if self.log else []
        return bool(tagged and pattern(TASK_WORDS, "closing-tag").fullmatch(tagged[-1].tag.lower()))

    @property
    def last_worked(self) -> datetime | None:
        times = [line.time for line in self.log.recent if line.time] if self.log else []
        stamps = [document.modified for document in (self.task, self.context) if document]
        return max(times or map(datetime.fromtimestamp, stamps), default=None)

    @property
    def state(self) -> str:
        if self.is_marked_done or self.is_logged_done:
            return "done"
        blocked = without_bullet(self.context_part("blocked")).lower().strip(".。()（）*_ ")
        if blocked and not pattern(TASK_WORDS, "nothing").fullmatch(blocked):
            return "blocked"
        is_idle = self.last_worked and (datetime.now() - self.last_worked).days > self.idle_days
        return "idle" if is_idle else "active"


def own_files(folder: Path) -> dict[str, Path]:
    """The folder's task.md, context.md and log.md, however their names are capitalised."""
    files = {path.name.lower(): path for path in folder.glob("*.[mM][dD]")}
    return {name: files[name] for name in (TASK, CONTEXT, LOG) if name in files}


def text_of(document: Document | None) -> str:
    """A file's body for reading, without its comments."""
    return readable(document, document.text[document.body_start :]) if document else ""


def readable(document: Document, text: str) -> str:
    text = re.sub(r"(?s)<!--.*?-->", "", text.replace("\r\n", "\n"))
    return dedent(document.mask(normalize("NFC", text))).strip()


def _names_part(title: str, key: str) -> bool:
    return bool(pattern(TASK_WORDS, key).search(normalize("NFC", title).strip().lower()))


def part_rows(document: Document, key: str) -> range | None:
    """The rows under the highest, then shortest, heading that names this part."""
    found = [(each.heading, each.rows) for each in sections(document, 3) if each.heading]
    fitting = [head for head, _ in found if head.level > 1 and _names_part(head.text, key)]
    if not fitting:
        return None
    heading = min(fitting, key=lambda head: (head.level, len(head.text)))
    ends = (
        rows.start
        for head, rows in found
        if rows.start > heading.rows.start
        if head.level <= heading.level or any(_names_part(head.text, k) for k in _PART_KEYS)
    )
    return range(heading.rows.stop, next(ends, len(document.lines)))


def labelled_rows(document: Document, key: str) -> tuple[range, str] | None:
    """A part written as "Next: …": its rows, with the items below it, and its label."""
    lines = [line.lstrip("\ufeff") for line in document.lines]
    for row in range(document.body_row, len(lines)):
        if (label := _LABEL.match(lines[row])) and _names_part(label[1], key):
            below = r"[ \t]+\S" if _ITEM.match(lines[row]) else rf"[ \t]+\S|{BULLET} "
            ends = (r for r in range(row + 1, len(lines)) if not re.match(below, lines[r]))
            return range(row, next(ends, len(lines))), label[0]
    return None


def part_of(document: Document | None, key: str) -> str:
    if not document:
        return ""
    if (rows := part_rows(document, key)) is not None:
        return readable(document, document.slice(rows))
    if labelled := labelled_rows(document, key):
        return readable(document, document.slice(labelled[0]).removeprefix(labelled[1]))
    return ""
