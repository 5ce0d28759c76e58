"""From a clause that matched a form to what the rule matches; None if a rule cannot say it."""

import re
from collections.abc import Callable
from dataclasses import replace

from memtriage.guards.drafting_shape import Clause, words
from memtriage.guards.examples import path_matching
from memtriage.guards.rule import Example, Response, Rule, RuleKind

_FLAG = re.compile(r"--?[a-zA-Z][\w-]*", re.ASCII)
_WORD = re.compile(r"[\w.][\w:./@-]*", re.ASCII)
_PATH = re.compile(r"(?!.*\.\.)(?=.*[./*])[\w.*][\w.*/ -]*|[A-Z][a-z]+file")
_ENV_FILE = re.compile(r"(?:.*/)?[\w*-]*\.env(?:[.*][\w.*-]*)?")
_PLACEHOLDER = re.compile(r"\.\.\.|…|<[\w -]+>")
_GIT = {"커밋": "commit", "푸시": "push"}

_ASSIGNMENT = r"^\s*(?:export\s+)?[A-Za-z_][\w.-]*\s*=\s*"
_NUMBER_OR_BOOLEAN = r"(?:[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:true|false))(?:\s+#.*|\s*)$"
# A second "=" is the padding at the end of a quoted key that spans lines.
_UNQUOTED = r"""[^\s"'`#=]"""


def is_command(name: str, *, is_run: bool = False) -> bool:
    """`is_run` says that the sentence speaks of running it, which vouches for unknown programs."""
    program, *arguments = name.split() or [""]
    if words("program").fullmatch(program) or words("program_in_backticks").fullmatch(program):
        return True
    if not re.fullmatch(r"[a-z][a-z\d./_-]*", program):
        return False
    is_script = program.endswith((".sh", ".ps1"))
    return any(map(_FLAG.fullmatch, arguments)) or (is_run and (is_script or bool(arguments)))


def _commands(clause: Clause) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """The commands, and the flags that were written in them."""
    if git := clause.slots.get("git"):
        return (f"git {_GIT.get(git[0], git[0])}",), ("--force",) * ("force" in clause.slots)
    pairs = set()
    commands, flags = {}, {}
    for name in clause.slots["commands"]:
        if not is_command(name, is_run=bool(words("runs").search(clause.words))):
            return None
        parts = name.split()
        flag = parts.pop() if _FLAG.fullmatch(parts[-1]) else ""
        if not all(map(_WORD.fullmatch, parts)):
            return None
        commands[" ".join(parts)] = flags[flag] = None
        pairs.add((" ".join(parts), flag))
    # A rule pairs every command with every flag, which must not add a pair to those named.
    if len(pairs) != len(commands) * len(flags) or ("" in flags and len(flags) > 1):
        return None
    return tuple(commands), tuple(filter(None, flags))


def _paths(clause: Clause) -> tuple[str, ...]:
    paths = tuple(name.removeprefix("./") for name in clause.slots["paths"])
    if not all(map(_PATH.fullmatch, paths)):
        return ()
    return tuple(f"{path}**" if path.endswith("/") else path for path in paths)


def _forbid(clause: Clause) -> Rule | None:
    if not (found := _commands(clause)):
        return None
    commands, flags = found
    if named := clause.slots.get("flags"):
        if flags or not all(map(_FLAG.fullmatch, named)) or _needs_all(clause, named):
            return None
        flags = named
    if not all(is_command(name, is_run=True) for name in clause.slots.get("instead", ())):
        return None
    kind = RuleKind.FORBID_FLAG if flags else RuleKind.FORBID_COMMAND
    return Rule("", kind, commands=commands, flags=flags)


def _needs_all(clause: Clause, names: tuple[str, ...]) -> bool:
    return len(names) > 1 and not words("either").search(clause.words)


def _ask(clause: Clause) -> Rule | None:
    rule = _protect(clause) if "paths" in clause.slots else _forbid(clause)
    return rule and replace(rule, response=Response.ASK)


def _require_flag(clause: Clause) -> Rule | None:
    found, flags = _commands(clause), clause.slots["flags"]
    if not found or found[1] or not all(map(_FLAG.fullmatch, flags)) or _needs_all(clause, flags):
        return None
    return Rule("", RuleKind.REQUIRE_FLAG, commands=found[0], flags=flags)


def _commit_text(clause: Clause) -> Rule | None:
    text, *others = clause.slots["text"]
    if others or _PLACEHOLDER.search(text):
        return None
    rule = Rule("", RuleKind.FORBID_COMMAND_TEXT, commands=("git commit",), text=text)
    if not re.match(r"(?i)[a-z-]+-by\b", text):
        return rule
    # Git reads a trailer's name in any case, and tools spell it in several.
    spellings = dict.fromkeys((text, text.title(), text.capitalize()))
    examples = tuple(Example(True, f"git commit -m Fix -m {each!r}") for each in spellings)
    pattern = "(?i)" + re.escape(text).replace("\\-", "-").replace("\\ ", " ")
    return replace(rule, text=pattern, is_regex=True, examples=examples)


def _protect(clause: Clause) -> Rule | None:
    return Rule("", RuleKind.PROTECT_PATH, paths=paths) if (paths := _paths(clause)) else None


def _forbid_text(clause: Clause) -> Rule | None:
    paths, names = _paths(clause), clause.slots["text"]
    if not paths or any(map(_PLACEHOLDER.search, names)):
        return None
    texts = [name.removesuffix(")") if name.endswith("()") else name for name in names]
    if len(texts) == 1 and not re.fullmatch(r"[\w ]+\(?", texts[0]):
        return Rule("", RuleKind.FORBID_TEXT, paths=paths, text=texts[0])
    # A word is not to be found inside a longer one: `any` in "company", `print(` in "pprint(".
    pattern = "|".join(re.sub(r"^(?=\w)|(?<=\w)$", r"\\b", re.escape(text)) for text in texts)
    path = path_matching(paths[0])
    examples = [Example(True, name, path) for name in names]
    examples += [Example(False, f"my{names[0]}", path)] if names[0].rstrip("()").isalnum() else []
    rule = Rule("", RuleKind.FORBID_TEXT, paths=paths, text=pattern, is_regex=True)
    return replace(rule, examples=tuple(examples))


def _require_text(clause: Clause) -> Rule | None:
    paths, (text, *others) = _paths(clause), clause.slots["text"]
    if not paths or others or _PLACEHOLDER.search(text):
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
        "VERSION=1.2.3": True,
        'NAME="my app"': False,
        "export HOST = 'localhost'": False,
        "PORT=3000": not strings_only,
        "DEBUG=true # for now": not strings_only,
        "EMPTY=": False,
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
