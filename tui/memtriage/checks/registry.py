"""Run the checks."""

from collections.abc import Callable, Collection, Iterable, Mapping

from memtriage.base.errors import Refusal
from memtriage.checks.beside import can_work_beside, start_beside
from memtriage.checks.dismissals import without_dismissed
from memtriage.checks.finding import Finding, Severity
from memtriage.checks.kinds import (
    bank_shape,
    conflict,
    conflict_markers,
    dead_link,
    dead_path,
    duplicate,
    incomplete,
    index_overflow,
    inline_content,
    log_rewritten,
    low_value,
    over_general,
    perishable,
    repeated,
    secret,
    stale_copy,
    unreachable,
    unreadable,
    unverified,
    visible_archive,
    work_shape,
)
from memtriage.memory.model import Memory
from memtriage.work.log_audit import Audit, audit_all

# The most harmful first. The checks of whole logs come before the others.
LOG_CHECKS: dict[str, Callable[[Memory, Mapping[str, Audit]], Iterable[Finding]]] = {
    "secret": secret.check,
    "log-rewritten": log_rewritten.check,
}
_MEMORY_CHECKS: dict[str, Callable[[Memory], Iterable[Finding]]] = {
    "unreadable": unreadable.check,
    "conflict-markers": conflict_markers.check,
    "index-overflow": index_overflow.check,
    "conflict": conflict.check,
    "repeated": repeated.check,
    "stale-copy": stale_copy.check,
    "dead-path": dead_path.check,
    "dead-link": dead_link.check,
    "unreachable": unreachable.check,
    "visible-archive": visible_archive.check,
    "duplicate": duplicate.check,
    "perishable": perishable.check,
    "over-general": over_general.check,
    "inline-content": inline_content.check,
    "unverified": unverified.check,
    "work-shape": work_shape.check,
    "bank-shape": bank_shape.check,
    "low-value": low_value.check,
    "incomplete": incomplete.check,
}
CHECKS = (*LOG_CHECKS, *_MEMORY_CHECKS)
_OF_PAIRS = ("conflict", "duplicate")  # about half of the work
_WORTH_A_SECOND_CORE = 300  # entries


def run_checks(
    memory: Memory, only: Collection[str] | None = None, audits: Mapping[str, Audit] | None = None
) -> list[Finding]:
    """Errors, then warnings, then hints. Without `audits`, logs are held against git alone."""
    names = [name for name in CHECKS if only is None or name in only]
    if audits is None:
        audits = audit_all(memory) if LOG_CHECKS.keys() & names else {}

    def run(chosen: Iterable[str]) -> dict[str, list[Finding]]:
        return {
            name: list(
                LOG_CHECKS[name](memory, audits)
                if name in LOG_CHECKS
                else _MEMORY_CHECKS[name](memory)
            )
            for name in chosen
        }

    apart = [name for name in names if name in _OF_PAIRS]
    if apart and len(memory.entries) >= _WORTH_A_SECOND_CORE and can_work_beside():
        wait_for_apart = start_beside(lambda: run(apart))
        found = run(name for name in names if name not in apart) | wait_for_apart()
    else:
        found = run(names)
    findings = [finding for name in names for finding in found[name]]
    return sorted(
        without_dismissed(memory, conflict_markers.without_conflicted(memory, findings)),
        key=lambda finding: list(Severity).index(finding.severity),
    )


def chosen_checks(only: Collection[str], skip: Collection[str]) -> list[str]:
    for name in (*only, *skip):
        if name not in CHECKS:
            raise Refusal(f"There is no check {name}. Choose from {', '.join(CHECKS)}.")
    return [name for name in only or CHECKS if name not in skip]
