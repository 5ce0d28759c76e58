"""A dismissed finding stays away until the text that it is about changes."""

import hashlib
import re
from collections.abc import Iterable

from memtriage.checks.finding import Finding
from memtriage.intents import Dismiss
from memtriage.memory import state
from memtriage.memory.derived import per_memory
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory
from memtriage.text.plain import plain

DISMISSED = "dismissed"
# Their evidence counts days and lines, which grow while the fault stays the same.
_KNOWN_BY_ABOUT = ("work-shape", "bank-shape", "log-rewritten")
_HEADING = re.compile(r"\A#{1,6} .*\n(?=\s*\S)|^#{1,6} ", re.MULTILINE)


def dismissal(memory: Memory, finding: Finding) -> Dismiss:
    return Dismiss(finding.check, finding.entries, _fingerprint(memory, finding))


def without_dismissed(memory: Memory, findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if not is_dismissed(memory, finding)]


def is_dismissed(memory: Memory, finding: Finding) -> bool:
    prints = _fingerprints_by_check(memory).get(finding.check)
    return prints is not None and _fingerprint(memory, finding) in prints


@per_memory
def _fingerprints_by_check(memory: Memory) -> dict[str, set[str]]:
    prints: dict[str, set[str]] = {}
    for record in state.records(memory, DISMISSED, "check", "fingerprint"):
        prints.setdefault(record["check"], set()).add(record["fingerprint"])
    return prints


def _fingerprint(memory: Memory, finding: Finding) -> str:
    """Of texts, not of ids, so that it holds when an entry moves."""
    if finding.check in _KNOWN_BY_ABOUT:
        return _hashed([finding.check, finding.about, *finding.entries])
    entries = [memory.by_id[name] for name in finding.entries if name in memory.by_id]
    # The evidence of a whole file begins with a line number, which shifts.
    facts = [*finding.entries, *(line.partition(": ")[2] or line for line in finding.evidence)]
    texts = sorted(map(_text, entries)) or facts
    return _hashed([finding.check, finding.about, *texts])


def _hashed(texts: list[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:16]


def _text(entry: Entry) -> str:
    """Without what a move rewrites: headings, link targets, a description taken from the text."""
    body = " ".join(
        plain(line) for line in _HEADING.sub("", entry.body).split("\n") if line.strip()
    )
    description = plain(entry.description)
    return body if description.rstrip("…") in body else f"{description} {body}"
