"""How much of MEMORY.md Claude Code loads at start-up."""

import re
from dataclasses import dataclass

from memtriage.memory.document import Document
from memtriage.memory.outline import outline

MAX_LINES = 200
MAX_UNITS = 25_000


@dataclass(frozen=True)
class Cutoff:
    lines: int = 0  # as the client counts them: without frontmatter, comments and outer blanks
    units: int = 0  # UTF-16 code units
    first_unloaded_row: int | None = None
    loaded_text: str = ""
    stripped_rows: frozenset[int] = frozenset()  # frontmatter and comments

    @property
    def fullness(self) -> float:
        return max(self.lines / MAX_LINES, self.units / MAX_UNITS)

    def loads(self, row: int) -> bool:
        cut = self.first_unloaded_row
        return row not in self.stripped_rows and (cut is None or row < cut)


def units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def cutoff(index: Document) -> Cutoff:
    if Cutoff not in index.cache:
        index.cache[Cutoff] = _measure(index)
    found: Cutoff = index.cache[Cutoff]
    return found


def _measure(index: Document) -> Cutoff:
    kept = _without_comments(index)
    stripped = frozenset(range(len(index.lines))) - kept.keys()
    filled = [row for row, line in kept.items() if line.strip()]
    if not filled:
        return Cutoff(stripped_rows=stripped)
    rows = [row for row in kept if filled[0] <= row <= filled[-1]]
    lines = "".join(kept[row] for row in rows).strip().split("\n")
    total, fitting = -1, 0
    for line in lines:
        total += units(line) + 1
        fitting += total <= MAX_UNITS
    fitting = min(fitting, MAX_LINES)
    first_unloaded = rows[fitting] if fitting < len(lines) else None
    return Cutoff(len(lines), total, first_unloaded, "\n".join(lines[:fitting]), stripped)


def _without_comments(index: Document) -> dict[int, str]:
    kept = {row: index.lines[row] for row in range(index.body_row, len(index.lines))}
    if 0 in kept:
        kept[0] = kept[0].removeprefix("\ufeff")
    for block in outline(index) if "<!--" in index.text else ():
        text = index.slice(block.rows)
        if block.kind == "comment" and "-->" in text:
            rest = re.sub(r"(?s)<!--.*?-->", "", text)
            left = re.findall(r".*\n|.+", rest) if rest.strip() else []
            for row in block.rows[: len(block.rows) - len(left)]:
                del kept[row]
            kept.update(zip(block.rows[len(block.rows) - len(left) :], left, strict=True))
    return kept
