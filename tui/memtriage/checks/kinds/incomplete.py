"""A rule with no reason, a ban with no alternative, a memo with no description."""

from collections.abc import Iterable
from typing import Literal

from memtriage.base.caching import per_entry
from memtriage.checks.check import Check, Inputs
from memtriage.checks.finding import Ask, Finding, Fix, Severity
from memtriage.intents import AddMissingPart
from memtriage.judge.guesses.low_value import worthless
from memtriage.judge.guesses.wording import is_lesson, lessons, quote, wording_of
from memtriage.judge.verdict import Basis
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.lesson import LESSON_WORDS, sentences, words_in

CHECK = Check(
    name="incomplete",
    rank=210,
    severity="hint",
    finds="A rule with no reason, a ban with no alternative, a memo with no description. A "
    "one-sentence rule under `## Always` is exempt",
    fixes="Add what is missing",
)


Gap = Literal["reason", "alternative", "description"]

HABIT = 5  # with more memos than this that have no frontmatter, that is how the folder is kept

MESSAGES: dict[Gap, str] = {
    "reason": "Why is this the rule? Without a reason the agent cannot judge a borderline case, "
    "and nobody can tell when the rule has expired.",
    "alternative": "What should be done instead? With a bare ban the agent is left to guess, "
    "and may fall back on the banned way.",
    "description": "This memo has no description. That line is how the agent decides "
    "whether the memo is worth opening.",
}
_PROMPTS: dict[Gap, str] = {
    "reason": "Why is this the rule?",
    "alternative": "What should be done instead?",
    "description": "In one line: when is this memo worth opening?",
}


def check(inputs: Inputs) -> Iterable[Finding]:
    found = [(entry, gap) for entry in lessons(inputs.memory) for gap in _gaps(entry)]
    plain_notes = {(entry, gap) for entry, gap in found if gap == "description" and not entry.meta}
    passed_over = plain_notes if len(plain_notes) > HABIT else set()
    return [_finding(*pair) for pair in found if pair not in passed_over]


@per_entry
def _gaps(entry: Entry) -> tuple[Gap, ...]:
    if not is_lesson(entry):
        return ()
    found: list[Gap] = []
    # A preference needs no reason, and a reference is not a rule.
    kind = entry.meta.get("type")
    if kind not in ("user", "reference") and not _is_a_line_under_always(entry):
        wording = wording_of(entry)
        if wording.lacks_reason(is_advice=kind == "feedback") and not worthless(wording):
            found.append("reason")
        if wording.is_bare_ban:
            found.append("alternative")
    if entry.kind is Kind.MEMO and not entry.description.strip():
        found.append("description")
    return tuple(found)


def _is_a_line_under_always(entry: Entry) -> bool:
    """Such a rule is meant to be one line, also where it has a memo that says no more."""
    if entry.kind is Kind.ALWAYS:
        return True
    return entry.tier is Tier.INDEX and len(list(sentences(entry.body))) == 1


def _finding(entry: Entry, gap: Gap) -> Finding:
    sentence = wording_of(entry).sentence
    marks = tuple(words_in(sentence, LESSON_WORDS, "ban")) if gap == "alternative" else ()
    evidence = (quote(sentence),) if sentence else ()
    fix = Fix(f"Add the {gap}", AddMissingPart(entry.id, gap), (Ask("text", _PROMPTS[gap]),))
    evidence = evidence or (f"{entry.id} has no {gap}",)
    return Finding(
        CHECK.name,
        Severity.HINT,
        (entry.id,),
        MESSAGES[gap],
        evidence,
        marks,
        (fix,),
        about=gap,
        basis=Basis.FACT if gap == "description" else Basis.GUESS,
        confidence=0.15,
    )
