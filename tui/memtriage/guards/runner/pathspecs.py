"""The files in the working tree that a git command changes. git itself is never started."""

from __future__ import annotations

import os
import posixpath
import re

from .paths import absolute
from .text import text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .arguments import Run

# These replace only files that git tracks.
RESTORING = {"git restore", "git checkout", "git checkout-index"}


def changed_by_git(run: Run, folder: str) -> list[str]:
    folder = absolute(posixpath.join(".", *run.value_of("-C")), folder)
    return list(filter(None, (_git_path(each, folder) for each in _pathspecs(run, folder))))


def may_be_tracked(glob: str, folder: str) -> bool:
    """False if git's index for the folder shows that no tracked file matches the glob."""
    git = git_folder(folder)
    try:
        with open(f"{git}/index", "rb") as file:
            index = file.read()
    except OSError:
        return True
    # Only versions 2 and 3 hold whole paths, and a split index holds only some of them.
    is_split = any(name.startswith("sharedindex.") for name in os.listdir(git))
    if index[4:8] not in (b"\0\0\0\2", b"\0\0\0\3") or is_split or not glob.isascii():
        return True
    name = glob.removeprefix("./").strip("/")
    start = re.split(r"[*?\[{]", name)[0]
    endings = ("\0", "/") if start == name else ("",)
    return any((start + ending).encode() in index for ending in endings)


def _pathspecs(run: Run, folder: str) -> list[str]:
    """The pathspecs whose files in the working tree it removes, moves or replaces."""
    operands = run.operands[1:]
    after_dashes = None if run.after_dashes is None else run.operands[run.after_dashes :]
    if run.key in ("git rm", "git mv", "git clean", "git checkout-index"):
        return [] if "--cached" in run.flags else operands
    if run.key == "git restore":
        return operands if "--worktree" in run.flags or "--staged" not in run.flags else []
    if run.key == "git stash":
        return operands[1:] if operands[:1] == ["push"] else after_dashes or []
    if run.key != "git checkout" or run.flags & {"-b", "-B", "--orphan", "--detach"}:
        return []
    if after_dashes is not None:
        return after_dashes
    return operands if operands and is_pathspec(operands[0], folder) else operands[1:]


def is_pathspec(word: str, folder: str) -> bool:
    """Whether `git checkout WORD` means files. As in git, a branch or tag of that name wins."""
    if word.startswith((".", ":", "/", "$PWD")) or word.endswith("/") or "*" in word:
        return True
    has_extension = posixpath.splitext(word)[1][1:].isalpha()
    return (has_extension or os.path.exists(absolute(word, folder))) and not _is_ref(word, folder)


def git_folder(folder: str) -> str:
    root = _checkout_root(folder)
    link = text_on_disk(f"{root}/.git") or ".git"
    return absolute(link.removeprefix("gitdir:").strip(), root)


def shared_git_folder(folder: str) -> str:
    """A worktree keeps its branches and its configuration in the main checkout."""
    git = git_folder(folder)
    return absolute((text_on_disk(f"{git}/commondir") or ".").strip(), git)


def _is_ref(name: str, folder: str) -> bool:
    git = shared_git_folder(folder)
    refs = [f"refs/{kind}/{name}" for kind in ("heads", "tags", "remotes", "remotes/origin")]
    packed = text_on_disk(f"{git}/packed-refs") or ""
    return any(os.path.isfile(f"{git}/{ref}") or f" {ref}\n" in packed for ref in refs)


def _checkout_root(folder: str) -> str:
    root = folder
    while not os.path.exists(f"{root}/.git"):
        if root == posixpath.dirname(root):
            return folder
        root = posixpath.dirname(root)
    return root


def _git_path(pathspec: str, folder: str) -> str:
    """The path that a pathspec names, or nothing for one that leaves files out."""
    if pathspec.startswith((":!", ":^", ":(exclude")):
        return ""
    if pathspec.startswith(":/"):
        pathspec, folder = pathspec[2:], _checkout_root(folder)
    return absolute(pathspec, folder) + ("/" if pathspec.endswith("/") else "")
