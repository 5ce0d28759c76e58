"""One file's exact text, and what can be read from it alone."""

import hashlib
import os
import re
import stat
from bisect import bisect_right
from collections.abc import Container, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Any

from memtriage.base.errors import Refusal
from memtriage.markdown import frontmatter
from memtriage.markdown.blocks import Block, parse
from memtriage.markdown.context import Context, Contexts
from memtriage.markdown.links import Link, find_links
from memtriage.secrets import (
    Secret,
    find_secrets,
    mask,
    recurrences,
    redact,
    telling_elsewhere,
    telling_values,
)

MAX_BYTES = 2_000_000
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,])+")  # a comma inside braces belongs to the glob


class Unreadable(Refusal):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} cannot be read: {cause}.")
        self.cause = cause


@dataclass(frozen=True, eq=False)
class Document:
    """The text keeps its BOM and line ends, so an edit by splicing changes nothing else."""

    path: Path
    text: str
    stamp: tuple[int, int, int, int] = (0, 0, 0, 0)  # modified, changed, size, inode
    cache: dict[Any, Any] = field(default_factory=dict, repr=False)
    known: frozenset[str] = field(default=frozenset(), repr=False)  # other files' secrets in it
    checksum: int = 0  # of a text that was read from disk
    is_known_clean: bool = False  # an earlier run found no secret in the same text

    @property
    def modified(self) -> float:
        return self.stamp[0] / 1e9

    @cached_property
    def folder(self) -> str:
        return os.path.dirname(self.path)

    @cached_property
    def lines(self) -> list[str]:
        """With their line ends. A row is a 0-based index into these."""
        return _LINE.findall(self.text)

    @cached_property
    def offsets(self) -> list[int]:
        return [0, *accumulate(map(len, self.lines))]

    @property
    def newline(self) -> str:
        return "\r\n" if self.text.partition("\n")[0].endswith("\r") else "\n"

    @cached_property
    def body_start(self) -> int:
        return frontmatter.header_end(self.text)

    @cached_property
    def body_row(self) -> int:
        header = self.text[: self.body_start]
        return header.count("\n") + (1 if header.endswith("-") else 0)

    @cached_property
    def meta(self) -> dict[str, str]:
        return frontmatter.read(self.text)

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return parse(self.text, range(self.body_row))

    @cached_property
    def paths(self) -> tuple[str, ...]:
        """The globs of `paths:` in the frontmatter."""
        return split_globs(self.meta.get("paths", ""))

    @cached_property
    def _contexts(self) -> Contexts:
        return Contexts(self.blocks, self.paths)

    def context_at(self, row: int) -> Context:
        return self._contexts.at(row)

    @cached_property
    def links(self) -> list[Link]:
        return find_links(self.text)

    @cached_property
    def secrets(self) -> list[Secret]:
        return [] if self.is_known_clean else find_secrets(self.text)

    @cached_property
    def labelled_values(self) -> frozenset[str]:
        return telling_values(self.text, self.secrets)

    @cached_property
    def secret_values(self) -> frozenset[str]:
        """The values that are hidden in this file even where they have no label."""
        return self.labelled_values | self.known

    def mask(self, piece: str) -> str:
        return mask(piece, self.secret_values) if self.secrets or self.known else piece

    def redact(self, piece: str) -> str:
        return redact(piece, self.secret_values)

    def row_at(self, offset: int) -> int:
        return bisect_right(self.offsets, offset) - 1

    def span(self, rows: range) -> tuple[int, int]:
        """The offsets of some rows. The BOM belongs to the file, not to its first row."""
        bom = 1 if self.text.startswith("\ufeff") else 0
        return max(self.offsets[rows.start], bom), max(self.offsets[rows.stop], bom)

    def slice(self, rows: range) -> str:
        start, end = self.span(rows)
        return self.text[start:end]

    def spliced(self, rows: range, replacement: str) -> str:
        """The text with these rows replaced by whole lines, given the file's own line ends."""
        start, end = self.span(rows)
        before = self.text[:start]
        if replacement and before.lstrip("\ufeff") and not before.endswith("\n"):
            before += self.newline
        return before + re.sub(r"\r?\n", self.newline, replacement) + self.text[end:]


def stamp_of(status: os.stat_result) -> tuple[int, int, int, int]:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def split_globs(text: str) -> tuple[str, ...]:
    """The globs of a list that commas separate."""
    return tuple(filter(None, map(str.strip, _GLOB.findall(text))))


def read_document(
    path: Path, known: Document | None = None, clean: Container[int] = ()
) -> Document:
    """Read a file, or hand back `known` if the file is still the same.

    `clean` has the checksums of texts that are known to hold no secret.
    """
    try:
        status = path.stat()
        stamp = stamp_of(status)
        if known and known.stamp == stamp:
            return known
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(path, "it is not a regular file")
        if status.st_size > MAX_BYTES:
            raise Unreadable(path, f"it is larger than the limit of {MAX_BYTES // 10**6} MB")
        with open(path, "rb", buffering=0) as file:
            data = file.read()
        text = data.decode("utf-8")
    except UnicodeDecodeError as error:
        raise Unreadable(path, f"it is not UTF-8 text (at byte {error.start})") from None
    except OSError as error:
        raise Unreadable(path, (error.strerror or "it cannot be opened").lower()) from None
    if "\0" in text:
        raise Unreadable(path, "it is not UTF-8 text (it holds NUL bytes)")
    if "\n" not in text and "\r" in text.rstrip():
        raise Unreadable(path, "its lines end in CR alone, not in LF or CRLF")
    if frontmatter.nests_too_deep(text):
        raise Unreadable(path, f"its frontmatter nests deeper than {frontmatter.MAX_NESTING}")
    checksum = checksum_of(data)
    return Document(path, text, stamp, checksum=checksum, is_known_clean=checksum in clean)


def checksum_of(data: bytes) -> int:
    return int.from_bytes(hashlib.sha256(data).digest()[:8])


def labelled_secrets_in(documents: Iterable[Document]) -> frozenset[str]:
    found = (each.labelled_values for each in documents if each.secrets)
    return telling_elsewhere(value for values in found for value in values)


def with_known_secrets(document: Document, values: frozenset[str]) -> Document:
    """Make a document hide these secrets of other files. It is copied only if that changes it."""
    if not values and not document.known:
        return document
    text = document.text
    held = frozenset(text[each.start : each.end] for each in recurrences(text, values))
    known = held - document.labelled_values if held else held
    return document if known == document.known else replace(document, known=known, cache={})
