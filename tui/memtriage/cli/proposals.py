"""Changes whose proposed text the user sees, and may edit, before it is written."""

import sys
from dataclasses import replace
from typing import Annotated

import typer

from memtriage.app.editor import run_editor, working_copy
from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.changes.plan import Plan
from memtriage.cli.common import change, show_plan, show_record
from memtriage.cli.output import is_large, progress, say
from memtriage.files.document import read_document
from memtriage.intents import Editable, Intent

EditFirst = Annotated[
    bool, typer.Option("--edit", help="Edit the result in $EDITOR before it is written.")
]


def change_with_proposal(
    workspace: Workspace, intent: Editable, *, edit: bool, dry_run: bool, as_json: bool
) -> None:
    apply = change_after_editing if edit else change_showing_readers_text
    apply(workspace, intent, dry_run=dry_run, as_json=as_json)


def change_after_editing(
    workspace: Workspace, intent: Editable, *, dry_run: bool, as_json: bool
) -> None:
    """At a terminal, the diff of the edited text is shown and confirmed before it is written."""
    proposal = workspace.preview(intent).proposal
    if proposal is None:
        raise Refusal("This change proposes no text to edit.")
    with working_copy(workspace.cache.made(), "result.md", proposal) as copy:
        if failure := run_editor(copy):
            raise Refusal(f"{failure} Nothing was changed.")
        edited = replace(intent, result=read_document(copy).text, edited_from=proposal)
        if dry_run or as_json or not sys.stdin.isatty():
            change(workspace, edited, dry_run=dry_run, as_json=as_json)
        else:
            _show_and_apply(workspace, edited, workspace.preview(edited))


def change_showing_readers_text(
    workspace: Workspace, intent: Intent, *, dry_run: bool, as_json: bool
) -> None:
    """As `change`, but what a reader wrote is shown as a diff first."""
    may_show = workspace.memory.readings and not (dry_run or as_json)
    with progress("Planning…", is_long=is_large(workspace)):
        plan = workspace.preview(intent) if may_show else None
    if plan and plan.has_readers_text:
        _show_and_apply(workspace, intent, plan)
    else:
        change(workspace, intent, dry_run=dry_run, as_json=as_json)


def _show_and_apply(workspace: Workspace, intent: Intent, plan: Plan) -> None:
    show_plan(workspace, plan, as_json=False, is_dry_run=False)
    if sys.stdin.isatty() and not typer.confirm("Apply this?"):
        raise Refusal("Nothing was changed.")
    say()
    show_record(workspace, workspace.apply(intent, plan), as_json=False)
