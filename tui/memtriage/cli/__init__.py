"""The command line. `main` runs it, and turns each way of ending into an exit status."""

import io
import os
import sys

from memtriage.base.errors import CRASHED, Refusal, crash_report
from memtriage.cli.commands import cli
from memtriage.cli.output import refusal_text

REFUSED = 2
CLOSED_PIPE = 141  # as a shell reports it
INTERRUPTED = 130


def main() -> None:
    # Without this, Windows would run a git.exe that lies in a cloned project.
    os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            cli(prog_name="memtriage")
        finally:
            sys.stdout.flush()  # A closed pipe shows here, and not as the interpreter ends.
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(CLOSED_PIPE)
    except (Refusal, OSError) as error:
        refusal = error if isinstance(error, Refusal) else Refusal(str(error))
        print(refusal_text(refusal), file=sys.stderr)
        sys.exit(REFUSED)
    except Exception as error:
        print(crash_report(error), file=sys.stderr)
        sys.exit(CRASHED)
