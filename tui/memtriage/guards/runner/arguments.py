"""Read a program's arguments as flags and operands, and compare two commands."""

from __future__ import annotations

from .programs import (
    ANY_ORDER,
    CMDLET_FLAGS,
    ONE_DASH,
    SPELLINGS,
    TAKES_REST,
    TAKES_VALUE,
    program_name,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

DRY_RUN = "--dry-run"


class Run:
    """A program with its arguments understood. The command that a rule names is read as one too."""

    def __init__(self, words: Sequence[str], wrappers: tuple[str, ...] = ()) -> None:
        self.words, self.wrappers = words, wrappers
        self.name = self.program = program_name(words[0])
        self.operands: list[str] = []
        self.maybe_values: set[int] = set()  # operands that follow an option we do not know
        self.pairs: dict[int, str] = {}  # for an operand after an option, the two as name=value
        self.after_dashes: int | None = None  # the number of operands before `--`
        self.is_dry = False  # whether it only shows what it would do
        self.is_remote = False  # whether it runs on another machine or in a container
        self.own: Run | None = None  # for `docker run` and the like, without the inner command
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
        at, has_options, after_option = 1, True, ""
        while at < len(self.words):
            word = self.words[at]
            at += 1
            if word == "--" and has_options:
                self.after_dashes, after_option = len(self.operands), ""
                # Script runners hand the rest on, and it is still flags.
                has_options = self.program in ("npm", "pnpm", "yarn", "cargo")
            elif has_options and word.startswith("-") and word != "-":
                took_next = self._read_option(word, self.words[at] if at < len(self.words) else "")
                at += took_next
                after_option = "" if took_next or "=" in word else word
            elif not (self.program == "cargo" and word.startswith("+")):
                if after_option and self.program not in TAKES_VALUE:
                    self.maybe_values.add(len(self.operands))
                if after_option and self.operands:
                    self.pairs[len(self.operands)] = f"{self._usual(after_option)}={word}"
                elif after_option and self.program not in TAKES_VALUE:
                    self.pairs[0] = f"{self._usual(after_option)}={word}"
                if not self.operands:
                    word = self._usual(word)
                    self.key, self.after_subcommand = f"{self.program} {word}", at
                self.operands.append(word)
                after_option = ""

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
                    self._add_flag(self._usual(name), "", "")
                equals = value
        is_taken = name in takes_value and not equals
        name = self._usual(name)
        self._add_flag(name, value, following)
        value = value if equals else following
        if equals or is_taken:
            self.values.append((name, value))
        if value:
            (self.flags if equals or is_taken else self.maybe_flags).add(f"{name}={value}")
        return is_taken

    def _add_flag(self, name: str, value: str, following: str) -> None:
        if name in (DRY_RUN, "--no-dry-run", "-whatif"):
            is_off = value.lower() in ("false", "none", "no", "off", "0") or following == "false"
            if is_off or name == "--no-dry-run":
                self.flags.discard(DRY_RUN)
                self.is_dry = False
                if is_off:
                    return
            else:
                # npm keeps an option before `--` to itself, and runs the script all the same.
                self.is_dry = self.key != "npm run" or self.after_dashes is not None
        if value != "false":
            self.flags.add(name)

    def _is_cmdlet_option(self, word: str, takes_value: list[str]) -> bool:
        name = word.lower().partition(":")[0]
        is_cmdlet = "-" in self.words[0] and self.words[0][:1].isupper()
        return is_cmdlet or name in CMDLET_FLAGS or (len(name) > 2 and name in takes_value)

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
        # An option's value matches wherever the option stands, with or without `=`.
        given = self.flags | self.maybe_flags
        for pair in (named.pairs[at] for at in named.maybe_values):
            if pair not in given and self.value_of(pair.partition("=")[0]):
                return False  # the option has another value
        wanted = [o for at, o in enumerate(named.operands) if named.pairs.get(at) not in given]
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
        if self.own and self.own.is_a(named):
            return self.own.has_flag(flag, named)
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


def is_about_dry_runs(run: Run, texts: Sequence[str]) -> bool:
    """Whether a rule's flags, commands or text name the program's flag for a dry run."""
    words = " ".join(texts).split()
    if any(name in word.lower() for word in words for name in ("dry-run", "dryrun", "-whatif")):
        return True
    return Run([*run.key.split(), *(word for word in words if word.startswith("-"))]).is_dry
