"""What the main list shows: a view of the Memory, sorted and filtered."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from unicodedata import normalize

from memtriage.app.guard_candidates import Candidate, candidates
from memtriage.app.review.proposals import proposed_tier
from memtriage.app.workspace import Workspace
from memtriage.base.deferred import deferred
from memtriage.checks.finding import Finding, Severity
from memtriage.judge.proposal import Proposal
from memtriage.judge.verdict import Basis
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory
from memtriage.memory.state import queued
from memtriage.memory.usage import usage_of
from memtriage.ui.listing.items import Installed, Item, Unattached
from memtriage.ui.listing.search import Matcher
from memtriage.ui.widgets.rows import Divider

if TYPE_CHECKING:
    from memtriage.claude.reads import Reads
    from memtriage.guards import doctor, track_record
    from memtriage.guards import installed as installed_guards
    from memtriage.guards.rule import Rule
    from memtriage.judge import guard_draft, verdicts
else:
    verdicts = deferred("memtriage.judge.verdicts")
    doctor = deferred("memtriage.guards.doctor")
    installed_guards = deferred("memtriage.guards.installed")
    track_record = deferred("memtriage.guards.track_record")
    guard_draft = deferred("memtriage.judge.guard_draft")


FEW_MATCHES = 20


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


class Group(NamedTuple):
    divider: Divider | None
    items: Sequence[Item]
    matcher: Matcher


class Listing:
    """The rows of every view for one Memory and one set of findings, cached once computed."""

    def __init__(self, memory: Memory, findings: Sequence[Finding] | None = None) -> None:
        self.memory = memory
        self.findings = findings  # None until the first check has run
        self.is_checked = False  # Until it is, the findings are those of an earlier Memory.
        self.queued = queued(memory)
        self.installed: list[Installed] = []
        self.candidates: list[Candidate] = []
        self.reads: Reads | None = None
        self.proposals: dict[Entry, Proposal] = {}  # those that have been asked for
        self.findings_of: dict[str, list[Finding]] = defaultdict(list)
        for finding in findings or ():
            for name in finding.entries:
                self.findings_of[name].append(finding)
        self._per_tier = Counter(entry.tier for entry in memory.entries)
        self._groups: dict[tuple[View, Sort], list[Group]] = {}

    def size(self, view: View) -> int | None:
        if view.tier:
            return self._per_tier[view.tier]
        if view is not View.FINDINGS:
            return len(self.queued if view is View.QUEUE else self.memory.tasks)
        return None if self.findings is None else len(self.findings)

    def proposal(self, entry: Entry) -> Proposal:
        if entry not in self.proposals:
            self.proposals[entry] = verdicts.placement(
                self.memory, entry, usage_of(entry, self.reads)
            ).detail
        return self.proposals[entry]

    def proposed_tier(self, entry: Entry) -> Tier | None:
        return proposed_tier(self.memory, entry, self.proposal(entry))

    @cached_property
    def rules(self) -> "dict[str, Rule | None]":
        """The rule of each queued entry, by its id."""
        return guard_draft.queued_rules(self.memory)

    def following(self, memory: Memory, view: View) -> "Listing":
        """The listing of a newer Memory, with the old findings that may still hold."""
        old, new = self.memory.by_id, memory.by_id
        held = [f for f in self.findings or () if all(n in new or n not in old for n in f.entries)]
        listing = Listing(memory, None if self.findings is None else held)
        listing.installed = self.installed
        listing.candidates = [
            replace(each, entry=new[each.id])
            for each in self.candidates
            if each.id in new and each.id not in listing.queued
        ]
        listing.rows(view, Sort.PLACE)
        return listing

    def checked(self, workspace: Workspace) -> "Listing":
        """Return a listing with findings, and with its rows and search texts computed ahead."""
        memory = self.memory
        listing = Listing(memory, workspace.check(memory=memory))
        listing.is_checked = True
        records = track_record.track_records(memory, workspace.cache)
        listing.installed = [
            Installed(
                health.rule,
                health,
                installed_guards.entry_of(memory, installed_guards.Guard(health.site, health.rule)),
                records.get(health.rule.id),
            )
            for health in doctor.examine(memory, run_examples=False)
            if health.rule
        ]
        listing.candidates = candidates(workspace, memory)
        known = self._groups.copy().items()
        listing._groups = {
            key: g for key, g in known if key[0].tier and key[1] is not Sort.FINDINGS
        }
        for group in (group for view in View for group in listing._grouped(view, Sort.PLACE)):
            _ = group.matcher.names, group.matcher.texts
        for entry in memory.entries[:1]:
            listing.proposed_tier(entry)
        return listing

    def rows(self, view: View, sort: Sort, query: str = "") -> list[Item | Divider]:
        groups, query = self._grouped(view, sort), normalize("NFC", query).casefold().strip()
        shown = self._matching(groups, query) if query else [group.items for group in groups]
        rows: list[Item | Divider] = []
        for group, items in zip(groups, shown, strict=True):
            rows += [group.divider] if group.divider and items else []
            rows += items
        return rows

    def _matching(self, groups: list[Group], query: str) -> list[Sequence[Item]]:
        """Names first; then, while few match, the text; then, while none does, near misses."""
        found = [group.matcher.in_names(query) for group in groups]
        for search, enough in ((Matcher.in_text, FEW_MATCHES), (Matcher.nearly_in_names, 1)):
            if sum(map(len, found)) < enough:
                wider = zip(found, groups, strict=True)
                found = [
                    list(dict.fromkeys([*rows, *search(g.matcher, query)])) for rows, g in wider
                ]
        return [[g.items[row] for row in rows] for rows, g in zip(found, groups, strict=True)]

    def _grouped(self, view: View, sort: Sort) -> list[Group]:
        if (view, sort) not in self._groups:
            self._groups[view, sort] = [
                Group(divider, items, Matcher(self.memory, items))
                for divider, items in self._divided(view, sort)
            ]
        return self._groups[view, sort]

    def _divided(self, view: View, sort: Sort) -> list[tuple[Divider | None, Sequence[Item]]]:
        memory, tier = self.memory, view.tier
        if view is View.FINDINGS:
            facts = [f for f in self.findings or () if f.basis is Basis.FACT]
            guesses = [f for f in self.findings or () if f.basis is Basis.GUESS]
            readings = [f for f in self.findings or () if f.basis is Basis.READING]
            return [
                (None, facts),
                (Divider("read by a model"), readings),
                (Divider("guessed from the wording"), guesses),
            ]
        if view is View.QUEUE:
            waiting = [memory.by_id.get(n) or Unattached(n, self.rules[n]) for n in self.queued]
            return [
                (None, waiting),
                (Divider("installed"), self.installed),
                (Divider("could be guards"), self.candidates),
            ]
        if view is View.WORK:
            return [(None, memory.tasks)]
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
            Sort.FINDINGS: self._severity_ranks,
        }
        return orders[sort]

    def _severity_ranks(self, entry: Entry) -> list[int]:
        ranks = [list(Severity).index(f.severity) for f in self.findings_of.get(entry.id, ())]
        return [*ranks, len(Severity)]

    def _place(self, entry: Entry) -> tuple[int, ...]:
        if entry.kind in (Kind.BLOCK, Kind.ALWAYS):
            return (entry.line - 1,)
        route = self.memory.route(entry) if entry.tier in (Tier.INDEX, Tier.ON_DEMAND) else None
        return route.order if route else ()
