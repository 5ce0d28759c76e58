"""How the client starts the runner, and what the runner leaves behind."""

import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from memtriage.guards import runner

RUNNER_NAME = runner.RUNNER_NAME
RULES_NAME = runner.RULES_NAME
MATCHER = "Bash|PowerShell|Write|Edit"

# `python3 missing.py` exits 2, which blocks every call; whatever fails in here exits 1.
# Compiling the runner would double a call's time, so its bytecode is kept in the user's cache.
_LAUNCHER = "; ".join(
    (
        "import os, sys",
        "from importlib.machinery import SourceFileLoader as Loader",
        "path = sys.argv[1]",
        "os.path.isfile(path) or sys.exit('memtriage guard: the runner is missing: ' + path)",
        "cache = os.environ.get('XDG_CACHE_HOME') or os.path.expanduser('~/.cache')",
        "sys.pycache_prefix = os.path.join(os.sep, cache, 'memtriage-guard')",
        "code = Loader('guard', path).get_code('guard')",
        "sys.pycache_prefix = None",
        "guard = dict(__name__='guard')",
        "exec(code, guard)",
        "sys.exit(guard['main'](path))",
    )
)


def runner_source() -> str:
    return Path(runner.__file__).read_text(encoding="utf-8")


def hook_entry(folder: str) -> dict[str, Any]:
    """`folder` is absolute, or starts with `${CLAUDE_PROJECT_DIR}`."""
    return {
        "type": "command",
        "command": "python" if os.name == "nt" and not folder.startswith("$") else "python3",
        # -I keeps the project's own modules off sys.path; -S saves time.
        "args": ["-I", "-S", "-c", _LAUNCHER, f"{folder}/{RUNNER_NAME}"],
        "timeout": 2 * runner.CALL_SECONDS,
    }


def is_ours(hook: object) -> bool:
    """Whether this is our entry, of any version: one whose argument is the runner."""
    args = hook.get("args") if isinstance(hook, dict) else None
    return isinstance(args, list) and any(
        isinstance(arg, str) and arg.replace("\\", "/").endswith(f"/{RUNNER_NAME}") for arg in args
    )


def fired() -> dict[str, tuple[int, datetime]]:
    """How often each rule has fired, and when last, as far back as the bounded log reaches."""
    found: dict[str, tuple[int, datetime]] = {}
    for path in (runner.log_path() + ".old", runner.log_path()):
        for line in (runner.text_on_disk(path) or "").splitlines():
            seconds, _, rule_id = line.partition("\t")
            if rule_id and seconds.isdecimal() and len(seconds) <= 10:
                count = found[rule_id][0] if rule_id in found else 0
                found[rule_id] = count + 1, datetime.fromtimestamp(int(seconds), UTC)
    return found
