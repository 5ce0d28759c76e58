"""The headings and captions around a pointer, which leave and return with it."""

from memtriage.changes.editing import carry, splice
from memtriage.changes.editing.removal import own_rows, table_head
from memtriage.files.document import Document
from memtriage.files.sections import headings
from memtriage.markdown.blocks import Block, parse
from memtriage.markdown.context import is_caption
from memtriage.markdown.plain import plain
from memtriage.markdown.render import shortened_label

FOLLOWING_RECORDED = 5


def thinned(document: Document, row: int) -> Document:
    """A copy that parses quickly: runs of pointers are blank, except for those around a row."""
    is_item = [line.startswith(("- [", "* [")) for line in (*document.lines, "")]
    lines = [
        "\n" if abs(at - row) > 1 and is_item[at - 1] and is_item[at] and is_item[at + 1] else line
        for at, line in enumerate(document.lines)
    ]
    return Document(document.path, "".join(lines))


def lines_over(document: Document, row: int) -> tuple[str, ...]:
    """The headings, captions and parent items of a row, each with the blank line below it."""
    context = carry.context_of(document, row)
    blocks = (*context.headings, *filter(is_caption, context.lead_ins), *context.parents)
    lines = []
    for block in blocks:
        gap = "" if document.lines[own_rows(block).stop].strip() else "\n"
        lines.append(_source(document, block) + gap)
    if head := table_head(document, row):
        lines.append(_source(document, Block("table", head)))
    return tuple(lines)


def count_same_headings(document: Document, over: tuple[str, ...]) -> int:
    """How many of the file's headings are written like the last of these lines."""
    return sum(_source(document, h) == over[-1].rstrip() for h in headings(document)) if over else 0


def lines_after(document: Document, row: int) -> tuple[str, ...]:
    """The next headings and captions, which show where an emptied section stood."""
    blocks = [b for b in _dividers(document) if b.rows.start > row][:FOLLOWING_RECORDED]
    return tuple(_source(document, block) for block in blocks)


def labels(over: tuple[str, ...]) -> list[str]:
    blocks = [block for source in over for block in parse(source.lstrip())[:1]]
    return [shortened_label(plain(block.text)) for block in blocks if block.kind != "table"]


def has_caption(document: Document, row: int) -> bool:
    return any(map(is_caption, document.context_at(row).lead_ins))


def first_divider(document: Document, rows: range) -> int | None:
    """The row of the first heading or caption in these rows."""
    return next((b.rows.start for b in _dividers(document) if b.rows.start in rows), None)


def with_missing_context(
    document: Document, line: str, over: tuple[str, ...], after: tuple[str, ...], twins: int
) -> tuple[int, str] | None:
    """The row and the text with a line below its missing context. None if none is missing."""
    scope = range(document.body_row, len(document.lines))
    if over and _level(over[0]) != 1 and document.blocks and document.blocks[0].level == 1:
        scope = range(document.blocks[0].rows.stop, scope.stop)  # below the file's title
    for position, source in enumerate(over):
        inner = _scope_of(document, source, scope)
        is_lost_twin = position == len(over) - 1 and count_same_headings(document, over) < twins
        if inner is None or is_lost_twin:
            return _inserted(document, [*over[position:], line], scope, after)
        scope = inner
    return None


def _scope_of(document: Document, source: str, scope: range) -> range | None:
    """The rows below a heading, caption or item that is found in these rows."""
    level, first = _level(source), source.partition("\n")[0].strip()
    rows = [h.rows.start for h in headings(document) if h.level == level] if level else scope
    found = (r for r in rows if r in scope and document.slice(range(r, r + 1)).strip() == first)
    if (row := next(found, None)) is None:
        return None
    ends = (h for h in headings(document) if h.rows.start > row and h.level <= (level or 6))
    return range(row + 1, next((h.rows.start for h in ends), scope.stop))


def _inserted(
    document: Document, sources: list[str], scope: range, after: tuple[str, ...]
) -> tuple[int, str]:
    level = _level(sources[0])
    dividers = [block for block in _dividers(document) if block.rows.start in scope]
    if level:  # Before a caption or a deeper heading, it would take over what they introduce.
        places = [b for b in dividers if 0 < b.level <= level and _source(document, b) in after]
    else:
        places = [b for b in dividers if b.level or _source(document, b) in after]
    row = places[0].rows.start if places else scope.stop
    text = "\n".join(sources)
    return row, splice.with_block(document, row, text)


def _dividers(document: Document) -> list[Block]:
    return [b for b in document.blocks if b.level or (b.kind == "paragraph" and is_caption(b))]


def _level(source: str) -> int:
    return next((block.level for block in parse(source)), 0)


def _source(document: Document, block: Block) -> str:
    return document.slice(own_rows(block)).replace("\r\n", "\n").rstrip()
