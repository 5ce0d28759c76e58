"""Make paths absolute, find the roots that globs start from, and match globs."""

from __future__ import annotations

import os
import posixpath
import sys

from .text import composed, text_on_disk

RUNNER_NAME, RULES_NAME = "memtriage_guard", "memtriage-rules.json"
APPENDED, WRITTEN, REMOVED = "appended", "written", "removed"  # what a call does to a path
RESTORED = "restored"  # by git, which replaces only the files that it tracks


def absolute(path: str, folder: str, backslashes: bool = False) -> str:
    """With forward slashes on every system."""
    first, slash, rest = path.partition("/")
    known = {"$PWD": folder, "$HOME": "~", "$CLAUDE_PROJECT_DIR": project_folder(folder)}
    path = known.get(first, first) + slash + rest
    if path == "~" or path.startswith(("~/", "~\\")):
        path = os.path.expanduser(path)
    if backslashes or os.name == "nt" or ":" in (path[1:2], folder[1:2]):
        path = path.replace("\\", "/")
    if folder[1:2] == ":" and path[:1] == path[2:3] == "/":  # Git Bash writes C:/ as /c/
        path = f"{path[1].upper()}:{path[2:]}"
    return posixpath.normpath(path if path[1:3] == ":/" else posixpath.join(folder, path))


def project_folder(otherwise: str) -> str:
    return os.environ.get("CLAUDE_PROJECT_DIR") or otherwise


def from_roots(path: str, project: str, is_root: bool) -> list[str]:
    """The path from the root of its checkout, and of those that hold it as a submodule.

    `is_root` says that the project is a root too, even inside a larger checkout.
    """
    found, folder = [], path
    while folder != (parent := posixpath.dirname(folder)):
        if os.path.exists(f"{folder}/.git"):
            found.append(path[len(folder) + 1 :])
            link = text_on_disk(f"{folder}/.git") or ""
            if "/modules/" not in link:
                return found
        elif is_root and folded(folder) == folded(project):
            found.append(path[len(folder) + 1 :])
        folder = parent
    if not found and folded(path + "/").startswith(folded(project.rstrip("/") + "/")):
        return [path[len(project) :].lstrip("/")]
    return found


def has_own_guards(folder: str) -> bool:
    """This tells a project from a subfolder that the client was started in."""
    texts = (text_on_disk(f"{folder}/.claude/settings{each}.json") for each in ("", ".local"))
    return any(text and RUNNER_NAME in text for text in texts)


def state_folder() -> str:
    """The one that platformdirs gives memtriage."""
    base = os.environ.get("XDG_STATE_HOME", "").strip() or "~/.local/state"
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        base = "~/Library/Application Support"
    return os.path.join(os.path.expanduser(base), "memtriage")


def folded(path: str) -> str:
    return composed(path).lower() if sys.platform in ("win32", "darwin") else composed(path)


def alternatives(glob: str) -> list[str]:
    """`*.{js,ts}` is two globs."""
    head, _, rest = glob.partition("{")
    inside, closed, tail = rest.partition("}")
    if not closed or "," not in inside or glob.count("{") > 4:
        return [glob]
    return [head + each + end for each in inside.split(",") for end in alternatives(tail)]


def matches_glob(glob: str, path: str) -> bool:
    """As in .gitignore, a bare name matches at any depth, and a folder covers what is in it."""
    names = [name for name in folded(path).split("/") if name]
    for each in alternatives(folded(glob).replace("\\", "/")):
        parts = [part for part in each.split("/") if part not in ("", ".")]
        if "/" not in each.rstrip("/"):
            parts.insert(0, "**")
        if not each.rpartition("/")[2].startswith("*."):  # which means files
            parts.append("**")
        reached = {0}
        for part in parts:
            if not reached:
                break
            if part == "**":
                reached = set(range(min(reached), len(names) + 1))
            else:
                reached = {at + 1 for at in reached if names[at:] and matches_name(part, names[at])}
        if len(names) in reached:
            return True
    return False


def matches_name(glob: str, name: str) -> bool:
    """The usual globs are compared directly, as fnmatch compiles a pattern for each."""
    start, star, end = glob.partition("*")
    if "?" not in glob and "[" not in glob and "*" not in end:
        return name.startswith(start) and name[len(start) :].endswith(end) if star else name == glob
    import fnmatch

    return glob == name or fnmatch.fnmatchcase(name, glob)
