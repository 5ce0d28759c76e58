"""What the main list shows: a view of the Memory, sorted and filtered."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

from memtriage.checks.finding import Finding, Severity
from memtriage.guards.installed import Guard
from memtriage.memory.entry import Entry, Kind, Tier, per_entry
from memtriage.memory.model import Memory
from memtriage.memory.queue import queued
from memtriage.memory.work import Task
from memtriage.placement.proposal import Proposal
from memtriage.ui.widgets.rows import Divider
from memtriage.workspace import Workspace

if TYPE_CHECKING:
    from memtriage.guards.doctor import Health
    from memtriage.memory.reads import Reads

FEW_MATCHES = 20
FUZZY_SCORE = 75


class View(StrEnum):
    INDEX = "Index"
    ON_DEMAND = "On-demand"
    STRUCTURED = "Structured"
    ARCHIVE = "Archive"
    RULES = "Rules"
    FINDINGS = "Findings"
    QUEUE = "Hook queue"
    WORK = "Work"

    @property
    def tier(self) -> Tier | None:
        return Tier.__members__.get(self.name)


class Sort(StrEnum):
    PLACE = "as on disk"
    TITLE = "by title"
    NEWEST = "newest first"
    LARGEST = "largest first"
    FINDINGS = "worst first"


@dataclass(frozen=True)
class Unattached:
    """On the queue without an entry: a guard for work folders, or one whose memo is gone."""

    id: str


Item = Entry | Finding | Unattached | Guard | Task
Group = tuple[Divider | None, Sequence[Item]]


def key_of(item: Item | Divider | None) -> object:
    """What an item is known by from one Memory to the next."""
    if isinstance(item, Finding):
        return item.check, item.entries, item.about
    if isinstance(item, Guard):
        return item.site.scope, item.id
    return item.id if isinstance(item, Entry | Unattached | Task) else None


@per_entry
def name_words(entry: Entry) -> str:
    return f"{entry.title} {entry.id} {entry.description}".casefold()


@per_entry
def body_words(entry: Entry) -> str:
    return entry.body.casefold()


class Listing:
    """Made anew for each Memory and each set of findings; what it works out, it keeps."""

    def __init__(self, memory: Memory, findings: Sequence[Finding] | None = None) -> None:
        self.memory = memory
        self.findings = findings  # None until the first check has run
        self.is_checked = False  # Until it is, the findings are those of an earlier Memory.
        self.queued = queued(memory)
        self.reads: Reads | None = None
        self.health: dict[Guard, Health] = {}  # of the installed guards, once it is checked
        self.findings_of: dict[str, list[Finding]] = defaultdict(list)
        for finding in findings or ():
            for name in finding.entries:
                self.findings_of[name].append(finding)
        self._per_tier = Counter(entry.tier for entry in memory.entries)
        self._groups: dict[tuple[View, Sort], list[Group]] = {}
        self._words: dict[int, list[str]] = {}

    def size(self, view: View) -> int | None:
        if view.tier:
            return self._per_tier[view.tier]
        if view is not View.FINDINGS:
            return len(self.queued if view is View.QUEUE else self.memory.tasks)
        return None if self.findings is None else len(self.findings)

    def proposal(self, entry: Entry) -> Proposal:
        from memtriage.placement.propose import propose
        from memtriage.placement.usage import usage_of

        return propose(entry, usage_of(entry, self.reads))

    def following(self, memory: Memory, view: View) -> "Listing":
        """The listing of a newer Memory, with the old findings that may still hold."""
        old, new = self.memory.by_id, memory.by_id
        held = [f for f in self.findings or () if all(n in new or n not in old for n in f.entries)]
        listing = Listing(memory, None if self.findings is None else held)
        listing.health, listing.reads = self.health, self.reads
        listing.rows(view, Sort.PLACE)
        return listing

    def checked(self, workspace: Workspace) -> "Listing":
        """With its findings, and with all that the next keys would otherwise wait for."""
        from memtriage.guards.doctor import examine

        listing = Listing(self.memory, workspace.check(memory=self.memory))
        listing.is_checked = True
        listing.health = {
            Guard(h.site, h.rule): h for h in examine(self.memory, run_examples=False) if h.rule
        }
        for view in View:
            for _, items in listing._grouped(view, Sort.PLACE):
                listing._names(items)
        for entry in self.memory.entries:
            body_words(entry)
        for entry in self.memory.entries[:1]:
            listing.proposal(entry)
        return listing

    def rows(self, view: View, sort: Sort, query: str = "") -> list[Item | Divider]:
        groups = self._grouped(view, sort)
        if words := normalize("NFC", query).casefold().split():
            groups = self._matching(groups, words)
        rows: list[Item | Divider] = []
        for divider, items in groups:
            rows += [divider] if divider and items else []
            rows += items
        return rows

    def _grouped(self, view: View, sort: Sort) -> list[Group]:
        if (view, sort) not in self._groups:
            self._groups[view, sort] = self._group(view, sort)
        return self._groups[view, sort]

    def _group(self, view: View, sort: Sort) -> list[Group]:
        memory = self.memory
        if view is View.FINDINGS:
            sure = [f for f in self.findings or () if f.severity is not Severity.HINT]
            guesses = [f for f in self.findings or () if f.severity is Severity.HINT]
            return [(None, sure), (Divider("hints: only guesses"), guesses)]
        if view is View.QUEUE:
            waiting = [memory.by_id.get(name) or Unattached(name) for name in self.queued]
            return [(None, waiting), (Divider("installed"), list(self.health))]
        if view is View.WORK:
            return [(None, memory.tasks)]
        tier = view.tier
        entries = sorted((e for e in memory.entries if e.tier is tier), key=self._order(sort))
        if tier not in (Tier.INDEX, Tier.ON_DEMAND):
            return [(None, entries)]
        loaded: list[Entry] = []
        cut: list[Entry] = []
        unreachable: list[Entry] = []
        for entry in entries:
            if memory.is_cut_off(entry):
                cut.append(entry)
            else:
                (loaded if tier is Tier.INDEX or memory.route(entry) else unreachable).append(entry)
        line = (memory.cutoff.first_unloaded_row or 0) + 1
        return [
            (None, loaded),
            (Divider(f"not loaded from here on (line {line})", "error"), cut),
            (Divider("no pointer leads here", "warning"), unreachable),
        ]

    def _order(self, sort: Sort) -> Callable[[Entry], Any]:
        orders: dict[Sort, Callable[[Entry], Any]] = {
            Sort.PLACE: self._place,
            Sort.TITLE: lambda entry: entry.title.casefold(),
            Sort.NEWEST: lambda entry: -entry.document.modified,
            Sort.LARGEST: lambda entry: -len(entry.source),
            Sort.FINDINGS: lambda entry: sorted(
                [list(Severity).index(f.severity) for f in self.findings_of.get(entry.id, ())] + [9]
            ),
        }
        return orders[sort]

    def _place(self, entry: Entry) -> tuple[int, ...]:
        if entry.kind in (Kind.BLOCK, Kind.ALWAYS):
            return (entry.line - 1,)
        route = self.memory.route(entry) if entry.tier in (Tier.INDEX, Tier.ON_DEMAND) else None
        return route.order if route else ()

    def _names(self, items: Sequence[Item]) -> list[str]:
        if id(items) not in self._words:
            self._words[id(items)] = [self._name(item) for item in items]
        return self._words[id(items)]

    def _name(self, item: Item) -> str:
        if isinstance(item, Finding):
            entries = filter(None, map(self.memory.by_id.get, item.entries))
            return " ".join([item.check, item.severity, *item.entries, *map(name_words, entries)])
        return name_words(item) if isinstance(item, Entry) else item.id.casefold()

    def _matching(self, groups: list[Group], words: list[str]) -> list[Group]:
        """Names first; then, while few match, the text; then, while none does, near misses."""
        found: list[list[Item]] = [[] for _ in groups]
        for search, enough in ((_in_names, FEW_MATCHES), (_in_text, 1), (_nearly_in_names, 0)):
            for matches, (_, items) in zip(found, groups, strict=True):
                known = set(map(id, matches))
                hits = search(items, self._names(items), words)
                matches += [item for item in hits if id(item) not in known] if known else hits
            if sum(map(len, found)) >= enough:
                break
        return [(divider, matches) for (divider, _), matches in zip(groups, found, strict=True)]


def _in_names(items: Sequence[Item], names: list[str], words: list[str]) -> list[Item]:
    first, *others = sorted(words, key=len, reverse=True)
    rows = [row for row, name in enumerate(names) if first in name]
    for word in others:
        rows = [row for row in rows if word in names[row]]
    return [items[row] for row in rows]


def _in_text(items: Sequence[Item], names: list[str], words: list[str]) -> list[Item]:
    entries = [item for item in items if isinstance(item, Entry)]
    for word in sorted(words, key=len, reverse=True):
        entries = [entry for entry in entries if word in body_words(entry)]
    return list(entries)


def _nearly_in_names(items: Sequence[Item], names: list[str], words: list[str]) -> list[Item]:
    """A typing slip, or letters in order with a few left out: "pnmp", "qtenv"."""
    from rapidfuzz import fuzz, process

    query, titles = " ".join(words), [name[:48] for name in names]
    in_order = re.compile(".{0,3}?".join(map(re.escape, "".join(words)[:12])))
    rows = [row for row, title in enumerate(titles) if in_order.search(title)]
    near = process.extract(
        query, titles, scorer=fuzz.partial_ratio, score_cutoff=FUZZY_SCORE, limit=50
    )
    return [items[row] for row in dict.fromkeys([*rows, *(row for _, _, row in near)])]
