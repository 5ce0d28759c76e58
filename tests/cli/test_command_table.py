import pkgutil
from importlib import import_module

import pytest
from typer.main import get_group

from memtriage.cli import commands, output


def test_the_table_names_every_command_with_its_module():
    defined = {
        name: module.name
        for module in pkgutil.iter_modules(commands.__path__)
        for name in get_group(import_module(f"{commands.__name__}.{module.name}").commands).commands
    }
    assert defined == commands.MODULES


def test_a_misspelt_command_gets_a_suggestion(run):
    assert "Did you mean 'check'?" in run("chek").err


@pytest.mark.parametrize(
    ("term", "no_color", "printed"),
    [
        ("xterm", "", "\x1b[31m\x1b[1merror\x1b[0m\n"),
        ("xterm", "1", "\x1b[1merror\x1b[0m\n"),
        ("dumb", "", "error\n"),
    ],
)
def test_styles_at_a_terminal(capsys, monkeypatch, term, no_color, printed):
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    monkeypatch.setenv("TERM", term)
    monkeypatch.setenv("NO_COLOR", no_color)
    output.say(("error", "bold red"))
    assert capsys.readouterr().out == printed
