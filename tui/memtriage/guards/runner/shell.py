"""Split a Bash or PowerShell command line into simple commands."""

from __future__ import annotations

from .arguments import Run
from .errors import Problem
from .paths import APPENDED, WRITTEN, absolute
from .programs import program_name

MAX_DEPTH = 50
KEYWORDS = {"if", "then", "elif", "else", "do", "while", "until", "!", "{", "coproc"}


class Word(str):
    """A word without its quotes."""

    typed = ""


class Command:
    """A simple command: the words between two operators."""

    def __init__(self, folder: str, follows: str) -> None:
        self.folder = folder
        self.follows = follows  # the operator before it, or before the group that it starts
        self.words: list[Word] = []
        self.typed = ""
        self.outputs: list[tuple[str, str]] = []  # where it is redirected to, and how
        self.inputs: list[str] = []  # here-documents and here-strings
        self.source: Command | None = None  # the neighbours in a pipeline
        self.sink: Command | None = None
        self.stdout: tuple[str, str] | None = None  # the redirection that takes what it prints
        self.stdin: str | None = None  # the last of `inputs`, as the program reads it
        self.expands = False  # whether the shell fills in a variable or a substitution
        self.members: list[Command] = []  # of the `{ }`, `( )`, `if` or loop that it closes
        self.run: Run | None = None  # the innermost program
        self.is_remote = False

    @property
    def program(self) -> str:
        return self.run.program if self.run else ""

    def fed(self) -> list[str]:
        """The text on its standard input, as far as the command line shows it."""
        if self.source is None:
            return self.inputs
        words = self.source.words
        echoed = words[1:] if self.source.program in ("echo", "printf") else []
        return [*self.inputs, *self.source.inputs, *echoed]


class Parser:
    """Splits Bash or PowerShell into commands. What is left open is read as far as it goes."""

    def __init__(self, text: str, folder: str, powershell: bool, depth: int) -> None:
        self.text, self.folder, self.powershell, self.depth = text, folder, powershell, depth
        self.escape = "`" if powershell else "\\"
        self.word_ends = " \t\n;&|<>(){}" if powershell else " \t\n;&|<>()"
        self.last_folder = folder
        self.follows = ""  # the last operator
        self.at = 0
        self.commands: list[Command] = []
        self.comments: list[str] = []
        self.expansions = 0  # how many variables and substitutions were read
        self.awaited: list[tuple[Command, Word, bool]] = []  # here-documents of this line

    def read(self, nested: bool = False) -> list[Command]:
        """Reads to the end of the text or, if nested, to the closing parenthesis.

        It returns the commands of this level, without those inside groups and substitutions.
        """
        self.depth = deeper(self.depth)
        text, outer_folder, open_cases = self.text, self.folder, 0
        outer_follows = self.follows
        command, start = Command(self.folder, self.follows), self.at
        groups: list[list[Command]] = [[]]
        while self.at < len(text):
            char = text[self.at]
            if char in " \t":
                self.at += 1
            elif text.startswith(self.escape + "\n", self.at):
                self.at += 2
            elif char == "#":
                self.comments.append(self._until("\n"))
            elif self.powershell and text.startswith("<#", self.at):
                self.comments.append(self._until("#>"))
                self.at += 2
            elif text.startswith(("<(", ">("), self.at):
                self.at += 1
                self._parentheses()
            elif self.powershell and not command.words and (length := self._assignment()):
                self.at += length
            elif char in "<>" or text.startswith("&>", self.at):
                self._redirection(command)
            elif char == "(":
                members = self._parentheses()
                command.members = [] if command.words else members
                if not self.powershell and text.endswith("()", 0, self.at):
                    command.words.clear()  # the name of a function
            elif char in self.word_ends:
                if char == ")" and open_cases:
                    command.words.clear()  # a pattern
                elif char == ")" and nested:
                    break
                groups[-1].append(command)
                command, start = self._operator(command, start), self.at
            else:
                word = self._word_of(command)
                if word.typed.isdigit() and text.startswith(("<", ">"), self.at):
                    self._redirection(command, word)
                    continue
                if not command.words and word.typed in ("{", "do", "if"):
                    groups.append([])
                elif not command.words and word.typed in ("}", "done", "fi") and groups[1:]:
                    command.members = groups.pop()
                if not command.words and word.typed in ("case", "esac"):
                    open_cases = max(0, open_cases + (1 if word == "case" else -1))
                if command.words or word.typed not in KEYWORDS:
                    command.words.append(word)
                if len(command.words) == 2 and command.words[0] == "function":
                    command.words.clear()
        self._finish(command, start)
        self.at += 1
        self.folder, self.follows = outer_folder, outer_follows
        self.depth -= 1
        return [*groups[0], command]

    def _assignment(self) -> int:
        """The length of PowerShell's `$name =`, if that stands here."""
        name, equals, _ = self.text[self.at : self.at + 80].partition("=")
        is_variable = name.startswith("$") and name[1:].replace(":", "").rstrip(" +").isidentifier()
        return len(name) + 1 if equals and is_variable else 0

    def _operator(self, command: Command, start: int) -> Command:
        """Ends a command, and gives the next."""
        self._finish(command, start)
        char = self.text[self.at]
        is_double = self.text.startswith(("&&", "||"), self.at)
        self.at += 2 if is_double else 1
        if char == "\n":
            self._here_documents()
        if command.words or command.members or command.outputs:  # not a line break after `&&`
            self.follows = char * 2 if is_double else char
        following = Command(self.folder, self.follows)
        source = command if char == "|" and not is_double else None
        source = source if command.words or command.members else command.source
        if source:
            following.source, source.sink = source, following
        return following

    def _finish(self, command: Command, start: int) -> None:
        command.typed = self.text[start : self.at].strip()
        if command.words or command.outputs:
            self.commands.append(command)
        program = program_name(command.words[0]) if command.words else ""
        if program in ("popd", "pop-location") or command.words == ["cd", "-"]:
            self.folder, self.last_folder = self.last_folder, self.folder
        elif program == "cd":
            target = command.words[-1] if command.words[1:] else "~"
            self.last_folder = self.folder
            self.folder = absolute(target, self.folder, self.powershell)

    def _until(self, end: str) -> str:
        start, found = self.at, self.text.find(end, self.at)
        self.at = len(self.text) if found < 0 else found
        return self.text[start : self.at]

    def _parentheses(self) -> list[Command]:
        if self.text.startswith("((", self.at) and not self.powershell:
            start = self.at
            inside = self._until("))")
            if inside.count("(") == inside.count(")") + 2 and "&&" not in inside:
                self.at += 2  # arithmetic, where << and > redirect nothing
                return []
            self.at = start
        self.at += 1
        return self.read(nested=True)

    def _redirection(self, command: Command, stream: str = "1") -> None:
        signs = ("<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", "<", ">")
        sign = next(each for each in signs if self.text.startswith(each, self.at))
        self.at += len(sign)
        while self.text.startswith((" ", "\t"), self.at):
            self.at += 1
        word = self._word_of(command)
        if sign == "<<<":
            command.inputs.append(word)
            command.stdin = word + "\n"
        elif sign.startswith("<<"):
            self.awaited.append((command, word, sign == "<<-"))
        elif sign == ">&" and (word.isdigit() or word == "-"):
            if stream == "1":
                command.stdout = "", APPENDED  # another stream
        elif ">" in sign and command.words[:1] != ["[["]:
            command.outputs.append((word, APPENDED if ">>" in sign else WRITTEN))
            if stream == "1":
                command.stdout = command.outputs[-1]

    def _here_documents(self) -> None:
        awaited, self.awaited = self.awaited, []
        for command, end, is_indented in awaited:
            start = stop = self.at
            while self.at < len(self.text):
                line = self._until("\n")
                line = line.lstrip("\t") if is_indented else line
                if line.startswith(end + ")"):
                    self.at -= len(line) - len(end)
                    break
                self.at += 1
                if line == end:
                    break
                stop = self.at
            body = self.text[start:stop]
            command.inputs.append(body)
            if is_indented:
                body = "\n".join(line.lstrip("\t") for line in body.split("\n"))
            command.stdin = body
            if end == end.typed:  # unquoted, so substitutions in it run
                inner = Parser(body, self.folder, False, deeper(self.depth))
                command.stdin = inner._expanding("")
                command.expands |= inner.expansions > 0
                self.commands += inner.commands

    def _word_of(self, command: Command) -> Word:
        count_before = self.expansions
        word = self._word()
        command.expands |= self.expansions > count_before
        return word

    def _word(self) -> Word:
        text, start, parts = self.text, self.at, []
        while self.at < len(text) and text[self.at] not in self.word_ends:
            char = text[self.at]
            if self.powershell and text.startswith(("@'\n", '@"\n'), self.at):
                parts.append(self._until("\n" + text[self.at + 1] + "@")[3:])
                self.at += 3
            elif char == "'":
                self.at += 1
                parts.append(self._until("'"))
                self.at += 1
            elif char == '"':
                self.at += 1
                parts.append(self._expanding('"'))
            elif char == self.escape:
                parts.append(text[self.at + 1 : self.at + 2].strip("\n"))
                self.at += 2
            elif not self.powershell and text.startswith("$'", self.at):
                self.at += 2
                parts.append(self._escaped_until("'", {"n": "\n", "t": "\t", "'": "'"}))
            elif not self.powershell and text.startswith("=(", self.at):
                parts.append(self._until(")"))  # an array
                self.at += 1
            else:
                parts.append(self._piece())
        word = Word("".join(parts))
        word.typed = text[start : self.at]
        return word

    def _expanding(self, end: str) -> str:
        """Text in which substitutions run, up to and past `end`."""
        text, parts = self.text, []
        while self.at < len(text) and text[self.at] != end:
            if text[self.at] == self.escape:
                char = text[self.at + 1 : self.at + 2]
                is_special = self.powershell or char in "$`\\\n" or (char == '"' and end)
                char = "\n" if self.powershell and char == "n" else char.strip("\n")
                parts.append(char if is_special else "\\" + char)
                self.at += 2
            else:
                parts.append(self._piece())
        self.at += 1
        return "".join(parts)

    def _piece(self) -> str:
        """One character, or a substitution, whose commands are noted and whose value is unknown."""
        char = self.text[self.at]
        self.at += 1
        self.expansions += char in "$`"
        if char == "`":
            script = self._escaped_until("`", {"`": "`", "$": "$", "\\": "\\"})
            inner = Parser(script, self.folder, False, self.depth)
            inner.read()
            self.commands += inner.commands
            return "$_"
        if char == "$" and self.text.startswith("(", self.at):
            self._parentheses()
            return "$_"
        if char == "$" and self.text.startswith("{", self.at):
            self.depth = deeper(self.depth)
            inside = self._expanding("}")
            self.depth -= 1
            return "$" + inside[1:]
        return char

    def _escaped_until(self, end: str, escapes: dict[str, str]) -> str:
        parts = []
        while self.at < len(self.text) and self.text[self.at] != end:
            piece = self.text[self.at : self.at + (2 if self.text[self.at] == "\\" else 1)]
            parts.append(escapes.get(piece[1:], piece))
            self.at += len(piece)
        self.at += 1
        return "".join(parts)


def deeper(depth: int) -> int:
    if depth >= MAX_DEPTH:
        raise Problem(f"the command is nested more than {MAX_DEPTH} deep")
    return depth + 1
