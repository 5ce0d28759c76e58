"""What the commands share: options, output, and making a change."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from memtriage.app.workspace import Workspace
from memtriage.base.deferred import deferred
from memtriage.cli.output import is_large, open_with_masking, print_json, progress, say
from memtriage.intents import Intent

if TYPE_CHECKING:
    from memtriage.changes import diff
    from memtriage.changes.plan import Plan
    from memtriage.guards import scopes
    from memtriage.journal.history import Record
else:
    scopes = deferred("memtriage.guards.scopes")
    diff = deferred("memtriage.changes.diff")


Id = Annotated[str, typer.Argument(metavar="ID", help="An entry, as `list` names it.")]
Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Entries, as `list` names them.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for programs.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the diff and change nothing.")]
Why = Annotated[str, typer.Option(help="What went wrong.")]
Symptom = Annotated[str, typer.Option(help="How to recognise it.")]
CheckOrAlternative = Annotated[str, typer.Option(help="How to check it, or what to do instead.")]
Share = Annotated[bool, typer.Option("--share", help="Let private text enter the repository.")]


def open_workspace(context: typer.Context) -> Workspace:
    return open_with_masking(context.obj)


def change(workspace: Workspace, intent: Intent, *, dry_run: bool, as_json: bool) -> None:
    with progress("Planning…", is_long=is_large(workspace)):
        plan = workspace.preview(intent) if dry_run else None
        record = None if plan else workspace.apply(intent)
    if plan:
        show_plan(workspace, plan, as_json=as_json)
    else:
        show_record(workspace, record, as_json=as_json)


def show_plan(
    workspace: Workspace, plan: "Plan", *, as_json: bool, is_dry_run: bool = True
) -> None:
    text = diff.diff(plan, workspace.places, workspace.memory.secrets.values)
    if as_json:
        print_json({"summary": plan.summary, "notes": plan.notes, "diff": text, "applied": False})
        return
    say((plan.summary, "bold"), " (dry run: nothing is changed)" if is_dry_run else "")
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
        say((record.sentence, "green"))
        for note in record.notes:
            say("  ", note)
        # The many files of the guards' runner are listed as their folder.
        runners = {site.runner for site in scopes.sites(workspace.places)}
        for path in dict.fromkeys(p.parent if p.parent in runners else p for p in record.paths):
            say((f"  {workspace.places.name_of(path)}{'/' if path in runners else ''}", "dim"))


def record_json(record: "Record") -> dict[str, Any]:
    return asdict(record) | {"time": record.time.isoformat(timespec="seconds")}
