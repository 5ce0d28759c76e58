"""The same operations for scripts and agents. Starts the app."""

import sys

from memtriage.errors import Refusal
from memtriage.intents import Question
from memtriage.text.plain import visible
from memtriage.text.secrets import mask

REFUSED = 2


def main() -> None:
    from memtriage.cli.commands import cli

    try:
        cli(prog_name="memtriage")
    except Refusal as refusal:
        print(visible(mask(_explained(refusal))), file=sys.stderr)
        sys.exit(REFUSED)


def _explained(refusal: Refusal) -> str:
    if not isinstance(refusal, Question):
        return str(refusal)
    choices = [f"\n  {value}" for _, value in refusal.choices if isinstance(value, str)]
    return f"{refusal} Run it again with {refusal.option}.{''.join(choices)}"
