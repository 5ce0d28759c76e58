"""The pages of a review."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from memtriage.app.review.consequences import unread
from memtriage.app.review.figures import Figures
from memtriage.app.review.groups import group_name
from memtriage.base.display import count
from memtriage.checks.dismissals import dismissal
from memtriage.checks.finding import Finding, Fix
from memtriage.judge.verdict import Basis
from memtriage.markdown.plain import clip
from memtriage.memory.context_text import context_text, entries_with_context
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory
from memtriage.memory.state import parked_views
from memtriage.ui.render.markdown import Prose
from memtriage.ui.render.parts import Parts, indented, titled_line
from memtriage.ui.render.preview import context_parts, finding_parts
from memtriage.ui.render.side_by_side import conflicting_words, entry_heading, side_by_side
from memtriage.ui.styling.text import Piece, styled

_CHOICES_WIDTH = 74  # what a card has room for in a terminal of 80 columns
CELLS = 12
LABEL_WIDTH = 30
_QUOTED_TITLE = re.compile(r"(?<=“)[^“”]+(?=”)")
_PLURALS = {Basis.FACT: "facts", Basis.GUESS: "guesses", Basis.READING: "readings"}


def progress_title(done: int, left: int) -> str:
    filled = CELLS * done // (done + left)
    return f"{done + 1} of {done + left}  {'█' * filled}{'░' * (CELLS - filled)}"


def rest_title(waiting: Sequence[Finding]) -> str:
    has_reading = any(card.basis is Basis.READING for card in waiting)
    return f"  only {'unsure cards' if has_reading else 'guesses'} from here on"


def left_out_title(left_out: str) -> str:
    return f"  {left_out} left out" if left_out else ""


def left_out_parts(left_out: str) -> Parts:
    if left_out:
        yield styled(
            f"\nThe review left out {left_out}. "
            "The list marks them with a question mark, and rejecting one makes room for "
            "another in the next review."
        )


def unread_parts(memory: Memory, before: Collection[str]) -> Parts:
    """`before` holds the ids of the entries that awaited a reading when the review was opened."""
    if changed := unread(memory) - set(before):
        yield styled(
            f"\nThe review has written {count(len(changed), 'entry', 'entries')} whose new text "
            "the model has not read. After you close this page, ",
            ("M", "key"),
            " has it read what is new or changed.",
        )


def enter_parts(reason: str | None, *, can_accept: bool) -> Parts:
    """Say what Enter does. `reason` is why it changes nothing."""
    if reason is None:
        yield styled(("Enter", "key"), (" applies the fix, which loses nothing.", "success"))
        return
    accepting: list[Piece] = [" ", ("a", "key"), (" accepts.", "muted")] if can_accept else []
    yield styled(("Enter", "key"), (f" changes nothing: {reason}.", "muted"), *accepting)


def group_parts(memory: Memory, group: Sequence[Finding]) -> Parts:
    is_fact = group[0].basis is Basis.FACT
    name = f"These {group_name(group)}" if is_fact else f"What about these {group_name(group)}?"
    yield styled((name, "bold"), (f" ({_PLURALS[group[0].basis]})", "muted"))
    for card in group:
        yield styled("\n", _titles(memory, card))
        for entry in entries_with_context(memory, card.entries[:2]):
            yield indented((context_text(entry), "muted"))
        yield indented(card.message)
        yield from (indented((" ".join(line.split()), "muted")) for line in card.evidence[:1])
        yield from (indented((f"→ {fix.label}", "accent")) for fix in card.fixes[:1])


def _titles(memory: Memory, card: Finding) -> Text:
    titles = [memory.by_id[n].title if n in memory.by_id else n for n in card.entries[:3]]
    return styled((" + ".join(titles), "bold"))


def card_parts(memory: Memory, card: Finding) -> Parts:
    """The question, then the texts that it is about, each under its title."""
    entries = [memory.by_id[name] for name in card.entries if name in memory.by_id]
    fingerprint = dismissal(memory, card).fingerprint
    is_pair = len(entries) == 2 and card.check in ("duplicate", "conflict")
    quotes = conflicting_words(card) if is_pair else ()
    evidence = () if quotes else tuple(_with_titles(line, entries) for line in card.evidence)
    card = replace(card, message=_newer_by_title(card.message, entries), evidence=evidence)
    if not entries:
        yield _titles(memory, card)
    if len(entries) == 1:  # In a low window, the evidence would push it out of sight.
        yield entry_heading(entries[0], "  ")
    # A pair's evidence quotes the two texts, which must get the room themselves.
    yield from finding_parts(replace(card, evidence=()) if is_pair else card, evidence=200)
    if views := parked_views(memory).get(fingerprint):
        yield styled(("Parked in a pair review. ", "accent"), views)
    if is_pair:
        yield from side_by_side(entries[0], entries[1], card.marks, quotes)
        quoting = tuple(f"{entry.id}: " for entry in entries)  # The columns have those words.
        remarks = (line for line in card.evidence if not line.startswith(quoting))
        yield from (indented((" ".join(line.split()), "muted")) for line in remarks)
        return
    # Every memo of a group is merged, so every one is shown.
    for entry in entries if card.check == "duplicate" else entries[:3]:
        yield entry_heading(entry, "  ") if len(entries) > 1 else styled()
        yield from context_parts(entry)
        yield Prose(entry.body, card.marks)


def _newer_by_title(message: str, entries: Sequence[Entry]) -> str:
    for entry in entries:
        title = clip(entry.title, LABEL_WIDTH)
        message = message.replace(f" {entry.id} is the newer", f" “{title}” is the newer")
    return message


def _with_titles(evidence: str, entries: Sequence[Entry]) -> str:
    """The id of a part is long, and says less than its title."""
    for entry in entries:
        if entry.is_part:
            evidence = evidence.replace(f"{entry.id}:", f"{clip(entry.title, LABEL_WIDTH)}:")
    return evidence


def change_parts(
    fixes: Sequence[Fix], proposed: Fix | None, change: Sequence[RenderableType]
) -> Parts:
    """The proposed fix and what it changes or asks for.

    The other fixes stand beside it if they fit on its row, and otherwise below its change.
    """
    choices = [
        styled((f"{number} ", "key"), (fix.label, "bold"), (" ← proposed", "accent"))
        if fix is proposed
        else styled((f"{number} ", "key"), _with_short_titles(fix.label))
        for number, fix in enumerate(fixes, 1)
    ]
    row, others = Text("   ").join(choices), []
    title = "The change" if fixes or change else "There is no automatic fix"
    if len(fixes) > 1 and row.cell_len > _CHOICES_WIDTH:
        row, others = choices.pop(fixes.index(proposed or fixes[0])), choices
        title += f", and below it {count(len(others), 'other fix', 'other fixes')}"
    yield titled_line(title)
    if row:
        yield row
    for ask in proposed.asks if proposed else ():
        yield styled((f"It asks: {ask.prompt}", "muted"))
    yield from change
    yield from others


def _with_short_titles(label: str) -> str:
    """Only the quoted titles are clipped, because the other words say what the choice does."""
    return _QUOTED_TITLE.sub(lambda title: clip(title[0], LABEL_WIDTH), label)


def before_and_after(before: Figures, after: Figures) -> Table:
    table = Table.grid("", Column(justify="right"), Column(justify="right"), "", padding=(0, 3))
    table.add_row("", styled(("Before", "heading")), styled(("After", "heading")))
    for name, number in after.items():
        was = before.get(name, number)
        difference = "" if number == was else f"{number - was:+,}"
        table.add_row(name, f"{was:,}", f"{number:,}", styled((difference, "accent")))
    return table
