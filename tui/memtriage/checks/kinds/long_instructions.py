"""An instruction file is much longer than Claude Code's manual advises."""

from collections.abc import Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.claude.tokens import estimate_tokens
from memtriage.intents import SlimInstructions
from memtriage.judge.verdict import Basis
from memtriage.memory.long_instructions import (
    ADVISED_LINES,
    LONG_LINES,
    long_files,
    movable_sections,
)

CHECK = Check(
    name="long-instructions",
    rank=155,
    severity="hint",
    finds=f"An instruction file of more than {LONG_LINES} lines that loads at every start",
    fixes="[Slim the file](instructions.md)",
)

SHOWN = 3


def check(inputs: Inputs) -> Iterator[Finding]:
    for document in long_files(inputs.memory):
        name = inputs.memory.places.name_of(document.path)
        tokens = estimate_tokens(document.text)
        largest = sorted(movable_sections(document), key=lambda each: -each.tokens)[:SHOWN]
        fix = Fix("Slim it: move sections to the bank and to rules", SlimInstructions(name))
        yield Finding(
            CHECK.name,
            Severity.HINT,
            (name,),
            f"{name} has {len(document.lines):,} lines, and about {tokens:,} tokens "
            f"of it load at every start. Claude Code's manual advises under {ADVISED_LINES} lines.",
            tuple(f"“{each.title}”: about {each.tokens:,} tokens" for each in largest),
            fixes=(fix,) if largest else (),
            at=(document.path, 1),
            basis=Basis.FACT,
        )
