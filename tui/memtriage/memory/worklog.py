"""A work folder's log. It is read from its end, so its length costs nothing."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import islice
from pathlib import Path
from unicodedata import normalize

from memtriage.text.secrets import mask

BLOCK_BYTES = 64_000
MAX_LINE_BYTES = 1_000_000
RECENT_LINES = 200
_LINE = re.compile(
    r"(?:[-*+] +)?\[(\d{4}-\d\d-\d\d[ T]\d\d?:\d\d)(?::\d\d)?\] *(?:\[([^][]{1,40})\](?!\())? *(.*)"
)


@dataclass(frozen=True)
class LogLine:
    """With secrets masked. A line in another format has no time and no tag, and is all words."""

    text: str
    time: datetime | None
    tag: str  # in upper case
    words: str


def log_line(text: str) -> LogLine:
    text = mask(normalize("NFC", text.strip("\ufeff\r\n")))
    if match := _LINE.match(text.strip()):
        with suppress(ValueError):
            time = datetime.strptime(match[1].replace("T", " "), "%Y-%m-%d %H:%M")
            return LogLine(text, time, (match[2] or "").strip().upper(), match[3])
    return LogLine(text, None, "", text.strip())


@dataclass(frozen=True)
class Log:
    path: Path
    size: int
    modified_ns: int

    @cached_property
    def recent(self) -> list[LogLine]:
        return self.last(RECENT_LINES)

    def last(self, number: int, tag: str = "") -> list[LogLine]:
        """Oldest first, without blank lines, the title and comments."""
        wanted = normalize("NFC", tag).strip("[] ").upper()
        texts = (t for t in self._texts_backwards() if wanted in normalize("NFC", t).upper())
        lines = (line for line in map(log_line, texts) if not wanted or line.tag == wanted)
        return list(islice(lines, number))[::-1]

    def _texts_backwards(self) -> Iterator[str]:
        in_comment = False
        for raw in self._lines_backwards():
            # Only for showing: the file is never written back from this.
            text = raw.decode("utf-8", "replace")
            bare = text.strip("\ufeff \t\r")
            opens = bare.startswith("<!--")
            in_comment = in_comment or (bare.endswith("-->") and (opens or not _LINE.match(bare)))
            if bare and not in_comment and not bare.startswith("# "):
                yield text
            in_comment = in_comment and not opens

    def _lines_backwards(self) -> Iterator[bytes]:
        with suppress(OSError), self.path.open("rb") as file:
            end, rest = min(self.size, file.seek(0, os.SEEK_END)), b""
            while end > 0:
                start = file.seek(max(end - BLOCK_BYTES, 0))
                rest, *whole = (file.read(end - start) + rest).split(b"\n")
                rest, end = rest[:MAX_LINE_BYTES], start
                yield from reversed(whole)
            yield rest
