"""From a clause that matched a form to what the rule matches; None if a rule cannot say it."""

import re
from collections.abc import Callable
from dataclasses import replace
from shlex import quote

from memtriage.guards.examples import examples_for, path_matching
from memtriage.guards.rule import Example, Response, Rule, RuleKind
from memtriage.judge.guesses.drafting.shape import Clause, words

_FLAG = re.compile(r"--?[a-zA-Z][\w-]*", re.ASCII)
# No shell syntax, placeholder or glob, which a rule would read as plain words.
_PLAIN_COMMAND = re.compile(r"(?!.*(?:\.\.\.| --(?: |$)))[\w:./@=~ -]+", re.ASCII)
_PATH = re.compile(r"(?!.*\.\.|origin/|upstream/|.* [-.])[\w.*][\w.*/ -]*")
_ENV_FILE = re.compile(r"(?:.*/)?[\w*-]*\.env(?:[.*][\w.*-]*)?")
_PLACEHOLDER = re.compile(r"\.\.\.|…|<[\w -]+>")
_GIT = {"커밋": "commit", "푸시": "push"}

_ASSIGNMENT = r"^\s*(?:export\s+)?[A-Za-z_][\w.-]*\s*=\s*"
_NUMBER_OR_BOOLEAN = r"(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:true|false))(?:\s+#.*|\s*)$"
# A second "=" is the padding at the end of a quoted key that spans lines.
_UNQUOTED = r"""(?:[^\s"'`#=]|(?<==)#\S)"""


def is_command(name: str, *, is_run: bool = False) -> bool:
    """`is_run` says that the sentence speaks of running it, which vouches for unknown programs."""
    program, *arguments = name.split() or [""]
    if words("program").fullmatch(program) or words("program_in_backticks").fullmatch(program):
        return True
    if not re.fullmatch(r"[a-z][a-z\d./_-]*", program):
        return False
    is_script = program.endswith((".sh", ".ps1"))
    return any(map(_FLAG.fullmatch, arguments)) or (is_run and (is_script or bool(arguments)))


def _commands(clause: Clause) -> tuple[str, ...]:
    if git := clause.slots.get("git"):
        command = f"git {_GIT.get(git[0], git[0])}"
        return (f"{command} --force" if "force" in clause.slots else command,)
    if "commands" not in clause.slots:  # a flag alone, of which only this one tells its command
        return ("git commit", "git push") if clause.slots["flags"] == ("--no-verify",) else ()
    is_run = bool(words("runs").search(clause.words))
    names = tuple(dict.fromkeys(" ".join(name.split()) for name in clause.slots["commands"]))
    is_plain = all(
        _PLAIN_COMMAND.fullmatch(name) and is_command(name, is_run=is_run) for name in names
    )
    return names if is_plain else ()


def _flags(clause: Clause) -> tuple[str, ...]:
    """Any one of a rule's flags counts, so it cannot say "both of these"."""
    flags = clause.slots["flags"]
    is_choice = len(flags) == 1 or words("either").search(clause.words)
    return flags if is_choice and all(map(_FLAG.fullmatch, flags)) else ()


def _paths(clause: Clause) -> tuple[str, ...]:
    paths = clause.slots["paths"]
    return paths if all(map(is_path, paths)) else ()


def is_path(name: str) -> bool:
    if not _PATH.fullmatch(name) or (" " in name and is_command(name)):
        return False
    return "/" in name or "*" in name or bool(words("file").fullmatch(name))


def _is_plain_ban(clause: Clause, commands: tuple[str, ...]) -> bool:
    # "Not `pytest` directly" allows a wrapper, which a rule knows only if it is named.
    if "direct" in clause.slots:
        return all(" " in command for command in commands)
    # "Deploy with `make ship`, not `git push`" bans it for one purpose only.
    if "wraps" in clause.slots:
        return all(any(f" {c} " in f"{n} " for n in clause.slots["instead"]) for c in commands)
    return True


def _forbid(clause: Clause) -> Rule | None:
    commands = _commands(clause)
    if not commands or not all(is_command(n, is_run=True) for n in clause.slots.get("instead", ())):
        return None
    if not _is_plain_ban(clause, commands):
        return None
    rule = Rule("", RuleKind.FORBID_FLAG, commands=commands)
    if "flags" in clause.slots:
        return replace(rule, flags=flags) if (flags := _flags(clause)) else None
    heads, _, flags = zip(*(command.rpartition(" ") for command in commands), strict=True)
    if len(set(heads)) == 1 and " -" not in heads[0] and all(map(_FLAG.fullmatch, flags)):
        return replace(rule, commands=heads[:1], flags=flags)
    return replace(rule, kind=RuleKind.FORBID_COMMAND)


def _ask(clause: Clause) -> Rule | None:
    rule = _protect(clause) if "paths" in clause.slots else _forbid(clause)
    return rule and replace(rule, response=Response.ASK)


def _require_flag(clause: Clause) -> Rule | None:
    commands, flags = _commands(clause), _flags(clause)
    rule = Rule("", RuleKind.REQUIRE_FLAG, commands=commands, flags=flags)
    return rule if commands and flags else None


def _as_whole_word(text: str) -> str:
    """Not to be found in a longer name: `console.log` in "console.logger", `print(` in "pprint(".

    A text that ends in "_" is a prefix, and not every script parts its words by spaces.
    """
    return re.sub(r"(?a)^(?=\w)|(?<=[^\W_])$", r"\\b", re.escape(text))


def _near_misses(text: str, pattern: str) -> list[str]:
    return [near for near in (f"my{text}", f"{text}ful", "other") if not re.search(pattern, near)][
        :1
    ]


def _commit_text(clause: Clause) -> Rule | None:
    text, *others = clause.slots["text"]
    if others or _PLACEHOLDER.search(text) or words("file").fullmatch(text) or "/" in text:
        return None  # "no `.env` in commits" is about what is committed
    if _FLAG.fullmatch(text):
        return Rule("", RuleKind.FORBID_FLAG, commands=("git commit",), flags=(text,))
    rule = Rule("", RuleKind.FORBID_COMMAND_TEXT, commands=("git commit",), text=text)
    if not re.match(r"(?i)[a-z-]+-by\b", text):
        if (pattern := _as_whole_word(text)) == re.escape(text):
            return rule
        near = [Example(False, f"git commit -m {quote(n)}") for n in _near_misses(text, pattern)]
        return replace(rule, text=pattern, is_regex=True, examples=(*examples_for(rule), *near))
    # Git reads a trailer's name in any case, and tools spell it in several.
    spellings = dict.fromkeys((text, text.title(), text.capitalize()))
    examples = tuple(Example(True, f"git commit -m Fix -m {each!r}") for each in spellings)
    examples += (Example(False, "git commit -m Fix"), Example(False, f"git log --grep {text!r}"))
    pattern = "(?i)" + re.escape(text).replace("\\-", "-").replace("\\ ", " ")
    return replace(rule, text=pattern, is_regex=True, examples=examples)


def _protect(clause: Clause) -> Rule | None:
    return Rule("", RuleKind.PROTECT_PATH, paths=paths) if (paths := _paths(clause)) else None


def _forbid_text(clause: Clause) -> Rule | None:
    paths, names = _paths(clause), clause.slots["text"]
    if not paths or any(_PLACEHOLDER.search(n) or words("prose").fullmatch(n) for n in names):
        return None
    # "No `npm` in `web/`" is about where a command runs, and "no `index.ts`" about a file.
    in_folder = not all(words("file").fullmatch(path) for path in paths)
    if any(words("file").fullmatch(name) or (in_folder and is_command(name)) for name in names):
        return None
    texts = [name.removesuffix(")") if name.endswith("()") else name for name in names]
    pattern = "|".join(map(_as_whole_word, texts))
    if pattern == re.escape(texts[0]):
        return Rule("", RuleKind.FORBID_TEXT, paths=paths, text=texts[0])
    path = path_matching(paths[0])
    examples = [Example(True, name, path) for name in names]
    examples += [Example(False, near, path) for near in _near_misses(texts[0], pattern)]
    rule = Rule("", RuleKind.FORBID_TEXT, paths=paths, text=pattern, is_regex=True)
    return replace(rule, examples=tuple(examples))


def _require_text(clause: Clause) -> Rule | None:
    paths, (text, *others) = _paths(clause), clause.slots["text"]
    if not paths or others or _PLACEHOLDER.search(text) or words("file").fullmatch(text):
        return None
    return Rule("", RuleKind.REQUIRE_TEXT, paths=paths, text=text)


def _quote_values(clause: Clause) -> Rule | None:
    paths = _paths(clause)
    if not paths or not all(map(_ENV_FILE.fullmatch, paths)):
        return None
    strings_only = "strings" in clause.slots
    pattern = _ASSIGNMENT + (f"(?!{_NUMBER_OR_BOOLEAN})" if strings_only else "") + _UNQUOTED
    lines = {
        "NAME=my app": True,
        "export HOST = localhost": True,
        "COLOR=#ff8800": True,
        'NAME="my app"': False,
        "export HOST = 'localhost'": False,
        "PORT=3000": not strings_only,
        "DEBUG=true # for now": not strings_only,
        "EMPTY=": False,
        'KEY="first line\nsecond=line"': False,
        "# NAME=my app": False,
    }
    path = path_matching(paths[0])
    examples = tuple(Example(blocks, line, path) for line, blocks in lines.items())
    rule = Rule("", RuleKind.FORBID_TEXT, paths=paths, text=pattern, is_regex=True)
    return replace(rule, examples=examples)


# Each key is a list of forms in words/drafting.toml.
BUILDERS: dict[str, Callable[[Clause], Rule | None]] = {
    "ask": _ask,
    "require_flag": _require_flag,
    "forbid": _forbid,
    "commit_text": _commit_text,
    "protect": _protect,
    "forbid_text": _forbid_text,
    "require_text": _require_text,
    "quote_values": _quote_values,
}
