"""The same operations for scripts and agents. Starts the app."""

import atexit
import gc
import io
import os
import sys
from pathlib import Path

from memtriage.base.errors import CRASHED, Refusal, crash_report

REFUSED = 2
CLOSED_PIPE = 141  # as a shell reports it
INTERRUPTED = 130


def main() -> None:
    # Nearly all that is made here stays, so looking for garbage every 700 objects is wasted.
    gc.set_threshold(200_000, 30, 100)
    atexit.register(gc.freeze)
    # Or Windows would run a git.exe that lies in a cloned project.
    os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            _run(sys.argv[1:])
        finally:
            sys.stdout.flush()  # A closed pipe shows here, and not as the interpreter ends.
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(CLOSED_PIPE)
    except (Refusal, OSError) as error:
        from memtriage.cli.output import explained

        refusal = error if isinstance(error, Refusal) else Refusal(str(error))
        print(explained(refusal), file=sys.stderr)
        sys.exit(REFUSED)
    except Exception as error:
        print(crash_report(error), file=sys.stderr)
        sys.exit(CRASHED)


def _run(words: list[str]) -> None:
    """Typer takes longer to load than the app or a check to start, so the bare forms skip it."""
    path, rest = (
        (Path(words[1]), words[2:]) if words[:1] == ["-C"] and words[1:] else (Path(), words)
    )
    if not rest and "_MEMTRIAGE_COMPLETE" not in os.environ:  # That is the shell, completing.
        from memtriage.app.workspace import Workspace
        from memtriage.cli.launching import run_app

        run_app(Workspace.open(path))
    elif rest in (["check"], ["check", "--json"]):
        from memtriage.cli.checking import report

        sys.exit(report(path, as_json="--json" in rest))
    else:
        from memtriage.cli.commands import cli

        cli(prog_name="memtriage")
