"""How much of MEMORY.md Claude Code loads at start-up."""

import re
from typing import NamedTuple

from memtriage.base.caching import per_document
from memtriage.files.document import Document
from memtriage.files.sections import outline

MAX_LINES = 200
MAX_UNITS = 25_000
# The client ends frontmatter at the next three hyphens, even in the middle of a line.
_FRONTMATTER = re.compile(r"(?s)\ufeff?---[ \t]*\r?\n.*?---")
_COMMENT = re.compile(r"(?s)<!--.*?-->")


class Cutoff(NamedTuple):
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


@per_document
def cutoff(index: Document) -> Cutoff:
    remaining = _without_comments(_without_frontmatter(index))
    header = _FRONTMATTER.match(index.text)
    stripped = frozenset(
        row
        for row, line in enumerate(index.lines)
        if (line.strip() and not remaining.get(row, "").strip())
        or (header and index.offsets[row + 1] < header.end())
    )
    filled = [row for row, line in remaining.items() if line.strip()]
    if not filled:
        return Cutoff(stripped_rows=stripped)
    rows = [row for row in remaining if filled[0] <= row <= filled[-1]]
    lines = "".join(remaining[row] for row in rows).strip().split("\n")
    total, fitting = -1, 0
    for line in lines:
        total += units(line) + 1
        if total <= MAX_UNITS:
            fitting += 1
    fitting = min(fitting, MAX_LINES)
    first_unloaded = rows[fitting] if fitting < len(lines) else None
    # Only a first line that is too long by itself is cut in the middle.
    loaded = "\n".join(lines[: max(fitting, 1)]).encode("utf-16-le")[: 2 * MAX_UNITS]
    return Cutoff(len(lines), total, first_unloaded, loaded.decode("utf-16-le", "ignore"), stripped)


def sent_text(document: Document) -> str:
    """What the client sends of an instruction file: all but frontmatter and block comments."""
    return "".join(_without_comments(_without_frontmatter(document)).values()).strip()


def _without_frontmatter(index: Document) -> Document:
    """Blank lines take its place, so that rows keep their numbers."""
    header = _FRONTMATTER.match(index.text)
    if not header:
        return index
    return Document(
        index.path, "\n" * header[0].count("\n") + index.text[header.end() :].lstrip(" ")
    )


def _without_comments(body: Document) -> dict[int, str]:
    remaining = dict(enumerate(body.lines))
    has_comment = False
    for block in outline(body) if "<!--" in body.text else ():
        comments, end, after = body.slice(block.rows).rpartition("-->")
        is_behind_bom = block.rows.start == 0 and body.text.startswith("\ufeff")
        if block.kind != "comment" or not end or is_behind_bom:
            continue
        has_comment = True
        rest = _COMMENT.sub("", comments + end) + after
        left = Document(body.path, rest).lines if rest.strip() else []
        first_left = block.rows.stop - len(left)
        for row in range(block.rows.start, first_left):
            del remaining[row]
        remaining.update(enumerate(left, first_left))
        row = block.rows.stop
        while not left and remaining.get(row) in ("\n", "\r\n"):  # Empty lines go with the comment.
            del remaining[row]
            row += 1
    if 0 in remaining:
        remaining[0] = remaining[0].removeprefix("\ufeff")
    if has_comment:  # The client then rebuilds the text, with plain line ends.
        return {row: line.replace("\r\n", "\n") for row, line in remaining.items()}
    return remaining
