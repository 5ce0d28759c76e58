"""What a rule must block and allow, derived from the rule alone. Examples are never executed."""

import re
from collections.abc import Iterator
from shlex import quote

from memtriage.guards.rule import Example, Rule, RuleKind
from memtriage.guards.runner.call import EXAMPLE_TASK

_SHOWN = 3  # of a rule's commands, flags or paths
_SAFER_FLAG = {"--force": "--force-with-lease"}


def examples_for(rule: Rule) -> tuple[Example, ...]:
    """Those that it must block come first. A rule that is not filled in yet has none."""
    found = dict.fromkeys(_DERIVED[rule.kind](rule) if rule.kind in _DERIVED else ())
    return tuple(sorted(found, key=lambda example: not example.blocks))


def path_matching(glob: str) -> str:
    path = re.sub(r"(?:/\*\*|/)$", "/example.txt", glob).removeprefix("./").replace("**/", "app/")
    path = re.sub(r"\[(\w)[^]]*\]", r"\1", re.sub(r"\{([^,}]*)[^}]*\}", r"\1", path))
    return re.sub(r"\*+", "example", path).replace("?", "x").lstrip("/")


def _commands(rule: Rule) -> list[str]:
    return [command.strip() for command in rule.commands if command.strip()][:_SHOWN]


def _around(rule: Rule, blocked: list[str]) -> Iterator[Example]:
    """The commands as they are, within a longer line, and where they are only mentioned."""
    if not blocked:
        return
    yield from (Example(True, command) for command in blocked)
    yield Example(True, f"cd app && {blocked[0]}")
    yield Example(True, f"CI=1 {blocked[0]} | tail -5")
    programs = {command.split()[0] for command in rule.commands if command.strip()}
    if "grep" not in programs:
        yield Example(False, f"grep -r {quote(blocked[0])} docs")
    if not any(command.split()[:2] in (["git"], ["git", "commit"]) for command in rule.commands):
        yield Example(False, f"git commit -m {quote(f'Explain {blocked[0]}')}")


def _is_covered(rule: Rule, command: str) -> bool:
    parts = command.split()
    return any(parts[: len(each.split())] == each.split() for each in rule.commands)


def _forbidden_command(rule: Rule) -> Iterator[Example]:
    commands = _commands(rule)
    yield from _around(rule, commands)
    near = [f"{command.split()[0]} help" for command in commands[:1]]
    near += re.findall(r"`([^`]+)`", rule.instead) or _bare_command(rule.instead)
    yield from (Example(False, each) for each in near[:_SHOWN] if not _is_covered(rule, each))


def _bare_command(instead: str) -> list[str]:
    """The alternative of a rule typed by hand may be just the command."""
    is_command = re.fullmatch(r"(?!use |run )[a-z][a-z\d-]*(?: [a-z-]+){0,2}", instead)
    return [instead] if is_command else []


def _forbidden_flag(rule: Rule) -> Iterator[Example]:
    commands, flags = _commands(rule), rule.flags[:_SHOWN]
    if commands and flags:
        yield from _around(rule, [f"{each} {flag}" for each in commands for flag in flags])
        yield Example(False, commands[0])
        safer = _SAFER_FLAG.get(flags[0])
        if safer and safer not in rule.flags and commands[0] == "git push":
            yield Example(False, f"{commands[0]} {safer}")


def _required_flag(rule: Rule) -> Iterator[Example]:
    commands, flags = _commands(rule), rule.flags[:_SHOWN]
    if commands and flags:
        yield from _around(rule, commands)
        yield from (Example(False, f"{commands[0]} {flag}") for flag in flags)


def _command_text(rule: Rule) -> Iterator[Example]:
    if not rule.text or rule.is_regex:
        return
    command = next(iter(_commands(rule)), "./task")
    start = f"{command} -m" if command == "git commit" else command
    # Quoted so that the text stays whole in the line as typed.
    argument = f'"{rule.text}"' if "'" in rule.text else f"'{rule.text}'"
    yield Example(True, f"{start} {argument}")
    yield Example(True, f"cd app && {start} {argument}")
    if rule.text not in (harmless := f"{start} Tidy"):
        yield Example(False, harmless)
    if _commands(rule) and not _is_covered(rule, "grep"):
        yield Example(False, f"grep -r {argument} docs")


def _paths(rule: Rule) -> list[str]:
    """A path for each glob, and a deeper one for a bare file name."""
    globs = [glob for glob in rule.paths if glob.strip() and "[!" not in glob][:_SHOWN]
    deeper = [f"app/{path_matching(glob)}" for glob in globs[:1] if "/" not in glob]
    return [*map(path_matching, globs), *deeper]


def _elsewhere(rule: Rule, text: str) -> Iterator[Example]:
    """Only where every glob has a fixed part that the path lacks, so that none can match it."""
    path = "docs/other.rst"
    fixed = (re.findall(r"[^*?/]+", re.sub(r"[\[{].*[]}]", "*", glob)) for glob in rule.paths)
    if _paths(rule) and all(any(part not in f"./{path}" for part in each) for each in fixed):
        yield Example(False, text, path)


def _protected_path(rule: Rule) -> Iterator[Example]:
    yield from (Example(True, "any change", path) for path in _paths(rule))
    yield from _elsewhere(rule, "any change")


def _append_only(rule: Rule) -> Iterator[Example]:
    """A command is judged as if its file were there, and a file's text as if it were not."""
    paths = _paths(rule)
    yield from (Example(True, f"echo new > {_in_shell(path)}") for path in paths)
    for path in paths[:1]:
        file = _in_shell(path)
        rewriting = (f"sed -i s/old/new/ {file}", f"rm {file}", f"mv {file} old.txt")
        yield from (Example(True, command) for command in rewriting)
        yield Example(False, f"echo new >> {file}")
        yield Example(False, f"echo new | tee -a {file}")
        yield Example(False, "the first line of a new file", path)


def _in_shell(path: str) -> str:
    return f"~/{quote(path[2:])}" if path.startswith("~/") else quote(path)


def _own_task(rule: Rule) -> Iterator[Example]:
    """They are judged for an agent that was started for EXAMPLE_TASK."""
    roots = [root.strip().strip("/") for root in rule.paths if root.strip()][:_SHOWN]
    yield from (Example(True, "any change", f"{root}/other-task/context.md") for root in roots)
    for root in roots[:1]:
        log = quote(f"{root}/other-task/log.md")
        yield Example(True, f"echo new >> {log}")
        yield Example(False, f"cat {log}")
        yield Example(False, "any change", f"{root}/{EXAMPLE_TASK}/context.md")


def _file_text(rule: Rule) -> Iterator[Example]:
    paths = _paths(rule)
    if not paths or not rule.text or rule.is_regex:
        return
    other = "other text" if rule.text.lower() not in "other text" else "0"
    forbids = rule.kind is RuleKind.FORBID_TEXT
    wrong, right = (rule.text, other) if forbids else (other, rule.text)
    yield from (Example(True, wrong, path) for path in paths)
    yield Example(False, right, paths[0])
    yield from _elsewhere(rule, wrong)


_DERIVED = {
    RuleKind.FORBID_COMMAND: _forbidden_command,
    RuleKind.USE_INSTEAD: _forbidden_command,
    RuleKind.FORBID_FLAG: _forbidden_flag,
    RuleKind.REQUIRE_FLAG: _required_flag,
    RuleKind.FORBID_COMMAND_TEXT: _command_text,
    RuleKind.PROTECT_PATH: _protected_path,
    RuleKind.FORBID_TEXT: _file_text,
    RuleKind.REQUIRE_TEXT: _file_text,
    RuleKind.APPEND_ONLY: _append_only,
    RuleKind.OWN_TASK: _own_task,
}
