"""What a program does with its arguments: which paths it changes, and which it only mentions."""

from __future__ import annotations

import os
import posixpath

from .arguments import Run
from .paths import absolute
from .programs import SEARCHERS, TEXT_TAKERS
from .shell import Command
from .text import text_on_disk

CHANGE_OPERANDS = {"tee", "touch", "truncate", "shred", "unlink", "clear-content"}
CHANGE_FIRST_OPERAND = {"set-content", "add-content", "out-file", "new-item"}
WORK_CHANGES = {"log", "correct", "context", "close"}  # of `memtriage work`


def written_and_removed(run: Run, folder: str) -> tuple[list[str], list[str]]:
    """The paths that it writes, and those that it removes with all that is in them."""
    program, operands = run.program, run.operands
    if run.is_dry or run.is_remote:
        return [], []
    if program == "git":
        folder = absolute(posixpath.join(".", *run.value_of("-C")), folder)
        program = "mv" if run.key == "git mv" else "rm"
        operands = [_git_path(each, folder) for each in _changed_by_git(run, folder)]
        operands = list(filter(None, operands))
    if program in ("rm", "rmdir"):
        return [], operands
    if program in ("cp", "mv", "ln", "install", "rsync") and operands:
        into = run.value_of("--target-directory", "-destination")
        sources, target = (operands, into[0]) if into else (operands[:-1], operands[-1])
        written = [target]
        if target.endswith(("/", "\\")) or os.path.isdir(absolute(target, folder)):
            written = [f"{target}/{posixpath.basename(each.rstrip('/'))}" for each in sources]
        return written, sources if program == "mv" else []
    if program in ("sed", "perl") and run.flags & {"--in-place", "-i"}:
        files = [each for each in operands if each]  # macOS has `-i ''`
        has_script = run.value_of("-e", "-E", "--expression", "-f", "--file")
        return files if has_script else files[1:], []
    if program == "dd":
        return [each[3:] for each in operands if each.startswith("of=")], []
    if program in CHANGE_FIRST_OPERAND or (program == "find" and "-delete" in run.flags):
        return operands[:1], []
    if program == "curl":
        return run.value_of("-o", "--output"), []
    return operands if program in CHANGE_OPERANDS else [], []


def _changed_by_git(run: Run, folder: str) -> list[str]:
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
    return operands if operands and _is_pathspec(operands[0], folder) else operands[1:]


def _is_pathspec(word: str, folder: str) -> bool:
    """Whether `git checkout WORD` means files. As in git, a branch or tag of that name wins."""
    if word.startswith((".", ":", "/", "$PWD")) or word.endswith("/") or "*" in word:
        return True
    has_extension = posixpath.splitext(word)[1][1:].isalpha()
    return (has_extension or os.path.exists(absolute(word, folder))) and not _is_ref(word, folder)


def _is_ref(name: str, folder: str) -> bool:
    git = f"{_checkout_root(folder)}/.git"
    if link := text_on_disk(git):
        git = absolute(link.removeprefix("gitdir:").strip(), posixpath.dirname(git))
        git = absolute((text_on_disk(f"{git}/commondir") or ".").strip(), git)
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


def keeps_contents(run: Run) -> bool:
    """Whether the files that it writes keep what they hold."""
    if run.program in ("tee", "out-file"):
        return bool(run.flags & {"-a", "--append", "-append"})
    return run.program in ("add-content", "touch")


def changed_task(run: Run) -> str:
    """The task that `memtriage work` is told to change."""
    if run.key != "memtriage work" or len(run.operands) < 3 or run.is_dry or run.is_remote:
        return ""
    return run.operands[2] if run.operands[1] in WORK_CHANGES else ""


def mentions(run: Run, command: Command) -> list[str]:
    """The arguments that only speak of something: a message, a search, what is printed."""
    if run.program in SEARCHERS or run.key in SEARCHERS:
        operands = run.operands[1:] if run.program == "git" else run.operands
        return run.value_of("-e", "--regexp") or operands[:1]
    if run.program in ("git", "gh"):
        messages = run.value_of("-m", "--message", "--grep", "-S", "-G", "--notes")
        return messages + run.value_of("-t", "--title", "-b", "--body")
    if run.program in ("echo", "printf") and is_only_text(command.sink):
        return [word for word in run.words[1:] if "$" not in word]
    return []


def is_only_text(command: Command | None) -> bool:
    """Whether nothing from here to the end of the pipeline acts on its input."""
    while command and (command.program in TEXT_TAKERS or command.program in SEARCHERS):
        command = command.sink
    return command is None
