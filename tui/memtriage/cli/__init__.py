"""The command line. `main` runs it, and turns each way of ending into an exit status."""

import atexit
import gc
import io
import os
import sys
from typing import TYPE_CHECKING

from memtriage.base.deferred import deferred
from memtriage.base.errors import CRASHED, Refusal, crash_report

if TYPE_CHECKING:
    from memtriage.cli import commands as root
    from memtriage.cli import output as printing
else:
    root = deferred("memtriage.cli.commands")
    printing = deferred("memtriage.cli.output")


REFUSED = 2
CLOSED_PIPE = 141  # as a shell reports it
INTERRUPTED = 130
# Nearly all that a command allocates lives until it ends, so frequent collections free nothing.
ALLOCATIONS_PER_COLLECTION = 300_000


def main() -> None:
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    atexit.register(gc.freeze)  # Otherwise the interpreter walks every object as it ends.
    # Without this, Windows would run a git.exe that lies in a cloned project.
    os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        try:
            root.cli(prog_name="memtriage")
        finally:
            sys.stdout.flush()  # A closed pipe shows here, and not as the interpreter ends.
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(CLOSED_PIPE)
    except (Refusal, OSError) as error:
        refusal = error if isinstance(error, Refusal) else Refusal(str(error))
        print(printing.refusal_text(refusal), file=sys.stderr)
        sys.exit(REFUSED)
    except Exception as error:
        print(crash_report(error), file=sys.stderr)
        sys.exit(CRASHED)
