"""What a rule must block and allow, derived from the rule alone. Examples are never executed."""

import re
from collections.abc import Iterator
from dataclasses import replace
from shlex import quote

from memtriage.guards.rule import Example, Rule, RuleKind, Step
from memtriage.guards.runner.branch import is_among
from memtriage.guards.runner.call import EXAMPLE_TASK
from memtriage.guards.runner.events import SHELL_TOOLS
from memtriage.guards.runner.paths import matches_glob, matches_name

_SHOWN = 3  # of a rule's commands, flags or paths
_OTHER_BRANCH, _EDIT = "other-branch", Step(edited="src/example.txt")
_SAFER_FLAG = {"--force": "--force-with-lease"}


def examples_for(rule: Rule) -> tuple[Example, ...]:
    """Those that it must block come first. A rule that is not filled in yet has none."""
    found = [example for part in rule.parts for example in _with_conditions(part, _plain(part))]
    # What one part of a guard allows, another may stop.
    kept = dict.fromkeys(example for example in found if example.blocks or not rule.also)
    return tuple(sorted(kept, key=lambda example: not example.blocks))


def _plain(rule: Rule) -> list[Example]:
    """The examples that the rule would have without its conditions."""
    if rule.missing_field():
        return []
    if rule.kind in (RuleKind.BEFORE_STOP, RuleKind.ON_SYMPTOM):
        return list(_DERIVED[rule.kind](rule))
    usual = {"Bash", "Write"} if rule.paths else {"Bash"}
    is_usual = not rule.tools or (usual <= set(rule.tools) and not rule.fields)
    if rule.kind is RuleKind.FORBID_TOOL or not (is_usual or rule.commands):
        return list(_tool_input(rule))
    derived = list(_DERIVED[rule.kind](rule))
    field = next(iter(rule.fields), "command")
    return derived if is_usual else [_by_tool(rule, e.blocks, {field: e.text}) for e in derived]


def _with_conditions(rule: Rule, plain: list[Example]) -> list[Example]:
    """The examples where the conditions hold, and for each condition one where it does not."""
    examples = [e for e in plain if not (e.blocks and _may_be_excused(rule, e))]
    branch = path_matching(rule.branches[0]).removesuffix(".txt") if rule.branches else ""
    examples = [replace(example, branch=branch) for example in examples]
    first = next((example for example in examples if example.blocks), None)
    if not first:
        return examples
    allowed = replace(first, blocks=False)
    names_branch = first.text.startswith("git push ") and len(first.text.split()) > 3
    if branch and not names_branch and not is_among([_OTHER_BRANCH], rule.branches):
        examples.append(replace(allowed, branch=_OTHER_BRANCH))
    for excuse in rule.unless[:_SHOWN] if first.text else ():
        typed = excuse if first.path or excuse.startswith("-") else quote(excuse)
        examples.append(replace(allowed, text=f"{first.text} {typed}"))
    if first.path:
        examples += [replace(allowed, path=path_matching(g)) for g in rule.except_paths[:_SHOWN]]
    if rule.after and not first.is_stop and not _is_excepted(rule, _EDIT.edited):
        run = Step(command=rule.after[0])
        examples.append(replace(allowed, earlier=(_EDIT, run)))
        examples.append(replace(first, earlier=(run, _EDIT)))
    return examples


def _is_excepted(rule: Rule, path: str) -> bool:
    return any(matches_glob(glob, path) for glob in rule.except_paths)


def _may_be_excused(rule: Rule, example: Example) -> bool:
    paths = [example.path, *(value for _, value in example.input), *example.text.split()[1:]]
    is_excepted = any(_is_excepted(rule, path) for path in filter(None, paths))
    return is_excepted or any(excuse in str(example) for excuse in rule.unless)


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


def _wrong_and_right(rule: Rule) -> tuple[str, str]:
    other = "other text" if rule.text.lower() not in "other text" else "0"
    return (other, rule.text) if rule.kind is RuleKind.REQUIRE_TEXT else (rule.text, other)


def _file_text(rule: Rule) -> Iterator[Example]:
    paths = _paths(rule)
    if not paths or not rule.text or rule.is_regex:
        return
    wrong, right = _wrong_and_right(rule)
    yield from (Example(True, wrong, path) for path in paths)
    yield Example(False, right, paths[0])
    yield from _elsewhere(rule, wrong)


def _by_tool(rule: Rule, blocks: bool, given: dict[str, str]) -> Example:
    tool = path_matching(rule.tools[0].strip())
    if tool in SHELL_TOOLS and "file_path" in given:
        text = quote(given.get("command", "new"))
        given = {"command": f"echo {text} > {_in_shell(given['file_path'])}"}
    return Example(blocks, tool=tool, input=tuple(given.items()))


def _tool_input(rule: Rule) -> Iterator[Example]:
    if rule.is_regex or rule.kind is RuleKind.OWN_TASK:
        return
    usual = {"Bash": "command", "PowerShell": "command", "Edit": "new_string"}
    field = next(iter(rule.fields), usual.get(rule.tools[0], "content"))
    path_field = field if rule.fields and not rule.text else "file_path"
    given = {field: "yes"} if rule.fields else {}
    given |= {path_field: _paths(rule)[0]} if _paths(rule) else {}
    given |= {"old_string": "old"} if rule.kind is RuleKind.APPEND_ONLY else {}
    if rule.text:
        wrong, right = _wrong_and_right(rule)
        yield _by_tool(rule, False, given | {field: right})
        given[field] = wrong
    yield _by_tool(rule, True, given)
    for other in _elsewhere(rule, ""):
        yield _by_tool(rule, False, given | {path_field: other.path})
    if not any(matches_name(glob, "Glob") for glob in rule.tools):
        yield Example(False, tool="Glob", input=(("pattern", "*.md"),))


def _before_stop(rule: Rule) -> Iterator[Example]:
    paths = [path for path in _paths(rule) or [_EDIT.edited] if not _is_excepted(rule, path)]
    if not paths or not _commands(rule):
        return
    edit, run = Step(edited=paths[0]), Step(command=_commands(rule)[0])
    yield Example(True, earlier=(edit,))
    yield Example(True, earlier=(run, edit))
    yield Example(False, earlier=(edit, run))
    yield from (Example(False, earlier=(Step(edited=e.path),)) for e in _elsewhere(rule, ""))


def _symptom(rule: Rule) -> Iterator[Example]:
    if rule.is_regex:
        return
    command = next(iter(_commands(rule)), "./task")
    call = _by_tool(rule, True, {"command": command}) if rule.tools else Example(True, command)
    yield replace(call, output=f"Error: {rule.text}")
    yield replace(call, blocks=False, output=_wrong_and_right(rule)[1])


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
    RuleKind.BEFORE_STOP: _before_stop,
    RuleKind.ON_SYMPTOM: _symptom,
}
