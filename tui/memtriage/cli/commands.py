"""The command line: its options, and the commands from each file."""

from pathlib import Path
from typing import Annotated

import typer

from memtriage.cli import fixing, history, hooks, looking, screens, sittings, tidying, work

cli = typer.Typer(
    help="Look after a coding agent's memory. Without a command, opens the full-screen app.",
    # A traceback with locals would print the text of memos.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (screens, looking, tidying, fixing, sittings, work, hooks, history):
    cli.add_typer(module.commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"memtriage {version('memtriage')}")
        raise typer.Exit


@cli.callback(invoke_without_command=True)
def root(
    context: typer.Context,
    path: Annotated[
        Path,
        typer.Option("-C", metavar="PATH", help="A project, a folder in one, or a memory folder."),
    ] = Path(),
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    context.obj = path
    if context.invoked_subcommand is None:
        screens.open_app(context)
