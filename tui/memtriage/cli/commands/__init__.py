"""The root command, and the table from which it loads the command that was typed."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperGroup
from typer.main import get_group

from memtriage.app.workspace import Workspace
from memtriage.base.deferred import deferred
from memtriage.cli.start_app import run_app

if TYPE_CHECKING:
    from importlib import metadata
else:
    metadata = deferred("importlib.metadata")


# Each command, in the order of `--help`, with the module in this folder that defines it.
MODULES = {
    "keys": "keys",
    "demo": "demo",
    "list": "list",
    "check": "check",
    "loads": "loads",
    "similar": "list",
    "judge": "judge",
    "move": "move",
    "drop": "move",
    "merge": "merge",
    "slim": "slim",
    "split": "slim",
    "fix": "fix",
    "dismiss": "fix",
    "undismiss": "fix",
    "mark": "mark",
    "verify": "mark",
    "add": "add",
    "skill": "add",
    "review": "review",
    "projects": "projects",
    "relink": "relink",
    "work": "work",
    "repeat": "promote",
    "promote": "promote",
    "hooks": "hooks",
    "undo": "history",
    "redo": "history",
    "history": "history",
}


class _Commands(Mapping[str, Any]):
    """Imports and builds a command when it is looked up, as that takes long for all of them."""

    def __getitem__(self, name: str) -> Any:
        parent = typer.Typer(rich_markup_mode=None)
        parent.add_typer(import_module(f"{__name__}.{MODULES[name]}").commands)
        command = get_group(parent).commands[name]
        # The list of commands would otherwise cut a long first sentence off.
        command.short_help = command.get_short_help_str(limit=200)
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(MODULES)

    def __len__(self) -> int:
        return len(MODULES)


class _Root(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        settings["commands"] = _Commands()
        super().__init__(**settings)


cli = typer.Typer(
    cls=_Root,
    help="Look after a coding agent's memory. Without a command, opens the full-screen app.",
    # A traceback with locals would print the text of memos.
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"memtriage {metadata.version('memtriage')}")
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
        run_app(Workspace.open(path))
