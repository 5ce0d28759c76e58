"""A whole log, read in blocks, with its secrets found and masked."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import normalize

from memtriage.markdown.plain import clip
from memtriage.secrets import MASK, find_secrets, mask, telling_values, without_known

BLOCK_CHARACTERS = 500_000


class Leak(NamedTuple):
    line: int
    kind: str
    text: str  # masked


@dataclass
class MaskedLog:
    # As after split("\n"): the last one is still open, and is empty after a final newline.
    lines: list[str] = field(default_factory=lambda: [""])
    leaks: list[Leak] = field(default_factory=list)
    values: set[str] = field(default_factory=set, repr=False)


def read_lines(source: Iterable[str], masked: list[str], known: Collection[str] = ()) -> MaskedLog:
    """Mask a log, and normalise its line ends, trailing spaces, BOM and Unicode form.

    A block that is the same in an earlier, `masked` version holds no secret, and is not searched.
    `known` has the secrets that other files label.
    """
    log = MaskedLog(values=set(known))
    found: dict[int, str] = {}
    for raw in _blocks(source):
        block = normalize("NFC", raw.removeprefix("\ufeff"))
        line, position = len(log.lines), 0
        lines = _split(block)
        is_known = not lines[-1] and lines[:-1] == masked[line - 1 : line + len(lines) - 2]
        secrets = [] if is_known else find_secrets(block)
        for secret in secrets:
            line, position = line + block.count("\n", position, secret.start), secret.start
            found.setdefault(line, secret.kind)
        log.values |= telling_values(block, secrets)
        log.lines[-1:] = _split(mask(block)) if secrets else lines
    log.lines = without_values(log.lines, log.values)
    log.leaks = [Leak(n, kind, clip(log.lines[n - 1], 160)) for n, kind in found.items()]
    return log


def without_values(lines: list[str], values: Collection[str]) -> list[str]:
    """Mask these values also where they recur without a label."""
    text: str = without_known("\n".join(lines), frozenset(values), MASK) if values else ""
    return text.split("\n") if text else lines


def _blocks(source: Iterable[str]) -> Iterator[str]:
    """Cut before a log line where there is one, so that a key of many lines stays whole."""
    lines: list[str] = []
    size = 0
    for line in source:
        if size > BLOCK_CHARACTERS * (1 if line.startswith("[") else 2):
            yield "".join(lines)
            lines, size = [], 0
        lines.append(line)
        size += len(line)
    yield "".join(lines)


def _split(text: str) -> list[str]:
    return [line.rstrip() for line in text.split("\n")]
