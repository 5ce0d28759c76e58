"""`merge`."""

import sys
from dataclasses import replace
from typing import Annotated

import typer

from memtriage import intents
from memtriage.app.editor import run_editor, working_copy
from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.cli.common import (
    AsJson,
    DryRun,
    Share,
    change,
    open_workspace,
    show_plan,
    show_record,
)
from memtriage.cli.output import say
from memtriage.files.document import read_document
from memtriage.intents import Editable

commands = typer.Typer()


@commands.command()
def merge(
    context: typer.Context,
    keep: Annotated[str, typer.Argument(help="The entry that stays.")],
    other: Annotated[str, typer.Argument(help="The entry that is archived.")],
    repeated: Annotated[
        bool, typer.Option("--repeated", help="Count the lesson as repeated.")
    ] = False,
    edit: Annotated[
        bool, typer.Option("--edit", help="Edit the result in $EDITOR before it is written.")
    ] = False,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Keep one text, add what only the other says, and repoint the links."""
    intent = intents.Merge(keep, other, repeated, share)
    run = _change_after_editing if edit else change
    run(open_workspace(context), intent, dry_run=dry_run, as_json=as_json)


def _change_after_editing(
    workspace: Workspace, intent: Editable, *, dry_run: bool, as_json: bool
) -> None:
    """At a terminal, the diff of the edited text is shown and confirmed before it is written."""
    proposal = workspace.preview(intent).proposal or ""
    with working_copy(workspace.cache.made(), "result.md", proposal) as copy:
        if failure := run_editor(copy):
            raise Refusal(f"{failure} Nothing was changed.")
        edited = replace(intent, result=read_document(copy).text, edited_from=proposal)
        if dry_run or as_json or not sys.stdin.isatty():
            change(workspace, edited, dry_run=dry_run, as_json=as_json)
            return
        plan = workspace.preview(edited)
        show_plan(workspace, plan, as_json=False, is_dry_run=False)
        if not typer.confirm("Apply this?"):
            raise Refusal("Nothing was changed.")
        say()
        show_record(workspace, workspace.apply(edited, plan), as_json=False)
