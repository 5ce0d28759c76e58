"""`fix`, `dismiss` and `undismiss`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from memtriage import intents
from memtriage.app.workspace import Workspace
from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.checks.dismissals import dismissal
from memtriage.checks.finding import Finding, Fix
from memtriage.checks.registry import chosen_checks
from memtriage.claude.places import INDEX_NAME, inside
from memtriage.cli.common import AsJson, DryRun, Id, Share, change, open_workspace
from memtriage.cli.proposals import EditFirst, change_after_editing, change_showing_readers_text
from memtriage.judge.verdict import Basis

commands = typer.Typer()
Check = Annotated[str, typer.Argument(metavar="CHECK", help="The finding's check, such as secret.")]


def _finding(workspace: Workspace, check: str, name: str) -> Finding:
    findings = workspace.check(chosen_checks([check], []))

    def naming(*ids: str) -> Finding | None:
        return next((each for each in findings if not set(ids).isdisjoint(each.entries)), None)

    # `check` names the file, where the finding may be about one of its parts.
    parts = [id_ for each in findings for id_ in each.entries if id_.startswith(f"{name}#")]
    # A closed task and a note in a work folder are no entries, and go by their paths.
    path = Path(name).absolute()
    paths = (workspace.places.name_of(path), name.rstrip("/"))
    found = naming(name) or naming(*parts) or naming(*paths)
    is_in_work = any(inside(path, root) for root in workspace.places.work_roots)
    if not (found or is_in_work or name == INDEX_NAME):
        is_task = any(task.name == name for task in workspace.memory.tasks)
        name = (workspace.memory.task if is_task else workspace.memory.entry)(name).id
        found = naming(name)
    if not found:
        raise Refusal(f"{name} has no {check} finding.")
    return found


def _chosen_fix(finding: Finding, choice: int | None) -> Fix:
    listed = "".join(f"\n  {number} {each.label}" for number, each in enumerate(finding.fixes, 1))
    names = " and ".join(finding.entries)
    if choice is None and finding.check == "duplicate" and finding.basis is Basis.GUESS:
        # A finding with one entry is about a skill, which may hold the very same words.
        pair = f"{names} are similar, but not the same."
        doubt = pair if finding.entries[1:] else f"{names}: {finding.message}"
        raise Refusal(f"{doubt} Read both, and then name a fix with --choice:{listed}")
    if choice is None and finding.basis is Basis.READING and finding.fixes:
        raise Refusal(
            f"This is a model's reading of {names}: {finding.message} "
            f"Check it, and then name a fix with --choice:{listed}"
        )
    number = choice or 1
    if number > len(finding.fixes):
        raise Refusal(f"It has no fix {number}.{listed}")
    return finding.fixes[number - 1]


@commands.command()
def fix(
    context: typer.Context,
    check: Check,
    name: Id,
    choice: Annotated[
        int | None,
        typer.Option(
            min=1, help="The number of the fix, in the order that `check --json` lists them."
        ),
    ] = None,
    answer: Annotated[
        list[str] | None,
        typer.Option(help="Your answer to a question that the fix asks. Repeat for more."),
    ] = None,
    day: Annotated[
        str,
        typer.Option(
            metavar="YYYY-MM-DD", help="For the fix “Date it”: the day on which the text was true."
        ),
    ] = "",
    edit: EditFirst = False,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Apply the fix for an entry's first finding of one check."""
    workspace = open_workspace(context)
    chosen, answers = _chosen_fix(_finding(workspace, check, name), choice), answer or []
    if any(ask.required for ask in chosen.asks[len(answers) :]):
        raise Refusal("Give an --answer to each: " + " ".join(ask.prompt for ask in chosen.asks))
    if len(answers) > len(chosen.asks):
        raise Refusal(f"“{chosen.label}” takes {count(len(chosen.asks), 'answer')}.")
    values: dict[str, Any] = {
        ask.field: text for ask, text in zip(chosen.asks, answers, strict=False)
    }
    if day:
        if not isinstance(chosen.intent, intents.DateValues):
            raise Refusal(f"“{chosen.label}” takes no --day.")
        values["day"] = day
    if hasattr(chosen.intent, "share"):
        values["share"] = share
    intent = replace(chosen.intent, **values)
    if not edit:
        change_showing_readers_text(workspace, intent, dry_run=dry_run, as_json=as_json)
    elif isinstance(intent, intents.Editable):
        change_after_editing(workspace, intent, dry_run=dry_run, as_json=as_json)
    else:
        raise Refusal(f"“{chosen.label}” proposes no text to edit.")


@commands.command()
def dismiss(
    context: typer.Context, check: Check, name: Id, dry_run: DryRun = False, as_json: AsJson = False
) -> None:
    """Hide a finding until the text that it is about changes."""
    workspace = open_workspace(context)
    intent = dismissal(workspace.memory, _finding(workspace, check, name))
    change(workspace, intent, dry_run=dry_run, as_json=as_json)


@commands.command()
def undismiss(context: typer.Context, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Bring back every dismissed finding."""
    change(open_workspace(context), intents.Undismiss(), dry_run=dry_run, as_json=as_json)
