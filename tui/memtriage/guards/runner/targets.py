"""A path that a call would change, and the globs and tasks that it falls under."""

from __future__ import annotations

import os

from .paths import REMOVED, RESTORED, absolute, alternatives, folded, from_roots, matches_glob

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

TASK_FILES, ARCHIVE = {"task.md", "context.md", "log.md"}, "archive"


class Target:
    """A path that a call would change, under each name that a glob may know it by."""

    def __init__(self, path: str, how: str, project: str, is_root: bool) -> None:
        self.is_restored = how == RESTORED
        self.how = REMOVED if self.is_restored else how
        self.paths, self.relatives = [path], from_roots(path, project, is_root)
        if os.path.isabs(path) and "\0" not in path:
            real = absolute(os.path.realpath(path), project)
            if real != path:
                self.paths.append(real)
                real_project = absolute(os.path.realpath(project), project)
                self.relatives += from_roots(real, real_project, is_root)

    def is_under(self, glob: str) -> bool:
        return self.matches(glob) or any(self._holds(glob, each) for each in self.relatives)

    def matches(self, glob: str, below: str = "") -> bool:
        if glob.startswith(("~", "/")) or glob[1:2] == ":":
            whole = absolute(glob, "/")
            if any(matches_glob(whole, path + below) for path in self.paths):
                return True
        return any(matches_glob(glob, each + below) for each in self.relatives)

    def _is_spared(self, glob: str) -> bool:
        """`git restore .` leaves a file alone that git does not track, such as `.env`."""
        is_relative = not glob.startswith(("~", "/")) and glob[1:2] != ":"
        if not (self.is_restored and is_relative):
            return False
        from .pathspecs import may_be_tracked

        return not may_be_tracked(glob, self.paths[0])

    def _holds(self, glob: str, relative: str) -> bool:
        """Whether this is a folder that is removed with the protected path in it."""
        if self.how != REMOVED or self._is_spared(glob):
            return False
        if "/" not in glob.rstrip("/"):
            return os.path.exists(f"{self.paths[0]}/{glob}")
        return not relative or glob.removeprefix("./").lstrip("/").startswith(relative + "/")

    def removes_file_of(self, glob: str) -> bool:
        """Whether this is a folder that is removed with a file that the glob covers."""
        if self.how != REMOVED or not os.path.isdir(self.paths[0]) or self._is_spared(glob):
            return False
        from glob import escape, iglob

        for each in alternatives(glob):
            parts = [part for part in each.split("/") if part not in ("", ".")]
            # Only as deep as the glob is long, for the folder may be a huge one.
            for start in range(len(parts) + 1):
                for end in ([], ["*"]):
                    pattern = "/".join([escape(self.paths[0]), *parts[start:], *end])
                    for path in filter(os.path.isfile, iglob(pattern)):
                        if self.matches(each, path[len(self.paths[0]) :].replace("\\", "/")):
                            return True
        return False

    def tasks(self, root: str, off_disk: bool) -> Iterator[str]:
        """The names of the tasks under a work folder that this changes."""
        above = [part for part in folded(root).split("/") if part not in ("", ".")]
        for relative in self.relatives:
            names = folded(relative).split("/") if relative else []
            inside = names[len(above) :]
            inside = inside[1:] if inside[:1] == [ARCHIVE] else inside
            if names[: len(above)] != above[: len(names)]:
                continue
            if inside:
                folder = self.paths[0].rsplit("/", len(inside) - 1)[0]
                # A work folder may also hold loose files, and folders of code.
                if off_disk or not os.path.isdir(folder):
                    is_task = len(inside) > 1 or (off_disk and "." not in inside[0])
                else:
                    is_task = inside[-1] in TASK_FILES or holds_task(folder)
                if is_task:
                    yield inside[0]
            elif self.how == REMOVED:
                folder = "/".join([self.paths[0], *above[len(names) :]])
                found = os.listdir(folder) if os.path.isdir(folder) else []
                yield from (folded(name) for name in found if holds_task(f"{folder}/{name}"))


def holds_task(folder: str) -> bool:
    return os.path.isdir(folder) and any(name.lower() in TASK_FILES for name in os.listdir(folder))


def task_name(typed: str) -> str:
    """`work/search/` is the task `search`."""
    return folded(typed).strip().replace("\\", "/").rstrip("/").rpartition("/")[2]
