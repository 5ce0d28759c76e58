"""Every store on this machine."""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.claude.locate import locate, project_key, recorded_project
from memtriage.claude.places import Places, shorten

MAX_CLIENT_STATE_BYTES = 50_000_000


@dataclass(frozen=True)
class Store:
    places: Places
    project: Path | None  # as recorded; it may no longer exist
    agent: str = ""  # a subagent's name

    @property
    def is_orphaned(self) -> bool:
        return self.project is not None and not self.project.is_dir()

    @property
    def name(self) -> str:
        project = shorten(self.project) if self.project else None
        if self.agent:
            return f"{project or 'all projects'} · agent {self.agent}"
        return project or f"unknown project {self.places.memory.parent.name}"


def all_stores(config: Path, *also: Path) -> list[Store]:
    """`also` names more projects to look in."""
    known = {project_key(path): path for path in (*_projects_of_client(config), *also)}
    found: dict[Path, Store] = {}

    def add(memory: Path, project: Path | None, agent: str = "") -> None:
        home = project if project and project.is_dir() else None
        if next(memory.glob("*.md"), None):
            places = Places(memory.resolve(), home, config, home or memory, "it was chosen")
            found.setdefault(places.memory, Store(places, project, agent))

    for folder in sorted((config / "projects").glob("*/")):
        project = recorded_project(folder)
        # A store that was renamed along with its project still has transcripts of the old path.
        if not project or project_key(project) != folder.name:
            project = known.get(folder.name) or _folder_with_key(folder.name) or project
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


def _folder_with_key(key: str) -> Path | None:
    """A key cannot be decoded, but the one folder that has it can be looked for."""
    waiting, found = [Path(Path.home().anchor)], []
    for folder in waiting:
        if project_key(folder) == key:
            found.append(folder)
        with suppress(OSError):
            leading = (
                each for each in folder.iterdir() if f"{key}-".startswith(f"{project_key(each)}-")
            )
            waiting += [each for each in leading if each.is_dir() and not each.is_symlink()]
    return found[0] if len(found) == 1 else None


def _projects_of_client(config: Path) -> list[Path]:
    """The client's own list, which outlasts the transcripts."""
    for path in (config / ".claude.json", config.with_name(".claude.json")):
        try:
            if path.is_file() and path.stat().st_size <= MAX_CLIENT_STATE_BYTES:
                return [Path(name) for name in json.loads(path.read_bytes())["projects"]]
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            continue
    return []
