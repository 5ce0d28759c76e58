"""Run the checks."""

from collections.abc import Callable, Collection, Iterable

from memtriage.checks import (
    conflict,
    duplicate,
    incomplete,
    index_overflow,
    low_value,
    over_general,
    perishable,
    unreadable,
)
from memtriage.checks.finding import Finding, Severity
from memtriage.errors import Refusal
from memtriage.memory.model import Memory

# The most harmful first.
CHECKS: dict[str, Callable[[Memory], Iterable[Finding]]] = {
    "unreadable": unreadable.check,
    "index-overflow": index_overflow.check,
    "conflict": conflict.check,
    "duplicate": duplicate.check,
    "perishable": perishable.check,
    "over-general": over_general.check,
    "low-value": low_value.check,
    "incomplete": incomplete.check,
}


def run_checks(memory: Memory, only: Collection[str] | None = None) -> list[Finding]:
    """Errors, then warnings, then hints."""
    findings = [
        finding
        for name, check in CHECKS.items()
        if only is None or name in only
        for finding in check(memory)
    ]
    return sorted(findings, key=lambda finding: list(Severity).index(finding.severity))


def chosen_checks(only: Collection[str], skip: Collection[str]) -> list[str]:
    for name in (*only, *skip):
        if name not in CHECKS:
            raise Refusal(f"There is no check {name}. Choose from {', '.join(CHECKS)}.")
    return [name for name in only or CHECKS if name not in skip]
