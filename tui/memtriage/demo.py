"""A throwaway copy of the demo shop, with its memory and a little git history."""

import shutil
from pathlib import Path

from memtriage.bundled import bundled
from memtriage.memory import git
from memtriage.memory.locate import project_key
from memtriage.memory.places import Places
from memtriage.workspace import Workspace

_GIT_SETTINGS = (
    "user.name=demo",
    "user.email=demo@example.invalid",
    "commit.gpgSign=false",
    "core.hooksPath=no-hooks",
)


def demo_workspace(folder: Path) -> Workspace:
    """Everything that it reads or writes lies in `folder`."""
    folder = folder.resolve()
    project, config = folder / "shop", folder / "claude"
    memory = config / "projects" / project_key(project) / "memory"
    # Plain copies: an installed package may be read-only, and the demo must not be.
    for name, target in (("project", project), ("memory", memory)):
        shutil.copytree(bundled("demo_memory") / name, target, copy_function=shutil.copyfile)
    _make_history(project)
    return Workspace(
        Places(memory, project, config, project, "this is the demo", data=folder / "data"),
        folder / "state",
    )


def _make_history(project: Path) -> None:
    """One memo cites cart.ts, which has since been renamed."""
    settings = [word for setting in _GIT_SETTINGS for word in ("-c", setting)]
    old, new = project / "src/lib/cart.ts", project / "src/lib/basket.ts"
    git.run(project, "init", "--quiet")
    for source, target, message in ((new, old, "Open the shop"), (old, new, "Say basket")):
        source.rename(target)
        git.run(project, "add", "--all")
        git.run(project, *settings, "commit", "--quiet", "--message", message)
