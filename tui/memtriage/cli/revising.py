"""`--edit`: let the user replace the text that a change proposes."""

import sys
from dataclasses import replace

import typer

from memtriage.app.editor import run_editor, working_copy
from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.cli.common import change, show_plan, show_record
from memtriage.cli.output import say
from memtriage.files.document import read_document
from memtriage.intents import Editable


def change_after_editing(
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
