"""What the app says about the reader: before it runs, while it runs, and afterwards."""

import json
from collections.abc import Sequence

from rich.text import Text

from memtriage.app.judging import Estimate, Progress
from memtriage.base.config import config_folder
from memtriage.base.display import count
from memtriage.claude.places import shorten
from memtriage.judge.reading.question import ReaderQuestion
from memtriage.ui.styling.text import key_hints, styled

_RECORDED = "The answers are recorded: a model wrote them earlier, and nothing is sent."


def consent_parts(estimate: Estimate, key_name: str, *, is_recorded: bool) -> list[Text]:
    purpose = (
        "A language model can find duplicates, conflicts and over-general rules that word "
        "lists miss. It only proposes: no file changes until you accept a diff."
    )
    later = f"You can start it later with {key_name} in the app."
    if is_recorded:
        paragraphs = [
            styled((f"This is the demo. {_RECORDED}", "warning")),
            styled(purpose),
            styled((f"With your own memory: {estimate.disclosure}", "muted")),
            styled(later),
        ]
    else:
        config = shorten(config_folder() / "config.toml")
        for_good = f'To agree for good, put name = "claude" under [reader] in {config}.'
        paragraphs = [
            styled(purpose),
            styled(estimate.disclosure),
            styled((f"{later} {for_good}", "muted")),
        ]
    return [part for paragraph in paragraphs for part in (paragraph, styled())]


def exact_text_parts(questions: Sequence[ReaderQuestion]) -> list[Text]:
    parts = []
    for number, question in enumerate(questions, 1):
        schema = json.dumps(question.schema, ensure_ascii=False)
        texts = {"system prompt": question.system, "prompt": question.prompt, "schema": schema}
        for name, text in texts.items():
            parts.append(styled((f"Question {number} of {len(questions)}: {name}", "heading")))
            parts += [*map(styled, text.split("\n")), styled()]
    return parts


def report(progress: Progress, *, is_recorded: bool) -> str:
    """How a run ended, with the cause of each failure first."""
    if is_recorded:
        return f"{'Cancelled.' if progress.is_cancelled else 'Done.'} {_RECORDED}"
    summary = progress.summary if progress.total else "Nothing was sent."
    return "\n".join([*progress.problems, summary])


def running_line(progress: Progress, *, is_recorded: bool) -> Text:
    done = progress.answered + progress.failed
    if is_recorded:
        return styled(("Replaying recorded answers: ", "accent"), f"{done} of {progress.total}")
    if not progress.total:
        return styled(("Reading…", "accent"))
    return styled(
        ("Reading: ", "accent"),
        f"{done} of {count(progress.total, 'question')} done",
        (f", {progress.failed} failed" if progress.failed else "", "error"),
    )


def status_line(progress: Progress, key_name: str, *, is_running: bool, is_recorded: bool) -> Text:
    """The line above the main screen's footer."""
    if is_running:
        hint = key_hints([(key_name, "details or cancel")])
        return styled(running_line(progress, is_recorded=is_recorded), "  ", hint)
    if is_recorded:
        return styled((_RECORDED, "muted"))
    answered = f"{progress.answered} of {count(progress.total, 'question')}"
    cost = f", for ${progress.cost.dollars:.4f} at API prices" if progress.cost.dollars else ""
    if progress.problems:
        hint = key_hints([(key_name, "details")])
        return styled((f"The reader had a problem, and answered {answered}.", "error"), "  ", hint)
    cancelled = "Cancelled. " if progress.is_cancelled else ""
    return styled((f"{cancelled}The reader answered {answered}{cost}.", "muted"))
