"""A memo that something other than memtriage has deleted."""

import hashlib
from collections.abc import Iterator

from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.checks.former_stores import store_that_moved_along
from memtriage.intents import RestoreMemo
from memtriage.judge.verdict import Basis
from memtriage.memory.model import Memory
from memtriage.secrets import values_of

CHECK = Check(
    name="deleted",
    rank=15,
    severity="warning",
    finds="A memo that something other than memtriage has deleted",
    fixes="Restore it with its pointer. It stays until you do, or dismiss it",
)


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    if inputs.deleted and have_only_moved(memory):
        return
    for memo in inputs.deleted:
        if memory.places.memory / memo.id not in memory.documents:
            yield deletion(memory, memo)


def have_only_moved(memory: Memory) -> bool:
    """Whether the missing memos went along with their project. `moved-project` says where."""
    return store_that_moved_along(memory.places) is not None


def deletion(memory: Memory, memo: RestoreMemo) -> Finding:
    """Stored dismissals depend on the exact evidence and `about`."""
    secrets = memory.secrets.including(values_of(memo.text))
    return Finding(
        CHECK.name,
        Severity.WARNING,
        (memo.id,),
        f"{memo.id} has been deleted, and not by memtriage, which still has a copy.",
        (f"its pointer was: {secrets.mask(memo.pointer)}",) if memo.pointer else (),
        # Enter does not restore it, as it may have been deleted on purpose.
        fixes=(Fix("Restore it", memo, loses_nothing=False),),
        at=(memory.places.memory / memo.id, 1),
        about=hashlib.sha256(memo.text.encode(errors="replace")).hexdigest(),
        basis=Basis.FACT,
    )
