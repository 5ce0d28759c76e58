"""What a program does with its arguments: which paths it changes, and which it only mentions."""

from __future__ import annotations

import os
import posixpath

from .arguments import Run
from .paths import absolute
from .pathspecs import changed_by_git
from .programs import SEARCHERS, TEXT_TAKERS
from .shell import Command

CHANGE_OPERANDS = {"tee", "touch", "truncate", "shred", "unlink", "clear-content"}
CHANGE_FIRST_OPERAND = {"set-content", "add-content", "out-file", "new-item"}
WORK_CHANGES = {"log", "correct", "context", "close"}  # of `memtriage work`


def written_and_removed(run: Run, folder: str) -> tuple[list[str], list[str]]:
    """The paths that it writes, and those that it removes with all that is in them."""
    program, operands = run.program, run.operands
    if run.is_dry or run.is_remote:
        return [], []
    if program == "git":
        program = "mv" if run.key == "git mv" else "rm"
        operands = changed_by_git(run, folder)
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
