"""`add`, and `skill`, which makes the agent use it."""

import json
import re
import shlex
import sys
from dataclasses import asdict
from typing import Annotated, Any

import typer

from memtriage import intents
from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.changes.entries.add import new_lesson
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
from memtriage.cli.output import print_json, say
from memtriage.cli.start_app import run_app
from memtriage.judge.conversation_lessons import NO_CANDIDATES, candidates
from memtriage.judge.guard_draft import symptom_rule
from memtriage.memory.conversation import latest_conversation
from memtriage.memory.entry import Tier
from memtriage.memory.lesson import read_lesson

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
    last: Annotated[
        bool, typer.Option("--last", help="Start from the latest conversation.")
    ] = False,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Save a lesson: from options, from JSON on standard input, or else in a form."""
    parts: dict[str, Any] = dict(zip(_PARTS, (rule, why, symptom, check, source), strict=True))
    if last:
        if any(parts.values()) or share or tier is not Tier.ON_DEMAND:
            raise Refusal(
                "--last takes the lesson from the conversation, so it goes with "
                "none of the options that describe one."
            )
        if sys.stdin.isatty() and sys.stdout.isatty() and not (dry_run or as_json):
            run_app(Workspace.open(context.obj), "add-last")
        else:
            _list_candidates(open_workspace(context), as_json=as_json)
        return
    if not any(parts.values()):
        if sys.stdin.isatty() and not (dry_run or as_json):
            run_app(Workspace.open(context.obj), "add")
            return
        parts = _piped_lesson()
    intent = intents.AddLesson(**parts, tier=tier, share=share)
    save_lesson(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


def save_lesson(
    workspace: Workspace, intent: intents.AddLesson, *, dry_run: bool, as_json: bool
) -> None:
    """Save it and, if it has a symptom, print the command that makes a guard of that."""
    known = workspace.memory.by_id
    change(workspace, intent, dry_run=dry_run, as_json=as_json)
    if dry_run or as_json or not intent.symptom:
        return
    entry = new_lesson(workspace.memory, known, intent.tier)
    if entry and (rule := symptom_rule(workspace.memory, entry)):
        words = ["hooks", "edit", entry.id, "--kind", rule.kind, f"--text={rule.text}"]
        say("To have the agent shown this lesson when a command prints its symptom:")
        say(f"  memtriage {shlex.join(words)}")
        say(f"  memtriage hooks install {shlex.quote(entry.id)}")


def _list_candidates(workspace: Workspace, *, as_json: bool) -> None:
    conversation = latest_conversation(workspace.memory)
    found = candidates(conversation)
    if as_json:
        listed = [{"kind": each.kind, "lesson": asdict(each.lesson)} for each in found]
        print_json({"conversation": conversation.session, "candidates": listed})
        return
    for number, each in enumerate(found, 1):
        say(f"{number}. {each.kind.capitalize()}")
        for name, text in asdict(each.lesson).items():
            if text:
                say(f"   {name.capitalize()}: {text}")
    if not found:
        say(NO_CANDIDATES)
    say("Nothing was saved or sent. To save a lesson, run `memtriage add --last` at a terminal.")


def _piped_lesson() -> dict[str, Any]:
    """A JSON object, or text with labels such as "Why:"."""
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
    """Install the Claude Code skills for "save this lesson" and "review my memory"."""
    change(open_workspace(context), intents.InstallSkill(), dry_run=dry_run, as_json=as_json)
