"""What git knows of files that are gone."""

from functools import cached_property, lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from memtriage.files import git

MAX_COMMITS = 5_000
MAX_RENAMES = 10


class Departure(NamedTuple):
    path: str
    commit: str
    day: str
    new_path: str | None = None


class Lineage:
    """The history of a project's files, up to one commit."""

    def __init__(self, project: Path) -> None:
        self._project = project

    @cached_property
    def _departures(self) -> dict[str, Departure]:
        """The newest deletion or rename of each path."""
        log = git.run(
            self._project,
            *("log", f"--max-count={MAX_COMMITS}", "--find-renames", "--diff-filter=DR"),
            *("--name-status", "--format=@%h %as"),
        )
        found: dict[str, Departure] = {}
        commit = day = ""
        for line in (log or "").split("\n"):
            if line.startswith("@"):
                commit, day = line[1:].split()
            elif line:
                _, path, *renamed = line.split("\t")
                found.setdefault(
                    path, Departure(path, commit, day, renamed[0] if renamed else None)
                )
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[Departure]]:
        found: dict[str, list[Departure]] = {}
        for path, departure in self._departures.items():
            found.setdefault(path.rpartition("/")[2], []).append(departure)
        return found

    @cached_property
    def _folders(self) -> dict[str, Departure]:
        """The newest departure from each folder. A file that kept its name shows where it went."""
        found: dict[str, Departure] = {}
        for path, gone in self._departures.items():
            for folder in map(str, PurePosixPath(path).parents[:-1]):
                inner, new = path[len(folder) :], gone.new_path or ""
                moved = new.removesuffix(inner) if new.endswith(inner) else None
                found.setdefault(folder, gone._replace(path=folder, new_path=moved))
        return found

    def _exact(self, path: str) -> Departure | None:
        return self._departures.get(path) or self._folders.get(path)

    def departure(self, cited: str) -> Departure | None:
        """The deletion or rename of the file whose path is, or ends with, the cited one."""
        same_name = self._by_name.get(cited.rpartition("/")[2], ())
        return self._exact(cited) or next(
            (departure for departure in same_name if departure.path.endswith(f"/{cited}")), None
        )

    def present_name(self, departure: Departure) -> str | None:
        path = departure.new_path
        for _ in range(MAX_RENAMES):
            if path is None or (self._project / path).exists():
                return path
            path = later.new_path if (later := self._exact(path)) else None
        return None


def lineage(project: Path) -> Lineage | None:
    head = git.run(project, "rev-parse", "HEAD") if (project / ".git").exists() else None
    return _lineage_at(project, head) if head else None


@lru_cache(maxsize=4)
def _lineage_at(project: Path, head: str) -> Lineage:
    """`head` is only a part of the cache's key, so that a new commit is seen."""
    return Lineage(project)


def project_files(project: Path) -> list[str]:
    """The files that git tracks or would track, and that are there."""
    listed = git.run(project, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    deleted = set((git.run(project, "ls-files", "-z", "--deleted") or "").split("\0"))
    return [path for path in (listed or "").split("\0") if path not in deleted]
