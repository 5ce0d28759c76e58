"""Intents that change the text or the frontmatter of an entry where it is."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from memtriage.intents.base import Editable, Intent, Shareable, Typed


class Edit(Intent):
    """A file was edited from `before` to `after`. What others wrote meanwhile is kept."""

    path: Path
    before: str
    after: str


class PutBack(Edit):
    """Return a file to the text, and the name, that it had before something else changed it."""

    old_name: str = ""


class AddConditions(Shareable):
    id: str
    when: Annotated[str, Typed("The condition")] = ""
    unless: Annotated[str, Typed("The exception")] = ""


class AddMissingPart(Shareable):
    id: str
    gap: Literal["reason", "alternative", "description"]
    text: Annotated[str, Typed("The text")] = ""


class DateValues(Shareable):
    id: str
    sentences: tuple[str, ...]
    day: str = ""  # as YYYY-MM-DD; without it, the day on which each was written


class Reword(Shareable):
    """Replace some words wherever the entry has them."""

    id: str
    old: str
    new: Annotated[str, Typed("The new wording")] = ""


class NewText(NamedTuple):
    """What a reader proposes for an entry, and what it was made from. Secrets are masked."""

    old_body: str
    body: str
    old_description: str = ""
    description: str = ""  # empty if the old one stays


class Rewrite(Editable, Shareable):
    id: str
    text: NewText


class MergeRewritten(Editable, Shareable):
    """Give one entry a text that a reader has merged from several, and archive the others."""

    keep: str
    text: NewText
    others: tuple[tuple[str, str], ...]  # the id of each, and the body that the reader saw
    repeated: bool = False  # each was saved because the mistake happened again


class CorrectDescription(Editable, Shareable):
    id: str
    old: str
    new: str


class CorrectIndexLine(Editable, Shareable):
    id: str
    old: str  # the whole line
    new: str  # the words beside its link


class Redact(Intent):
    path: Path


class FixDeadLink(Shareable):
    """Point a file's dead links at another file or, with None, remove them."""

    path: Path
    dead: str
    target: Path | None


class MarkRole(Intent):
    id: str
    role: Literal["original", "copy"] | None
    source: Annotated[str, Typed("The source")] = ""  # a copy's file, from the project root


class Verify(Intent):
    id: str
    how: Annotated[str, Typed("The account")] = ""  # how the user checked it


class PointAtSource(Shareable):
    id: str
