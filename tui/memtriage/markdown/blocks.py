"""The blocks of a Markdown text, with the rows that they span, as markdown-it-py reads them."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple
from zlib import crc32

from memtriage.base.deferred import deferred

if TYPE_CHECKING:
    import markdown_it
    from markdown_it.token import Token
else:
    markdown_it = deferred("markdown_it")

BULLET = r"(?:[-*+]|\d+[.)])"  # for use in a pattern
LIST_ITEM = re.compile(rf"\ufeff?\s*{BULLET} ")
BlockKind = Literal[
    "heading", "paragraph", "item", "code", "table", "quote", "comment", "html", "ruler"
]
_KINDS: dict[str, BlockKind] = {
    "heading_open": "heading",
    "paragraph_open": "paragraph",
    "list_item_open": "item",
    "fence": "code",
    "code_block": "code",
    "table_open": "table",
    "blockquote_open": "quote",
    "html_block": "html",
    "hr": "ruler",
}
# After a blank row, text at the margin ends every block but a fence or HTML. Only a list goes on.
_AT_THE_MARGIN = re.compile(r"\n\n(?=\S)")
_WORDS_AT_THE_MARGIN = re.compile(r"\n\n(?=((?:#|\*\*\w|[^\W\d_]).{0,40}))")
_STARTS_IN_A_PIECE = 64  # on average
_SIGN_OF_CODE = re.compile(r"```|~~~|<!--|\t|\n {0,3}<")


class Block(NamedTuple):
    """One block. A list is not a block, but each of its items is. Rows count from 0."""

    kind: BlockKind
    rows: range  # without the blank rows after it
    text: str = ""  # of a heading, a paragraph or code; for an item, its first paragraph
    level: int = 0  # of a heading
    children: "tuple[Block, ...]" = ()  # of an item or a quote
    list_row: int | None = None  # the first row of the list that an item belongs to
    is_step: bool = False  # an item of a numbered list
    fence: str = ""  # the marks that open fenced code
    is_unclosed: bool = False  # a fence or a comment that takes in whatever is written after it
    cells: tuple[tuple[str, ...], ...] = ()  # of a table, row by row, with the header first


def parse(text: str, hidden: Container[int] = ()) -> tuple[Block, ...]:
    """The outermost blocks of a text. Hidden rows, such as frontmatter, are read as blank."""
    lines = _with_plain_line_ends(text).split("\n")
    return _parse_in_pieces("\n".join("" if row in hidden else x for row, x in enumerate(lines)))


def code_blocks(text: str) -> Iterator[tuple[range, bool]]:
    """The rows of each block of code or comment, at any depth, and whether it is a comment.

    Only the pieces of the text that may hold one are parsed.
    """
    text = _with_plain_line_ends(text)
    cuts = [found.end() for found in _AT_THE_MARGIN.finditer(text)]
    for row, blocks in _pieces(text, cuts, _may_hold_code):
        for block in walk(blocks):
            if block.kind in ("code", "comment"):
                yield range(row + block.rows.start, row + block.rows.stop), block.kind == "comment"


def _may_hold_code(piece: str) -> bool:
    """Only such a piece can also go on past a blank row at the margin."""
    return "    " in piece or _SIGN_OF_CODE.search(f"\n{piece}") is not None


def _with_plain_line_ends(text: str) -> str:
    text = text.removeprefix("\ufeff").removesuffix("\n") + "\n"
    return re.sub(r"(?<!\r)\r++\n", "\n", text).replace("\r", " ") if "\r" in text else text


@lru_cache(maxsize=4)
def _parse_in_pieces(text: str) -> tuple[Block, ...]:
    """A change reads many versions of one text, and only the pieces that differ are parsed again.

    The words at a place decide whether the text is cut there, so an edit moves no other cut.
    """
    cuts = [
        found.end()
        for found in _WORDS_AT_THE_MARGIN.finditer(text)
        if crc32(found[1].encode(errors="replace")) % _STARTS_IN_A_PIECE == 0
    ]
    pieces = _pieces(text, cuts, is_wanted=bool)
    return tuple(block for row, blocks in pieces for block in _moved_down(blocks, row))


def _pieces(
    text: str, cuts: list[int], is_wanted: Callable[[str], bool]
) -> Iterator[tuple[int, tuple[Block, ...]]]:
    """The first row and the blocks of each wanted piece. A cut inside a block is passed over."""
    start = row = earliest_end = 0
    for end in (*cuts, len(text)):
        if end < earliest_end:
            continue
        source = text[start:end]
        blocks = _parse_piece(source) if is_wanted(source) else ()
        if blocks:
            if end < len(text) and (blocks[-1].is_unclosed or blocks[-1].kind == "html"):
                # The last block may go on. Doubling the piece keeps the time linear.
                earliest_end = min(2 * end - start, len(text))
                continue
            yield row, blocks
        start, row = end, row + source.count("\n")


@lru_cache(maxsize=512)
def _parse_piece(text: str) -> tuple[Block, ...]:
    return _read_blocks(iter(_parser().parse(text)), text.split("\n")[:-1])


@cache
def _parser() -> "markdown_it.MarkdownIt":
    # Link definitions stay paragraphs, so that every row with text belongs to a block.
    return markdown_it.MarkdownIt("commonmark").enable("table").disable(["inline", "reference"])


def _moved_down(blocks: tuple[Block, ...], rows: int) -> tuple[Block, ...]:
    if not rows:
        return blocks
    return tuple(
        block._replace(
            rows=range(block.rows.start + rows, block.rows.stop + rows),
            children=block.children and _moved_down(block.children, rows),
            list_row=None if block.list_row is None else block.list_row + rows,
        )
        for block in blocks
    )


def walk(blocks: Sequence[Block]) -> Iterator[Block]:
    """Every block at any depth, in the order of the text."""
    for block in blocks:
        yield block
        yield from walk(block.children)


def _read_blocks(
    tokens: "Iterator[Token]", lines: list[str], parent: "Token | None" = None
) -> tuple[Block, ...]:
    """Consume tokens up to the one that closes `parent`."""
    blocks: list[Block] = []
    for token in tokens:
        if token.nesting < 0:
            break
        if token.type.endswith("_list_open"):
            blocks += _read_blocks(tokens, lines, token)
        else:
            blocks.append(_read_block(token, tokens, lines, parent))
    return tuple(blocks)


def _read_block(
    token: "Token", tokens: "Iterator[Token]", lines: list[str], parent: "Token | None"
) -> Block:
    kind, rows = _KINDS[token.type], _rows(token, lines)
    if kind == "quote":
        return Block(kind, rows, children=_read_blocks(tokens, lines, token))
    if kind == "item" and parent and parent.map:
        children = _read_blocks(tokens, lines, token)
        text = children[0].text if children and children[0].kind == "paragraph" else ""
        is_step = parent.type == "ordered_list_open"
        return Block(kind, rows, text, children=children, list_row=parent.map[0], is_step=is_step)
    if token.type == "fence" and token.map:
        is_unclosed = token.content.count("\n") == token.map[1] - token.map[0] - 1
        return Block(kind, rows, token.content, fence=token.markup, is_unclosed=is_unclosed)
    if kind == "html" and token.content.lstrip().startswith("<!--"):
        return Block("comment", rows, token.content, is_unclosed="-->" not in token.content)
    if kind == "table":
        cells = _read_cells(tokens)
        return Block(kind, rows, " ".join(cell for row in cells for cell in row), cells=cells)
    text = _read_text(token, tokens) if token.nesting else token.content
    return Block(kind, rows, text, level=int(token.tag[1]) if kind == "heading" else 0)


def _read_cells(tokens: "Iterator[Token]") -> tuple[tuple[str, ...], ...]:
    """Consume a table."""
    rows: list[list[str]] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.content)
    return tuple(map(tuple, rows))


def _read_text(opening: "Token", tokens: "Iterator[Token]") -> str:
    """Consume a heading or a paragraph."""
    texts = []
    for token in tokens:
        if token.nesting < 0 and token.level == opening.level:
            break
        if token.type == "inline":
            texts.append(token.content)
    return " ".join(texts)


def _rows(token: "Token", lines: list[str]) -> range:
    start, stop = token.map or (0, 0)
    stop = min(stop, len(lines))
    while stop > start + 1 and not lines[stop - 1].strip():
        stop -= 1
    return range(start, stop)
