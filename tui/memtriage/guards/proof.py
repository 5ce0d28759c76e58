"""Test a rule that a model drafted: on its own examples, on derived ones, and for its speed."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.guards.examples import examples_for
from memtriage.guards.rule import Example, Rule
from memtriage.guards.trial import call_for, failed_examples, verdicts
from memtriage.markdown.plain import clip

_NAMED = 5  # failed examples in a message
_STRETCHED = 200  # positions in a text
_RUN = 40  # repeats of a character, which an exponential pattern cannot finish


def proven(rule: Rule, root: Path) -> Rule:
    """The rule with its derived examples added. Refuses with the failure if there is one."""
    if problem := rule.problem():
        raise Refusal(problem)
    if {example.blocks for example in rule.examples} != {True, False}:
        raise Refusal("It needs a call that it must stop, and one that it must allow.")
    _refuse_failures(failed_examples(rule, root))
    for part in rule.parts:
        # Each is tried alone, because what one part lets pass another may stop.
        derived = replace(part, examples=examples_for(part))
        _refuse_failures(failed_examples(derived, root), "Of the calls derived from the rule: ")
        if part.is_regex:
            calls = [call_for(each, root) for each in _stretched(rule.examples)]
            verdicts([part], calls, root)  # It refuses a slow pattern.
    whole = replace(rule, examples=examples_for(rule.parts[0]))
    others = failed_examples(whole, root) if rule.also else []
    kept = [example for example in whole.examples if example not in others]
    return replace(rule, examples=tuple(dict.fromkeys([*rule.examples, *kept])))


def _refuse_failures(failed: list[Example], opening: str = "") -> None:
    told = [
        f"It must stop “{clip(str(each), 160)}”, but lets it pass."
        if each.blocks
        else f"It must allow “{clip(str(each), 160)}”, but stops it."
        for each in failed[:_NAMED]
    ]
    if told:
        raise Refusal(opening + " ".join(told))


def _stretched(examples: tuple[Example, ...]) -> Iterator[Example]:
    """Calls that nearly match, on which a pattern that backtracks runs out of time."""
    for example in [each for each in examples if each.blocks][:3]:
        for text in _near_matches(example.text):
            yield replace(example, text=text)
        for field, value in example.input[:3]:
            for text in _near_matches(value):
                yield replace(example, input=tuple((dict(example.input) | {field: text}).items()))


def _near_matches(text: str) -> Iterator[str]:
    for end, character in enumerate(text[:_STRETCHED], 1):
        yield f"{text[:end]}{character * _RUN}§"
    if text:
        yield f"{text[:-1]} " * _RUN + "§"
