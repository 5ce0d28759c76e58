"""Drafts a guard's rule from a memo's own words, and none where it would be wider than they are."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from memtriage.guards.drafting_kinds import BUILDERS, is_command
from memtriage.guards.drafting_shape import Clause, Shape, words
from memtriage.guards.examples import examples_for
from memtriage.guards.rule import Example, Rule, RuleKind
from memtriage.text.lesson import Wording, says, sentences
from memtriage.text.plain import clip

_LONGEST_MEMO = 6000  # characters; a longer text is about more than one rule
_LONGEST_SENTENCE = 240
_OPENING_SENTENCES = 3


def draft_rule(rule_id: str, text: str, description: str = "") -> Rule | None:
    """From a memo's body or a single line. The rule comes with its examples."""
    if len(text) > _LONGEST_MEMO:
        return None
    memo = _Memo(text, description)
    for shape in memo.candidates():
        for key, build in BUILDERS.items():
            for clause in shape.clauses(key):
                if key == "quote_values":
                    clause = memo.with_bare_values(clause)
                if _only_explains(clause.rest) and (rule := build(clause)):
                    return memo.complete(replace(rule, id=rule_id), shape, clause)
    return None


def _only_explains(rest: str) -> bool:
    """Whether what follows the rule in its sentence leaves it as wide as it was."""
    rest = words("no_exception").sub("", rest).strip(" ,;()")
    goes_on = words("then_instead").match(rest) or words("then_reason").match(rest)
    return not rest or bool(goes_on and not words("condition").search(rest))


def _shapes(text: str) -> list[Shape]:
    # A link's target is dropped, so that a line of the index reads like a memo.
    text = re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", text)
    # A glob's "**" is hidden from `sentences`, which takes it for emphasis.
    text = re.sub(r"(?<=/)\*\*|\*\*(?=/)", "\0", text.replace("\0", ""))
    found = (each for passage in text.split("\n\n") for each in sentences(passage))
    return [Shape(each.replace("\0", "**")) for each in found]


class _Memo:
    def __init__(self, text: str, description: str) -> None:
        self.wording = Wording(text)
        self.stated = _shapes(self.wording.part("rule", "lead"))
        self.described = _shapes(Wording(description).text)
        self.allows_bare_values = False

    def candidates(self) -> Iterator[Shape]:
        for shape in islice(self.stated, _OPENING_SENTENCES):
            yield shape
            if shape.says("condition") or shape.sentence.endswith((":", "：")):
                return  # what follows may hold only in that case
        yield from self.described[:1]

    def with_bare_values(self, clause: Clause) -> Clause:
        self.allows_bare_values = True
        if not words("bare_values").search(self.wording.text.lower()):
            return clause
        rest = words("bare_values").sub("", clause.rest)
        return Clause({**clause.slots, "strings": ()}, clause.words, rest)

    def complete(self, rule: Rule, stating: Shape, clause: Clause) -> Rule | None:
        advice = [*self.stated, *_shapes(self.wording.part("check")), *self.described]
        reasons = _shapes(self.wording.part("why", "symptom"))
        if "scope" in self.wording.parts or any(map(self._excepts, advice + reasons)):
            return None
        others = [shape for shape in advice if shape is not stating]
        alternative = next((s for s in others if _offers_alternative(s)), None)
        if "instead" in clause.slots or words("then_instead").match(clause.rest):
            alternative = stating
        offered = clause.slots.get("instead") or stating.names_in(clause.rest)
        if alternative and alternative is not stating:
            offered = tuple(alternative.names)
        if rule.kind is RuleKind.FORBID_COMMAND and alternative and any(map(is_command, offered)):
            rule = replace(rule, kind=RuleKind.USE_INSTEAD)
        rule = replace(
            rule,
            statement=_told(stating),
            reason=_told(reasons[0]) if reasons else "",
            instead=_told(alternative) if alternative else "",
        )
        allowed = [Example(False, name) for name in offered if rule.commands and is_command(name)]
        examples = (*rule.examples, *examples_for(rule), *allowed)
        return replace(rule, examples=tuple(dict.fromkeys(examples)))

    def _excepts(self, shape: Shape) -> bool:
        said = words("no_exception").sub("", shape.words)
        if self.allows_bare_values:
            said = words("bare_values").sub("", said)
        return words("exception").search(said) is not None


def _offers_alternative(shape: Shape) -> bool:
    offers = words("then_instead").match(shape.words) or "instead" in shape.words
    return bool(offers) and not says(shape.sentence, "lesson", "ban")


def _told(shape: Shape) -> str:
    return clip(shape.sentence.replace("`", ""), _LONGEST_SENTENCE)
