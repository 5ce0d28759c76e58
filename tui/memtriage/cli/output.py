"""What the commands print. Every text that passes here has its secrets masked."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import typer

from memtriage.app.workspace import Workspace
from memtriage.base.display import visible
from memtriage.base.errors import Refusal
from memtriage.intents import Question
from memtriage.secrets import StoreSecrets

# The open store's secrets, as they were before the command redacted any.
_secrets = StoreSecrets()


def open_with_masking(path: Path) -> Workspace:
    """Open a store, and mask its secrets in everything that is printed from now on."""
    global _secrets
    _secrets = StoreSecrets()
    workspace = Workspace.open(path)
    _secrets = workspace.memory.secrets
    workspace.snapshot.take(workspace.memory)
    for sentence in workspace.recovered:
        print(_printable(sentence), file=sys.stderr)
    return workspace


def _printable(text: str) -> str:
    return visible(_secrets.mask(text))


def refusal_text(refusal: Refusal) -> str:
    message = str(refusal)
    if isinstance(refusal, Question):
        choices = [f"\n  {value}" for _, value in refusal.choices if isinstance(value, str)]
        message += f" Run it again with {refusal.option}.{''.join(choices)}"
    return _printable(message)


@contextmanager
def progress(message: str, *, is_long: bool = True) -> Iterator[None]:
    """At a terminal, show `message` until the block ends."""
    if not (is_long and sys.stderr.isatty()):
        yield
        return
    print(message, end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(" " * len(message), end="\r", file=sys.stderr, flush=True)


def is_large(workspace: Workspace) -> bool:
    return len(workspace.memory.documents) > 1000


def say(*pieces: str | tuple[str, str]) -> None:
    """Print one line of texts, or of (text, style) pairs. Nothing in them is markup."""
    pairs = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
    if sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        typer.echo("".join(_styled(_printable(text), style) for text, style in pairs))
    else:
        print("".join(_printable(text) for text, _ in pairs))


def _styled(text: str, style: str) -> str:
    """A style is "bold", "dim", a colour, or several of these."""
    words = style.split()
    colour = next((word for word in words if word not in ("bold", "dim")), None)
    if os.environ.get("NO_COLOR"):
        colour = None
    return typer.style(text, fg=colour, bold="bold" in words or None, dim="dim" in words or None)


def print_json(value: Any) -> None:
    value = _secrets.mask_data(value)
    # ASCII only, so that it reads the same under any locale and holds no control character.
    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None, default=str))
