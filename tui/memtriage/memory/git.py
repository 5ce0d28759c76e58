"""What git knows of a project. Nothing here writes to the repository."""

import os
import subprocess
from pathlib import Path

TIMEOUT_SECONDS = 20


def checkout_root(start: Path) -> Path | None:
    """The root of the checkout or linked worktree that holds this path."""
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), None)


def main_root(checkout: Path) -> Path:
    """The main checkout, to which a linked worktree belongs."""
    if (checkout / ".git").is_dir():
        return checkout
    answer = run(checkout, "rev-parse", "--absolute-git-dir", "--git-common-dir")
    if answer is None:
        return checkout
    own, common = ((checkout / line).resolve() for line in answer.splitlines())
    if own == common:  # a submodule
        return checkout
    return common.parent if common.name == ".git" else common


def run(folder: Path, *words: str, stdin: str = "") -> str | None:
    """What git prints, or None if it fails or is not installed."""
    # The file monitor is a command from the repository's own configuration.
    command = ["git", "--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.quotePath=false"]
    # A clone can make a folder look like a bare repository, whose configuration names a command
    # to fetch missing objects with.
    command += ["-c", "safe.bareRepository=explicit"]
    offline = os.environ | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
    try:
        done = subprocess.run(
            [*command, "-C", str(folder), *words],
            input=stdin.encode(),
            capture_output=True,
            env=offline,
            timeout=TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.decode("utf-8", "replace") if done.returncode == 0 else None


def ignores(checkout: Path, path: Path) -> bool:
    return run(checkout, "check-ignore", "--quiet", "--", str(path)) is not None
