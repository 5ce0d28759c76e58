"""Everything that a command line would run and change."""

from __future__ import annotations

from .arguments import Run, is_about_dry_runs
from .effects import is_only_text, keeps_contents, mentions, written_and_removed
from .paths import APPENDED, REMOVED, RESTORED, WRITTEN, absolute, alternatives
from .pathspecs import RESTORING
from .shell import Command, Parser, deeper
from .text import UNKNOWN, composed
from .wrappers import REMOTE, SHELLS, inner_scripts, without_variables, wrapped_command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Script:
    """All that a command line would run, through wrappers and inner shells."""

    def __init__(self, text: str, folder: str, powershell: bool) -> None:
        self.text = composed(text).replace("\r\n", "\n")
        self.powershell = powershell
        self.commands: list[Command] = []
        self.runs: list[tuple[Run, Command]] = []
        self.comments: list[str] = []
        self._add(Parser(self.text, folder, powershell, 0), (), None)

    def _add(self, parser: Parser, outer: tuple[str, ...], feeder: Command | None) -> None:
        """Adds a command line. Its first command reads the input of `feeder`."""
        first = parser.read()[0]
        if feeder and not first.inputs:
            first.inputs, first.stdin, first.source = feeder.inputs, feeder.stdin, feeder.source
            first.expands |= feeder.expands
        self.comments += parser.comments
        for command in parser.commands:
            command.is_remote = not REMOTE.isdisjoint(outer)
            self.commands.append(command)
            self._add_runs(command, parser, outer)

    def _add_runs(self, command: Command, parser: Parser, wrappers: tuple[str, ...]) -> None:
        words, depth = without_variables(command.words), parser.depth
        while words:
            run, depth = Run(words, wrappers), deeper(depth)
            run.is_remote = not REMOTE.isdisjoint(wrappers)
            command.run = run
            self.runs.append((run, command))
            label, inner = wrapped_command(run)
            scripts = inner_scripts(run, command, parser.powershell)
            if label in REMOTE and inner:
                run.own = Run(words[: -len(inner)])
            acts_itself = scripts or (inner and (label in REMOTE or label in ("sudo", "doas")))
            if run.is_dry and (acts_itself or _acts_on_output(run, command)):
                run.is_dry = False  # the flag belongs to the inner command, or the result is used
            wrappers = (*wrappers, label)
            # Each submodule is a folder below this one, whose name is unknown.
            folder = command.folder + ("/$name" if label == "git submodule foreach" else "")
            for script, is_powershell in scripts:
                feeder = None if script in command.fed() else command
                inner_parser = Parser(script, folder, is_powershell, depth)
                inner_parser.follows = command.follows
                self._add(inner_parser, wrappers, feeder)
            words = [] if scripts else without_variables(inner)

    def changes(self) -> Iterator[tuple[str, str, Command, Run | None]]:
        """Each path that it changes, how, and by which program. A redirection has no program."""
        runs: dict[Command, list[Run]] = {}
        for run, command in self.runs:
            runs.setdefault(command, []).append(run)
        for command in self.commands:
            for word, how in [] if command.is_remote else command.outputs:
                yield from ((path, how, command, None) for path in self._paths([word], command))
            for run in runs.get(command, []):
                written, removed = written_and_removed(run, command.folder)
                how = APPENDED if keeps_contents(run) else WRITTEN
                yield from ((path, how, command, run) for path in self._paths(written, command))
                how = RESTORED if run.key in RESTORING else REMOVED
                yield from ((path, how, command, run) for path in self._paths(removed, command))

    def _paths(self, words: list[str], command: Command) -> Iterator[str]:
        for word in filter(None, words):
            for name in word.split(",") if self.powershell else alternatives(word):
                path = absolute(name, command.folder, self.powershell)
                yield path
                if ("*" in name or "?" in name) and "\0" not in path:
                    from glob import iglob

                    for found in iglob(path.replace("[", "[[]")):
                        yield absolute(found, command.folder)

    def written_texts(self) -> dict[str, tuple[str, str]]:
        """For each file that it writes: whether the text is APPENDED or WRITTEN, and the text.

        The text holds UNKNOWN where the command line does not show it.
        """
        from .printed import printed, stored

        texts: dict[str, tuple[str, str]] = {}
        for path, how, command, run in self.changes():
            if how in (REMOVED, RESTORED):
                continue
            takes_output = command.stdout and path in self._paths([command.stdout[0]], command)
            if run:
                text = stored(run, command, self.powershell)
            elif takes_output and (command.words or command.members):
                text = printed(command, self.powershell)
            else:
                text = UNKNOWN
            if how == APPENDED and path in texts:
                how, text = texts[path][0], texts[path][1] + text
            texts[path] = how, text
        return texts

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
            if run.is_dry and not is_about_dry_runs(run, [wanted]):
                typed = typed.replace(command.typed, "", 1)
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


def _acts_on_output(run: Run, command: Command) -> bool:
    """`kubectl create --dry-run=client -o yaml | kubectl apply -f -` is no dry run."""
    sink = command.sink
    while sink:
        words = without_variables(sink.words)
        if words and (following := Run(words)).program in (run.program, "xargs", *SHELLS):
            return not following.is_dry
        sink = sink.sink
    return False
