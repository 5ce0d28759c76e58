"""Commands for the three sittings, and for all projects."""

import json
import re
import sys
from dataclasses import asdict
from typing import Annotated, Any

import typer

from memtriage import intents
from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.cli.common import (
    AsJson,
    CheckOrAlternative,
    DryRun,
    Share,
    Symptom,
    Why,
    change,
    open_workspace,
)
from memtriage.cli.output import print_json, progress, say
from memtriage.cli.screens import open_app
from memtriage.memory.entry import Tier

commands = typer.Typer()
_PARTS = ("rule", "why", "symptom", "check", "source")
_JSON = re.compile(r'\A\s*[{\[]|"rule"\s*:', re.IGNORECASE)
MAX_LESSON_BYTES = 100_000


@commands.command()
def add(
    context: typer.Context,
    rule: Annotated[str, typer.Option(help="One line: what to do, and when.")] = "",
    why: Why = "",
    symptom: Symptom = "",
    check: CheckOrAlternative = "",
    source: Annotated[str, typer.Option(help="Where it was learned.")] = "",
    tier: Annotated[Tier, typer.Option()] = Tier.ON_DEMAND,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Save a lesson: from options, from JSON on standard input, or else in a form."""
    parts: dict[str, Any] = dict(zip(_PARTS, (rule, why, symptom, check, source), strict=True))
    if not any(parts.values()):
        if sys.stdin.isatty() and not (dry_run or as_json):
            open_app(context, "add")
            return
        parts = _piped_lesson()
    intent = intents.AddLesson(**parts, tier=tier, share=share)
    change(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


def _piped_lesson() -> dict[str, Any]:
    """A JSON object, or text with labels such as "Why:"."""
    from memtriage.memory.lesson import read_lesson

    piped = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(MAX_LESSON_BYTES + 1)
    if len(piped) > MAX_LESSON_BYTES:
        raise Refusal(f"A lesson may have at most {MAX_LESSON_BYTES:,} bytes.")
    try:
        text = re.sub(r"(?s)\A\s*```\w*\s(.*)```\s*\Z", r"\1", piped.decode("utf-8-sig"))
        given = json.loads(text) if _JSON.search(text) else asdict(read_lesson(text))
    except (ValueError, RecursionError) as error:
        raise Refusal(f"Standard input is not a lesson in UTF-8 JSON: {error}.") from None
    if not isinstance(given, dict):
        raise Refusal("Standard input must hold one JSON object.")
    for key, value in given.items():
        if key.lower() not in _PARTS or not isinstance(value, str | None):
            raise Refusal(
                f"“{key}” is not understood. The keys are {', '.join(_PARTS)}, each a text."
            )
    return {"rule": ""} | {key.lower(): value or "" for key, value in given.items()}


@commands.command()
def skill(context: typer.Context, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Install the Claude Code skill that makes "save this lesson" go through `add`."""
    change(open_workspace(context), intents.InstallSkill(), dry_run=dry_run, as_json=as_json)


@commands.command()
def review(
    context: typer.Context,
    pair: Annotated[bool, typer.Option("--pair", help="Two people vote on each card.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Only list the cards.")] = False,
) -> None:
    """Go through the cleanup, one card at a time."""
    if not as_json:
        open_app(context, "pair-review" if pair else "review")
        return
    from memtriage.app.review.cards import cards

    workspace = open_workspace(context)
    pile = cards(workspace.memory, workspace.check(), workspace.changes(), workspace.reads())
    print_json({"cards": [card.to_json() for card in pile.waiting], "left_out": pile.left_out})


@commands.command()
def projects(context: typer.Context, as_json: AsJson = False) -> None:
    """List every store on this machine, and the lessons that several share."""
    from memtriage.app.survey import common_lessons_of, surveyed_stores

    with progress("Checking every store…"):
        stores = list(surveyed_stores(open_workspace(context).places))
        common = common_lessons_of(stores)
    if as_json:
        listed = [
            {
                "memory": each.store.places.memory,
                "project": each.store.project,
                "agent": each.store.agent or None,
                "gone": each.store.is_orphaned,
                "entries": each.entries,
                "findings": each.findings,
            }
            for each in stores
        ]
        lessons = [{"title": c.entry.title, "files": [e.path for _, e in c.copies]} for c in common]
        print_json({"stores": listed, "common_lessons": lessons})
        return
    for each in stores:
        say(f"{each.store.name}  ", (each.summary, "dim"))
    for lesson in common:
        say((f"In {count(lesson.projects, 'store')}: ", "cyan"), lesson.entry.title)
    if not stores:
        say("Claude Code has no memory on this machine yet.")
