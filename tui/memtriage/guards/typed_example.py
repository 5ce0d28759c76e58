"""Read an example as a person types it, which is also how an `Example` is shown.

    git push (on main; after an edit of app.py, then pytest)
    .env: NAME=a b
    mcp__db__query sql=DROP TABLE users
    pnpm build prints ERR_PNPM_OUTDATED_LOCKFILE
    finishing (after an edit of app.py)

The brackets are read for every rule, and the other forms only for a rule of their kind.
Anything else is a command.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from memtriage.base.errors import Refusal
from memtriage.guards.rule import Example, Rule, RuleKind, Step

_CONTEXT = re.compile(r"\s\((?=on |after )(?:on ([^\s;]+)(?:;\s*|(?=\))))?(?:after (.+))?\)\Z")
_LOCATED = re.compile(r"([^\s:=]*[./][^\s:=]*)(?::\s?(.*))?", re.DOTALL)
_FIELD = re.compile(r"(?:\A|\s)(\w+)=")
_EDIT = "an edit of "
FINISHING = "finishing"


def typed_example(rule: Rule, typed: str, blocks: bool) -> Example:
    """Refuses a text that a before-stop rule could never be asked about."""
    context = _CONTEXT.search(typed)
    if not context:
        return _call(rule, typed, blocks)
    steps = re.split(r",\s*then\s+", context[2]) if context[2] else []
    call = _call(rule, typed[: context.start()].rstrip(), blocks)
    return replace(call, branch=context[1] or "", earlier=tuple(map(_step, steps)))


def example_form(rule: Rule) -> str:
    """A short reminder of what can be typed for this rule."""
    if rule.kind is RuleKind.BEFORE_STOP:
        return f"{FINISHING} (after {_EDIT}FILE)"
    call = "path: text" if rule.paths else "a command"
    if rule.kind is RuleKind.ON_SYMPTOM:
        call = "a command's output"
    elif rule.tools:
        call = "TOOL field=value"
    context = ["on BRANCH"] if rule.branches else []
    context += ["after COMMAND"] if rule.after else []
    return f"{call} ({'; '.join(context)})" if context else call


def with_examples(rule: Rule, added: Sequence[Example]) -> Rule:
    """An example that is given again takes the place of the old one, whatever that expected."""
    examples = {replace(each, blocks=False): each for each in (*rule.examples, *added)}
    return replace(rule, examples=tuple(examples.values()))


def _step(typed: str) -> Step:
    typed = typed.strip()
    return Step(edited=typed.removeprefix(_EDIT)) if typed.startswith(_EDIT) else Step(typed)


def _call(rule: Rule, typed: str, blocks: bool) -> Example:
    kinds = {part.kind for part in rule.parts}
    if RuleKind.BEFORE_STOP in kinds and typed == FINISHING:
        return Example(blocks)
    if kinds == {RuleKind.BEFORE_STOP}:
        raise Refusal(f"Try a before-stop rule on “{FINISHING} (after {_EDIT}FILE, then COMMAND)”.")
    if RuleKind.ON_SYMPTOM in kinds:
        command, is_told, output = typed.partition(" prints ")
        if is_told:
            return Example(blocks, "" if command == "a command" else command, output=output)
        if kinds == {RuleKind.ON_SYMPTOM}:  # Output alone comes from a command that is covered.
            return Example(blocks, next(iter(rule.commands), ""), output=typed)
    return _tool_call(rule, typed, blocks) or _command_or_file(rule, typed, blocks)


def _tool_call(rule: Rule, typed: str, blocks: bool) -> Example | None:
    name, _, rest = typed.partition(" ")
    tools = [tool for part in rule.parts for tool in part.tools]
    looks_like_one = re.fullmatch(r"[A-Z][a-z]\w*|mcp__[\w-]+", name)
    if not tools or not (looks_like_one or any(fnmatchcase(name, tool) for tool in tools)):
        return None
    unnamed, *pieces = _FIELD.split(rest)
    if unnamed.strip():
        return None
    fields = zip(pieces[::2], pieces[1::2], strict=True)
    return Example(blocks, tool=name, input=tuple(fields))


def _command_or_file(rule: Rule, typed: str, blocks: bool) -> Example:
    about_files = [part for part in rule.parts if part.paths]
    located = _LOCATED.fullmatch(typed)
    if about_files and located and (located[2] is not None or not about_files[0].text):
        return Example(blocks, located[2] or "", located[1])
    if rule.paths and all(part.paths and part.text for part in rule.parts):
        # Text alone is tried in a file that the rule covers.
        covered = (each.path for each in rule.examples if each.blocks and each.path)
        return Example(blocks, typed, next(covered, rule.paths[0]))
    return Example(blocks, typed)
