"""Guess which memos only say what a skill already says."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from unicodedata import normalize

from memtriage.claude.skills import skills
from memtriage.files.document import Document
from memtriage.judge.guesses.pairs import is_dated, is_short
from memtriage.judge.guesses.similarity import assertions
from memtriage.judge.guesses.similarity.assertions import Assertion, likeness, opening_rules
from memtriage.judge.guesses.wording import wording_of
from memtriage.judge.verdict import Quote, Verdict
from memtriage.markdown.blocks import Block
from memtriage.markdown.plain import without_bullet
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory

_FEWEST_TERMS = 3  # in common
_ALIKE = 0.75
_MOST_SENTENCES = 12  # of a memo, or of one block of a skill
_DIFFERENCES = (
    assertions.are_opposed,
    assertions.are_reversed,
    assertions.differ_in_number,
    assertions.differ_in_one_value,
    assertions.differ_in_scope,
    assertions.differ_in_stance,
)


class SkillSentence(NamedTuple):
    skill: Document
    row: int  # of its block
    rule: Assertion


def guess_covered_by_skills(memory: Memory) -> Iterator[Verdict[SkillSentence]]:
    """The memos whose first sentence, and at least half of whose rule, stand in one skill."""
    by_term: dict[str, list[SkillSentence]] = defaultdict(list)
    for skill in skills(memory.places):
        for sentence in _sentences(memory, skill, skill.blocks):
            for term in sentence.rule.terms:
                by_term[term].append(sentence)
    for entry in filter(_is_lesson, memory.entries) if by_term else ():
        rules = opening_rules(wording_of(entry).part("lead", "rule"), _MOST_SENTENCES)
        for first in _saying(by_term, rules[0]) if rules else ():
            held = [r for r in rules if any(s.skill is first.skill for s in _saying(by_term, r))]
            if len(held) * 2 >= len(rules):
                yield _verdict(memory, entry, rules[0], first)
                break


def _is_lesson(entry: Entry) -> bool:
    """A rule under "## Always" is there because a skill would load too late."""
    is_memo = entry.tier is Tier.ON_DEMAND and entry.kind in (Kind.MEMO, Kind.LESSON)
    return is_memo and is_short(entry) and not is_dated(entry)


def _sentences(memory: Memory, skill: Document, blocks: Sequence[Block]) -> Iterator[SkillSentence]:
    for block in blocks:
        if block.kind in ("paragraph", "item"):
            text = memory.secrets.redact(skill.mask(normalize("NFC", block.text)))
            for rule in opening_rules(text, _MOST_SENTENCES):
                yield SkillSentence(skill, block.rows.start, rule)
        yield from _sentences(memory, skill, block.children)


def _saying(by_term: dict[str, list[SkillSentence]], rule: Assertion) -> Iterator[SkillSentence]:
    # A sentence that is alike enough has one of the rarer half of the terms.
    rarest = sorted(rule.terms, key=lambda term: (len(by_term.get(term, ())), term))
    for term in rarest[: len(rarest) // 2 + 1]:
        for sentence in by_term.get(term, ()):
            other = sentence.rule
            is_alike = len(rule.terms & other.terms) >= _FEWEST_TERMS
            is_alike = is_alike and likeness(rule, other) >= _ALIKE
            if is_alike and not any(differ(rule, other) for differ in _DIFFERENCES):
                yield sentence


def _verdict(
    memory: Memory, entry: Entry, rule: Assertion, found: SkillSentence
) -> Verdict[SkillSentence]:
    place = f"{memory.places.name_of(found.skill.path)}:{found.row + 1}"
    ours = without_bullet(rule.text)
    return Verdict(
        "duplicate",
        (entry.id,),
        f"Does the skill “{found.skill.path.parent.name}” already say this?",
        found,
        (Quote(entry.id, ours), Quote(place, without_bullet(found.rule.text))),
        (ours,),
        likeness(rule, found.rule) / 2,
    )
