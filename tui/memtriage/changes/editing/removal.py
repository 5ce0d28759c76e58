"""Remove blocks from a file, and keep the remaining text under its own headings and lead-ins."""

from memtriage.files.document import Document
from memtriage.files.sections import headings
from memtriage.markdown.blocks import Block
from memtriage.markdown.context import is_caption
from memtriage.memory.parts import CAPTION_WIDTH


def with_emptied(document: Document, rows: range) -> range:
    """These rows, with the headings, captions and table head that nothing else stands under."""
    if (head := table_head(document, rows.start)) and head.stop == rows.start:
        table = _block_at(document, head.start, "table")
        rows = table.rows if table and table.rows.stop == rows.stop else rows
    context = document.context_at(rows.start)
    following = next_row(document, rows.stop)
    ruler = None
    if following is not None and _block_at(document, following, "ruler"):
        ruler, following = following, next_row(document, following + 1)
    needed = document.context_at(following).blocks if following is not None else ()
    for block in reversed(context.blocks):
        own = own_rows(block)
        if block in needed or next_row(document, own.stop) != rows.start:
            break
        if not _only_introduces(document, block):
            break
        # The ruler that closed a section would now follow the ruler of the section before.
        rows = range(own.start, ruler + 1 if ruler and block.kind == "heading" else rows.stop)
    return rows


def table_head(document: Document, row: int) -> range:
    """The two rows that open the table whose body holds a row; empty if there is none."""
    tables = (b for b in document.blocks if b.kind == "table" and row in b.rows[2:])
    return next((table.rows[:2] for table in tables), range(0))


def _only_introduces(document: Document, block: Block) -> bool:
    if block.kind != "heading":
        has_link = any(document.row_at(link.span[0]) in own_rows(block) for link in document.links)
        return is_caption(block) and not has_link
    is_title = [heading for heading in headings(document) if heading.level == 1] == [block]
    return not is_title


def needed_below(document: Document, rows: range) -> str:
    """What in these rows is the context of the block after them, and so must stay."""
    row = next_row(document, rows.stop)
    if row is None:
        return ""
    context = document.context_at(row)
    item = _block_at(document, row, "item")
    continues_list = item is not None and item.list_row in rows
    lead_ins = [
        block
        for block in context.lead_ins
        if continues_list or is_caption(block) or _is_short_ending(block, rows)
    ]
    while lead_ins:  # A lead-in that stays needs its own.
        above = document.context_at(lead_ins[-1].rows.start).lead_ins
        if set(above) <= set(lead_ins):
            break
        lead_ins += [block for block in above if block not in lead_ins]
    lead_ins.sort(key=lambda block: block.rows.start)
    paragraphs = [_source(document, b, rows) for b in (*context.headings, *lead_ins)]
    parents = "".join(_source(document, block, rows) for block in context.parents)
    return "\n".join(filter(None, [*paragraphs, parents]))


def _is_short_ending(block: Block, rows: range) -> bool:
    """Whether a short paragraph may belong both to the text above it and to the list below."""
    return block.rows.start > rows.start and len(block.text) <= CAPTION_WIDTH


def would_fall_under_caption(document: Document, rows: range) -> bool:
    """Whether the block after these rows would come under a caption that is not its own."""
    row = next_row(document, rows.stop)
    if row is None:
        return False
    blanked = [*document.lines[: rows.start], "\n" * len(rows), *document.lines[rows.stop :]]
    before = {block.rows for block in document.context_at(row).lead_ins}
    after = Document(document.path, "".join(blanked)).context_at(row).lead_ins
    return any(is_caption(block) and block.rows not in before for block in after)


def own_rows(block: Block) -> range:
    """A block's rows, without those that are nested in it."""
    return block.children[0].rows if block.kind == "item" and block.text else block.rows


def next_row(document: Document, start: int) -> int | None:
    """The first row from here on that is not blank."""
    lines = document.lines
    return next((row for row in range(start, len(lines)) if lines[row].strip()), None)


def _block_at(document: Document, row: int, kind: str) -> Block | None:
    return next((b for b in document.blocks if b.rows.start == row and b.kind == kind), None)


def _source(document: Document, block: Block, rows: range) -> str:
    return document.slice(own_rows(block)) if block.rows.start in rows else ""
