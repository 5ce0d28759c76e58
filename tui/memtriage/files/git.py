"""What git knows of a project. Nothing here writes to the repository."""

import os
import subprocess
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

TIMEOUT_SECONDS = 20
# These override the user's and the repository's configuration.
_SETTINGS = (
    # The file monitor is a command from the repository's own configuration.
    "core.fsmonitor=",
    # A clone can make a folder look like a bare repository, whose configuration names a command
    # to fetch missing objects with.
    "safe.bareRepository=explicit",
    # The rest change what a command finds, or how it prints that.
    "color.ui=never",
    "color.branch=never",
    "color.diff=never",
    "color.grep=never",
    "core.abbrev=auto",
    "core.quotePath=false",
    "diff.relative=false",
    "diff.renameLimit=1000",
    "diff.renames=true",
    f"diff.orderFile={os.devnull}",
    "grep.column=false",
    "grep.fullName=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.date=default",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "submodule.recurse=false",
)
# These name another repository, as they do inside a git hook, or change how paths are matched.
_OVERRIDING_VARIABLES = {
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"),
    *(f"GIT_{kind}_PATHSPECS" for kind in ("LITERAL", "GLOB", "NOGLOB", "ICASE")),
}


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
    if _has_moved(checkout, own):
        return checkout
    return common.parent if common.name == ".git" else common


def _has_moved(worktree: Path, git_folder: Path) -> bool:
    """After a plain `mv`, git's record names the old place, and the client trusts no link."""
    try:
        recorded = os.fsdecode((git_folder / "gitdir").read_bytes().strip())
    except OSError:
        return True
    return (git_folder / recorded).resolve() != (worktree / ".git").resolve()


def run(folder: Path, *words: str, stdin: str = "") -> str | None:
    """What git prints, or None if it fails or is not installed."""
    command = ["git", "--no-optional-locks", *(w for each in _SETTINGS for w in ("-c", each))]
    inherited = {k: v for k, v in os.environ.items() if k not in _OVERRIDING_VARIABLES}
    offline = inherited | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
    try:
        done = subprocess.run(
            [*command, "-C", str(folder), *words],
            input=os.fsencode(stdin),
            capture_output=True,
            env=offline,
            timeout=TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return done.stdout.decode("utf-8", "replace") if done.returncode == 0 else None


def ignores(checkout: Path, path: Path) -> bool:
    return run(checkout, "check-ignore", "--quiet", "--", str(path)) is not None


def ignore_rules(paths: Iterable[Path]) -> dict[Path, Path]:
    """The paths that their repository ignores, each with the file that holds the rule.

    A path need not exist. A tracked file is not ignored.
    """
    found: dict[Path, Path] = {}
    for checkout, named in _by_checkout(paths).items():
        names = "".join(f"{name}\0" for name in named)
        answer = run(checkout, "check-ignore", "-z", "-v", "--non-matching", "--stdin", stdin=names)
        fields = (answer or "").split("\0")[:-1]
        # Four fields for each name, in the order of the names.
        for same, source, rule in zip(named.values(), fields[::4], fields[2::4], strict=False):
            if rule and not rule.startswith("!"):
                found |= dict.fromkeys(same, checkout / source)
    return found


def would_see(paths: Iterable[Path]) -> set[Path]:
    """The paths that lie in a repository which does not ignore them."""
    held = [p for named in _by_checkout(paths).values() for same in named.values() for p in same]
    return set(held) - ignore_rules(held).keys()


def _by_checkout(paths: Iterable[Path]) -> dict[Path, dict[str, list[Path]]]:
    """Paths by their repository, then by their real name, as git does not follow symlinks."""
    found: dict[Path, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    checkouts: dict[str, Path | None] = {}
    for path in paths:
        real = os.path.realpath(path)
        folder = os.path.dirname(real)
        if folder not in checkouts:
            checkouts[folder] = checkout_root(Path(folder))
        if checkout := checkouts[folder]:
            found[checkout][real].append(path)
    return found
