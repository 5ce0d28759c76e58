"""A dismissed finding stays away until the text that it is about changes."""

import hashlib
import re
from collections.abc import Callable, Iterable
from unicodedata import normalize

from memtriage.base.caching import per_memory
from memtriage.checks.finding import Finding
from memtriage.intents import Dismiss
from memtriage.memory import state
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

DISMISSED = "dismissed"
# Their evidence counts days and lines, which grow while the fault stays the same.
_KNOWN_BY_ABOUT = ("work-shape", "bank-shape", "log-rewritten")
_HEADING = re.compile(r"\A#{1,6} .*\n(?=\s*\S)|^#{1,6} ", re.MULTILINE)
_OUTER_HEADINGS = re.compile(r"\A(?:#{1,6} .*\n+(?=#{1,6} ))+")
_JOINT = re.compile(r"\s*[:;›…]\s*")  # between the pieces of a description that memtriage wrote


def dismissal(memory: Memory, finding: Finding) -> Dismiss:
    return Dismiss(finding.check, finding.entries, _fingerprint(memory, finding, _text))


def without_dismissed(memory: Memory, findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if not is_dismissed(memory, finding)]


def is_dismissed(memory: Memory, finding: Finding) -> bool:
    hashes = _fingerprints_by_check(memory).get(finding.check)
    forms = (_text, _text_before_moving)
    return hashes is not None and any(_fingerprint(memory, finding, f) in hashes for f in forms)


def is_parked(memory: Memory, finding: Finding) -> bool:
    """Whether two reviewers have disagreed on it."""
    parked = state.parked_views(memory)
    return bool(parked) and _fingerprint(memory, finding, _text) in parked


@per_memory
def _fingerprints_by_check(memory: Memory) -> dict[str, set[str]]:
    hashes: dict[str, set[str]] = {}
    for record in state.records(memory, DISMISSED, "check", "fingerprint"):
        hashes.setdefault(record["check"], set()).add(record["fingerprint"])
    return hashes


def _fingerprint(memory: Memory, finding: Finding, text_of: Callable[[Entry], str]) -> str:
    """Hash the entries' texts and not their ids, so that a dismissal holds when they move."""
    if finding.check in _KNOWN_BY_ABOUT:
        return _hashed([finding.check, finding.about, *finding.entries])
    entries = [memory.by_id[name] for name in finding.entries if name in memory.by_id]
    # The evidence of a whole file begins with a line number, which shifts.
    facts = [*finding.entries, *(line.partition(": ")[2] or line for line in finding.evidence)]
    texts = sorted(map(text_of, entries)) or facts
    return _hashed([finding.check, finding.about, *texts])


def _hashed(texts: list[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:16]


def _text(entry: Entry) -> str:
    """Leave out what a move rewrites: headings, link targets and a derived description."""
    body, description = _words(entry.body), _plain(entry.description)
    return body if description.rstrip("…") in body else f"{description} {body}"


def _text_before_moving(entry: Entry) -> str:
    """A part that became a memo gained the headings above it, also in its description."""
    written = " ".join(map(_plain, entry.body.split("\n")))
    if not all(piece in written for piece in _JOINT.split(_plain(entry.description))):
        return _text(entry)
    return _words(_OUTER_HEADINGS.sub("", entry.body))


def _words(body: str) -> str:
    return " ".join(_plain(line) for line in _HEADING.sub("", body).split("\n") if line.strip())


def _plain(line: str) -> str:
    """Stored fingerprints depend on exactly this form, so it is not the one that is shown."""
    line = re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", line[:2000])
    line = re.sub(r"\\([][])", r"\1", line.replace("**", "").replace("`", ""))
    return normalize("NFC", " ".join(line.split()))
