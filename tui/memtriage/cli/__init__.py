"""The same operations for scripts and agents. Starts the app."""

import sys

from memtriage.crash import CRASHED, crash_report
from memtriage.errors import Refusal
from memtriage.intents import Question
from memtriage.text.plain import visible
from memtriage.text.secrets import mask

REFUSED = 2


def main() -> None:
    try:
        from memtriage.cli.commands import cli

        cli(prog_name="memtriage")
    except Refusal as refusal:
        print(visible(mask(_explained(refusal))), file=sys.stderr)
        sys.exit(REFUSED)
    except Exception as error:
        print(crash_report(error), file=sys.stderr)
        sys.exit(CRASHED)


def _explained(refusal: Refusal) -> str:
    if not isinstance(refusal, Question):
        return str(refusal)
    choices = [f"\n  {value}" for _, value in refusal.choices if isinstance(value, str)]
    return f"{refusal} Run it again with {refusal.option}.{''.join(choices)}"
