"""Which file leads to which, and so what the agent can find from the loaded index."""

import os
import re
from collections import deque
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

from memtriage.base.caching import per_document
from memtriage.claude.cutoff import cutoff
from memtriage.claude.places import INDEX_NAME, Area, Places
from memtriage.files.document import Document
from memtriage.markdown.blocks import walk
from memtriage.markdown.links import Link, Style

_CONTINUATION = re.compile(r"[ \t]+\S")
_PROSE = re.compile(r"\s*+(?![-*+] |\d+[.)] |[#|<]|---)\S")
_SENTENCE_ENDS = (*".:!?。：)*", ".md", "`")
_LISTED = re.compile(r"\s*(?:[-*+|]|\d+[.)]) ")
_MAX_LEAD = 400  # characters before a bare file name, on a line that is still a pointer


class Reference(NamedTuple):
    document: Document
    link: Link

    @property
    def row(self) -> int:
        return self.document.row_at(self.link.span[0])


class Route(NamedTuple):
    """The shortest way from the index to a file."""

    loaded: bool  # False if it starts below the cut-off
    hops: int
    order: tuple[int, ...]  # the row in MEMORY.md, then where each further link stands
    last: Reference


class Graph:
    def __init__(self, places: Places, documents: Mapping[Path, Document]) -> None:
        self._places = places
        self._documents = {p: d for p, d in documents.items() if str(p).lower().endswith(".md")}
        self._by_path = {normalize("NFC", str(path)): path for path in self._documents}
        self.targets = cache(self._resolve_links)
        self.is_sub_index = cache(self._is_mostly_pointers)

    @cached_property
    def memos(self) -> list[Path]:
        """The live files of the memory folder, apart from the index."""
        places = self._places
        return [
            p for p in self._documents if places.area_of(p) is Area.MEMORY and p != places.index
        ]

    @cached_property
    def _folders(self) -> dict[str, Path]:
        root = self._places.memory
        parents = {str(path).rpartition(os.sep)[0] for path in self.memos}
        folders = {f for p in map(Path, parents) for f in (p, *p.parents) if root in f.parents}
        bank = [self._places.bank] if self._places.bank else []
        return {normalize("NFC", str(folder)): folder for folder in (*folders, *bank)}

    def _nameable(self) -> list[Path]:
        """Live memos last, so that they win a name that an archived file also has."""
        archived = [p for p in self._documents if self._places.area_of(p) is Area.ARCHIVE]
        return [*archived, *sorted(self.memos, key=lambda path: -str(path).count(os.sep))]

    @cached_property
    def _by_stem(self) -> dict[str, Path]:
        return {_folded(path.name[:-3]): path for path in self._nameable()}

    @cached_property
    def _by_name(self) -> dict[str, Path]:
        return {_folded(self._documents[p].meta.get("name", "")): p for p in self._nameable()}

    def resolve(self, document: Document, link: Link) -> Path | None:
        """The loaded file, the folder of memos, or the bank that a link means."""
        target = link.target
        if link.style is Style.WIKI:
            stem = target.removesuffix(".md")
            near = self._lookup(document.folder, f"{stem}.md")
            return near or self._by_stem.get(_folded(stem)) or self._by_name.get(_folded(stem))
        found = self._lookup(document.folder, target)
        if found or link.style is Style.MARKDOWN:
            return found
        for root in (self._places.memory, self._places.project):
            if root and (found := self._lookup(str(root), target)):
                return found
        # A bare name, or a path through the memory folder as it lies on another machine.
        tail = target.rpartition("memory/")[2]
        if "/" in tail or not tail.endswith(".md") or not self._places.area_of(document.path):
            return self._lookup(str(self._places.memory), tail) if tail else None
        found = self._by_stem.get(_folded(tail[:-3]))
        is_live = found and self._places.area_of(found) is Area.MEMORY
        return found if found and is_live and normalize("NFC", found.name) == tail else None

    def _lookup(self, folder: str, target: str) -> Path | None:
        key = normalize("NFC", os.path.normpath(os.path.join(folder, target)))
        if target.startswith("~/"):
            key = normalize("NFC", os.path.normpath(os.path.expanduser(target)))
        return self._by_path.get(key) or self._folders.get(key)

    def _resolve_links(self, document: Document) -> list[tuple[Link, Path]]:
        resolved = ((link, self.resolve(document, link)) for link in document.links)
        return [(link, path) for link, path in resolved if path and path != document.path]

    def references_to(self, path: Path) -> list[Reference]:
        """Every link to a file from another."""
        own = self._documents.get(path)
        names = {_folded(path.name[:-3]), _folded(own.meta.get("name", "")) if own else ""}
        return [
            Reference(document, link)
            for document in self._documents.values()
            if document is not own and not names.isdisjoint(_linked_names(document))
            for link, target in self.targets(document)
            if target == path
        ]

    def pointer_rows(self, document: Document) -> frozenset[int]:
        """The rows of an index that lead somewhere, with the indented lines that continue them."""
        leading = {
            link
            for link, path in self.targets(document)
            if self._places.area_of(path) or path not in self._documents
        }
        rows = {
            document.row_at(link.span[0])
            for link in document.links
            if not link.in_code
            and (link in leading or (link.style is Style.MARKDOWN and link.target.endswith(".md")))
            and not (link.style is Style.NAME and _is_in_passing(document, link))
        }
        lines = _bare_lines(document)
        rows = {r for r in rows if r >= document.body_row and not lines[r].startswith("#")}
        for row in sorted(rows):
            while (
                row + 1 < len(lines) and row + 1 not in rows and _CONTINUATION.match(lines[row + 1])
            ):
                row += 1
                rows.add(row)
        comments = cutoff(document).stripped_rows if "<!--" in document.text else frozenset()
        return frozenset(rows - _fenced_rows(document) - comments)

    def _is_mostly_pointers(self, document: Document) -> bool:
        text = document.text
        has_role = "sub-index" in text and document.meta.get("role") == "sub-index"
        if has_role or document.path.name == INDEX_NAME:
            return True
        mentions = text.count(".md") + text.count("[[")
        if mentions < 2 or len(text) > mentions * 600:
            return False
        body = text[document.body_start :].split("\n")
        filled = sum(1 for line in body if line.strip() and not line.startswith("#"))
        if mentions < filled / 2:
            return False
        listed = {row for row, line in enumerate(_bare_lines(document)) if _LISTED.match(line)}
        needed = max(0.7 * filled, 2)
        # The first test spares most memos the reading of their links.
        return len(listed) >= needed and len(listed & self.pointer_rows(document)) >= needed

    def route_to(self, path: Path) -> Route | None:
        """The same as `routes.get`, but it reads the links of other files only where it must."""
        return (
            self._pointers[True].get(path)
            or self._loaded_routes.get(path)
            or self._pointers[False].get(path)
            or self.routes.get(path)
        )

    @cached_property
    def routes(self) -> Mapping[Path, Route]:
        """A way to each file that the index leads to; from the loaded part where there is one."""
        return self._walk(self._pointers[False], self._loaded_routes)

    @cached_property
    def _loaded_routes(self) -> Mapping[Path, Route]:
        return self._walk(self._pointers[True], {})

    @cached_property
    def _pointers(self) -> dict[bool, dict[Path, Route]]:
        """The index's first link to each file, among its loaded lines and among the others."""
        found: dict[bool, dict[Path, Route]] = {True: {}, False: {}}
        if index := self._documents.get(self._places.index):
            cut = cutoff(index)
            for link, path in self.targets(index):
                row = index.row_at(link.span[0])
                if row not in cut.stripped_rows:
                    route = Route(cut.loads(row), 1, (row,), Reference(index, link))
                    found[route.loaded].setdefault(path, route)
        return found

    def _walk(self, starts: Mapping[Path, Route], known: Mapping[Path, Route]) -> dict[Path, Route]:
        """The known routes, and those to every other file that the starts lead to."""
        routes, waiting = dict(known), deque(starts.items())
        while waiting:
            path, route = waiting.popleft()
            document = self._documents.get(path)
            if path in routes or path == self._places.index:
                continue
            routes[path] = route
            if not document:  # a folder
                prefix = f"{path}{os.sep}"
                inner = route._replace(hops=route.hops + 1)
                waiting += [(p, inner) for p in self.memos if str(p).startswith(prefix)]
            elif self._places.area_of(path) is Area.MEMORY:
                for link, target in self.targets(document):
                    if target not in routes:
                        order = (*route.order[:3], link.span[0])
                        last = Reference(document, link)
                        waiting.append((target, Route(route.loaded, route.hops + 1, order, last)))
        return routes


def _bare_lines(document: Document) -> list[str]:
    return [document.slice(range(1)), *document.lines[1:]] if document.lines else []


def _is_in_passing(document: Document, link: Link) -> bool:
    """Whether a file name stands deep in a long line, or in a sentence that spans several."""
    row = document.row_at(link.span[0])
    if link.span[0] - document.offsets[row] > _MAX_LEAD:
        return True
    lines = document.lines

    def runs_on(upper: int) -> bool:
        return (
            document.body_row <= upper < len(lines) - 1
            and bool(_PROSE.match(lines[upper]) and _PROSE.match(lines[upper + 1]))
            and _fenced_rows(document).isdisjoint((upper, upper + 1))
            and not lines[upper].rstrip().endswith(_SENTENCE_ENDS)
        )

    starts_line = not document.text[document.span(range(row, row))[0] : link.span[0]].strip()
    return not starts_line and (runs_on(row - 1) or runs_on(row))


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold().replace("_", "-").replace(" ", "-")


@per_document
def _linked_names(document: Document) -> frozenset[str]:
    targets = [link.target.removesuffix(".md") for link in document.links]
    names = [*targets, *(target.rpartition("/")[2] for target in targets)]
    return frozenset(map(_folded, names))


@per_document
def _fenced_rows(document: Document) -> set[int]:
    """Only fenced code: a pointer that is merely indented too far still leads the agent on."""
    if "```" not in document.text and "~~~" not in document.text:
        return set()
    return {row for block in walk(document.blocks) if block.fence for row in block.rows}
