"""An entry is the unit that is listed, checked and moved: a file, or a part of one."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any
from unicodedata import normalize

from memtriage.claude.memo_format import TYPE_PREFIX
from memtriage.claude.places import INDEX_NAME
from memtriage.files.document import Document
from memtriage.markdown.context import Context
from memtriage.markdown.links import Link
from memtriage.markdown.plain import clip, first_line, plain


class Tier(StrEnum):
    INDEX = "index"
    ON_DEMAND = "on-demand"
    STRUCTURED = "structured"
    ARCHIVE = "archive"
    RULES = "rules"


class Kind(StrEnum):
    MEMO = "memo"  # a file with one idea
    SUB_INDEX = "sub-index"  # a file of pointers
    CATCH_ALL = "catch-all"  # a file of lessons, each of which is an entry too
    LESSON = "lesson"  # a part of a catch-all
    BLOCK = "block"  # content in MEMORY.md
    ALWAYS = "always"  # a line under "## Always" that has no memo
    SECTION = "section"  # a part of a bank file
    RULE = "rule"  # a part of an instruction file


@dataclass(frozen=True, eq=False)
class Entry:
    """The same object comes back from each load until its file changes."""

    id: str
    tier: Tier
    kind: Kind
    document: Document
    rows: range | None = None  # None for a whole file
    label: str = ""  # a part's heading, or what a file's pointer calls it
    cache: dict[Any, Any] = field(default_factory=dict, repr=False)

    @property
    def path(self) -> Path:
        return self.document.path

    @property
    def is_part(self) -> bool:
        return self.rows is not None

    @property
    def line(self) -> int:
        return self.rows.start + 1 if self.rows else 1

    @property
    def source(self) -> str:
        """Exactly as in the file, with the frontmatter of a whole file."""
        return self.document.text if self.rows is None else self.document.slice(self.rows)

    @cached_property
    def body(self) -> str:
        """For reading: no frontmatter, in NFC, with plain line ends and secrets masked."""
        text = self.source if self.is_part else self.source[self.document.body_start :]
        text = normalize("NFC", text.replace("\r\n", "\n")).strip("\n")
        return self.document.mask(text)

    @cached_property
    def context(self) -> Context:
        """What stands above a part in its file. A whole file has only its `paths:`."""
        if self.rows is None:
            return Context(paths=self.document.paths)
        return self.document.context_at(self.rows.start)

    @property
    def meta(self) -> dict[str, str]:
        return {} if self.is_part else self.document.meta

    @cached_property
    def description(self) -> str:
        text = normalize("NFC", self.meta.get("description", ""))
        return self.document.mask(text)

    @property
    def repeats(self) -> int:
        """How often the mistake has happened, counting the time that taught the lesson."""
        count = self.meta.get("repeats", "")
        return max(int(count), 1) if re.fullmatch(r"[0-9]{1,6}", count) else 1

    @property
    def links(self) -> list[Link]:
        if self.rows is None:
            return self.document.links
        links = self.document.links
        first, last = (
            bisect_left(links, offset, key=lambda link: link.span[0])
            for offset in self.document.span(self.rows)
        )
        return links[first:last]

    @cached_property
    def title(self) -> str:
        """The title is redacted, because it goes into file names, summaries and state files."""
        redact = self.document.redact
        label = plain(redact(self.label))
        if self.is_part:
            return label or first_line(redact(self.body))
        stem = normalize("NFC", self.path.stem)
        if label and not label.endswith(".md") and label != stem:
            return label
        heading = re.match(r"\s*# +(.+)", self.body)
        name = normalize("NFC", self.meta.get("name", ""))
        name_in_words = name if " " in name else ""
        if written := plain(redact(heading[1] if heading else name_in_words)):
            return written
        if self.path.name == INDEX_NAME:
            stem = normalize("NFC", self.path.parent.name)
        words = re.sub(r"[-_]+", " ", TYPE_PREFIX.sub("", plain(redact(name or stem))))
        if label:  # The pointer spells it so.
            return words
        if len(words.split()) < 3 and self.description:
            return clip(plain(redact(self.description)), 60)
        return words[:1].upper() + words[1:]
