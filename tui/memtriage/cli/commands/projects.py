"""`projects`."""

import typer

from memtriage.app.survey import common_lessons_of, surveyed_stores
from memtriage.base.display import count
from memtriage.claude.stores import sharing_sentence
from memtriage.cli.common import AsJson, open_workspace
from memtriage.cli.output import print_json, progress, say

commands = typer.Typer()


@commands.command()
def projects(context: typer.Context, as_json: AsJson = False) -> None:
    """List every store on this machine, and the lessons that several share."""
    with progress("Checking every store…"):
        places = open_workspace(context).places
        stores = list(surveyed_stores(places))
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
                "shared_by": each.shared_by,
            }
            for each in stores
        ]
        lessons = [{"title": c.entry.title, "files": [e.path for _, e in c.copies]} for c in common]
        print_json({"stores": listed, "common_lessons": lessons})
        return
    for each in stores:
        say(f"{each.store.name}  ", (each.summary, "dim"))
        if each.shared_by:
            say((f"    {sharing_sentence(each.shared_by)}", "yellow"))
    for lesson in common:
        say((f"In {count(lesson.projects, 'store')}: ", "cyan"), lesson.entry.title)
    if not stores:
        say("Claude Code has no memory on this machine yet.")
