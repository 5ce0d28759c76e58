"""The branch that is checked out, and those that a push goes to. git is never started."""

from __future__ import annotations

import re

from .paths import absolute, alternatives, matches_name
from .pathspecs import git_folder, is_pathspec, shared_git_folder
from .text import text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .arguments import Run
    from .call import Call
    from .shell import Command

EVERY_BRANCH = "*"  # git allows no star in a branch's name
_NAMES_NEW_BRANCH = ("-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan")


def is_among(branches: list[str], globs: tuple[str, ...]) -> bool:
    """A branch that is unknown, and so empty, is none of them."""
    patterns = [each for glob in globs for each in alternatives(glob)]
    return any(
        branch == EVERY_BRANCH or matches_name(pattern, branch)
        for branch in filter(None, branches)
        for pattern in patterns
    )


def folder_of(run: Run, command: Command) -> str:
    """Where the program works: for git, after each `-C`."""
    folder = command.folder
    words = run.words[: run.after_subcommand] if run.program == "git" else []
    for at, word in enumerate(words[:-1]):
        if word == "-C":
            folder = absolute(words[at + 1], folder)
    return folder


def checked_out(call: Call, folder: str, command: Command | None = None) -> str:
    """The branch in that folder when the command starts, or "" if there is none to be known."""
    git = git_folder(folder)
    head = "" if call.off_disk else text_on_disk(f"{git}/HEAD") or ""
    branch = call.given_branch if call.off_disk else head.partition("refs/heads/")[2].strip()
    previous = ""
    for run, earlier in call.script.runs if command and call.script else []:
        if earlier is command:
            break
        if run.program != "git" or run.is_remote:
            continue
        place = folder_of(run, earlier)
        new = _switched_to(run, place)
        if new is not None and (call.off_disk or git_folder(place) == git):
            branch, previous = previous if new == "-" else new, branch
    return branch


def _switched_to(run: Run, folder: str) -> str | None:
    """The branch that is checked out after the command, or None if that stays as it is."""
    words = run.words[run.after_subcommand :]
    names = [word for word in words if word == "-" or not word.startswith("-")]
    if run.key == "git branch":
        return names[0] if len(names) == 1 and {"-m", "-M", "--move"} & {*words} else None
    if run.key not in ("git checkout", "git switch"):
        return None
    for at, word in enumerate(words[:-1]):
        if word in _NAMES_NEW_BRANCH or re.fullmatch("-[fq]+[bBcC]", word):
            return words[at + 1]
    if "--detach" in words:
        return ""
    if len(names) != 1 or "--" in words[:-1]:
        return None
    if {"-t", "--track"} & {*words}:
        return names[0].partition("/")[2]
    is_file = run.key == "git checkout" and is_pathspec(names[0], folder)
    return None if is_file else names[0]


def branches_of(call: Call, run: Run, command: Command) -> list[str]:
    """The branches that a push goes to or, for any other command, the one that is checked out."""
    is_elsewhere = run.is_remote or "git submodule foreach" in run.wrappers
    current = "" if is_elsewhere else checked_out(call, folder_of(run, command), command)
    if run.key != "git push":
        return [current]
    if run.flags & {"--all", "--branches", "--mirror"}:
        return [EVERY_BRANCH]
    # `Run` has cut each refspec down to its destination. `$_` stands for a substitution,
    # which in this place nearly always asks git for the current branch.
    named = [current if name in ("HEAD", "@", "$_") else name for name in run.operands[2:]]
    return named or ([] if "--tags" in run.flags else [current])


def default_remote(call: Call, folder: str, branch: str) -> str:
    """Where a push goes that names no remote."""
    config = "" if call.off_disk else text_on_disk(f"{shared_git_folder(folder)}/config") or ""
    section, settings = "", {}
    for line in map(str.strip, config.split("\n")):
        key, _, value = line.partition("=")
        section = line if line.startswith("[") else section
        settings[section, key.strip().lower()] = value.strip()
    own = f'[branch "{branch}"]'
    keys = ((own, "pushremote"), ("[remote]", "pushdefault"), (own, "remote"))
    return next((settings[key] for key in keys if key in settings), "origin")
