"""Two entries in two columns: what they share, then what only one of them says."""

from collections.abc import Sequence
from itertools import zip_longest

from rich.table import Column, Table
from rich.text import Text

from memtriage.checks.finding import Finding
from memtriage.judge.verdicts import compare
from memtriage.markdown.plain import plain
from memtriage.memory.context_text import context_text
from memtriage.memory.entry import Entry
from memtriage.ui.render.parts import Parts
from memtriage.ui.styling.text import styled

MAX_PASSAGES = 150


def entry_heading(entry: Entry, separator: str) -> Text:
    """The title, then the file and the tier. A part's id would only repeat its title."""
    place = f"{entry.path.name}, line {entry.line}" if entry.is_part else entry.id
    return styled((entry.title, "heading"), (f"{separator}{place} · {entry.tier}", "muted"))


def conflicting_words(finding: Finding) -> tuple[str, ...]:
    """One quote for each side of a conflict, or nothing if the evidence is anything else."""
    quotes = tuple(
        line.removeprefix(f"{name}: ")
        for name in finding.entries
        for line in finding.evidence
        if line.startswith(f"{name}: ")
    )
    is_pair = len(quotes) == len(finding.evidence) == 2
    return quotes if finding.check == "conflict" and is_pair else ()


def _take_quoted(quote: str, passages: list[str]) -> str:
    """Remove the passages that a quote repeats, and return the text that stands for both."""
    words = quote.rstrip("….。")
    for passage in passages:
        if words in plain(passage):
            passages.remove(passage)
            return passage
    passages[:] = [each for each in passages if plain(each).rstrip(".。") not in quote]
    return quote


def side_by_side(
    left: Entry, right: Entry, marks: Sequence[str], quotes: Sequence[str] = ()
) -> Parts:
    """`quotes` are the words of each entry that disagree. Their sentences are moved to the top."""

    def cell(sign: str, style: str, passage: str | None) -> Text:
        text = (
            styled((f"{sign} ", "key"), (passage.replace("**", ""), style)) if passage else styled()
        )
        if marks:
            text.highlight_words(marks, "marked", case_sensitive=False)
        return text

    found = compare(left.body, right.body)
    table = Table.grid(
        *(Column(ratio=1, overflow="fold") for _ in "ab"), expand=True, padding=(0, 2)
    )
    headings = [entry_heading(entry, "\n") for entry in (left, right)]
    for heading in headings:  # A long title only repeats the text below it.
        heading.no_wrap, heading.overflow = True, "ellipsis"
    table.add_row(*headings)
    contexts = [context_text(left), context_text(right)]
    if any(contexts):
        table.add_row(*(styled((context, "accent")) for context in contexts))
    only_a, only_b = list(found.only_a), list(found.only_b)
    if quotes:
        clashing = map(_take_quoted, quotes, (only_a, only_b))
        table.add_row(*(cell("≠", "bold", sentence) for sentence in clashing))
    if found.shared:
        table.add_row(styled(("Both say", "bold")), styled())
    shown: set[tuple[int, str]] = set()  # One sentence may match several.
    for pair in found.shared[:MAX_PASSAGES]:
        table.add_row(
            *(cell("=", "muted", None if side in shown else side[1]) for side in enumerate(pair))
        )
        shown.update(enumerate(pair))
    if only_a or only_b:
        table.add_row(*(styled(("Only here" if own else "", "bold")) for own in (only_a, only_b)))
    for ours, theirs in zip_longest(only_a[:MAX_PASSAGES], only_b[:MAX_PASSAGES]):
        table.add_row(cell("+", "", ours), cell("+", "", theirs))
    yield table
