"""The day on which a line was written, where git or the file itself tells."""

import re
import time
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from memtriage.files import git
from memtriage.files.document import Document

JUST_SAVED_SECONDS = 24 * 60 * 60
_DAY = re.compile(r"20\d\d-[01]\d-[0-3]\d")
_DAY_IN_OTHER_FORM = re.compile(
    r"[A-Z][a-z]{2,8}\.?(?: \d\d?,?)? 20\d\d\b|20\d\d ?[/.年년] ?\d|\b\d\d?[/.]\d\d?[/.]20\d\d"
)


class _Committed(NamedTuple):
    day: str | None  # None if a shallow clone lacks the commit that wrote the line
    is_in_first_version: bool


def days_written(document: Document, rows: Iterable[int]) -> dict[int, str | None]:
    """The day of each row, or None if it is unknown."""
    committed = _committed_lines(document)
    lines = {row: document.slice(range(row, row + 1)).strip() for row in rows}
    return {row: _day(document, committed.get(line)) for row, line in lines.items()}


def _day(document: Document, committed: _Committed | None) -> str | None:
    """Prefer git, then a stated day, to the file's time, which a copy or an edit resets."""
    stated = _days_in(document.meta.get("modified", "")) or _days_in(document.path.name)
    if committed and committed.day:
        # A file may have been written long before it was first committed.
        return min([committed.day, *stated]) if committed.is_in_first_version else committed.day
    if stated:
        return max(stated)
    saved = document.modified
    if committed or abs(time.time() - saved) > JUST_SAVED_SECONDS:
        return None
    day = str(date.fromtimestamp(saved))
    # A file that names an earlier day may only have been copied or added to since.
    if _DAY_IN_OTHER_FORM.search(document.text):
        return None
    return day if all(named >= day for named in _days_in(document.text)) else None


def day_named(*texts: str) -> str:
    """The latest past day in the first of the texts that names one, or an empty string."""
    return next((max(days) for days in map(_days_in, texts) if days), "")


def _days_in(text: str) -> list[str]:
    today = str(date.today())
    return [day for day in _DAY.findall(text) if day <= today]


def _committed_lines(document: Document) -> dict[str, _Committed]:
    """By the text of each line, which finds it also in a file that has been edited since."""
    path = document.path.resolve()
    # Blaming the work tree would run the filters that the repository's configuration names.
    options = ("--line-porcelain", "--no-textconv", "--root", "-w", "-M")
    blame = git.run(path.parent, "blame", *options, "HEAD", "--", path.name)
    if not blame:
        return {}
    is_shallow = git.run(path.parent, "rev-parse", "--is-shallow-repository") == "true\n"
    found: dict[str, _Committed] = {}
    header: dict[str, str] = {}
    for line in blame.split("\n"):
        if line.startswith("\t"):
            is_first = "previous" not in header
            day = None if is_shallow and is_first else _author_day(header)
            found.setdefault(line.strip("\ufeff \t\r"), _Committed(day, is_first))
            header = {}
        else:
            key, _, value = line.partition(" ")
            header[key] = value
    return found


def _author_day(header: dict[str, str]) -> str:
    zone = header["author-tz"]
    offset = timedelta(hours=int(zone[:3]), minutes=int(zone[0] + zone[3:]))
    return str((datetime.fromtimestamp(int(header["author-time"]), UTC) + offset).date())
