"""Find the checks, and run them.

Each module in kinds/ is one check. It defines `CHECK = Check(...)` and a function
`check(inputs)` that yields Findings. After adding or changing one, run `make checks-table`.
"""

import pkgutil
from collections.abc import Callable, Collection, Iterable
from functools import cache
from importlib import import_module

from memtriage.base.errors import Refusal
from memtriage.checks import kinds
from memtriage.checks.check import Check, Inputs
from memtriage.checks.dismissals import without_dismissed
from memtriage.checks.finding import Finding, Severity
from memtriage.checks.kinds.conflict_markers import without_conflicted
from memtriage.judge.verdict import Basis


@cache
def all_checks() -> dict[Check, Callable[[Inputs], Iterable[Finding]]]:
    """Each check with its function, in the order of their ranks."""
    names = [module.name for module in pkgutil.iter_modules(kinds.__path__)]
    modules = [import_module(f"{kinds.__name__}.{name}") for name in names]
    modules.sort(key=lambda module: module.CHECK.rank)
    return {module.CHECK: module.check for module in modules}


def run_checks(inputs: Inputs, only: Collection[str] | None = None) -> list[Finding]:
    """Return errors, then warnings, then hints, without those that are dismissed.

    Within one severity, readings come first.
    """
    findings: list[Finding] = []
    for check, find in all_checks().items():
        if only is None or check.name in only:
            findings += find(inputs)
    findings = without_dismissed(inputs.memory, without_conflicted(inputs.memory, findings))
    return sorted(findings, key=_order)


def _order(finding: Finding) -> tuple[int, bool]:
    return list(Severity).index(finding.severity), finding.basis is not Basis.READING


def chosen_checks(only: Collection[str], skip: Collection[str]) -> list[str]:
    known = [check.name for check in all_checks()]
    for name in (*only, *skip):
        if name not in known:
            raise Refusal(f"There is no check {name}. Choose from {', '.join(known)}.")
    return [name for name in only or known if name not in skip]
