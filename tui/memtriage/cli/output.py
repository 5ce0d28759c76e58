"""What the commands print. Every text that passes here has its secrets masked."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memtriage.app.workspace import Workspace
from memtriage.base.display import visible
from memtriage.base.errors import Refusal
from memtriage.intents import Question
from memtriage.secrets import StoreSecrets

if TYPE_CHECKING:
    from rich.console import Console

# Those of the store that the command works on, from before the command redacted any.
_secrets = StoreSecrets()


def opened(path: Path) -> Workspace:
    global _secrets
    _secrets = StoreSecrets()
    workspace = Workspace.open(path)
    _secrets = workspace.memory.secrets
    for sentence in workspace.recovered:
        print(_shown(sentence), file=sys.stderr)
    return workspace


def _shown(text: str) -> str:
    return visible(_secrets.mask(text))


def explained(refusal: Refusal) -> str:
    message = str(refusal)
    if isinstance(refusal, Question):
        choices = [f"\n  {value}" for _, value in refusal.choices if isinstance(value, str)]
        message += f" Run it again with {refusal.option}.{''.join(choices)}"
    return _shown(message)


@cache
def _console() -> "Console":
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


@contextmanager
def progress(message: str, *, is_long: bool = True) -> Iterator[None]:
    """Say what is under way, to a person who would otherwise wait at a blank line."""
    shown = message if is_long and sys.stderr.isatty() else ""
    print(shown, end="\r" * bool(shown), file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(" " * len(shown), end="\r" * bool(shown), file=sys.stderr, flush=True)


def is_large(workspace: Workspace) -> bool:
    return len(workspace.memory.documents) > 1000


def say(*pieces: str | tuple[str, str]) -> None:
    """Print one line of texts, or of (text, style) pairs. Nothing in them is markup."""
    pairs = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
    if sys.stdout.isatty():
        from rich.text import Text

        _console().print(Text.assemble(*((_shown(text), style) for text, style in pairs)))
    else:
        print("".join(_shown(text) for text, _ in pairs))


def print_json(value: Any) -> None:
    value = _secrets.mask_data(value)
    # ASCII only, so that it reads the same under any locale and holds no control character.
    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None, default=str))
