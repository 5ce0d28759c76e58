"""The pages of a review."""

from collections.abc import Iterable, Sequence

from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from memtriage.app.review.figures import Figures
from memtriage.app.review.groups import group_name
from memtriage.checks.dismissals import dismissal
from memtriage.checks.finding import Finding, Fix
from memtriage.intents import Editable, UsesReadersLines
from memtriage.judge.verdict import Basis
from memtriage.memory.context_text import context_text, entries_with_context
from memtriage.memory.model import Memory
from memtriage.memory.state import parked_views
from memtriage.ui.render.parts import Parts, indented, titled_line
from memtriage.ui.render.preview import entry_texts, finding_parts
from memtriage.ui.styling.text import Piece, styled

CELLS = 12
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


def enter_parts(reason: str | None, *, can_accept: bool) -> Parts:
    """Say what Enter does. `reason` is why it changes nothing."""
    if reason is None:
        yield styled(("Enter", "key"), (" applies the fix, which loses nothing.\n", "success"))
        return
    accepting: list[Piece] = [" ", ("a", "key"), (" accepts.", "muted")] if can_accept else []
    yield styled(("Enter", "key"), (f" changes nothing: {reason}.", "muted"), *accepting, "\n")


def group_parts(
    memory: Memory, group: Sequence[Finding], change: Iterable[RenderableType]
) -> Parts:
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
    yield from _titled("The change", change)


def _titles(memory: Memory, card: Finding) -> Text:
    titles = [memory.by_id[n].title if n in memory.by_id else n for n in card.entries[:3]]
    hides_id = len(titles) == 1 and titles != list(card.entries)
    entry_id = f"  {card.entries[0]}" if hides_id else ""
    return styled((" + ".join(titles), "bold"), (entry_id, "faint"))


def card_parts(
    memory: Memory, card: Finding, proposed: Fix | None, change: Iterable[RenderableType]
) -> Parts:
    """The evidence and the choices first, as they must fit on a small screen."""
    yield _titles(memory, card)
    yield from finding_parts(card, evidence=4)
    if views := parked_views(memory).get(dismissal(memory, card).fingerprint):
        yield styled(("Parked in a pair review. ", "accent"), views)
    yield styled()
    for number, fix in enumerate(card.fixes, 1):
        if fix is proposed:
            yield styled((f"{number} ", "key"), (fix.label, "bold"), ("  ← proposed", "accent"))
        else:
            yield styled((f"{number} ", "key"), fix.label)
    # One key accepts a reader's text, so its diff must not be pushed out of sight.
    intent = proposed.intent if proposed and card.basis is Basis.READING else None
    is_rewrite = isinstance(intent, Editable) and not isinstance(intent, UsesReadersLines)
    if (
        not is_rewrite
        and len(card.entries) <= 2
        and sum(len(e.body) for e in map(memory.by_id.get, card.entries) if e) < 1500
    ):
        yield from entry_texts(memory, card)
        yield from _titled("The change", change)
    else:
        yield from _titled("The change", change)
        yield from entry_texts(memory, card)


def _titled(title: str, parts: Iterable[RenderableType]) -> Parts:
    if listed := list(parts):
        yield styled()
        yield titled_line(title)
        yield from listed


def before_and_after(before: Figures, after: Figures) -> Table:
    table = Table.grid("", Column(justify="right"), Column(justify="right"), "", padding=(0, 3))
    table.add_row("", styled(("Before", "heading")), styled(("After", "heading")))
    for name, number in after.items():
        was = before.get(name, number)
        difference = "" if number == was else f"{number - was:+,}"
        table.add_row(name, f"{was:,}", f"{number:,}", styled((difference, "accent")))
    return table
