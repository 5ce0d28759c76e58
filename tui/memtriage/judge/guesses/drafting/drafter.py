"""Drafts a guard's rule from a memo's own words, and none that is wider than they are."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from memtriage.base.errors import Refusal
from memtriage.guards.examples import examples_for
from memtriage.guards.rule import Example, Response, Rule, RuleKind
from memtriage.guards.trial import failed_examples
from memtriage.judge.guesses.drafting.kinds import BUILDERS, is_command, is_path
from memtriage.judge.guesses.drafting.memo import Memo
from memtriage.judge.guesses.drafting.scope import is_scoped
from memtriage.judge.guesses.drafting.shape import Clause, Shape, words
from memtriage.markdown.plain import clip

_LONGEST_MEMO = 6000  # characters; a longer text is about more than one rule
_LONGEST_TOLD = 240
# The exception that a kind of rule can express, as a list in words/drafting.toml.
_EXPRESSED = {"quote_values": "bare_values", "ask": "unasked"}
# Examples are judged in a folder that does not exist, so that no file has a say in a draft.
_EMPTY_PROJECT = Path(Path(__file__).anchor, "memtriage-no-project")


@lru_cache(maxsize=512)  # judging a draft's examples starts a process
def draft_rule(
    rule_id: str, text: str, description: str = "", above: tuple[str, ...] = ()
) -> Rule | None:
    """From a memo's body or a single line. The rule comes with examples, and passes them.

    `above` holds the titles that stand over a part of a file.
    """
    if len(text) + len(description) > _LONGEST_MEMO:
        return None
    memo = Memo(text, normalize("NFC", description))
    for shape in memo.candidates():
        for key, build in BUILDERS.items():
            for clause in shape.clauses(key):
                read = _with_bare_values(clause, memo) if key == "quote_values" else clause
                if not (rule := build(read)) or _is_narrowed(rule, read.rest):
                    continue
                if memo.narrows(shape, _EXPRESSED.get(key)):
                    return None
                if is_scoped(rule, shape, text, description, above):
                    return None
                return _tried(
                    _worded(replace(rule, id=rule_id), memo, shape, read), memo, shape, read
                )
    return None


def _with_bare_values(clause: Clause, memo: Memo) -> Clause:
    if not any(shape.says("bare_values") for shape in memo.advice):
        return clause
    rest = words("bare_values").sub("", clause.rest)
    return Clause({**clause.slots, "strings": ()}, clause.words, rest)


def _is_narrowed(rule: Rule, rest: str) -> bool:
    """Whether the rule's sentence goes on with anything but the alternative or the reason."""
    if not (rest := words("no_exception").sub("", rest).strip(" ,;()")):
        return False
    if words("condition").search(rest) or words("permission").search(rest):
        return True
    if words("then_instead").match(rest):
        bans_program = not rule.flags and any(" " not in command for command in rule.commands)
        return bans_program and bool(words("purpose").search(rest))
    return not words("then_reason").match(rest)


def _offered(memo: Memo, stating: Shape, clause: Clause) -> tuple[str, tuple[str, ...]]:
    """The alternative in the memo's words, and the names in it."""
    if "instead" in clause.slots:
        return stating.written(stating.words), clause.slots["instead"]
    if words("then_instead").match(clause.rest):
        return stating.written(clause.rest), stating.recommended(clause.rest)
    if other := memo.alternative(stating):
        return other.written(other.words), other.recommended(other.words)
    return "", ()


def _worded(rule: Rule, memo: Memo, stating: Shape, clause: Clause) -> Rule:
    instead, names = _offered(memo, stating, clause)
    if rule.kind is RuleKind.FORBID_COMMAND and any(is_command(n, is_run=True) for n in names):
        rule = replace(rule, kind=RuleKind.USE_INSTEAD)
    if words("soft").search(clause.words):
        rule = replace(rule, response=Response.REMIND)
    told = (stating.sentence, memo.reason(stating, clause.rest))
    statement, reason = (clip(each.replace("`", ""), _LONGEST_TOLD) for each in told)
    # The alternative keeps its backticks, by which the runner knows what to leave alone.
    instead = clip(instead, _LONGEST_TOLD)
    return replace(rule, statement=statement, reason=reason, instead=instead)


def _tried(rule: Rule, memo: Memo, stating: Shape, clause: Clause) -> Rule | None:
    """With its examples; None if it fails one, or stops something that the memo recommends."""
    instead, names = _offered(memo, stating, clause)
    protects_many = rule.kind is RuleKind.PROTECT_PATH and not all(
        words("file").fullmatch(path) and "*" not in path for path in rule.paths
    )
    if protects_many and words("creates").search(instead.lower()):
        return None  # "don't edit `migrations/`, add a new one" needs to write there
    offered = [name for name in names if is_command(name, is_run=True)] if rule.commands else []
    # The alternative's own commands are known here, so none is read out of its sentence.
    derived = examples_for(replace(rule, instead=""))
    shown = (*rule.examples, *derived, *(Example(False, command) for command in offered))
    rule = replace(rule, examples=tuple(sorted(dict.fromkeys(shown), key=lambda e: not e.blocks)))
    advised = []
    if rule.commands and rule.response is not Response.ASK:
        advised = [Example(False, name) for name in memo.recommended(stating)]
    elif rule.kind is RuleKind.PROTECT_PATH:
        advised = [Example(False, "any change", name) for name in names if is_path(name)]
    elif rule.kind is RuleKind.FORBID_TEXT:
        advised = [Example(False, name, rule.examples[0].path) for name in names]
    on_trial = replace(rule, examples=(*rule.examples, *advised))
    try:
        return None if failed_examples(on_trial, _EMPTY_PROJECT) else rule
    except Refusal:  # the memo holds code that the runner cannot read
        return None
