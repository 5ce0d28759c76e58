"""The runner's files, and the command lines that start it."""

import hashlib
import os
import re
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from memtriage import secrets
from memtriage.claude.hook_settings import PROJECT_VARIABLE, HookEditor
from memtriage.files.document import Document
from memtriage.guards import runner
from memtriage.guards.matchers import matchers_for
from memtriage.guards.rule import Rule
from memtriage.guards.runner.paths import RUNNER_NAME
from memtriage.guards.runner.verdict import CALL_SECONDS

_SOURCE_FOLDER = Path(runner.__file__).parent
# A runner that shows memos gets these modules of `secrets` too, with which it masks them.
_SECRETS_SOURCES = [
    Path(secrets.__file__).with_name(f"{name}.py")
    for name in ("columns", "cues", "finding", "hiding", "recurring", "shapes", "values")
]

# The first release installed the runner as one file. These are the SHA-256 digests of that file
# and of the code in its hook, by which the doctor knows that they are safe to run.
ONE_FILE_NAME = f"{RUNNER_NAME}.py"
ONE_FILE_MATCHERS = {"PreToolUse": "Bash|PowerShell|Write|Edit"}
_ONE_FILE_DIGESTS = (
    "b6074a3a73457b3a5f3d1046c5c8d8e347cc79cd2bb0727efea7f1441163345f",
    "9f39d8fa9e9e1eed77e8b68d8f35e7311afa25a30cfc30db3bde970949ed3bc3",
)

# Make the folder a package without putting it, or the folder around it, on sys.path.
_LOAD = (
    "import json, os, sys; "
    "path = sys.argv[1]; "
    "os.path.isdir(path) or sys.exit('memtriage guard: the runner is missing: ' + path); "
    "sys.modules['guard'] = type(sys)('guard'); "
    "sys.modules['guard'].__path__ = [path]; "
)
# `python3 missing.py` exits 2, which blocks every call; whatever fails in here exits 1.
# The runner's bytecode goes to the user's cache, so no __pycache__ appears in a repository.
# The process is too brief to gain from collecting garbage.
_LAUNCHER = (
    "import gc; gc.disable(); "
    + _LOAD
    + (
        "cache = os.environ.get('XDG_CACHE_HOME') or os.path.expanduser('~/.cache'); "
        "sys.pycache_prefix = os.path.join(os.sep, cache, 'memtriage-guard'); "
        "from guard.hook import main; "
        "main(path)"
    )
)

# No name of Python exists on Linux, macOS and Windows alike, so a team's hook lets the shell
# choose one. On Windows that shell is Git Bash, and `python3` is often a link to the Store.
_CHOOSE_PYTHON = (
    'python=python3; [ "$OS" != Windows_NT ] || '
    '{ python=python; ! command -v py >/dev/null || python="py -3"; }; '
)
_PROJECT_IN_SHELL = "$CLAUDE_PROJECT_DIR"
# Python 2 exits with 2 on -I, which would block every call.
_NEVER_BLOCK = " || exit 1"


def runner_files(folder: Path, rules: Sequence[Rule] = ()) -> dict[Path, str]:
    """The path and text of each file of a copy of the runner in `folder`, for these rules."""
    files = {folder / path.name: path.read_text(encoding="utf-8") for path in _sources()}
    for path in _SECRETS_SOURCES if any(rule.memo for rule in rules) else ():
        source = path.read_text(encoding="utf-8")
        files[folder / path.name] = re.sub(r"from memtriage\.secrets\.?", "from .", source)
    return files


def runner_paths(folder: Path) -> list[Path]:
    """Every file that a copy of the runner may have."""
    return [folder / path.name for path in (*_sources(), *_SECRETS_SOURCES)]


def _sources() -> list[Path]:
    return sorted(_SOURCE_FOLDER.glob("*.py"))


def batch_command() -> list[str]:
    code = _LOAD + "from guard.batch import main; sys.exit(main())"
    return [sys.executable, "-I", "-S", "-B", "-c", code, str(_SOURCE_FOLDER)]


def hook_entry(folder: str, code: str = _LAUNCHER, name: str = RUNNER_NAME) -> dict[str, Any]:
    """`folder` is absolute, or starts with `${CLAUDE_PROJECT_DIR}`."""
    return {
        "type": "command",
        "command": "python" if os.name == "nt" and not folder.startswith("$") else "python3",
        # -I keeps the project's own modules off sys.path; -S saves time.
        "args": ["-I", "-S", "-c", code, f"{folder}/{name}"],
        "timeout": 2 * CALL_SECONDS,
    }


def settings_entry(folder: str) -> dict[str, Any]:
    """The hook as a settings file holds it. A team's file must work on every system."""
    hook = hook_entry(folder)
    if folder.startswith(PROJECT_VARIABLE):
        *options, code, path = hook.pop("args")
        path = path.replace(PROJECT_VARIABLE, _PROJECT_IN_SHELL)
        start = f'$python {" ".join(options)} "{code}" "{path}"'
        hook["command"] = _CHOOSE_PYTHON + start + _NEVER_BLOCK
    return hook


def interpreters_of(hook: dict[str, Any]) -> list[str]:
    """The programs that this hook tries on this system, in order."""
    if "args" in hook:
        return [hook["command"]]
    return ["py", "python"] if os.name == "nt" else ["python3"]


def is_one_file_release(source: str, code: object) -> bool:
    """Whether a runner and the code in its hook are exactly those of the first release."""
    texts = (text.encode("utf-8", "replace") for text in (source, str(code)))
    return tuple(hashlib.sha256(text).hexdigest() for text in texts) == _ONE_FILE_DIGESTS


def runner_of(hook: object) -> str | None:
    """The path of the runner, if this is a hook entry of ours, of any version."""
    args = hook.get("args") if isinstance(hook, dict) else None
    endings = (f"/{RUNNER_NAME}", f"/{ONE_FILE_NAME}")
    for arg in args if isinstance(args, list) else []:
        if isinstance(arg, str) and arg.replace("\\", "/").endswith(endings):
            return arg
    command = hook.get("command") if isinstance(hook, dict) else None
    if isinstance(command, str) and command.endswith(f'/{RUNNER_NAME}"{_NEVER_BLOCK}'):
        path = command.removesuffix(f'"{_NEVER_BLOCK}').rpartition('"')[2]
        return path.replace(_PROJECT_IN_SHELL, PROJECT_VARIABLE)
    return None


EDITOR = HookEditor(runner_of)


def with_hooks(document: Document, folder: str, rules: Sequence[Rule], had: Collection[str]) -> str:
    """The settings with a hook for the runner in `folder` on just what the rules need."""
    return EDITOR.with_hook(document, settings_entry(folder), matchers_for(rules), had)


def with_hooks_fitted(document: Document, rules: Sequence[Rule], had: Collection[str]) -> str:
    """The same for the hook that is there. One that was taken out by hand stays out."""
    hooks = EDITOR.own_hooks(document)
    if not hooks or str(runner_of(hooks[0])).endswith(ONE_FILE_NAME):
        return document.text
    return EDITOR.with_hook(document, hooks[0], matchers_for(rules), had)


def hook_folders(document: Document) -> list[Path]:
    """Where our hooks in this settings file look for their runner."""
    return [Path(path).parent for path in map(runner_of, EDITOR.own_hooks(document)) if path]
