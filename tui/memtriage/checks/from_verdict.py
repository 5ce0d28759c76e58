"""Turn a verdict into a finding, and its quotes into lines of evidence."""

from memtriage.checks.finding import Finding, Fix, Severity
from memtriage.judge.verdict import Verdict
from memtriage.markdown.plain import clip, plain
from memtriage.secrets import mask


def finding_from(
    verdict: Verdict[object],
    evidence: tuple[str, ...],
    fixes: tuple[Fix, ...],
    severity: Severity = Severity.HINT,
) -> Finding:
    """The verdict's label is the name of the check. A sure reading is always a warning."""
    return Finding(
        verdict.label,
        Severity.WARNING if verdict.is_sure_reading else severity,
        verdict.entries,
        verdict.reason,
        evidence,
        verdict.marks,
        fixes,
        basis=verdict.basis,
        confidence=verdict.confidence,
    )


def quoted(verdict: Verdict[object]) -> tuple[str, ...]:
    # A quote is masked before it is clipped, since half a secret is no longer recognised.
    return tuple(f"“{clip(mask(quote.text), 200)}”" for quote in verdict.quotes)


def named_quotes(verdict: Verdict[object]) -> tuple[str, ...]:
    """For a verdict about a pair: each quote after the id of its entry."""
    return tuple(f"{quote.entry}: {clip(plain(quote.text), 160)}" for quote in verdict.quotes)
