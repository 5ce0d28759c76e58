"""Whether two entries hold the same text, and whether they hold it in the same context."""

from hashlib import sha256
from typing import NamedTuple
from unicodedata import normalize

from memtriage.base.caching import per_document, per_entry
from memtriage.claude.instructions import INSTRUCTION_NAMES
from memtriage.claude.places import INDEX_NAME
from memtriage.files.document import Document
from memtriage.markdown.blocks import Block, parse
from memtriage.markdown.plain import plain
from memtriage.memory.entry import Entry, Kind

# The title of such a file names the project, and does not limit what stands under it.
_GENERAL_FILES = (INDEX_NAME, *INSTRUCTION_NAMES)


class _Scope(NamedTuple):
    labels: tuple[str, ...]
    paths: frozenset[str]


def are_in_different_contexts(a: Entry, b: Entry) -> bool:
    """An entry with nothing above it holds everywhere, so another file may still repeat it."""
    ours, theirs = _scope(a), _scope(b)
    if ours.paths != theirs.paths:
        return True
    is_comparable = a.path == b.path or bool(ours.labels and theirs.labels)
    return is_comparable and ours.labels != theirs.labels


def are_identical(a: Entry, b: Entry) -> bool:
    """The same text in the same context, which for a memo includes its description."""
    if not _text_hash(a) or _text_hash(a) != _text_hash(b):
        return False
    descriptions = {entry.description.strip() for entry in (a, b)} - {""}
    return len(descriptions) <= 1 and _scope(a) == _scope(b)


def are_interchangeable(a: Entry, b: Entry) -> bool:
    """Whether the agent meets both on the same occasions, so that one copy is enough."""
    if a.tier is not b.tier or a.kind is not b.kind:
        return False
    if not a.is_part:
        return a.path.parent == b.path.parent  # A relative link means another file elsewhere.
    # A procedure may need one step twice.
    return a.path == b.path and not any(block.is_step for block in _blocks(a))


@per_entry
def _text_hash(entry: Entry) -> bytes:
    """Of the unmasked text, since two different passwords look the same in `body`.

    It is empty for an empty text. To keep the texts themselves would be another copy of the store.
    """
    source = entry.source if entry.is_part else entry.source[entry.document.body_start :]
    lines = normalize("NFC", source).removeprefix("\ufeff").split("\n")
    text = "\n".join(map(str.rstrip, lines)).strip()
    return sha256(text.encode(errors="surrogatepass")).digest() if text else b""


@per_entry
def _blocks(entry: Entry) -> tuple[Block, ...]:
    return parse(entry.body)


@per_entry
def _scope(entry: Entry) -> _Scope:
    context = entry.context
    paths = frozenset(context.paths)
    if not entry.is_part or entry.kind is Kind.ALWAYS:
        return _Scope((), paths)
    own_heading = [block for block in _blocks(entry)[:1] if block.kind == "heading"]
    above = (*context.headings, *own_heading, *context.lead_ins, *context.parents)
    labels = (plain(block.text) for block in above if not _is_general_title(block, entry))
    return _Scope(tuple(normalize("NFC", label).casefold() for label in labels), paths)


def _is_general_title(block: Block, entry: Entry) -> bool:
    if block.level != 1 or entry.path.name not in _GENERAL_FILES:
        return False
    return _count_titles(entry.document) == 1


@per_document
def _count_titles(document: Document) -> int:
    return sum(block.level == 1 for block in document.blocks)
