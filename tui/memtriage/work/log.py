"""A work folder's log. It is read from its end, so a long log opens as fast as a short one."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import chain, islice, pairwise
from pathlib import Path
from unicodedata import normalize

from memtriage.base.display import visible
from memtriage.markdown.plain import clip
from memtriage.secrets import MASK, mask, values_of

BLOCK_BYTES = 64_000
MAX_LINE_BYTES = 1_000_000
RECENT_LINES = 200
MAX_COMMENT_LINES = 200
KEY_LINES = 100
SEARCHED_BYTES = 250_000  # at the end of a log, for the labels of secrets that recur without one
MAX_TAG_LENGTH = 40
CORRECTION = "CORRECTION"
WITHDRAWN = "Withdrawn: "  # begins the correction that undoes a line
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


def stamped(time: datetime, tag: str, text: str) -> str:
    return f"[{time:%Y-%m-%d %H:%M}] [{tag}] {text}"


def reference_to(line: LogLine) -> str:
    """How a correction names a line. It does not look like an entry, to a reader or to grep."""
    words = f"“{visible(clip(' '.join(line.words.split()), 80))}”"
    return f"{words} of {line.time:%Y-%m-%d %H:%M}" if line.time else words


@dataclass(frozen=True)
class Log:
    path: Path
    size: int
    modified_ns: int
    known: frozenset[str] = field(default=frozenset(), repr=False)  # the secrets of the store

    @cached_property
    def recent(self) -> list[LogLine]:
        return self.last(RECENT_LINES)

    @cached_property
    def ends_in_utf8(self) -> bool:
        """Going by the recent lines, but for the last, which may be half written."""
        lines = islice(filter(None, islice(self._lines_backwards(), 1, None)), RECENT_LINES)
        try:
            b"\n".join(line for line in lines if len(line) < MAX_LINE_BYTES).decode()
        except UnicodeDecodeError:
            return False
        return True

    def last(self, number: int, tag: str = "") -> list[LogLine]:
        """Oldest first, without blank lines, the title and comments."""
        wanted = normalize("NFC", tag).strip("[] ").upper()
        if not wanted:
            window = list(islice(self._texts_backwards(), number + KEY_LINES))
            return [log_line(text) for text in self._masked(window)[-number:]]
        lines = self._lines_where(lambda text: wanted in text.upper())
        return list(islice((line for line in lines if line.tag == wanted), number))[::-1]

    def last_with(self, words: str) -> LogLine | None:
        wanted = normalize("NFC", words).strip().casefold()
        # Masking is the slow part, so a line must first hold what stands before any mask.
        start = wanted.partition(MASK)[0]
        lines = self._lines_where(lambda text: start in text.casefold())
        return next((line for line in lines if wanted in line.text.casefold()), None)

    def _lines_where(self, may_fit: Callable[[str], bool]) -> Iterator[LogLine]:
        """Newest first. Each stretch is masked once, and only if a line of it may fit."""
        texts = self._texts_backwards()
        window = list(islice(texts, 2 * KEY_LINES))
        while window:
            stretch = enumerate(window[:KEY_LINES])
            if rows := [row for row, text in stretch if may_fit(normalize("NFC", text))]:
                masked = self._masked(window)[::-1]
                yield from (log_line(masked[row]) for row in rows)
            window = [*window[KEY_LINES:], *islice(texts, KEY_LINES)]

    def _masked(self, backwards: list[str]) -> list[str]:
        """Oldest first. Masked together, as a line of a key is known only by the lines above it."""
        text = "\n".join(reversed(backwards))
        return mask(text, self._secret_values).split("\n") if backwards else []

    @cached_property
    def _secret_values(self) -> frozenset[str]:
        with suppress(OSError), self.path.open("rb") as file:
            file.seek(max(self.size - SEARCHED_BYTES, 0))
            text = file.read(SEARCHED_BYTES).decode("utf-8", "replace")
            return self.known | values_of(text)
        return self.known

    def _texts_backwards(self) -> Iterator[str]:
        held: list[str] = []  # from a "-->" upwards: a comment only if its "<!--" turns up
        for raw, above in pairwise(chain(self._lines_backwards(), [None])):
            # Only for showing: the file is never written back from this.
            text = (raw or b"").decode("utf-8", "replace")
            bare = text.strip("\ufeff \t\r")
            if not bare or (above is None and bare.startswith("# ")):
                continue
            opens = bare.startswith("<!--")
            if "-->" in bare or len(held) > MAX_COMMENT_LINES:
                yield from held
                held = []
            if bare.endswith("-->") and not _LINE.match(bare) and (opens or "<!--" not in bare):
                held = [text]
            elif held:
                held.append(text)
            else:
                yield text
            if opens:
                held = []
        yield from held

    def _lines_backwards(self) -> Iterator[bytes]:
        with suppress(OSError), self.path.open("rb") as file:
            end, rest = min(self.size, file.seek(0, os.SEEK_END)), b""
            while end > 0:
                start = file.seek(max(end - BLOCK_BYTES, 0))
                rest, *whole = (file.read(end - start) + rest).replace(b"\r", b"\n").split(b"\n")
                rest, end = rest[:MAX_LINE_BYTES], start
                yield from reversed(whole)
            yield rest
