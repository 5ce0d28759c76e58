"""Two entries in two columns: what they share, then what only one of them says."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from memtriage.memory.entry import Entry
from memtriage.text.similarity import compare
from memtriage.ui.ink import ink

MAX_PASSAGES = 150


def side_by_side(left: Entry, right: Entry, marks: Sequence[str]) -> Iterator[RenderableType]:
    def cell(sign: str, style: str, passage: str | None) -> Text:
        text = ink((f"{sign} ", "key"), (passage.replace("**", ""), style)) if passage else ink()
        if marks:
            text.highlight_words(marks, "marked", case_sensitive=False)
        return text

    def heading(entry: Entry) -> Text:
        return ink((entry.title, "heading"), (f"\n{entry.id} · {entry.tier}", "muted"))

    found = compare(left.body, right.body)
    table = Table.grid(
        *(Column(ratio=1, overflow="fold") for _ in "ab"), expand=True, padding=(0, 2)
    )
    table.add_row(heading(left), heading(right))
    if found.shared:
        table.add_row(ink(("\nBoth say", "bold")), ink())
    for ours, theirs in found.shared[:MAX_PASSAGES]:
        table.add_row(cell("=", "muted", ours), cell("=", "muted", theirs))
    if found.only_a or found.only_b:
        table.add_row(
            *(ink(("\nOnly here" if own else "", "bold")) for own in (found.only_a, found.only_b))
        )
    for ours, theirs in zip_longest(found.only_a[:MAX_PASSAGES], found.only_b[:MAX_PASSAGES]):
        table.add_row(cell("+", "", ours), cell("+", "", theirs))
    yield table
