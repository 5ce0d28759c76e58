"""Which entries a reader reads, and the hashes by which what it says about them is kept."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Mapping
from unicodedata import normalize

from memtriage.base.caching import per_entry, per_memory
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.graph import Reference
from memtriage.memory.model import Memory


def hash_of(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:20]


@per_entry
def text_key(entry: Entry) -> str:
    """The hash of an entry's masked text and context, whatever its id, tier and frontmatter."""
    text = entry.body.strip() or entry.description
    # A move changes the folders in links, and nothing that the text says.
    for target in sorted({entry.document.text[slice(*link.target_span)] for link in entry.links}):
        if "/" in target and target.endswith(".md"):
            text = text.replace(f"]({target}", f"]({target.rpartition('/')[2]}")
    return hash_of(text.split(), context_of(entry), entry.context.paths)


def context_of(entry: Entry) -> list[str]:
    """The headings and lead-ins above a part. The heading "Always" is only its tier."""
    labels = () if entry.kind is Kind.ALWAYS else entry.context.labels
    return [entry.document.mask(normalize("NFC", label)) for label in labels]


@per_memory
def readable(memory: Memory) -> list[Entry]:
    """The live entries that have text of their own."""
    return [
        entry
        for entry in memory.entries
        if entry.tier is not Tier.ARCHIVE
        and entry.kind not in (Kind.SUB_INDEX, Kind.CATCH_ALL)
        and (entry.body.strip() or entry.description)
    ]


@per_memory
def entries_by_key(memory: Memory) -> Mapping[str, list[Entry]]:
    """Several entries have one key if they have the same text."""
    found = defaultdict(list)
    for entry in readable(memory):
        found[text_key(entry)].append(entry)
    return dict(found)


def index_pointer(memory: Memory, entry: Entry) -> Reference | None:
    """The link to a memo in MEMORY.md or a sub-index, if its line is about that memo alone."""
    route = None if entry.is_part else memory.route(entry)
    if not route:
        return None
    index, row = route.last.document, route.last.row
    if index is not memory.index and not memory.graph.is_sub_index(index):
        return None
    return route.last if _targets_by_row(memory).get((index.path, row)) == {entry.path} else None


def index_line(memory: Memory, entry: Entry) -> str:
    """The masked line of `index_pointer`, or "" if there is none."""
    pointer = index_pointer(memory, entry)
    if not pointer:
        return ""
    line = pointer.document.slice(range(pointer.row, pointer.row + 1))
    return pointer.document.mask(normalize("NFC", line)).strip()


@per_memory
def _targets_by_row(memory: Memory) -> Mapping[tuple[object, int], set[object]]:
    found: dict[tuple[object, int], set[object]] = defaultdict(set)
    for document in {route.last.document for route in memory.graph.routes.values()}:
        for link, path in memory.graph.targets(document):
            found[document.path, document.row_at(link.span[0])].add(path)
    return found
