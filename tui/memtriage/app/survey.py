"""Count the entries and findings of every store on this machine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memtriage.app.common_lessons import CommonLesson, common_lessons
from memtriage.app.since.snapshot import Snapshot
from memtriage.app.workspace import cache_of, readings_of, state_folder_of
from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.checks.check import Inputs
from memtriage.checks.finding import Severity
from memtriage.checks.registry import run_checks
from memtriage.claude.places import Places, inside
from memtriage.claude.stores import Store, all_stores
from memtriage.memory.model import Memory
from memtriage.memory.reader import read_memory


@dataclass(frozen=True)
class Surveyed:
    store: Store
    memory: Memory | None  # None if it is past a limit
    entries: int = 0
    findings: int = 0  # errors and warnings

    @property
    def summary(self) -> str:
        if not self.memory:
            return "too large to open"
        size = f"{count(self.entries, 'entry', 'entries')}, {count(self.findings, 'finding')}"
        return f"project moved or gone · {size}" if self.store.is_orphaned else size


def stores_on_machine(places: Places) -> list[Store]:
    return all_stores(places.config, *filter(None, [places.main_checkout]))


def survey(store: Store) -> Surveyed:
    try:
        memory = replace(read_memory(store.places), readings=readings_of(store.places).load())
    except Refusal:
        return Surveyed(store, None)
    entries = sum(
        inside(e.path, store.places.memory) and e.tier != "archive" for e in memory.entries
    )
    snapshot = Snapshot(state_folder_of(store.places))
    snapshot.take(memory)
    found = run_checks(Inputs(memory, cache=cache_of(store.places), deleted=snapshot.deleted()))
    findings = sum(finding.severity is not Severity.HINT for finding in found)
    return Surveyed(store, memory, entries, findings)


def surveyed_stores(places: Places) -> Iterator[Surveyed]:
    return map(survey, stores_on_machine(places))


def common_lessons_of(stores: Sequence[Surveyed]) -> list[CommonLesson]:
    return common_lessons([each.memory for each in stores if each.memory])
