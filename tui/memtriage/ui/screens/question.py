"""Ask the user a question that a planner raised."""

from memtriage.intents import Question, WhichSections
from memtriage.ui.runtime.base_app import BaseApp
from memtriage.ui.screens.form import Field, Form
from memtriage.ui.screens.menu import Choice, Menu
from memtriage.ui.screens.section_list import pick_sections
from memtriage.ui.styling.text import styled


async def ask_question(app: BaseApp, question: Question) -> object:
    """Return the answer, or a false value if the user gives none."""
    if isinstance(question, WhichSections):
        return await pick_sections(app, question)
    intro = [styled(str(question))]
    if not question.choices:
        field = Field(
            question.field, question.field.capitalize(), question.suggestion, required=True
        )
        values = await app.push_screen_wait(Form("One question", [field], intro))
        return values[question.field] if values else None
    # Both menus start on the row that declines, so that a run of Enter keys chooses nothing.
    if len(question.choices) > 1:
        choices = [Choice(*choice) for choice in question.choices]
        choices.append(Choice("None of these", False, key="n"))
        return await app.push_screen_wait(Menu("Choose", choices, intro, start=len(choices) - 1))
    [(label, value)] = question.choices
    choices = [Choice("No, leave it", False, key="n"), Choice(label, value, key="y")]
    return await app.push_screen_wait(Menu("Are you sure?", choices, intro))
