"""`demo`."""

import tempfile
from pathlib import Path

import typer

from memtriage.app.demo import demo_workspace
from memtriage.cli.start_app import run_app

commands = typer.Typer()


@commands.command()
def demo() -> None:
    """Open the app on a throwaway copy of a small shop's memory."""
    with tempfile.TemporaryDirectory(prefix="memtriage-", ignore_cleanup_errors=True) as folder:
        run_app(demo_workspace(Path(folder)))
