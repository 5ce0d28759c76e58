"""MEMORY.md is longer than what Claude Code loads."""

from collections.abc import Iterator

from memtriage.base.display import count
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.checks.kinds.inline_content import POINTER_SIZE
from memtriage.claude.cutoff import MAX_LINES, MAX_UNITS
from memtriage.claude.places import INDEX_NAME
from memtriage.intents import Slim
from memtriage.judge.verdict import Basis
from memtriage.memory.model import Memory

CHECK = Check(
    name="index-overflow",
    rank=50,
    severity="error; hint from 90% full",
    finds="A `MEMORY.md` past 200 lines or 25,000 UTF-16 units. It names what never loads and "
    "what loads in part",
    fixes="Slim",
)


_SLIM = "Slim the index"


def has_room(memory: Memory, pointers: int) -> bool:
    """In a full index, a new pointer may push another line past what Claude Code loads."""
    cut = memory.cutoff
    return cut.lines + pointers <= MAX_LINES and cut.units + pointers * POINTER_SIZE <= MAX_UNITS


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    cut, path = memory.cutoff, memory.places.index
    size = f"{cut.lines:,} of {MAX_LINES} lines and {cut.units:,} of {MAX_UNITS:,} characters"
    if cut.first_unloaded_row is not None:
        lost = [entry for entry in memory.entries if memory.is_cut_off(entry)]
        line = cut.first_unloaded_row + 1
        partly_loaded = [
            (entry, entry.rows.stop - cut.first_unloaded_row)
            for entry in (memory.entries_of(memory.index) if memory.index else ())
            if entry.rows and cut.first_unloaded_row in entry.rows[1:]
        ]
        unseen = [count(len(lost), "entry", "entries")] if lost else []
        unseen += [f"the end of “{entry.title}”" for entry, _ in partly_loaded]
        message = (
            f"MEMORY.md has {size}. Claude Code loads nothing from line {line} on, "
            f"so the agent never sees {' and '.join(unseen) or 'the rest'}."
        )
        evidence = (
            *(f"partly loaded: {entry.id} loses {count(n, 'line')}" for entry, n in partly_loaded),
            *(f"not loaded: {entry.id}" for entry in lost),
        )
        yield Finding(
            CHECK.name,
            Severity.ERROR,
            (INDEX_NAME,),
            message,
            evidence or (size,),
            # Which lines stop being loaded at each start is a judgement.
            fixes=(Fix(_SLIM, Slim(), loses_nothing=False),),
            at=(path, line),
            basis=Basis.FACT,
        )
    elif cut.fullness * 100 >= memory.places.settings.nearly_full_percent:
        message = f"MEMORY.md has {size}. What the agent appends next may not be loaded."
        yield Finding(
            CHECK.name,
            Severity.HINT,
            (INDEX_NAME,),
            message,
            (size,),
            # All of it is loaded today, and slimming would put some of it out of sight.
            fixes=(Fix(_SLIM, Slim()),),
            at=(path, 1),
            basis=Basis.FACT,
        )
