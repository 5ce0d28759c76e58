"""Count the entries and findings of every store on this machine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memtriage.app.common_lessons import CommonLesson, common_lessons, duplicate_groups
from memtriage.app.first_load import first_load
from memtriage.app.since.snapshot import Snapshot
from memtriage.app.survey_cache import fingerprint, remembered
from memtriage.app.workspace import cache_of, readings_of, state_folder_of
from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.checks.check import Inputs
from memtriage.checks.finding import Severity
from memtriage.checks.registry import run_checks
from memtriage.claude.places import Places, inside
from memtriage.claude.stores import Store, all_stores
from memtriage.memory.model import Memory


@dataclass(frozen=True)
class Surveyed:
    store: Store
    memory: Memory | None  # None if it is past a limit
    entries: int = 0
    findings: int = 0  # errors and warnings
    fingerprint: str = ""

    @property
    def summary(self) -> str:
        if not self.memory:
            return "too large to open"
        found = count(self.findings, "error or warning", "errors or warnings")
        size = f"{count(self.entries, 'entry', 'entries')}, {found}"
        return f"project moved or gone · {size}" if self.store.is_orphaned else size


def stores_on_machine(places: Places) -> list[Store]:
    return all_stores(places.config, *filter(None, [places.main_checkout]))


def survey(store: Store) -> Surveyed:
    places, cache = store.places, cache_of(store.places)
    try:
        # Small stores add up here, so each of them notes which of its files hold no secret.
        memory = replace(
            first_load(places, cache, min_files=1), readings=readings_of(places).load()
        )
    except Refusal:
        return Surveyed(store, None)
    state = fingerprint(memory, state_folder_of(places) / "journal")
    entries, findings = remembered(cache, "survey", [state], lambda: _counts(memory))
    return Surveyed(store, memory, entries, findings, state)


def _counts(memory: Memory) -> list[int]:
    places = memory.places
    entries = sum(inside(e.path, places.memory) and e.tier != "archive" for e in memory.entries)
    snapshot = Snapshot(state_folder_of(places))
    snapshot.take(memory)
    found = run_checks(Inputs(memory, cache=cache_of(places), deleted=snapshot.deleted()))
    return [entries, sum(finding.severity is not Severity.HINT for finding in found)]


def surveyed_stores(places: Places) -> Iterator[Surveyed]:
    return map(survey, stores_on_machine(places))


def common_lessons_of(stores: Sequence[Surveyed]) -> list[CommonLesson]:
    memories = [each.memory for each in stores if each.memory]
    if not memories:
        return []
    groups = remembered(
        cache_of(memories[0].places),
        "common-lessons",
        (each.fingerprint for each in stores),
        lambda: duplicate_groups(memories),
    )
    return common_lessons(memories, groups)
