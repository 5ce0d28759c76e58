"""Count the entries and findings of every store on this machine."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from memtriage.app.common_lessons import CommonLesson, common_lessons, duplicate_groups
from memtriage.app.first_load import first_load
from memtriage.app.since.snapshot import Snapshot
from memtriage.app.survey_cache import Watch, fingerprint, remembered
from memtriage.app.workspace import cache_of, readings_of, state_folder_of
from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.checks.check import Inputs
from memtriage.checks.finding import Severity
from memtriage.checks.project_records import remembered_projects
from memtriage.checks.registry import run_checks
from memtriage.claude.places import Places, inside
from memtriage.claude.stores import Store, all_stores, projects_sharing
from memtriage.memory.model import Memory


@dataclass(frozen=True)
class Surveyed:
    store: Store
    memory: Memory | None  # None if it is past a limit
    shared_by: list[Path]  # the projects that use it, if there are several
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
    projects_of = partial(remembered_projects, state_folder=state_folder_of(places))
    return all_stores(places.config, projects_of, *filter(None, [places.main_checkout]))


def survey(store: Store, stores: Sequence[Store], current: Places) -> Surveyed:
    """Count one of the machine's `stores`. `current` is where memtriage was started."""
    places, cache = store.places, cache_of(store.places)
    shared_by = projects_sharing(places, current.main_checkout)
    try:
        memory = replace(first_load(places, cache), readings=readings_of(places).load())
    except Refusal:
        return Surveyed(store, None, shared_by)
    state = fingerprint(memory, state_folder_of(places) / "journal")
    orphaned = [other.project for other in stores if other.is_orphaned]
    inputs = [state, shared_by, orphaned]
    entries, findings = remembered(cache, "survey", inputs, partial(_counts, memory))
    return Surveyed(store, memory, shared_by, entries, findings, state)


def _counts(memory: Memory, watch: Watch) -> list[int]:
    places = memory.places
    entries = sum(inside(e.path, places.memory) and e.tier != "archive" for e in memory.entries)
    state_folder = state_folder_of(places)
    snapshot = Snapshot(state_folder)
    snapshot.take(memory)
    found = run_checks(
        Inputs(memory, None, cache_of(places), snapshot.deleted(), state_folder, watch)
    )
    return [entries, sum(finding.severity is not Severity.HINT for finding in found)]


def surveyed_stores(places: Places) -> Iterator[Surveyed]:
    stores = stores_on_machine(places)
    return (survey(store, stores, places) for store in stores)


def common_lessons_of(stores: Sequence[Surveyed]) -> list[CommonLesson]:
    memories = [each.memory for each in stores if each.memory]
    if len(memories) < 2:
        return []
    groups = remembered(
        cache_of(None),
        "common-lessons",
        (each.fingerprint for each in stores),
        lambda _: duplicate_groups(memories),
    )
    return common_lessons(memories, groups)
