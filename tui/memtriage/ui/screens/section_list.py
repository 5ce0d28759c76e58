"""The sections of an instruction file, in which the user chooses where each one goes."""

from collections.abc import Iterable, Mapping
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.widget import Widget
from textual.widgets import Static

from memtriage.base.errors import Refusal
from memtriage.claude.places import BANK_FILES
from memtriage.claude.rule_globs import checked_globs
from memtriage.claude.tokens import estimate_tokens
from memtriage.files.document import Document, split_globs
from memtriage.intents import SectionPick, WhichSections
from memtriage.markdown.plain import clip
from memtriage.memory.long_instructions import (
    Destination,
    InstructionSection,
    movable_sections,
    tokens_with_subsections,
    with_subsections,
)
from memtriage.ui.runtime.base_app import BaseApp
from memtriage.ui.screens.dialog import SCROLLING, SHOW_KEYS, Dialog, on_keys
from memtriage.ui.screens.form import Field, Form
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.styling.text import styled
from memtriage.ui.widgets.rows import Rows

OPENING_LINES = 6


class SectionList(Dialog[InstructionSection | bool]):
    """Ends with the section to move, or with True when the choices are complete."""

    BINDINGS: ClassVar[list[BindingType]] = [
        *SCROLLING,
        SHOW_KEYS,
        on_keys("m,space", "move"),
        on_keys("enter", "done"),
    ]

    def __init__(
        self, question: WhichSections, chosen: Mapping[int, Destination], cursor: int
    ) -> None:
        super().__init__(f"Slim {question.name}", classes="large")
        self._document = question.document
        self._is_proposal = bool(chosen) and chosen == question.proposed
        self._chosen = chosen
        self._start = cursor
        self._rows = Rows(self._draw, id="sections")

    def contents(self) -> Iterable[Widget]:
        total = estimate_tokens(self._document.text)
        sections = movable_sections(self._document)
        leaving = sum(each.tokens for each in sections if each.number in self._chosen)
        whose = "The reader proposes to move" if self._is_proposal else "These choices move"
        summary = f"{whose} about {leaving:,} of the {total:,} tokens that load at every start."
        if not self._chosen:
            summary = (
                f"About {total:,} tokens load at every start. Choose the sections to move out."
            )
        advice = "Keep the bans and duties that hold for any task."
        yield Static(styled(summary, "\n", (advice, "muted")), id="intro")
        self._rows.styles.height = "1fr"
        yield self._rows

    def ready(self) -> None:
        self._rows.show(movable_sections(self._document), self._start)

    def hints(self) -> list[tuple[str, str]]:
        enter = "go on" if self._chosen else "choose its place"
        return [("m", "move section"), ("enter", enter), ("↑↓", "scroll"), ("esc", "cancel")]

    def _draw(self, section: InstructionSection) -> tuple[Text, Text]:
        tokens = tokens_with_subsections(self._document, section)
        to = self._chosen.get(section.number)
        title = f"{'  ' * len(section.above)}{section.title}"
        place = (f"→ {clip(str(to), 32)}", "key") if to else ""
        return styled((f"{tokens:7,}  ", "muted"), title), styled(place)

    def action_step(self, rows: int) -> None:
        self._rows.step(rows)

    def action_page(self, direction: int) -> None:
        self._rows.step(direction * self._rows.size.height)

    def action_move(self) -> None:
        self.finish(self._rows.current)

    def action_done(self) -> None:
        self.finish(True if self._chosen else self._rows.current)

    def on_rows_clicked(self) -> None:
        self.action_move()


async def pick_sections(app: BaseApp, question: WhichSections) -> tuple[SectionPick, ...]:
    """A pick for every section, or none if the user leaves."""
    document, chosen, cursor = question.document, dict(question.proposed), 0
    sections = {f"#{each.anchor}": each.number for each in movable_sections(document)}
    if former := question.former_picks:
        chosen = {sections[p.section]: p.to for p in former if p.to and p.section in sections}
    while True:
        answer = await app.push_screen_wait(SectionList(question, chosen, cursor))
        if answer is True:
            return tuple(SectionPick(name, chosen.get(number)) for name, number in sections.items())
        if not answer:
            if chosen == question.proposed or await _is_throwing_away(app):
                return ()
            continue
        cursor = answer.number - 1
        place = await _place_for(app, document, answer, chosen.get(answer.number))
        if isinstance(place, Destination) and (obstacle := question.obstacle(place)):
            app.tell(f"“{answer.title}” cannot go there: {obstacle}.")
        elif place:
            for each in with_subsections(document, answer):
                if isinstance(place, Destination):
                    chosen[each.number] = place
                else:
                    chosen.pop(each.number, None)


async def _is_throwing_away(app: BaseApp) -> bool:
    choices = [Choice("No, go back", False, key="n"), Choice("Throw them away", True, key="y")]
    return bool(await app.push_screen_wait(Menu("Throw away your choices?", choices)))


async def _place_for(
    app: BaseApp, document: Document, section: InstructionSection, now: Destination | None
) -> Destination | str | None:
    choices: list[Choice[Destination | str]] = [
        Choice("Keep it here", "keep", "loads at every start"),
        Choice("A rule for some files", "rule", "loads with a matching file"),
        *(Choice(f"Bank: {name}", Destination(name), "read when needed") for name in BANK_FILES),
    ]
    text = document.mask(document.slice(range(section.heading.rows.stop, section.rows.stop)))
    lines = [line.rstrip() for line in text.split("\n") if line.strip()][:OPENING_LINES]
    opening = [styled((clip(line, 66), "muted")) for line in lines]
    place = await app.push_screen_wait(Menu(f"Where does “{section.title}” go?", choices, opening))
    return await _rule_for(app, ", ".join(now.globs) if now else "") if place == "rule" else place


async def _rule_for(app: BaseApp, typed: str) -> Destination | None:
    problem: list[Text] = []
    while True:
        field = Field("globs", "Files", typed, required=True, example="web/**, *.{ts,tsx}")
        values = await app.push_screen_wait(Form("A rule for which files?", [field], problem))
        if not values:
            return None
        typed = values["globs"]
        try:
            return Destination(globs=checked_globs(split_globs(typed) or [""]))
        except Refusal as refusal:
            problem = [styled((str(refusal), "error"))]
