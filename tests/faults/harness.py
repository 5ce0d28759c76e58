"""Commands to try, and a way to run them in a process that can be killed or made to fail."""

import os
import shlex
import signal
import sys

import pytest

from memtriage.cli import main

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and signals")
KILLED = -9

LOOKING = [
    shlex.split(line)
    for line in (
        "list",
        "check",
        "similar pnpm",
        "review --json",
        "history",
        "projects",
        "hooks list",
        "hooks test",
        "hooks replay",
        "hooks doctor",
        "work list",
        "work resume refunds",
        "slim --dry-run",
    )
]
CHANGING = [
    shlex.split(line)
    for line in (
        "add --rule 'Quote every value in the env file' --why 'A hash cut one'",
        "repeat force",
        "promote pnpm",
        "hooks install",
        "hooks install pnpm --scope team --share",
        "dismiss dead-link MEMORY.md",
        "move cdn archive",
        "move .archive/cdn.md on-demand",
        "move cdn structured --share --file progress",
        "move postcodes rules --share",
        "merge pnpm force",
        "split gotchas",
        "slim --to 8",
        "fix bank-shape memory-bank/extra.md",
        "work new search --goal 'Find things' --done 'It finds'",
        "work context refunds --next 'Ship it'",
        "work log refunds NOTE 'Went on'",
        "work close refunds --met 1",
        "undo",
        "redo",
        "hooks remove pnpm",
    )
]
_CHANGES = ("os.rename", "os.link", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.symlink")


def _written_path(event, arguments):
    is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    if (is_write or event in _CHANGES) and not isinstance(arguments[0], int):
        return os.fspath(arguments[0])
    return None


def start(project, commands, before_write=lambda path: None):
    """Run commands in a copy of this process. Its status is the highest of theirs."""
    if process := os.fork():
        return process
    worst = 70
    try:
        sys.dont_write_bytecode = True
        sys.addaudithook(
            lambda *call: (
                (path := _written_path(*call)) and path != os.devnull and before_write(path)
            )
        )
        codes = []
        for words in commands:
            sys.argv = ["memtriage", "-C", str(project), *words]
            try:
                main()
            except SystemExit as stop:
                codes.append(stop.code or 0)
        worst = max(codes)
    finally:
        os._exit(worst)


def status(process):
    return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])


def at_step(number, happen):
    """For `before_write`: let so many writes pass, and then do this at each."""
    steps = iter(range(number))
    return lambda path: happen(path) if next(steps, None) is None else None


def die(path):
    os.kill(os.getpid(), signal.SIGKILL)


def crashes(run, commands):
    ran = ((words, run(*words)) for words in commands)
    return [(words, each.err[-600:]) for words, each in ran if each.code not in (0, 1, 2)]
