"""`hooks edit`, which writes a rule from options."""

from enum import StrEnum
from typing import Annotated, Any

import typer

from memtriage import intents
from memtriage.base.errors import Refusal
from memtriage.changes.guards.for_work import WORK_GUARDS
from memtriage.cli.common import AsJson, DryRun, Id, change, open_workspace
from memtriage.guards.installed import entry_of, installed
from memtriage.guards.rule import Response, Rule, RuleKind, fields_of
from memtriage.guards.typed_example import typed_example, with_examples
from memtriage.judge.guard_draft import current_rule, of_kind, queued_rules, revised
from memtriage.memory.model import Memory

Words = list[str] | None


class Clearable(StrEnum):
    """Each member is named after a field of the rule, and its value is that field's option."""

    BRANCHES = "branch"
    UNLESS = "unless"
    EXCEPT_PATHS = "except-path"
    TOOLS = "tool"
    FIELDS = "field"
    AFTER = "after"
    WHOLE_FILE = "whole-file"
    COMMANDS = "command"
    PATHS = "path"
    TEXT = "text"
    ALSO = "also"


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def edit(
    context: typer.Context,
    name: Id,
    kind: Annotated[
        RuleKind | None, typer.Option(help="What the rule forbids or requires.")
    ] = None,
    response: Annotated[
        Response | None, typer.Option(help="Block the call, ask you, or only remind the agent.")
    ] = None,
    command: Annotated[
        Words, typer.Option(help='A program and its subcommands: "git push".')
    ] = None,
    flag: Annotated[
        Words, typer.Option(help="A flag of the command, written as --flag=--force.")
    ] = None,
    path: Annotated[
        Words, typer.Option(help="A glob for the files that the rule is about.")
    ] = None,
    text: Annotated[str | None, typer.Option(help="The text to look for.")] = None,
    regex: Annotated[
        str | None, typer.Option(help="A regular expression, in place of --text.")
    ] = None,
    branch: Annotated[Words, _option("GLOB", "Only on this branch, or in a push to it.")] = None,
    unless: Annotated[Words, _option("TEXT", "Not if this argument or text is there.")] = None,
    except_path: Annotated[Words, _option("GLOB", "Not for these files.")] = None,
    tool: Annotated[Words, _option("NAME", "Only for this tool; may be a glob.")] = None,
    field: Annotated[Words, _option("NAME", "Only in this input field of the tool.")] = None,
    after: Annotated[Words, _option("COMMAND", "Not if this passed since the last edit.")] = None,
    whole_file: Annotated[
        bool, typer.Option("--whole-file", help="Judge the whole resulting file.")
    ] = False,
    clear: Annotated[
        list[Clearable] | None, typer.Option(help="Take this option off the rule.")
    ] = None,
    instead: Annotated[str | None, typer.Option(help="What the agent should do instead.")] = None,
    statement: Annotated[
        str | None, typer.Option(help="The rule, in the words that the agent is shown.")
    ] = None,
    reason: Annotated[str | None, typer.Option(help="The reason that the agent is shown.")] = None,
    blocks: Annotated[
        Words, typer.Option(help="An example to block, written as for `hooks test --on`.")
    ] = None,
    allows: Annotated[Words, typer.Option(help="An example to allow.")] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Write or change an entry's rule, and queue it."""
    if text and regex:
        raise Refusal("Give --text or --regex, not both.")
    workspace = open_workspace(context)
    name, old = _rule_to_edit(workspace.memory, name)
    kind = kind or old.kind
    lists = {
        "commands": command,
        "flags": flag,
        "paths": path,
        "branches": branch,
        "unless": unless,
        "except_paths": except_path,
        "tools": tool,
        "fields": field,
        "after": after,
    }
    given: dict[str, Any] = {key: tuple(words) for key, words in lists.items() if words}
    if any(not word.strip() for words in given.values() for word in words):
        raise Refusal("An option is empty. To take one off the rule, name it with --clear.")
    if regex or text:
        given |= {"text": regex or text, "is_regex": bool(regex)}
    if whole_file:
        given["whole_file"] = True
    if unused := given.keys() - fields_of(kind):
        lacked = min(unused - {"is_regex"}).replace("_", "-")
        raise Refusal(f"A {kind} rule has no {lacked}. Choose another with --kind.")
    words = {"response": response, "instead": instead, "statement": statement, "reason": reason}
    given |= {key: value for key, value in words.items() if value is not None}
    empty = Rule("", kind)
    cleared = {each.name.lower(): getattr(empty, each.name.lower()) for each in clear or ()}
    rule = revised(of_kind(old, kind), **(cleared | given))
    if field and not rule.tools:
        raise Refusal("--field names an input field of a tool. Name the tool with --tool.")
    added = [typed_example(rule, typed, True) for typed in blocks or ()]
    added += [typed_example(rule, typed, False) for typed in allows or ()]
    intent = intents.SetRule(name, with_examples(rule, added))
    change(workspace, intent, dry_run=dry_run, as_json=as_json)


def _rule_to_edit(memory: Memory, name: str) -> tuple[str, Rule]:
    """The id under which the edit is queued, and the rule that it starts from."""
    if name in WORK_GUARDS:  # These belong to no entry.
        in_force = (guard.rule for guard in installed(memory) if guard.id == name)
        rule = queued_rules(memory).get(name) or next(in_force, None)
        if not rule:
            raise Refusal(f"{name} has no rule. Queue it with `work guard`.")
        return name, rule
    guarded = (entry_of(memory, guard) for guard in installed(memory) if guard.id == name)
    entry = next(guarded, None) or memory.entry(name)
    return entry.id, current_rule(memory, entry)
