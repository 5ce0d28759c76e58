"""Run the checks."""

from collections.abc import Callable, Collection, Iterable

from memtriage.checks import (
    conflict,
    dead_link,
    dead_path,
    duplicate,
    incomplete,
    index_overflow,
    inline_content,
    low_value,
    over_general,
    perishable,
    repeated,
    secret,
    stale_copy,
    unreachable,
    unreadable,
    unverified,
)
from memtriage.checks.dismissed import without_dismissed
from memtriage.checks.finding import Finding, Severity
from memtriage.errors import Refusal
from memtriage.memory.model import Memory

# The most harmful first.
CHECKS: dict[str, Callable[[Memory], Iterable[Finding]]] = {
    "secret": secret.check,
    "unreadable": unreadable.check,
    "index-overflow": index_overflow.check,
    "conflict": conflict.check,
    "repeated": repeated.check,
    "stale-copy": stale_copy.check,
    "dead-path": dead_path.check,
    "dead-link": dead_link.check,
    "unreachable": unreachable.check,
    "duplicate": duplicate.check,
    "perishable": perishable.check,
    "over-general": over_general.check,
    "inline-content": inline_content.check,
    "unverified": unverified.check,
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
    return sorted(
        without_dismissed(memory, findings),
        key=lambda finding: list(Severity).index(finding.severity),
    )


def chosen_checks(only: Collection[str], skip: Collection[str]) -> list[str]:
    for name in (*only, *skip):
        if name not in CHECKS:
            raise Refusal(f"There is no check {name}. Choose from {', '.join(CHECKS)}.")
    return [name for name in only or CHECKS if name not in skip]
