"""Every store on this machine."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memtriage.base.errors import Refusal
from memtriage.claude.hook_settings import LOCAL_SETTINGS
from memtriage.claude.locate import locate, project_key, recorded_project, recorded_projects
from memtriage.claude.places import Places, shorten
from memtriage.claude.settings import client_projects


class Store(NamedTuple):
    places: Places
    project: Path | None  # as recorded; it may no longer exist
    agent: str = ""  # a subagent's name
    is_orphaned: bool = False  # The project has left that path.

    @property
    def name(self) -> str:
        project = shorten(self.project) if self.project else None
        if self.agent:
            return f"{project or 'all projects'} · agent {self.agent}"
        return project or f"unknown project {self.places.memory.parent.name}"


def all_stores(
    config: Path, remembered: Callable[[Path], dict[Path, bool]], *also: Path
) -> list[Store]:
    """`also` names more projects to look in.

    `remembered` gives the recorded paths of a store's project, and whether it has left each.
    """
    known = {project_key(path): path for path in (*client_projects(config), *also)}
    found: dict[Path, Store] = {}

    def add(memory: Path, project: Path | None, agent: str = "") -> None:
        if next(memory.glob("*.md"), None):
            is_gone = project is not None and _has_left(project, remembered(memory))
            home = None if is_gone else project
            places = Places(memory.resolve(), home, config, home or memory, "it was chosen")
            found.setdefault(places.memory, Store(places, project, agent, is_gone))

    for folder in sorted((config / "projects").glob("*/")):
        project = recorded_project(folder)
        recorded = remembered(folder / "memory")
        # A store that was renamed along with its project still has transcripts of the old path.
        if not project or project_key(project) != folder.name:
            keyed = known.get(folder.name) or _folder_with_key(folder.name)
            project = keyed or next(iter(recorded), project)
        # A shared store is listed under the project that has stayed.
        if project and _has_left(project, recorded):
            others = (*recorded, *recorded_projects(folder))
            staying = (path for path in others if not _has_left(path, recorded))
            project = next((path for path in staying if project_key(path) == folder.name), project)
        add(folder / "memory", project)
        if project:
            known[folder.name] = project
    for folder in sorted((config / "agent-memory").glob("*/")):
        add(folder, None, folder.name)
    for project in known.values():
        try:
            places = locate(project, config)
        except Refusal:
            continue
        add(places.memory, places.main_checkout)
        for folder in sorted(project.glob(".claude/agent-memory*/*/")):
            if not places.escape_of(folder):
                add(folder, project, folder.name)
    return sorted(found.values(), key=lambda store: store.name)


def _has_left(project: Path, recorded: dict[Path, bool]) -> bool:
    return recorded.get(project, not os.path.isdir(project))


def projects_sharing(places: Places, current: Path | None = None) -> list[Path]:
    """The projects whose paths give this store's key, if Claude Code has run in another of them."""
    folder, own = places.memory.parent, places.main_checkout
    if places.memory.name != "memory" or folder.parent != places.config / "projects":
        return []
    found = folders_with_key(folder.name)
    if len(found) < 2:
        return []
    used = {own, current, *recorded_projects(folder), *client_projects(places.config)}
    sharing = [path for path in sorted(found) if path in used and _uses(path, places)]
    return sharing if len(sharing) > 1 else []


def _uses(project: Path, places: Places) -> bool:
    try:
        return locate(project, places.config).memory == places.memory
    except Refusal:
        return False


def sharing_sentence(projects: list[Path]) -> str:
    return (
        f"{' and '.join(map(shorten, projects))} share one store, because Claude Code turns their "
        "paths into the same folder name. Each reads the other's memos. To part them, set "
        f'"autoMemoryDirectory" to a new folder in the {LOCAL_SETTINGS} of '
        f"{'all but one' if projects[2:] else 'one'} of them."
    )


def _folder_with_key(key: str) -> Path | None:
    found = folders_with_key(key)
    return found[0] if len(found) == 1 else None


def folders_with_key(key: str) -> list[Path]:
    """A key cannot be decoded, but the folders that have it can be looked for."""
    waiting, found = [Path(Path.home().anchor)], []
    for folder in waiting:
        if project_key(folder) == key:
            found.append(folder)
        with suppress(OSError):
            # Most names are ruled out by their first word, which is quicker than by their key.
            names = (n for n in os.listdir(folder) if re.split("[^A-Za-z0-9]", n)[0] in key)
            paths = (folder / name for name in names)
            leading = (each for each in paths if f"{key}-".startswith(f"{project_key(each)}-"))
            waiting += [each for each in leading if each.is_dir() and not each.is_symlink()]
    return found
