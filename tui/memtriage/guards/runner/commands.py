"""When a rule about commands fires on a command line."""

from __future__ import annotations

from .arguments import Run, is_about_dry_runs
from .patterns import holds_text, is_excused
from .programs import program_name
from .rule import BaseRule, RuleKind
from .wrappers import is_wrapped_like

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .call import Call
    from .script import Script
    from .shell import Command


def breaches(rule: BaseRule, call: Call, script: Script) -> Iterator[tuple[Run, Command]]:
    """Each program in the line that the rule forbids, and that no argument or path excuses."""
    if rule.commands:
        found = [
            (run, command, named)
            for run, command, named in _same_programs(rule.commands, script)
            if _breaks(
                rule, _with_push_spelled_out(rule, call, run, command, named), command, named
            )
        ]
    elif holds_text(rule, script.without_mentions(rule.text)):
        # A text that spans several commands belongs to all of them.
        runs = [(run, command) for run, command in script.runs if run is command.run]
        holding = [each for each in runs if holds_text(rule, _texts(*each))]
        found = [(run, command, Run(run.words[:1])) for run, command in holding or runs]
    else:
        return
    for run, command, named in found:
        if not has_excuse(rule, run, command) and not _is_excepted(rule, call, run, command, named):
            yield run, command


def really_run(texts: tuple[str, ...], script: Script) -> set[Command]:
    """The commands of the line that are one of these, and not just its help or a dry run."""
    return {
        command
        for run, command, named in _same_programs(texts, script)
        if run.is_a(named) and (named.is_dry or not run.is_dry) and not _only_asks(run, named, ())
    }


def in_order(script: Script) -> list[Command]:
    """As they run. A command with no program, such as `> file`, follows the one before it."""
    commands = list(dict.fromkeys(command for _, command in script.runs))
    for at, command in enumerate(script.commands):
        if not command.run:
            commands.insert(commands.index(script.commands[at - 1]) + 1 if at else 0, command)
    return commands


def has_excuse(rule: BaseRule, run: Run, command: Command) -> bool:
    """A flag must be that very flag, in any spelling. Another text may be part of an argument."""
    for excuse in rule.unless:
        if excuse.startswith("-"):
            if excuse in command.words or run.has_flag(excuse, Run(run.key.split() or run.words)):
                return True
        elif any(excuse in text for text in _texts(run, command)):
            return True
    return is_excused(rule, command.fed())


def _texts(run: Run, command: Command) -> list[str]:
    return [command.typed, " ".join(run.words), *command.fed()]


def _same_programs(texts: tuple[str, ...], script: Script) -> Iterator[tuple[Run, Command, Run]]:
    """Each run of a program that one of the texts names, and that text read as a run."""
    for text in texts:
        name = program_name(text.split()[0])
        for run, command in script.runs:
            if name in (run.name, run.program):
                yield run, command, Run([word.strip("\"'") for word in text.split()])


def _with_push_spelled_out(
    rule: BaseRule, call: Call, run: Run, command: Command, named: Run
) -> Run:
    """For a rule that names `git push origin main`, a bare `git push` on main is that command."""
    if run.key != "git push" or rule.kind is RuleKind.REQUIRE_FLAG:
        return run
    words = [*named.operands[1:], *(word for flag in rule.flags for word in flag.split())]
    names = [word for word in words if not word.startswith("-")]
    if not names:
        return run
    from .branch import EVERY_BRANCH, branches_of, default_remote, folder_of

    branches = branches_of(call, run, command)
    meant = names[-1:] if EVERY_BRANCH in branches else [each for each in branches if each in names]
    if not meant:
        return run
    remote = [] if run.operands[1:] else [default_remote(call, folder_of(run, command), meant[0])]
    spelled_out = Run([*run.words, *remote, *meant], run.wrappers)
    spelled_out.is_dry = run.is_dry
    return spelled_out


def _breaks(rule: BaseRule, run: Run, command: Command, named: Run) -> bool:
    if not run.is_a(named) or _is_alternative(rule, run, named):
        return False
    if run.is_dry and not is_about_dry_runs(run, [*named.words[1:], *rule.flags, rule.text]):
        return False
    if rule.kind is RuleKind.FORBID_COMMAND_TEXT:
        return holds_text(rule, _texts(run, command))
    if _only_asks(run, named, rule.flags):
        return False
    if rule.kind in (RuleKind.FORBID_FLAG, RuleKind.REQUIRE_FLAG):
        has_one = any(run.has_flag(flag, named) for flag in rule.flags)
        return has_one == (rule.kind is RuleKind.FORBID_FLAG)
    return True


def _only_asks(run: Run, named: Run, flags: tuple[str, ...]) -> bool:
    questions = {"--help"} if run.operands else {"--help", "--version"}
    return bool((run.flags & questions) - {*flags, *named.flags})


def _is_alternative(rule: BaseRule, run: Run, named: Run) -> bool:
    """With "use `uv run pytest`, not `pytest`", the one must not be stopped as the other."""
    if rule.kind not in (RuleKind.FORBID_COMMAND, RuleKind.USE_INSTEAD):
        return False
    for text in rule.instead.split("`")[1::2] or [rule.instead]:
        words = text.strip(" .…").split()
        if not words:
            continue
        if is_wrapped_like(run, words):
            return True
        alternative = Run(words)
        if run.is_a(alternative) and alternative.is_a(named) and not named.is_a(alternative):
            return True
        if "/" in words[0] and "/" not in named.words[0] and run.words[0].endswith(words[0]):
            return True
    return False


def _is_excepted(rule: BaseRule, call: Call, run: Run, command: Command, named: Run) -> bool:
    """Whether all its operands or, if it has none, its folder lie under `except_paths`."""
    if not rule.except_paths or rule.after:  # With `after`, they name the edits that do not count.
        return False
    from .branch import folder_of

    operands = [each for each in run.operands if each not in named.operands] or ["."]
    targets = [call.target_at(each, folder_of(run, command)) for each in operands]
    return all(any(map(target.matches, rule.except_paths)) for target in targets)
