"""What the commands share: options, output, and making a change."""

import json
import sys
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memtriage.errors import Refusal
from memtriage.intents import Intent, Question
from memtriage.text.plain import visible
from memtriage.text.secrets import mask
from memtriage.workspace import Workspace

if TYPE_CHECKING:
    from rich.console import Console

    from memtriage.journal import Record
    from memtriage.plans.plan import Plan

Id = Annotated[str, typer.Argument(metavar="ID", help="An entry, as `list` names it.")]
Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Entries, as `list` names them.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the diff and change nothing.")]
Share = Annotated[bool, typer.Option("--share", help="Let private text enter the repository.")]


def open_workspace(context: typer.Context) -> Workspace:
    path: Path = context.obj
    workspace = Workspace.open(path)
    for sentence in workspace.recovered:
        print(visible(sentence), file=sys.stderr)
    return workspace


def explained(refusal: Refusal) -> str:
    message = str(refusal)
    if isinstance(refusal, Question):
        choices = [f"\n  {value}" for _, value in refusal.choices if isinstance(value, str)]
        message += f" Run it again with {refusal.option}.{''.join(choices)}"
    return visible(mask(message))


@cache
def _console() -> "Console":
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def progress(message: str, *, is_long: bool = True) -> AbstractContextManager[object]:
    """A spinner on standard error, for a person who would otherwise wait at a blank line."""
    if not (is_long and sys.stderr.isatty()):
        return nullcontext()
    from rich.console import Console

    return Console(stderr=True).status(message)


def is_large(workspace: Workspace) -> bool:
    return len(workspace.memory.documents) > 1000


def say(*pieces: str | tuple[str, str]) -> None:
    """Print one line of texts, or of (text, style) pairs. Nothing in them is markup."""
    pairs = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
    if sys.stdout.isatty():
        from rich.text import Text

        _console().print(Text.assemble(*((visible(text), style) for text, style in pairs)))
    else:
        print(visible("".join(text for text, _ in pairs)))


def print_json(value: Any) -> None:
    # ASCII only, so that it reads the same under any locale and holds no control character.
    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None, default=str))


def change(workspace: Workspace, intent: Intent, *, dry_run: bool, as_json: bool) -> None:
    with progress("Planning…", is_long=is_large(workspace)):
        plan = workspace.preview(intent) if dry_run else None
        record = None if plan else workspace.apply(intent)
    if plan:
        show_plan(workspace, plan, as_json=as_json)
    else:
        show_record(workspace, record, as_json=as_json)


def show_plan(workspace: Workspace, plan: "Plan", *, as_json: bool) -> None:
    from memtriage.plans.diff import diff

    text = diff(plan, workspace.places)
    if as_json:
        print_json({"summary": plan.summary, "notes": plan.notes, "diff": text, "applied": False})
        return
    say((plan.summary, "bold"), " (dry run: nothing is changed)")
    for note in plan.notes:
        say("  ", note)
    for line in text.split("\n"):
        say((line, {"+": "green", "-": "red", "@": "cyan", "r": "bold"}.get(line[:1], "")))


def show_record(workspace: Workspace, record: "Record | None", *, as_json: bool) -> None:
    if as_json:
        print_json(record_json(record) | {"applied": True} if record else {"applied": False})
    elif record is None:
        say("Nothing to change.")
    else:
        say((f"{record.outcome}: ", "green"), record.summary)
        for note in record.notes:
            say("  ", note)
        for path in record.paths:
            say((f"  {workspace.places.name_of(path)}", "dim"))


def record_json(record: "Record") -> dict[str, Any]:
    return asdict(record) | {"time": record.time.isoformat(timespec="seconds")}
