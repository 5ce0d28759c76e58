"""Everything that was read, as one immutable value."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from memtriage.base.deferred import deferred
from memtriage.base.errors import Refusal
from memtriage.claude.cutoff import Cutoff, cutoff
from memtriage.claude.places import Area, Places
from memtriage.files.document import (
    Document,
    Unreadable,
    labelled_secrets_in,
    read_document,
    with_known_secrets,
)
from memtriage.files.sections import Section, sections
from memtriage.markdown.links import Link
from memtriage.markdown.plain import first_line, slug
from memtriage.memory import parts
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.graph import Graph, Route
from memtriage.secrets import REDACTED, StoreSecrets, without_known
from memtriage.work.secret_search import SearchedFile
from memtriage.work.task import Task

if TYPE_CHECKING:
    from memtriage.base import nearest_name
else:
    nearest_name = deferred("memtriage.base.nearest_name")


_TIERS = {Area.BANK: Tier.STRUCTURED, Area.RULES: Tier.RULES}


@dataclass(frozen=True, eq=False)
class Memory:
    places: Places
    documents: Mapping[Path, Document]  # the tiers, the rules and the files in .memtriage/
    rule_files: frozenset[Path] = frozenset()  # the instruction files that the client loads
    unreadable: Mapping[Path, str] = field(default_factory=dict)  # the cause for each
    removed: frozenset[Path] = frozenset()  # still on disk, but gone in this version
    tasks: tuple[Task, ...] = ()  # as on disk: a planned change does not show here
    secrets: StoreSecrets = field(default_factory=StoreSecrets)
    searched: Mapping[Path, SearchedFile] = field(default_factory=dict, repr=False)  # for secrets
    # What a reader has said, by the hash of the text. Only judge/reading/ knows their shape.
    readings: Mapping[str, dict[str, Any]] = field(default_factory=dict, repr=False)
    cache: dict[Any, Any] = field(default_factory=dict, repr=False, init=False)

    def after(self, changes: Mapping[Path, str | None]) -> "Memory":
        """The memory as it would be with these texts written, and with None deleted."""
        gone = {path for path, text in changes.items() if text is None}
        written = {path: Document(path, text) for path, text in changes.items() if text is not None}
        # A secret stays one while the change that removes its label is planned.
        secrets = self.secrets.including(labelled_secrets_in(written.values()))
        written = {
            path: with_known_secrets(document, secrets.values) for path, document in written.items()
        }
        documents = {p: d for p, d in {**self.documents, **written}.items() if p not in gone}
        removed = frozenset((self.removed | gone) - written.keys())
        return replace(self, documents=documents, removed=removed, secrets=secrets)

    def document(self, path: Path) -> Document | None:
        """Any file in this version, read from disk if it is not one of the store's own."""
        if path in self.documents or path in self.removed:
            return self.documents.get(path)
        if cause := self.unreadable.get(path) or self.places.escape_of(path):
            raise Unreadable(path, cause)
        return read_document(path) if path.exists() or path.is_symlink() else None

    def area_of(self, path: Path) -> Area | None:
        area = self.places.area_of(path)
        return Area.RULES if area is None and path in self.rule_files else area

    @cached_property
    def index(self) -> Document | None:
        return self.documents.get(self.places.index)

    @property
    def cutoff(self) -> Cutoff:
        return cutoff(self.index) if self.index else Cutoff()

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.places, self.documents)

    @cached_property
    def pointer_rows(self) -> frozenset[int]:
        return self.graph.pointer_rows(self.index) if self.index else frozenset()

    @cached_property
    def index_sections(self) -> list[Section]:
        """The sections of MEMORY.md. Their blocks are the content; pointers are left out."""
        return sections(self.index, 3, self.pointer_rows) if self.index else []

    @cached_property
    def _sections_with_content(self) -> list[Section]:
        """An index that only points to memos need not be parsed."""
        if self.index and parts.only_points(self.index, self.pointer_rows):
            return []
        return self.index_sections

    @cached_property
    def always_rows(self) -> range:
        """The section "## Always", with its heading; empty if there is none."""
        return next((s.rows for s in self._sections_with_content if parts.is_always(s)), range(0))

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(e for document in self.documents.values() for e in self.entries_of(document))

    @cached_property
    def by_id(self) -> Mapping[str, Entry]:
        return {entry.id: entry for entry in self.entries}

    def entry(self, name: str) -> Entry:
        """The entry with this id, as a person may type it."""
        typed = normalize("NFC", name).replace("\\", "/")
        for candidate in (typed, typed.removeprefix("./"), f"{typed}.md"):
            if candidate in self.by_id:
                return self.by_id[candidate]
        if entry := self.by_id.get(self.places.name_of(Path(name).absolute())):
            return entry
        for path, cause in self.unreadable.items():
            if self.places.name_of(path) in (typed, f"{typed}.md"):
                raise Unreadable(path, cause)
        if not any(character.isalnum() for character in typed):
            raise Refusal(f"There is no entry “{name}”. `memtriage list` shows the ids.")
        nearest = nearest_name.nearest(typed, {key: key for key in self.by_id}, 70, whole=False)
        hint = f"Did you mean {nearest}?" if nearest else "`memtriage list` shows the ids."
        raise Refusal(f"There is no entry {name}. {hint}")

    def task(self, name: str) -> Task:
        typed = normalize("NFC", name).replace("\\", "/").strip("/")
        found = [task for task in self.tasks if typed in (task.id, task.name)]
        found = found or [task for task in self.tasks if slug(typed) == slug(task.name)]
        if len(found) == 1:
            return found[0]
        known = ", ".join(task.id for task in found or self.tasks) or "none"
        raise Refusal(
            f"{'Several tasks are' if found else 'No task is'} called {name}. Known: {known}."
        )

    def route(self, entry: Entry) -> Route | None:
        return self.graph.route_to(entry.path)

    def is_cut_off(self, entry: Entry) -> bool:
        """Whether the agent misses this entry only because the index is too long."""
        if entry.path == self.places.index:
            return bool(entry.rows) and not self.cutoff.loads(entry.line - 1)
        if self.cutoff.first_unloaded_row is None:
            return False  # This spares reading the links of every memo.
        route = self.route(entry) if entry.tier in (Tier.INDEX, Tier.ON_DEMAND) else None
        return route is not None and not route.loaded

    @cached_property
    def _pointed_at(self) -> dict[Path, tuple[Tier, str]]:
        """The tier and the label that MEMORY.md, or else a sub-index, gives to each file."""
        found: dict[Path, tuple[Tier, str]] = {}
        ruled: set[int] = set()
        for link, path in self.graph.targets(self.index) if self.index else ():
            row = self.index.row_at(link.span[0]) if self.index else 0
            label = _label(link)
            if row in self.always_rows and row in self.pointer_rows and row not in ruled:
                ruled.add(row)
                found[path] = (Tier.INDEX, label)
            elif found.get(path) in (None, (Tier.ON_DEMAND, "")):
                found[path] = (Tier.ON_DEMAND, label)
        memos = (self.documents[path] for path in self.graph.memos)
        for document in filter(self.graph.is_sub_index, memos):
            for link, path in self.graph.targets(document):
                if found.get(path) in (None, (Tier.ON_DEMAND, "")):
                    found[path] = (Tier.ON_DEMAND, _label(link))
        return found

    def _pointer_of(self, document: Document) -> tuple[Tier, str]:
        tier, label = self._pointed_at.get(document.path, (Tier.ON_DEMAND, ""))
        return tier, without_known(label, self.secrets.values, REDACTED)

    def entries_of(self, document: Document) -> tuple[Entry, ...]:
        area = self.area_of(document.path)
        if area is None:
            return ()
        key: Any = area
        if document is self.index:
            key = self.pointer_rows
        elif area is Area.MEMORY:
            key = (self._pointer_of(document), self.graph.is_sub_index(document))
        if (Entry, key) not in document.cache:
            document.cache[Entry, key] = tuple(self._split_into_entries(document, area))
        found: tuple[Entry, ...] = document.cache[Entry, key]
        return found

    def _split_into_entries(self, document: Document, area: Area) -> Iterator[Entry]:
        name = self.places.name_of(document.path)
        if document is self.index:
            tier = Tier.INDEX
            found = parts.index_parts(document, self._sections_with_content, self.pointer_rows)
        elif area is Area.MEMORY:
            tier, label = self._pointer_of(document)
            if self.graph.is_sub_index(document):
                kind, found = Kind.SUB_INDEX, []
            else:
                found = parts.lessons(document)
                kind = Kind.CATCH_ALL if found else Kind.MEMO
            yield Entry(name, tier, kind, document, label=label)
            tier = Tier.ON_DEMAND
        elif area is Area.ARCHIVE:
            yield Entry(name, Tier.ARCHIVE, Kind.MEMO, document)
            return
        else:
            tier = _TIERS[area]
            found = parts.bank_sections(document) if area is Area.BANK else parts.rules(document)
        seen: dict[str, int] = defaultdict(int)
        redact = document.redact
        for part in found:
            words = redact(part.heading) or first_line(redact(document.slice(part.rows)))
            anchor = stem = slug(words) or "text"
            while seen[anchor]:
                seen[stem] += 1
                anchor = f"{stem}-{seen[stem]}"
            seen[anchor] += 1
            yield Entry(f"{name}#{anchor}", tier, part.kind, document, part.rows, part.heading)


_BARE_LABELS = (
    *("why", "memo", "details", "detail", "more", "here", "link", "see"),
    *("상세", "자세히", "詳細", "详情"),
)


def _label(link: Link) -> str:
    return "" if normalize("NFC", link.label).casefold() in _BARE_LABELS else link.label
