"""`relink`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.checks.former_stores import (
    AbandonedStore,
    FormerStore,
    Sign,
    abandoned_stores,
    former_stores,
    store_that_moved_along,
)
from memtriage.claude.locate import project_key
from memtriage.claude.places import shorten
from memtriage.cli.common import AsJson, DryRun, Share, change, open_workspace
from memtriage.intents import Relink

commands = typer.Typer()


@commands.command()
def relink(
    context: typer.Context,
    former: Annotated[
        Path | None,
        typer.Argument(metavar="[PATH]", help="Where the project was, or its old memory folder."),
    ] = None,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Bring over the memory that this project had before it was renamed or moved."""
    workspace = open_workspace(context)
    store, project = _named(workspace, former) if former else _recognised(workspace)
    change(workspace, Relink(store, project, share=share), dry_run=dry_run, as_json=as_json)


def _without_project(workspace: Workspace) -> list[AbandonedStore]:
    stores = abandoned_stores(workspace.places, workspace.state_folder)
    return [store for store in stores if not (store.shared_with or store.may_be_there)]


def _named(workspace: Workspace, typed: Path) -> tuple[Path, Path | None]:
    path = Path(os.path.realpath(os.path.expanduser(typed)))
    if moved := store_that_moved_along(workspace.places):
        raise Refusal(FormerStore(moved, Sign.SETTING).sentence(workspace.places))
    for store in _without_project(workspace):
        if path in (store.project, store.memory, store.memory.parent, store.chosen_folder):
            return store.memory, store.project
    projects = workspace.places.config / "projects"
    if path.parent.parent == projects:
        return path, None
    return projects / project_key(path) / "memory", path


def _recognised(workspace: Workspace) -> tuple[Path, Path | None]:
    """Only a store that is surely this project's is taken without being named."""
    found = former_stores(workspace.memory, workspace.state_folder, only_if_new=False)
    if len(found) == 1 and found[0].sign.is_sure and found[0].store.can_move:
        return found[0].store.memory, found[0].store.project
    if found:
        raise Refusal("\n".join(each.sentence(workspace.places) for each in found))
    stores = _without_project(workspace)
    if not stores:
        raise Refusal("No store on this machine has lost its project.")
    names = (f"  {shorten(store.project or store.memory)}" for store in stores)
    opening = "Say where this project was: `memtriage relink PATH`. These have lost their project:"
    raise Refusal("\n".join([opening, *names]))
