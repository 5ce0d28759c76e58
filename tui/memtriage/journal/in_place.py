"""Writes to a log. The file is never replaced, so what others append meanwhile is never lost."""

import codecs
import os
import stat
from dataclasses import dataclass
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.changes.plan import Overwrite
from memtriage.journal import nodes

HEAD_BYTES = 64_000


@dataclass(frozen=True)
class Line:
    """A line that is about to be appended."""

    path: Path
    text: str
    size_before: int  # the line will start at this offset or later


def line_for(path: Path, text: str) -> Line:
    """Describe the append, or refuse a file to which the line cannot be appended."""
    if not os.path.lexists(path):
        return Line(path, text, 0)
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise Refusal(f"{path} is not a regular file.")
    with path.open("rb") as file:
        if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            raise Refusal(
                f"{path} is UTF-16, which a line in UTF-8 would garble. Save it as UTF-8."
            )
    return Line(path, text, status.st_size)


def append(path: Path, text: str) -> None:
    mode = 0o666 if path.exists() else nodes.mode_among(path.parent) or 0o666
    with open(path, "a+b", 0, opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.seek(0)
        head = file.read(HEAD_BYTES)
        newline = b"\r\n" if head.partition(b"\n")[0].endswith(b"\r") else b"\n"
        data = text.encode() + newline
        if head.removeprefix(codecs.BOM_UTF8):
            file.seek(-1, os.SEEK_END)
            data = data if file.read(1) == b"\n" else newline + data
        written = file.write(data)  # one write, so that no other line can land inside it
        if written < len(data):
            if file.tell() == os.fstat(file.fileno()).st_size:
                file.truncate(file.tell() - written)
            raise Refusal(f"There is no room for the whole line: {path}")
        os.fsync(file.fileno())


def has_landed(line: Line) -> bool:
    if not line.path.is_file():
        return False
    with line.path.open("rb") as file:
        file.seek(line.size_before)
        return any(row.rstrip(b"\r\n") == line.text.encode() for row in file)


def holds_old_text(step: Overwrite) -> bool:
    """Whether the file holds the text that this would overwrite."""
    if not step.path.is_file():
        return False
    before = step.before.encode("utf-8", "surrogateescape")
    with step.path.open("rb") as file:
        file.seek(step.offset)
        return file.read(len(before)) == before


def overwrite(step: Overwrite) -> None:
    with step.path.open("r+b") as file:
        file.seek(step.offset)
        file.write(step.after.encode("utf-8", "surrogateescape"))
        file.flush()
        os.fsync(file.fileno())
