"""The text that a command prints or stores, as far as the command line shows it."""

from __future__ import annotations

import re

from .arguments import Run
from .shell import Command
from .text import UNKNOWN

STORE_INPUT = {"tee", "set-content", "add-content", "out-file", "new-item"}
ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"'}


def printed(command: Command, powershell: bool) -> str:
    """What the command sends to its standard output."""
    run = command.run
    if command.members:
        shown = [each for each in command.members if not each.stdout and not each.sink]
        return "".join(printed(each, powershell) for each in shown)
    if powershell and command.words and command.words[0].typed.startswith(("'", '"', "@'", '@"')):
        return _without_variable_lines(command.words[0] + "\n", command)
    if run is None:
        return ""
    if "xargs" in run.wrappers:
        return UNKNOWN
    if run.program == "echo":
        return _without_variable_lines(_echoed(list(run.words[1:])), command)
    if run.program == "printf":
        return _without_variable_lines(_formatted(list(run.words[1:])), command)
    if run.program == "tee":
        return _input(command, powershell)
    if run.program == "cat":
        names = run.operands or ["-"]
        return "".join(_input(command, powershell) if name == "-" else UNKNOWN for name in names)
    return UNKNOWN


def stored(run: Run, command: Command, powershell: bool) -> str:
    """What the program puts into the files that its arguments name."""
    if run.program not in STORE_INPUT:
        return UNKNOWN
    values = run.value_of("-value", "-inputobject")
    if run.program in ("set-content", "add-content"):
        values = values or run.operands[1:]
    if not values:
        return _input(command, powershell)
    return _without_variable_lines("\n".join(values) + "\n", command)


def _input(command: Command, powershell: bool) -> str:
    if command.stdin is not None:
        return _without_variable_lines(command.stdin, command)
    source = command.source
    return printed(source, powershell) if source and not source.stdout else UNKNOWN


def _without_variable_lines(text: str, command: Command) -> str:
    """A line that is only a variable or a substitution could become any text."""
    return re.sub(r"(?m)^[ \t]*\$\w+$\n?", UNKNOWN, text) if command.expands else text


def _echoed(words: list[str]) -> str:
    letters = ""
    while words and words[0].startswith("-") and words[0][1:] and not words[0][1:].strip("neE"):
        letters += words.pop(0)
    text = " ".join(words)
    return (_unescaped(text) if "e" in letters else text) + ("" if "n" in letters else "\n")


def _formatted(words: list[str]) -> str:
    """As `printf` does it, but without padding: the format is used again while values remain."""
    words = words[1:] if words[:1] == ["--"] else words
    if not words or words[0] == "-v":
        return ""
    pieces = re.split(r"(%[-+ #\d.]*[a-zA-Z%])", _unescaped(words[0]))
    values, parts = words[:0:-1], []
    while True:
        count_before = len(values)
        for place, piece in enumerate(pieces):
            if place % 2 == 0:
                parts.append(piece)
            elif piece == "%%":
                parts.append("%")
            elif values:
                parts.append(_unescaped(values.pop()) if piece == "%b" else values.pop())
        if len(values) in (0, count_before):
            return "".join(parts)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[0]), text)
