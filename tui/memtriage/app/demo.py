"""A throwaway copy of the demo shop, with its memory and a little git history."""

import re
import shutil
from datetime import date, timedelta
from pathlib import Path

from memtriage.app.workspace import Workspace
from memtriage.base.folders import bundled
from memtriage.claude.locate import project_key
from memtriage.claude.places import Places
from memtriage.files import git

_LAST_WORKED = date(2026, 10, 15)  # in the bundled log
_GIT_SETTINGS = (
    "user.name=demo",
    "user.email=demo@example.invalid",
    "commit.gpgSign=false",
    "core.hooksPath=no-hooks",
)


class DemoWorkspace(Workspace):
    """It never starts a reader. The app replays recorded answers for it instead."""


def demo_workspace(folder: Path, today: date | None = None) -> Workspace:
    """Everything that it reads or writes lies in `folder`."""
    folder = folder.resolve()
    project, config = folder / "shop", folder / "claude"
    memory = config / "projects" / project_key(project) / "memory"
    # Plain copies: an installed package may be read-only, and the demo must not be.
    for name, target in (("project", project), ("memory", memory)):
        shutil.copytree(bundled("demo_memory") / name, target, copy_function=shutil.copyfile)
    _shift_dates(project / "work", (today or date.today()) - timedelta(1) - _LAST_WORKED)
    _make_history(project)
    return DemoWorkspace(
        Places(memory, project, config, project, "this is the demo", data=folder / "data"),
        folder / "state",
    )


def _shift_dates(work: Path, by: timedelta) -> None:
    """The task was last worked on yesterday, whenever the demo is opened."""
    for path in work.glob("*/*.md"):
        text = re.sub(
            r"\d{4}-\d\d-\d\d",
            lambda day: str(date.fromisoformat(day[0]) + by),
            path.read_text(encoding="utf-8"),
        )
        path.write_text(text, encoding="utf-8", newline="\n")


def _make_history(project: Path) -> None:
    """One memo cites cart.ts, which has since been renamed."""
    settings = [word for setting in _GIT_SETTINGS for word in ("-c", setting)]
    old, new = project / "src/lib/cart.ts", project / "src/lib/basket.ts"
    git.run(project, "init", "--quiet")
    for source, target, message in ((new, old, "Open the shop"), (old, new, "Say basket")):
        source.rename(target)
        git.run(project, "add", "--all")
        git.run(project, *settings, "commit", "--quiet", "--message", message)
