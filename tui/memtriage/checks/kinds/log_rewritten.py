"""A log whose earlier lines differ from what git or memtriage last saw."""

from collections.abc import Iterator
from os.path import commonprefix

from memtriage.base.display import count
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Ask, Finding, Fix, Severity
from memtriage.intents import AppendLog
from memtriage.judge.verdict import Basis
from memtriage.markdown.plain import clip
from memtriage.work.log import CORRECTION
from memtriage.work.log_audit import MAX_BYTES
from memtriage.work.log_changes import Change
from memtriage.work.task import LOG

CHECK = Check(
    name="log-rewritten",
    rank=20,
    severity="warning",
    finds="A log whose earlier lines differ from git's last commit or from what memtriage last saw",
    fixes="Log what was changed. It stays until the lines are back or you dismiss it",
)


SHOWN_CHANGES = 5
SHOWN_LINES = 4  # of each side of one change
WIDTH = 200


def check(inputs: Inputs) -> Iterator[Finding]:
    memory = inputs.memory
    for task in memory.tasks:
        audit, path = inputs.log_audits[task.id], task.log.path if task.log else task.folder / LOG
        if task.log and task.log.size > MAX_BYTES:
            message = (
                f"The log of {task.name} is over the limit of {MAX_BYTES // 10**6} MB, so it is "
                "not checked for rewritten lines or secrets."
            )
            size = (f"{task.log.size:,} bytes",)
            yield Finding(
                CHECK.name,
                Severity.HINT,
                (task.id,),
                message,
                size,
                at=(path, 1),
                basis=Basis.FACT,
            )
        if not audit.changes:
            continue
        shown = audit.changes[-SHOWN_CHANGES:]
        evidence = [line for change in shown for line in _difference(change)]
        if hidden := audit.gone_count + audit.new_count - len(evidence):
            evidence.append(f"and {count(hidden, 'more line')}")
        what = (
            f"{count(audit.gone_count, 'line')} changed or removed"
            if audit.gone_count
            else f"{count(audit.new_count, 'line')} put in between"
        )
        why = Ask("text", "What was changed, and why?")
        yield Finding(
            CHECK.name,
            Severity.WARNING,
            (task.id,),
            f"The log of {task.name} differs from {audit.source}: {what}. The next agent takes it "
            "for what happened. Put the lines back, and correct them with a new line.",
            tuple(evidence),
            fixes=(Fix("Log what was changed", AppendLog(task.id, CORRECTION, ""), (why,)),),
            at=(path, shown[0].line),
            about=audit.digest,
            basis=Basis.FACT,
        )


def _difference(change: Change) -> Iterator[str]:
    """Long lines are shown from where they begin to differ."""
    gone, new = change.gone[:SHOWN_LINES], change.new[:SHOWN_LINES]
    same = len(commonprefix([*gone, *new])) if gone and new else 0  # noqa: RUF071 (not paths)
    start = same - WIDTH // 4 if same > WIDTH * 3 // 4 else 0
    ellipsis = "…" if start else ""
    for sign, lines in (("-", gone), ("+", new)):
        for line in lines:
            yield f"line {change.line}: {sign} {ellipsis}{clip(line[start:], WIDTH)}"
