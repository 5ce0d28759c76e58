"""Everything that a command line would run and change."""

from __future__ import annotations

from collections.abc import Iterator
from glob import iglob

from .arguments import Run
from .effects import is_only_text, keeps_contents, mentions, written_and_removed
from .paths import APPENDED, REMOVED, WRITTEN, absolute, alternatives
from .shell import Command, Parser, deeper
from .text import composed
from .wrappers import inner_scripts, without_variables, wrapped_command


class Script:
    """All that a command line would run, through wrappers and inner shells."""

    def __init__(self, text: str, folder: str, powershell: bool) -> None:
        self.text = composed(text).replace("\r\n", "\n")
        self.powershell = powershell
        self.commands: list[Command] = []
        self.runs: list[tuple[Run, Command]] = []
        self.comments: list[str] = []
        self._add(self.text, folder, powershell, (), 0)

    def _add(
        self, text: str, folder: str, powershell: bool, outer: tuple[str, ...], depth: int
    ) -> None:
        reader = Parser(text, folder, powershell, depth)
        reader.read()
        self.commands += reader.commands
        self.comments += reader.comments
        for command in reader.commands:
            words, wrappers, level = without_variables(command.words), outer, depth
            while words:
                run, level = Run(words, wrappers), deeper(level)
                command.program = run.program
                self.runs.append((run, command))
                for script, is_powershell in inner_scripts(run, command, powershell):
                    self._add(script, command.folder, is_powershell, wrappers, level)
                label, inner = wrapped_command(run)
                words, wrappers = without_variables(inner), (*wrappers, label)

    def changed_paths(self) -> Iterator[tuple[str, str]]:
        """Each path that it changes, and how."""
        changes = [(each, [word], how) for each in self.commands for word, how in each.outputs]
        for run, command in self.runs:
            written, removed = written_and_removed(run, command.folder)
            how = APPENDED if keeps_contents(run) else WRITTEN
            changes += [(command, written, how), (command, removed, REMOVED)]
        for command, words, how in changes:
            for word in filter(None, words):
                for name in word.split(",") if self.powershell else alternatives(word):
                    path = absolute(name, command.folder, self.powershell)
                    yield path, how
                    if ("*" in name or "?" in name) and "\0" not in path:
                        for found in iglob(path.replace("[", "[[]")):
                            yield absolute(found, command.folder), how

    def without_mentions(self, wanted: str) -> list[str]:
        """The text as typed and unquoted, without comments, messages and other mere mentions."""
        typed, unquoted = self.text, []
        for command in self.commands:
            for body in command.inputs if is_only_text(command) else []:
                typed = typed.replace("\n" + body, "\n", 1)
        for comment in self.comments:
            typed = typed.replace(comment, "", 1)
        for run, command in self.runs:
            if run.program != command.program or inner_scripts(run, command, self.powershell):
                continue
            # A text such as "echo done" is about the very program that prints or searches.
            mentioned = [] if f"{run.program} " in wanted else mentions(run, command)
            remaining, plain = command.typed, []
            for word in command.words:
                if word is not run.words[0] and any(m and word.endswith(m) for m in mentioned):
                    before, _, after = remaining.rpartition(word.typed)
                    remaining = before + after
                else:
                    plain.append(word)
            typed = typed.replace(command.typed, remaining, 1) if mentioned else typed
            unquoted.append(" ".join(plain))
        return [typed, *unquoted]
