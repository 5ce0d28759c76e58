"""memtriage's guard: a PreToolUse hook that judges a call by the rules in memtriage-rules.json.

It stops mistakes, and is no security boundary. It needs only the standard library of Python 3.9.
It starts before every call, so `re`, `json` and the like are imported only where they are needed.

In order: what is known of programs; reading a command line; what it runs and writes; paths;
rules; the hook itself.
"""

from __future__ import annotations

import faulthandler
import os
import posixpath
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any

RUNNER_NAME, RULES_NAME = "memtriage_guard.py", "memtriage-rules.json"
FORMAT, VERSION = "memtriage-guards", 1
TRIAL = "MEMTRIAGE_GUARD_TRIAL"  # in the environment: log nothing
OFF_DISK = "memtriage_off_disk"  # in a call: what the files hold now says nothing about it
TASK_VARIABLE = "MEMTRIAGE_TASK"  # the folder name of the task that the agent was started for
EXAMPLE_TASK = "my-task"  # in its place, for a call that is off disk
TASK_FILES, ARCHIVE = {"task.md", "context.md", "log.md"}, "archive"
RULE_SECONDS, CALL_SECONDS = 1, 5
MAX_DEPTH = 50
MAX_LOG_BYTES = 128_000


class Problem(Exception):
    """The user is told, and the call goes on."""


# ---- What is known of programs ----
# A key is a program, or a program and its subcommand. Lists are strings, which load fastest.

_NPM_VALUES = "--prefix --registry --workspace --loglevel --cache --userconfig --tag --filter --cwd"
_PIP_VALUES = "-r -c -e -i -t --index-url --proxy --cache-dir --python --log --timeout --retries"
_UV_VALUES = (
    "-p --python --with --with-requirements --from --project --directory --package --extra "
    "--group --env-file --index --cache-dir --config-file --color"
)
_COMPOSE_VALUES = "-f --file -p --project-name --profile --env-file --project-directory"
_GREP_VALUES = "-e --regexp -f --file -A -B -C -m --include --exclude --exclude-dir"
_CMDLET_VALUES = "-value -encoding -itemtype -inputobject -erroraction -filter -destination"

# Options whose value is the next word, which is therefore neither a flag nor a subcommand.
TAKES_VALUE = {
    "git": "-C -c --git-dir --work-tree --namespace --config-env",
    "git commit": "-m --message -F --file -C -c -t --author --date --trailer --fixup --squash",
    "git merge": "-m --message -F -s -X",
    "git tag": "-m --message -F -u",
    "git stash": "-m --message",
    "git notes": "-m --message -F",
    "git push": "-o --push-option --repo",
    "git checkout": "-b -B",
    "git switch": "-c -C",
    "git clean": "-e --exclude",
    "git log": "-S -G -n --grep --author",
    "git grep": _GREP_VALUES,
    "gh": "-R --repo -t --title -b --body --notes",
    "npm": _NPM_VALUES + " -w -C",
    "pnpm": _NPM_VALUES + " -F -C --dir --reporter",
    "yarn": _NPM_VALUES,
    "pip": _PIP_VALUES,
    "uv": _UV_VALUES,
    "cargo": "-C -Z -p --config --color --manifest-path",
    "docker": "-H --host -c --context --config -l --log-level",
    "docker compose": _COMPOSE_VALUES,
    "make": "-C -f -I --directory --file",
    "curl": "-X --request -H --header -d --data -o --output -u -A",
    "grep": _GREP_VALUES,
    "rg": _GREP_VALUES + " -g --glob -t --type",
    "sed": "-e --expression -f --file",
    "perl": "-e -E -M -I",
    "pytest": "-k -m -p -n -c -o -W -r",
    "python": "-c -m -W -X",
    "cp": "-t --target-directory -destination",
    "mv": "-t --target-directory -destination",
    "install": "-t --target-directory -m -o -g",
    "touch": "-r -d -t",
    "truncate": "-s -r",
    "memtriage": "-C --done --blocked --next --wrong --met",
    **dict.fromkeys(("set-content", "add-content", "out-file", "new-item"), _CMDLET_VALUES),
}

# More short options that take the rest of their word as a value: `-uno` is not `-u -n -o`.
TAKES_REST = {
    "git commit": "uS",
    "git status": "u",
    "git branch": "ut",
    "git restore": "s",
    "git worktree": "bB",
    "git clone": "bocu",
    "git fetch": "o",
    "git pull": "SsXro",
    "git rebase": "SsXxr",
    **dict.fromkeys(("git checkout", "git switch"), "t"),
    **dict.fromkeys(("git merge", "git am"), "S"),
    **dict.fromkeys(("git cherry-pick", "git revert"), "SX"),
    **dict.fromkeys(("git log", "git diff", "git show"), "SGLOI"),
    **dict.fromkeys(("docker run", "docker exec"), "ehuvw"),
    **dict.fromkeys(("sed", "perl"), "i"),
    "docker build": "fto",
    "kubectl": "nolc",
    "cargo": "F",
    "pip": "fdC",
    "curl": "bcCDeEFKTUwx",
    "rsync": "efT",
    "ssh": "FiJlLoR",
    "psql": "cdfhoUv",
    "mysql": "Dehpu",
}

# Other spellings of a flag or a subcommand. `-n` and `-f` mean different things in each.
_PACKAGE_FLAGS = "-g=--global -D=--save-dev -E=--save-exact -y=--yes"
SPELLINGS = {
    "git push": "-f=--force -n=--dry-run -d=--delete -u=--set-upstream",
    "git commit": "-n=--no-verify -a=--all -m=--message -s=--signoff -S=--gpg-sign",
    "git add": "-A=--all -f=--force -u=--update -p=--patch -n=--dry-run",
    "git clean": "-f=--force -n=--dry-run",
    "git checkout": "-f=--force",
    "git switch": "-f=--force",
    "git branch": "-f=--force -d=--delete -m=--move",
    "git tag": "-f=--force -d=--delete -a=--annotate -s=--sign -m=--message",
    "git rm": "-f=--force -n=--dry-run",
    "git fetch": "-f=--force -p=--prune",
    "git pull": "-f=--force -r=--rebase",
    "git rebase": "-i=--interactive",
    "git stash": "-u=--include-untracked",
    "git worktree": "-f=--force",
    "npm": _PACKAGE_FLAGS + " -f=--force i=install in=install add=install un=uninstall t=test "
    "rm=uninstall r=uninstall remove=uninstall up=update upgrade=update run-script=run x=exec "
    "it=install-test clean-install=ci",
    "pnpm": _PACKAGE_FLAGS
    + " -r=--recursive i=install rm=remove uninstall=remove up=update t=test",
    "yarn": "-D=--dev -E=--exact",
    "bun": "-g=--global i=install a=add rm=remove",
    "pip": "-U=--upgrade -e=--editable -r=--requirement",
    "cargo": "b=build t=test r=run c=check -r=--release",
    "docker": "-f=--force -a=--all",
    "docker build": "-f=--file -t=--tag",
    "docker logs": "-f=--follow",
    "docker run": "-d=--detach -v=--volume -i=--interactive -t=--tty",
    "docker compose": "-f=--file -v=--volumes -d=--detach",
    "kubectl": "-n=--namespace -A=--all-namespaces -f=--filename",
    "rm": "-r=--recursive -R=--recursive -f=--force -recurse=--recursive -force=--force",
    "cp": "-r=--recursive -R=--recursive -f=--force -t=--target-directory",
    "mv": "-f=--force -t=--target-directory",
    "install": "-t=--target-directory",
    "chmod": "-R=--recursive",
    "chown": "-R=--recursive",
    "sed": "-i=--in-place",
    "curl": "-k=--insecure -f=--fail -L=--location -X=--request",
    "rsync": "-n=--dry-run",
    "pytest": "-x=--exitfirst -q=--quiet -v=--verbose -n=--numprocesses",
    "apt": "-y=--yes",
    "apt-get": "-y=--yes",
}

SAME_PROGRAM = {
    **dict.fromkeys(("remove-item", "ri", "del", "erase", "rd"), "rm"),
    **dict.fromkeys(("copy-item", "copy"), "cp"),
    **dict.fromkeys(("move-item", "move", "rename-item", "ren"), "mv"),
    **dict.fromkeys(("set-location", "push-location", "pushd"), "cd"),
    **dict.fromkeys(("invoke-expression", "iex"), "eval"),
    **dict.fromkeys(("write-output", "write-host"), "echo"),
    "tee-object": "tee",
    "ni": "new-item",
    "py.test": "pytest",
    "powershell": "pwsh",
}

# Programs that run another: their options with a value, and how many operands come before it.
WRAPPERS = {
    "sudo": ("-u -g -h -p -C -D -R -T -U --user --group --chdir", 0),
    "doas": ("-u -C", 0),
    "env": ("-u -C --unset --chdir", 0),
    "time": ("-f -o --format --output", 0),
    "timeout": ("-s -k --signal --kill-after", 1),
    "xargs": ("-I -n -P -L -d -a -s -E --max-args --max-procs --delimiter --arg-file", 0),
    "nice": ("-n --adjustment", 0),
    "stdbuf": ("-i -o -e", 0),
    "watch": ("-n --interval", 0),
    "flock": ("-w -E", 1),
    "exec": ("-a", 0),
    "conda run": ("-n --name -p --prefix", 0),
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "corepack", "cross-env"), ("", 0)),
    **dict.fromkeys(("npx", "bunx", "npm exec"), ("-p --package -w --workspace", 0)),
    **dict.fromkeys(("pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx"), ("--package", 0)),
    **dict.fromkeys(("uvx", "uv run"), (_UV_VALUES, 0)),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "pipx run", "bundle exec"), ("", 0)),
}

SHELLS = {"bash", "sh", "zsh", "dash", "ksh", "fish"}
KEYWORDS = {"if", "then", "elif", "else", "do", "while", "until", "!", "{", "coproc"}
SEARCHERS = {"grep", "egrep", "fgrep", "rg", "ag", "ack", "select-string", "findstr", "git grep"}
# What reaches these on standard input is text, and is not acted on.
TEXT_TAKERS = {"cat", "tee", "git", "gh", "head", "tail", "wc", "set-content", "out-file", "pbcopy"}
# In these `-name` is one flag, not four.
ONE_DASH = {"find", "go", "java", "javac", "terraform", "tofu", "gcc", "clang", "ffmpeg", "pwsh"}
# Their operands come in any order: `git add src .` is `git add .` too.
ANY_ORDER = {
    *("rm", "make", "cat", "chmod", "kill", "git add", "git push", "git checkout", "git restore"),
    *("npm install", "pnpm add", "yarn add", "pip install", "uv add"),
}
CHANGE_OPERANDS = {"tee", "touch", "truncate", "shred", "unlink", "clear-content"}
CHANGE_FIRST_OPERAND = {"set-content", "add-content", "out-file", "new-item"}
WORK_CHANGES = {"log", "correct", "context", "close"}  # of `memtriage work`
APPENDED, WRITTEN, REMOVED = "appended", "written", "removed"  # what a call does to a path


# ---- Reading a command line ----


class Word(str):
    """A word without its quotes."""

    typed = ""


class Command:
    """A simple command: the words between two operators."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.words: list[Word] = []
        self.typed = ""
        self.outputs: list[tuple[str, str]] = []  # where it is redirected to, and how
        self.inputs: list[str] = []  # here-documents and here-strings
        self.source: Command | None = None  # the neighbours in a pipeline
        self.sink: Command | None = None
        self.program = ""  # the innermost one

    def fed(self) -> list[str]:
        """The text on its standard input, as far as the command line shows it."""
        if self.source is None:
            return self.inputs
        words = self.source.words
        echoed = words[1:] if self.source.program in ("echo", "printf") else []
        return [*self.inputs, *self.source.inputs, *echoed]


class Reader:
    """Splits Bash or PowerShell into commands. What is left open is read as far as it goes."""

    def __init__(self, text: str, folder: str, powershell: bool, depth: int) -> None:
        self.text, self.folder, self.powershell, self.depth = text, folder, powershell, depth
        self.escape = "`" if powershell else "\\"
        self.word_ends = " \t\n;&|<>(){}" if powershell else " \t\n;&|<>()"
        self.last_folder = folder
        self.at = 0
        self.commands: list[Command] = []
        self.comments: list[str] = []
        self.awaited: list[tuple[Command, Word, bool]] = []  # here-documents of this line

    def read(self, nested: bool = False) -> None:
        """Reads to the end of the text or, if nested, to the closing parenthesis."""
        self.depth = deeper(self.depth)
        text, outer_folder, open_cases = self.text, self.folder, 0
        command, start = Command(self.folder), self.at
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
                self._parentheses()
                if not self.powershell and text.endswith("()", 0, self.at):
                    command.words.clear()  # the name of a function
            elif char in self.word_ends:
                if char == ")" and open_cases:
                    command.words.clear()  # a pattern
                elif char == ")" and nested:
                    break
                command, start = self._operator(command, start), self.at
            else:
                word = self._word()
                if word.typed.isdigit() and text.startswith(("<", ">"), self.at):
                    continue
                if not command.words and word.typed in ("case", "esac"):
                    open_cases = max(0, open_cases + (1 if word == "case" else -1))
                if command.words or word.typed not in KEYWORDS:
                    command.words.append(word)
                if len(command.words) == 2 and command.words[0] == "function":
                    command.words.clear()
        self._finish(command, start)
        self.at += 1
        self.folder = outer_folder
        self.depth -= 1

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
        following = Command(self.folder)
        source = command if char == "|" and not is_double else None
        source = source if command.words else command.source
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

    def _parentheses(self) -> None:
        if self.text.startswith("((", self.at) and not self.powershell:
            start = self.at
            inside = self._until("))")
            if inside.count("(") == inside.count(")") + 2 and "&&" not in inside:
                self.at += 2  # arithmetic, where << and > redirect nothing
                return
            self.at = start
        self.at += 1
        self.read(nested=True)

    def _redirection(self, command: Command) -> None:
        signs = ("<<<", "<<-", "&>>", "<<", ">>", "&>", ">&", "<&", ">|", "<>", "<", ">")
        sign = next(each for each in signs if self.text.startswith(each, self.at))
        self.at += len(sign)
        while self.text.startswith((" ", "\t"), self.at):
            self.at += 1
        word = self._word()
        if sign == "<<<":
            command.inputs.append(word)
        elif sign.startswith("<<"):
            self.awaited.append((command, word, sign == "<<-"))
        elif sign == ">&" and (word.isdigit() or word == "-"):
            return  # another stream
        elif ">" in sign and command.words[:1] != ["[["]:
            command.outputs.append((word, APPENDED if ">>" in sign else WRITTEN))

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
            if end == end.typed:  # unquoted, so substitutions in it run
                inner = Reader(body, self.folder, False, deeper(self.depth))
                inner._expanding("")
                self.commands += inner.commands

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
                is_special = self.powershell or char in '$`"\\\n'
                parts.append(char.strip("\n") if is_special else "\\" + char)
                self.at += 2
            else:
                parts.append(self._piece())
        self.at += 1
        return "".join(parts)

    def _piece(self) -> str:
        """One character, or a substitution, whose commands are noted and whose value is unknown."""
        char = self.text[self.at]
        self.at += 1
        if char == "`":
            script = self._escaped_until("`", {"`": "`", "$": "$", "\\": "\\"})
            inner = Reader(script, self.folder, False, self.depth)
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


# ---- What a command line runs and writes ----


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    if name.endswith((".exe", ".cmd", ".bat")):
        name = name[:-4]
    name = name.partition("@")[0] or name  # npx tool@latest
    return SAME_PROGRAM.get(name, name)


class Run:
    """A program with its arguments understood. The command that a rule names is read as one too."""

    def __init__(self, words: Sequence[str], wrappers: tuple[str, ...] = ()) -> None:
        self.words, self.wrappers = words, wrappers
        self.name = self.program = program_name(words[0])
        self.operands: list[str] = []
        self.maybe_values: set[int] = set()  # operands that follow an option we do not know
        self.flags: set[str] = set()  # each by its long name, and again as name=value
        self.maybe_flags: set[str] = set()  # name=value, where the value may be an operand
        self.values: list[tuple[str, str]] = []
        self.after_subcommand = len(words)
        if self.name.rstrip("0123456789.") in ("python", "pip"):
            self.program = self.name.rstrip("0123456789.")
        self.key = self.program
        self._read_arguments()
        if self.key == "git push":
            self._read_refspecs()
        if self.key == "git branch" and "-D" in self.flags:
            self.flags = self.flags - {"-D"} | {"--delete", "--force"}

    def _read_arguments(self) -> None:
        at, has_options, after_option = 1, True, False
        while at < len(self.words):
            word = self.words[at]
            at += 1
            if word == "--" and has_options:
                # Script runners hand the rest on, and it is still flags.
                has_options = self.program in ("npm", "pnpm", "yarn", "cargo")
            elif has_options and word.startswith("-") and word != "-":
                took_next = self._read_option(word, self.words[at] if at < len(self.words) else "")
                at += took_next
                after_option = not took_next and "=" not in word
            elif not (self.program == "cargo" and word.startswith("+")):
                if after_option and self.program not in TAKES_VALUE:
                    self.maybe_values.add(len(self.operands))
                if not self.operands:
                    word = self._usual(word)
                    self.key, self.after_subcommand = f"{self.program} {word}", at
                self.operands.append(word)
                after_option = False

    def _read_option(self, word: str, following: str) -> bool:
        """Whether it takes the following word."""
        known = TAKES_VALUE.get(self.key)
        if known is None:  # git's own options stand before its subcommand only
            known = "" if self.program == "git" else TAKES_VALUE.get(self.program, "")
        takes_value = known.split()
        name, equals, value = word.partition("=")
        if not word.startswith("--") and len(word) > 2 and self.program not in ONE_DASH:
            if self._is_cmdlet_option(word, takes_value):
                name, equals, value = word.lower().replace("$", "").partition(":")
            else:
                takes_rest = TAKES_REST.get(self.key) or TAKES_REST.get(self.program, "")
                for place, letter in enumerate(word[1:], 2):
                    name, value = "-" + letter, word[place:].removeprefix("=")
                    if name in takes_value or letter in takes_rest or not value[:1].isalpha():
                        break
                    self.flags.add(self._usual(name))
                equals = value
        is_taken = name in takes_value and not equals
        name = self._usual(name)
        if value != "false":
            self.flags.add(name)
        value = value if equals else following
        if equals or is_taken:
            self.values.append((name, value))
        if value:
            (self.flags if equals or is_taken else self.maybe_flags).add(f"{name}={value}")
        return is_taken

    def _is_cmdlet_option(self, word: str, takes_value: list[str]) -> bool:
        name = word.lower().partition(":")[0]
        common = ("-recurse", "-force", "-path", "-literalpath", "-confirm", "-erroraction")
        is_cmdlet = "-" in self.words[0] and self.words[0][:1].isupper()
        return is_cmdlet or name in common or (len(name) > 2 and name in takes_value)

    def _usual(self, word: str) -> str:
        for key in (self.key, self.program):
            _, found, rest = f" {SPELLINGS.get(key, '')}".partition(f" {word}=")
            if found:
                return rest.partition(" ")[0]
        return word

    def _read_refspecs(self) -> None:
        for place, operand in enumerate(self.operands[1:], 1):
            if operand.startswith("+"):
                self.flags.add("--force")
            if operand.startswith(":"):
                self.flags.add("--delete")
            branch = operand.lstrip("+").rpartition(":")[2]
            self.operands[place] = branch.removeprefix("refs/heads/")

    def value_of(self, *names: str) -> list[str]:
        return [value for name, value in self.values if name in names]

    def is_a(self, named: Run) -> bool:
        """Whether this is the command that a rule names."""
        if named.name not in (self.name, self.program):
            return False
        if not named.flags <= self.flags | self.maybe_flags:
            return False
        wanted = named.operands
        if self.program in ANY_ORDER or (self.key in ANY_ORDER and self.key == named.key):
            return {each.rstrip("/") for each in wanted} <= {o.rstrip("/") for o in self.operands}
        found = 0
        for place, operand in enumerate(self.operands):
            if found < len(wanted) and operand == wanted[found]:
                found += 1
            elif place not in self.maybe_values:
                break
        return found == len(wanted)

    def has_flag(self, flag: str, named: Run) -> bool:
        """`-rf` is both of its letters, in any order and spelling."""
        if not flag.startswith("-"):
            return flag in self.words[1:]
        # In a rule about all of `git`, the subcommand gives -f its meaning.
        start = self.key.split() if self.key in SPELLINGS else named.words
        wanted = Run([*start, *flag.split()])
        if " " in flag and (self.program == "git" or ANY_ORDER & {self.program, self.key}):
            # In `--force origin main` the words after the flag are operands, not its value.
            given = {*self.operands, *(value for _, value in self.values)}
            return wanted.flags <= self.flags and {*wanted.operands} <= given
        return wanted.flags | wanted.maybe_flags <= self.flags | self.maybe_flags

    def wrapped(self) -> tuple[str, Sequence[str]]:
        """How this runs another program, and that program's words."""
        words = self.words
        if self.program in ("python", "py") and "-m" in words:
            at = words.index("-m")
            if not any(word.endswith(".py") or word == "-c" for word in words[:at]):
                return f"{self.name} -m", words[at + 1 :]
        if self.program == "docker-compose":
            return "", ["docker", "compose", *words[1:]]
        if self.program == "find":
            starts = [at for at, word in enumerate(words) if word in ("-exec", "-execdir")]
            rest = words[starts[0] + 1 :] if starts else []
            ends = [at for at, word in enumerate(rest) if word in (";", "+")]
            return "find", rest[: ends[0]] if ends else rest
        label = self.key if self.key in WRAPPERS else self.program
        if label not in WRAPPERS or (label == "command" and words[1:2] in (["-v"], ["-V"])):
            return "", []
        takes_value, operands = WRAPPERS[label]
        at = self.after_subcommand if " " in label else 1
        while at < len(words) and words[at].startswith("-"):
            at += 2 if words[at] in takes_value.split() else 1
        return label, words[at + operands :]

    def scripts(self, command: Command, powershell: bool) -> list[tuple[str, bool]]:
        """The command lines that it is given to run, and whether each is PowerShell."""
        if self.program == "eval":
            return [(" ".join(self.words[1:]), powershell)]
        if self.program in SHELLS:
            if "-c" not in self.flags:
                return [] if self.operands else [(text, False) for text in command.fed()]
            settings = {self.words[at + 1] for at, w in enumerate(self.words[:-1]) if w[-1:] == "o"}
            scripts = [each for each in self.operands if not (each in settings and each.isalpha())]
            return [(script, False) for script in scripts[:1]]
        if self.program in ("pwsh", "cmd"):
            for at, word in enumerate(self.words):
                if word.lower() in ("-c", "-command", "/c", "//c"):
                    return [(" ".join(self.words[at + 1 :]), True)]
        return []

    def changes(self, folder: str) -> tuple[list[str], list[str]]:
        """The paths that it writes, and those that it removes with all that is in them."""
        program, operands = self.program, self.operands
        if self.key in ("git rm", "git mv") and not self.flags & {"--cached", "--dry-run"}:
            inside = "".join(f"{each}/" for each in self.value_of("-C"))
            program, operands = operands[0], [posixpath.join(inside, o) for o in operands[1:]]
        if program in ("rm", "rmdir"):
            return [], operands
        if program in ("cp", "mv", "ln", "install", "rsync") and operands:
            into = self.value_of("--target-directory", "-destination")
            sources, target = (operands, into[0]) if into else (operands[:-1], operands[-1])
            written = [target]
            if target.endswith(("/", "\\")) or os.path.isdir(absolute(target, folder)):
                written = [f"{target}/{posixpath.basename(each.rstrip('/'))}" for each in sources]
            return written, sources if program == "mv" else []
        if program in ("sed", "perl") and self.flags & {"--in-place", "-i"}:
            files = [each for each in operands if each]  # macOS has `-i ''`
            has_script = self.value_of("-e", "-E", "--expression", "-f", "--file")
            return files if has_script else files[1:], []
        if program == "dd":
            return [each[3:] for each in operands if each.startswith("of=")], []
        if program in CHANGE_FIRST_OPERAND or (program == "find" and "-delete" in self.flags):
            return operands[:1], []
        if program == "curl":
            return self.value_of("-o", "--output"), []
        return operands if program in CHANGE_OPERANDS else [], []

    def keeps_contents(self) -> bool:
        """Whether the files that it writes keep what they hold."""
        if self.program in ("tee", "out-file"):
            return bool(self.flags & {"-a", "--append", "-append"})
        return self.program in ("add-content", "touch")

    def changed_task(self) -> str:
        """The task that `memtriage work` is told to change."""
        if self.key != "memtriage work" or len(self.operands) < 3 or "--dry-run" in self.flags:
            return ""
        return self.operands[2] if self.operands[1] in WORK_CHANGES else ""

    def mentions(self, command: Command) -> list[str]:
        """The arguments that only speak of something: a message, a search, what is printed."""
        if self.program in SEARCHERS or self.key in SEARCHERS:
            operands = self.operands[1:] if self.program == "git" else self.operands
            return self.value_of("-e", "--regexp") or operands[:1]
        if self.program in ("git", "gh"):
            messages = self.value_of("-m", "--message", "--grep", "-S", "-G", "--notes")
            return messages + self.value_of("-t", "--title", "-b", "--body")
        if self.program in ("echo", "printf") and is_only_text(command.sink):
            return [word for word in self.words[1:] if "$" not in word]
        return []


def is_only_text(command: Command | None) -> bool:
    """Whether nothing from here to the end of the pipeline acts on its input."""
    while command and (command.program in TEXT_TAKERS or command.program in SEARCHERS):
        command = command.sink
    return command is None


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
        reader = Reader(text, folder, powershell, depth)
        reader.read()
        self.commands += reader.commands
        self.comments += reader.comments
        for command in reader.commands:
            words, wrappers, level = without_variables(command.words), outer, depth
            while words:
                run, level = Run(words, wrappers), deeper(level)
                command.program = run.program
                self.runs.append((run, command))
                for script, is_powershell in run.scripts(command, powershell):
                    self._add(script, command.folder, is_powershell, wrappers, level)
                label, inner = run.wrapped()
                words, wrappers = without_variables(inner), (*wrappers, label)

    def changed_paths(self) -> Iterator[tuple[str, str]]:
        """Each with how it is changed."""
        changes = [(each, [word], how) for each in self.commands for word, how in each.outputs]
        for run, command in self.runs:
            written, removed = run.changes(command.folder)
            how = APPENDED if run.keeps_contents() else WRITTEN
            changes += [(command, written, how), (command, removed, REMOVED)]
        for command, words, how in changes:
            for word in filter(None, words):
                for name in word.split(",") if self.powershell else alternatives(word):
                    path = absolute(name, command.folder, self.powershell)
                    yield path, how
                    if ("*" in name or "?" in name) and "\0" not in path:
                        import glob

                        for found in glob.iglob(path.replace("[", "[[]")):
                            yield absolute(found, command.folder), how

    def without_mentions(self, wanted: str) -> list[str]:
        """The text as typed and unquoted, less what is only spoken of."""
        typed, unquoted = self.text, []
        for command in self.commands:
            for body in command.inputs if is_only_text(command) else []:
                typed = typed.replace("\n" + body, "\n", 1)
        for comment in self.comments:
            typed = typed.replace(comment, "", 1)
        for run, command in self.runs:
            if run.program != command.program or run.scripts(command, self.powershell):
                continue
            # A text such as "echo done" is about the very program that prints or searches.
            mentions = [] if f"{run.program} " in wanted else run.mentions(command)
            kept, plain = command.typed, []
            for word in command.words:
                if word is not run.words[0] and any(m and word.endswith(m) for m in mentions):
                    before, _, after = kept.rpartition(word.typed)
                    kept = before + after
                else:
                    plain.append(word)
            typed = typed.replace(command.typed, kept, 1) if mentions else typed
            unquoted.append(" ".join(plain))
        return [typed, *unquoted]


def without_variables(words: Sequence[str]) -> Sequence[str]:
    for at, word in enumerate(words):
        name, equals, _ = word.partition("=")
        if not (equals and name.rstrip("+").isidentifier()):
            return words[at:]
    return []


# ---- Paths ----


def composed(text: str) -> str:
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def absolute(path: str, folder: str, backslashes: bool = False) -> str:
    """With forward slashes on every system."""
    first, slash, rest = path.partition("/")
    known = {"$PWD": folder, "$HOME": "~", "$CLAUDE_PROJECT_DIR": project_folder(folder)}
    path = known.get(first, first) + slash + rest
    if path == "~" or path.startswith(("~/", "~\\")):
        path = os.path.expanduser(path)
    if backslashes or os.name == "nt" or ":" in (path[1:2], folder[1:2]):
        path = path.replace("\\", "/")
    if folder[1:2] == ":" and path[:1] == path[2:3] == "/":  # Git Bash writes C:/ as /c/
        path = f"{path[1].upper()}:{path[2:]}"
    return posixpath.normpath(path if path[1:3] == ":/" else posixpath.join(folder, path))


def project_folder(otherwise: str) -> str:
    return os.environ.get("CLAUDE_PROJECT_DIR") or otherwise


def from_roots(path: str, project: str, is_root: bool) -> list[str]:
    """The path from the root of its checkout, and of those that hold it as a submodule.

    `is_root` says that the project is a root too, even inside a larger checkout.
    """
    found, folder = [], path
    while folder != (parent := posixpath.dirname(folder)):
        if os.path.exists(f"{folder}/.git"):
            found.append(path[len(folder) + 1 :])
            link = text_on_disk(f"{folder}/.git") or ""
            if "/modules/" not in link:
                return found
        elif is_root and folded(folder) == folded(project):
            found.append(path[len(folder) + 1 :])
        folder = parent
    if not found and folded(path + "/").startswith(folded(project.rstrip("/") + "/")):
        return [path[len(project) :].lstrip("/")]
    return found


def has_own_guards(folder: str) -> bool:
    """Which tells a project from a mere subfolder that the client was started in."""
    texts = (text_on_disk(f"{folder}/.claude/settings{each}.json") for each in ("", ".local"))
    return any(text and RUNNER_NAME in text for text in texts)


def text_on_disk(path: str) -> str | None:
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            return clean(file.read().decode("utf-8", "replace"))
    except OSError:
        return None


def clean(text: str) -> str:
    return composed(text).removeprefix("\ufeff").replace("\r\n", "\n")


def folded(path: str) -> str:
    return composed(path).lower() if sys.platform in ("win32", "darwin") else composed(path)


def alternatives(glob: str) -> list[str]:
    """`*.{js,ts}` is two globs."""
    head, _, rest = glob.partition("{")
    inside, closed, tail = rest.partition("}")
    if not closed or "," not in inside or glob.count("{") > 4:
        return [glob]
    return [head + each + end for each in inside.split(",") for end in alternatives(tail)]


def matches_glob(glob: str, path: str) -> bool:
    """As in .gitignore, a bare name matches at any depth, and a folder covers what is in it."""
    for each in alternatives(folded(glob).replace("\\", "/")):
        parts = [part for part in each.split("/") if part not in ("", ".")]
        if "/" not in each.rstrip("/"):
            parts.insert(0, "**")
        if not each.rpartition("/")[2].startswith("*."):  # which means files
            parts.append("**")
        names = [name for name in folded(path).split("/") if name]
        reached = {0}
        for part in parts:
            if part == "**" and reached:
                reached = set(range(min(reached), len(names) + 1))
            else:
                reached = {at + 1 for at in reached if names[at:] and matches_name(part, names[at])}
        if len(names) in reached:
            return True
    return False


def matches_name(glob: str, name: str) -> bool:
    if glob == name:
        return True
    if "?" in glob or "[" in glob or glob.count("*") > 1:
        import fnmatch

        return fnmatch.fnmatchcase(name, glob)
    head, star, tail = glob.partition("*")
    return bool(star) and name.startswith(head) and name[len(head) :].endswith(tail)


class Target:
    """A path that a call would change, under each name that a glob may know it by."""

    def __init__(self, path: str, how: str, project: str, is_root: bool) -> None:
        self.how = how
        self.paths, self.relatives = [path], from_roots(path, project, is_root)
        if os.path.isabs(path) and "\0" not in path:
            real = absolute(os.path.realpath(path), project)
            if real != path:
                self.paths.append(real)
                real_project = absolute(os.path.realpath(project), project)
                self.relatives += from_roots(real, real_project, is_root)

    def is_under(self, glob: str) -> bool:
        return self.matches(glob) or any(self._holds(glob, each) for each in self.relatives)

    def matches(self, glob: str, below: str = "") -> bool:
        if glob.startswith(("~", "/")) or glob[1:2] == ":":
            whole = absolute(glob, "/")
            if any(matches_glob(whole, path + below) for path in self.paths):
                return True
        return any(matches_glob(glob, each + below) for each in self.relatives)

    def _holds(self, glob: str, relative: str) -> bool:
        """Whether this is a folder that is removed with the protected path in it."""
        if self.how != REMOVED:
            return False
        if "/" not in glob.rstrip("/"):
            return os.path.exists(f"{self.paths[0]}/{glob}")
        return not relative or glob.removeprefix("./").lstrip("/").startswith(relative + "/")

    def removes_file_of(self, glob: str) -> bool:
        """Whether this is a folder that is removed with a file that the glob covers."""
        if self.how != REMOVED or not os.path.isdir(self.paths[0]):
            return False
        import glob as globbing

        for each in alternatives(glob):
            parts = [part for part in each.split("/") if part not in ("", ".")]
            # Only as deep as the glob is long, for the folder may be a huge one.
            for start in range(len(parts) + 1):
                for end in ([], ["*"]):
                    pattern = "/".join([globbing.escape(self.paths[0]), *parts[start:], *end])
                    for path in filter(os.path.isfile, globbing.iglob(pattern)):
                        if self.matches(each, path[len(self.paths[0]) :].replace("\\", "/")):
                            return True
        return False

    def tasks(self, root: str, off_disk: bool) -> Iterator[str]:
        """The names of the tasks under a work folder that this changes."""
        above = [part for part in folded(root).split("/") if part not in ("", ".")]
        for relative in self.relatives:
            names = folded(relative).split("/") if relative else []
            inside = names[len(above) :]
            inside = inside[1:] if inside[:1] == [ARCHIVE] else inside
            if names[: len(above)] != above[: len(names)]:
                continue
            if inside:
                folder = self.paths[0].rsplit("/", len(inside) - 1)[0]
                # A work folder may also hold loose files, and folders of code.
                if off_disk or not os.path.isdir(folder):
                    is_task = len(inside) > 1 or (off_disk and "." not in inside[0])
                else:
                    is_task = inside[-1] in TASK_FILES or holds_task(folder)
                if is_task:
                    yield inside[0]
            elif self.how == REMOVED:
                folder = "/".join([self.paths[0], *above[len(names) :]])
                found = os.listdir(folder) if os.path.isdir(folder) else []
                yield from (folded(name) for name in found if holds_task(f"{folder}/{name}"))


def holds_task(folder: str) -> bool:
    return os.path.isdir(folder) and any(name.lower() in TASK_FILES for name in os.listdir(folder))


def task_name(typed: str) -> str:
    """`work/search/` is the task `search`."""
    return folded(typed).strip().replace("\\", "/").rstrip("/").rpartition("/")[2]


# ---- Rules ----


class Call:
    """A tool call, read once for all the rules."""

    def __init__(self, data: Any) -> None:
        if not isinstance(data, dict) or not isinstance(data.get("tool_input", {}), dict):
            raise Problem("the hook's input is not a tool call")
        self.tool, self.input = data.get("tool_name"), data.get("tool_input", {})
        self.off_disk = bool(data.get(OFF_DISK))
        folder = absolute(str(data.get("cwd") or os.getcwd()), "/")
        self.project = absolute(project_folder(folder), folder)
        self.script: Script | None = None
        self.file = ""
        self._targets: list[Target] | None = None
        self._change: tuple[str | None, str] | None = None
        if self.tool in ("Bash", "PowerShell"):
            self.script = Script(self._text("command"), folder, self.tool == "PowerShell")
        elif self.tool in ("Write", "Edit") and self._text("file_path"):
            self.file = absolute(self._text("file_path"), folder)

    def _text(self, key: str) -> str:
        value = self.input.get(key, "")
        if not isinstance(value, str):
            raise Problem(f"the call's {key} is not text")
        return value

    def targets(self) -> list[Target]:
        if self._targets is None:
            paths = [(self.file, WRITTEN)] if self.file else []
            unique = set(self.script.changed_paths() if self.script else paths)
            is_root = self.off_disk or has_own_guards(self.project)
            self._targets = [Target(path, how, self.project, is_root) for path, how in unique]
        return self._targets

    def changes_any(self, globs: list[str]) -> bool:
        return any(target.is_under(glob) for target in self.targets() for glob in globs)

    def rewrites(self, target: Target, glob: str) -> bool:
        """Whether a file that the glob covers would no longer begin with what it holds."""
        if target.how == APPENDED:
            return False
        if not target.matches(glob):
            return target.removes_file_of(glob)
        if self.file:
            before, after = self.change()
            return not after.startswith(before or "")
        return self.off_disk or os.path.isfile(target.paths[0]) or target.removes_file_of(glob)

    def leaves_its_task(self, roots: list[str]) -> bool:
        own = EXAMPLE_TASK if self.off_disk else task_name(os.environ.get(TASK_VARIABLE, ""))
        if not own:
            return False
        names = (
            [task_name(run.changed_task()) for run, _ in self.script.runs] if self.script else []
        )
        for target in self.targets():
            names += [name for root in roots for name in target.tasks(root, self.off_disk)]
        return any(name and name != own for name in names)

    def change(self) -> tuple[str | None, str]:
        """The file's text before (None for a new file) and after."""
        if self._change is None:
            before = None if self.off_disk else text_on_disk(self.file)
            old, new = clean(self._text("old_string")), clean(self._text("new_string"))
            if self.tool == "Write":
                self._change = before, clean(self._text("content"))
            elif before and old and old in before:
                count = -1 if self.input.get("replace_all") else 1
                self._change = before, before.replace(old, new, count)
            else:
                self._change = old or None, new
        return self._change


NEEDS = {
    "forbid-command": ("commands",),
    "use-instead": ("commands",),
    "forbid-flag": ("commands", "flags"),
    "require-flag": ("commands", "flags"),
    "forbid-command-text": ("text",),
    "protect-path": ("paths",),
    "append-only": ("paths",),
    "own-task": ("paths",),
    "forbid-text": ("paths", "text"),
    "require-text": ("paths", "text"),
}
RESPONSES = ("deny", "ask", "remind")  # the strongest first


class Rule:
    def __init__(self, data: Any) -> None:
        if not isinstance(data, dict):
            raise Problem("it is not an object")
        for key in ("id", "kind", "response", "text", "statement", "reason", "instead"):
            if not isinstance(data.get(key, ""), str):
                raise Problem(f"its {key} is not text")
        self.data, self.id = data, data.get("id", "")
        self.kind: str = data.get("kind", "")
        self.response: str = data.get("response", "deny")
        self.text, self.is_regex = composed(data.get("text", "")), bool(data.get("is_regex"))
        self.instead: str = data.get("instead", "")
        self.commands, self.flags, self.paths = map(self._list, ("commands", "flags", "paths"))
        if self.kind not in NEEDS:
            raise Problem(f"its kind {self.kind!r} is unknown")
        if self.response not in RESPONSES:
            raise Problem(f"its response {self.response!r} is unknown")
        for key in NEEDS[self.kind]:
            if not getattr(self, key):
                raise Problem(f"it has no {key}")

    def _list(self, key: str) -> list[str]:
        values = self.data.get(key, [])
        if type(values) not in (list, tuple) or not all(isinstance(each, str) for each in values):
            raise Problem(f"its {key} are not a list of texts")
        return [composed(each.strip()) for each in values if each.strip()]

    def fires(self, call: Call) -> bool:
        if self.kind == "protect-path":
            return call.changes_any(self.paths)
        if self.kind == "append-only":
            return any(call.rewrites(each, glob) for each in call.targets() for glob in self.paths)
        if self.kind == "own-task":
            return call.leaves_its_task(self.paths)
        if self.kind in ("forbid-text", "require-text"):
            return bool(call.file) and call.changes_any(self.paths) and self._spoils(call)
        if call.script is None:
            return False
        if self.kind == "forbid-command-text" and not self.commands:
            return any(map(self.finder(), call.script.without_mentions(self.text)))
        return any(self._objects(*each) for each in self._named_runs(call.script))

    def _named_runs(self, script: Script) -> Iterator[tuple[Run, Command, Run]]:
        for text in self.commands:
            name = program_name(text.split()[0])
            for run, command in script.runs:
                if name in (run.name, run.program):
                    named = Run([word.strip("\"'") for word in text.split()])
                    if run.is_a(named) and not self._is_alternative(run, named):
                        yield run, command, named

    def _is_alternative(self, run: Run, named: Run) -> bool:
        """With "use `uv run pytest`, not `pytest`", the one must not be stopped as the other."""
        if self.kind not in ("forbid-command", "use-instead"):
            return False
        for text in self.instead.split("`")[1::2] or [self.instead]:
            words = text.strip(" .…").split()
            if not words:
                continue
            for label in filter(None, run.wrappers):
                wanted = [word.rstrip("0123456789.") for word in words]
                used = [word.rstrip("0123456789.") for word in label.split()]
                if wanted[: len(used)] == used and words[len(used) :][:1] in ([], [named.name]):
                    return True
            alternative = Run(words)
            if run.is_a(alternative) and alternative.is_a(named) and not named.is_a(alternative):
                return True
            if "/" in words[0] and "/" not in named.words[0] and run.words[0].endswith(words[0]):
                return True
        return False

    def _objects(self, run: Run, command: Command, named: Run) -> bool:
        if self.kind == "forbid-command-text":
            return any(map(self.finder(), [command.typed, " ".join(run.words), *command.fed()]))
        only_asks = {"--help"} if run.operands else {"--help", "--version"}
        if (run.flags & only_asks) - {*self.flags, *named.flags}:
            return False
        if self.kind in ("forbid-flag", "require-flag"):
            has_one = any(run.has_flag(flag, named) for flag in self.flags)
            return has_one == (self.kind == "forbid-flag")
        return True

    def _spoils(self, call: Call) -> bool:
        holds, (before, after) = self.finder(), call.change()
        if self.kind == "require-text":
            return not holds(after) and (before is None or holds(before))
        if "\n" in self.text and not self.is_regex:
            return after.count(self.text) > (before or "").count(self.text)
        if self.is_regex:
            before = with_values_joined(before or "", call.file, self.text)
            after = with_values_joined(after, call.file, self.text)
        old_lines: dict[str, int] = {}
        for line in before.split("\n") if before else []:
            old_lines[line] = old_lines.get(line, 0) + 1
        for line in after.removesuffix("\n").split("\n"):
            if old_lines.get(line):
                old_lines[line] -= 1
            elif holds(line):
                return True
        return False

    def finder(self) -> Callable[[str], bool]:
        if not self.is_regex:
            return lambda text: self.text in text
        if word := whole_word(self.text):  # most texts lack it, and then `re` is not loaded
            return lambda text: word in text and bool(__import__("re").search(self.text, text))
        import re

        try:
            search = re.compile(self.text).search
        except (re.error, OverflowError, RecursionError) as error:
            raise Problem(f"its pattern is not a regular expression: {error}") from None
        return lambda text: any(map(search, text.split("\n")))

    def message(self) -> str:
        subject = [", ".join(each) for each in (self.commands, self.flags, self.paths, [self.text])]
        statement = self.data.get("statement") or " ".join(filter(None, [self.kind, *subject]))
        lines = [f"Guard {self.id}: {statement}"]
        if self.data.get("reason"):
            lines.append(f"Why: {self.data['reason']}")
        if self.instead:
            lines.append(f"Instead: {self.instead}")
        elif self.kind == "append-only":
            lines.append("Instead: Leave what is written, and append a correction below it.")
        return "\n".join(lines)


def whole_word(pattern: str) -> str:
    """The plain text of a pattern that only adds word boundaries to it."""
    inner = pattern.removeprefix(r"\b").removesuffix(r"\b")
    text = inner.replace("\\", "")
    escaped = "".join("\\" + char if char in "()[]{}?*+-|^$.&~# " else char for char in text)
    return text if escaped == inner != pattern else ""


def with_values_joined(text: str, path: str, pattern: str) -> str:
    """For a pattern about assignments in a .env file: `a=b` within a quoted value is none.

    Such a value moves onto its first line, and the other lines keep their numbers.
    """
    if "=" not in pattern or ".env" not in path.rpartition("/")[2]:
        return text
    import re

    name = r"(?m)^[ \t]*(?:export[ \t]+)?[\w.-]+[ \t]*=[ \t]*"
    value = r"""(?:"(?:\\[\s\S]|[^"\\])*"|'[^']*'|`[^`]*`)[ \t]*(?:#.*)?$"""
    return re.sub(name + value, lambda m: m[0].replace("\n", " ") + "\n" * m[0].count("\n"), text)


def fault(rule: Any, error: Exception) -> str:
    name = rule.get("id") if isinstance(rule, dict) else None
    return f"rule {name or 'without an id'} was skipped, as {error}"


def read_rules(entries: list[Any]) -> tuple[list[Rule], list[str]]:
    rules, problems = [], []
    for entry in entries:
        try:
            rules.append(Rule(entry))
        except Problem as error:
            problems.append(fault(entry, error))
    return rules, problems


def fires_in_time(rule: Rule, call: Call) -> bool:
    """Where there is an alarm clock a slow pattern costs only its own rule."""
    if not rule.is_regex or sys.platform == "win32":
        return rule.fires(call)
    signal = __import__("_signal")  # `signal` itself brings in enum

    def give_up(*_: object) -> None:
        raise Problem(f"its pattern is too slow (over {RULE_SECONDS} s)")

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(RULE_SECONDS)
    try:
        return rule.fires(call)
    finally:
        signal.alarm(0)


def judge(rules: list[Rule], call: Call) -> tuple[list[Rule], list[str]]:
    """The rules that fire, the strongest first, and what went wrong with others."""
    fired: list[Rule] = []
    problems = []
    for rule in sorted(rules, key=lambda each: each.is_regex):
        if rule.is_regex and any(each.response == "deny" for each in fired):
            break  # the answer is known, and a slow pattern could only lose it
        try:
            if fires_in_time(rule, call):
                fired.append(rule)
        except Exception as error:  # whatever it is, the other rules still hold
            problems.append(fault(rule.data, error))
    return sorted(fired, key=lambda rule: RESPONSES.index(rule.response)), problems


def verdict(fired: list[Rule]) -> tuple[str, str]:
    return fired[0].response, "\n\n".join(rule.message() for rule in fired)


# ---- The hook ----


class JsonOptions:
    """What the scanner under `json` asks of a decoder."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def parse_json(data: bytes, what: str) -> Any:
    text = data.decode("utf-8", "replace").removeprefix("\ufeff").strip()
    try:  # importing `json` takes as long as all the rest, so it is left to explain faults
        value, end = __import__("_json").make_scanner(JsonOptions)(text, 0)
        if end == len(text):
            return value
    except Exception:
        pass
    import json

    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Problem(f"{what} is not JSON: {error}") from None


def load_rules(path: str) -> list[Any]:
    try:
        with open(path, "rb") as file:
            data = parse_json(file.read(), path)
    except OSError as error:
        raise Problem(f"{path} cannot be read: {error.strerror}") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise Problem(f"{path} is not a file of guards")
    if data.get("version") != VERSION:
        raise Problem(f"{path} has version {data.get('version')}, and this runner reads {VERSION}")
    if not isinstance(data.get("rules", []), list):
        raise Problem(f"the rules in {path} are not a list")
    return list(data.get("rules", []))


def log_path() -> str:
    """In the folder that platformdirs gives memtriage for its state. The 1 is the format."""
    base = os.environ.get("XDG_STATE_HOME", "").strip() or "~/.local/state"
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif sys.platform == "darwin":
        base = "~/Library/Application Support"
    return os.path.join(os.path.expanduser(base), "memtriage", "guards-fired-1.log")


def log(fired: list[Rule]) -> None:
    """A line for each: seconds since 1970, a tab, the id. A full log replaces the one before."""
    path = log_path()
    if os.environ.get(TRIAL) == "1" or not os.path.isabs(path):
        return
    lines = "".join(f"{int(time.time())}\t{' '.join(rule.id.splitlines())}\n" for rule in fired)
    try:
        os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
        with open(path, "ab") as file:
            file.write(lines.encode("utf-8", "replace"))
            is_full = file.tell() > MAX_LOG_BYTES
        if is_full:
            os.replace(path, path + ".old")
    except OSError:
        pass


def answer(fired: list[Rule], warning: str) -> str:
    """Never "allow", which would skip the user's own permission prompt."""
    quoted = __import__("_json").encode_basestring_ascii
    response, message = verdict(fired)
    fields = f'"permissionDecision": "{response}", "permissionDecisionReason": {quoted(message)}'
    if response == "remind":
        fields = f'"additionalContext": {quoted(message)}'
    shown = f', "systemMessage": {quoted(warning)}' if warning else ""
    return f'{{"hookSpecificOutput": {{"hookEventName": "PreToolUse", {fields}}}{shown}}}'


def main(own_path: str) -> int:
    """Exit 1 shows an error and lets the call go on. Exit 2 would block it, and is never used."""
    fired: list[Rule] = []
    try:
        data = parse_json(sys.stdin.buffer.read(), "the hook's input")
        # A thread outside the interpreter, so it ends even a pattern that is being matched.
        faulthandler.dump_traceback_later(CALL_SECONDS, exit=True)
        rules, problems = read_rules(
            load_rules(os.path.join(os.path.dirname(own_path), RULES_NAME))
        )
        fired, more = judge(rules, Call(data))
        problems += more
    except Problem as error:
        problems = [f"no rule was applied, as {error}"]
    faulthandler.cancel_dump_traceback_later()
    warning = f"memtriage guard: {'; '.join(problems)}." if problems else ""
    if fired:
        print(answer(fired, warning))
        log(fired)
    elif warning:
        sys.stderr.buffer.write(warning.encode("utf-8", "replace") + b"\n")
        return 1
    return 0


def try_batch() -> int:
    """For memtriage's trials: many calls in, and for each null or a response and its message."""
    import json

    batch = json.loads(sys.stdin.buffer.read())
    faulthandler.dump_traceback_later(CALL_SECONDS, exit=True)
    rules, problems = read_rules(batch["rules"])
    for rule in rules:
        try:
            rule.finder()
        except Problem as error:
            problems.append(fault(rule.data, error))
    verdicts: list[tuple[str, str] | None] = []
    for data in batch["calls"]:
        if problems:
            break
        faulthandler.dump_traceback_later(CALL_SECONDS, exit=True)
        try:
            fired, problems = judge(rules, Call({**data, OFF_DISK: True}))
        except Problem:
            fired = []  # the hook lets such a call through
        verdicts.append(verdict(fired) if fired else None)
    faulthandler.cancel_dump_traceback_later()
    print(json.dumps({"verdicts": verdicts, "problems": problems}))
    return 0


if __name__ == "__main__":
    sys.exit(try_batch() if sys.argv[1:] == ["--batch"] else main(__file__))
