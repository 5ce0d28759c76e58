"""One function for each question about what a text means.

The rest of the program asks here, and never a source such as `guesses`. So this is the one place
that chooses the source of each answer. A question about a fault gives None if there is no fault.

A fact always stands. A reading overrules the guess, also when the reader found nothing.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memtriage.base.deferred import deferred
from memtriage.judge.guesses.perishable import guess_perishable, may_hold_state
from memtriage.judge.reading import entry_verdicts
from memtriage.judge.reading.entry_verdicts import reading_on
from memtriage.judge.reading.records import reading_of, were_read_together
from memtriage.judge.verdict import (
    SURE,
    Basis,
    Part,
    Quote,
    Staleness,
    Succession,
    Summary,
    Verdict,
)
from memtriage.memory.entry import Entry
from memtriage.memory.lesson import Lesson
from memtriage.memory.model import Memory

if TYPE_CHECKING:
    from memtriage.claude.past_corrections import PastCorrection
    from memtriage.guards.rule import Rule
    from memtriage.judge.guesses import (
        conflict,
        duplicate,
        guard,
        lessons,
        neighbours,
        pairs,
        recurring_corrections,
        skills,
    )
    from memtriage.judge.guesses.placement import bank, propose
    from memtriage.judge.guesses.recurring_corrections import Said
    from memtriage.judge.guesses.similarity import sentences
    from memtriage.judge.guesses.skills import SkillSentence
    from memtriage.judge.proposal import Proposal
    from memtriage.judge.reading import pair_verdicts, rule_records
    from memtriage.memory.usage import Usage
else:
    conflict = deferred("memtriage.judge.guesses.conflict")
    duplicate = deferred("memtriage.judge.guesses.duplicate")
    guard = deferred("memtriage.judge.guesses.guard")
    lessons = deferred("memtriage.judge.guesses.lessons")
    neighbours = deferred("memtriage.judge.guesses.neighbours")
    pairs = deferred("memtriage.judge.guesses.pairs")
    skills = deferred("memtriage.judge.guesses.skills")
    bank = deferred("memtriage.judge.guesses.placement.bank")
    propose = deferred("memtriage.judge.guesses.placement.propose")
    recurring_corrections = deferred("memtriage.judge.guesses.recurring_corrections")
    sentences = deferred("memtriage.judge.guesses.similarity.sentences")
    pair_verdicts = deferred("memtriage.judge.reading.pair_verdicts")
    rule_records = deferred("memtriage.judge.reading.rule_records")


# These compare two texts sentence by sentence, for merges and the side-by-side view. Their results
# are the sentences themselves, so they are not wrapped in a verdict.
compare = sentences.compare
new_remarks = sentences.new_remarks


def over_general(memory: Memory, entry: Entry) -> Verdict[None] | None:
    """Whether the entry's rule is wider than its evidence, or too vague to follow."""
    if reading := reading_on(memory, entry, "over_general"):
        return entry_verdicts.over_general(entry, reading)
    return lessons.guess_over_general(entry)


def low_value(memory: Memory, entry: Entry) -> Verdict[None] | None:
    """Whether the entry is a bare complaint, or says only what git already shows."""
    reading = reading_on(memory, entry, "placement")
    if reading and reading.placement:
        return None  # The reader's answers to the four questions say whether it is of use.
    return lessons.guess_low_value(entry)


def missing_parts(memory: Memory, entry: Entry) -> list[Verdict[Part]]:
    """One verdict for each part that the lesson needs and lacks. The detail names the part."""
    return lessons.guess_missing_parts(entry)


def perishable(memory: Memory, entry: Entry) -> Verdict[Staleness] | None:
    """Whether the entry holds state that will stop being true."""
    if reading := reading_on(memory, entry, "perishable"):
        return None if may_hold_state(entry) else entry_verdicts.perishable(entry, reading)
    return guess_perishable(entry)


def repeated(memory: Memory, entry: Entry) -> Verdict[int] | None:
    """Whether the entry itself says that its mistake was repeated. The detail is how often."""
    return entry_verdicts.repeated(memory, entry)


def checkable(memory: Memory, entry: Entry) -> Verdict[None] | None:
    """Whether a reader says that a hook could check the rule, whether or not one can be drafted."""
    return entry_verdicts.checkable(memory, entry)


def awaits_reading(memory: Memory, entry: Entry) -> bool:
    """Whether the store has been read, but not this entry's present text."""
    return bool(memory.readings) and not reading_of(memory, entry)


def wrong_summary(memory: Memory, entry: Entry, summary: Summary) -> Verdict[Summary] | None:
    """Whether that line fails to say what the memo says."""
    return entry_verdicts.wrong_summary(memory, entry, summary)


def dated_record(memory: Memory, entry: Entry) -> Verdict[None] | None:
    """Whether the entry tells of one day, and so makes no claim about the present."""
    if not pairs.is_dated(entry):
        return None
    return Verdict("dated-record", (entry.id,), "It is named after a day.", None)


def placement(memory: Memory, entry: Entry, usage: "Usage | None" = None) -> "Verdict[Proposal]":
    """The answers to the four questions, with the tier and the bank file that follow from them.

    Without `usage`, nothing is assumed about how often the entry is read.
    """
    guess, reading = propose.guess_placement(entry, usage), reading_on(memory, entry, "placement")
    if reading and reading.placement:
        return entry_verdicts.placement(entry, reading.placement, reading.read_in, guess.detail)
    return guess


def bank_file(memory: Memory, entry: Entry) -> Verdict[str]:
    """The core file of the memory bank that fits the entry, without .md."""
    reading = reading_on(memory, entry, "placement")
    if reading and (claim := reading.placement) and claim.bank_file:
        return Verdict("bank-file", (entry.id,), claim.reason, claim.bank_file, basis=Basis.READING)
    return bank.guess_bank_file(entry)


def current_work(memory: Memory, entry: Entry) -> Verdict[None] | None:
    """Whether a section of the memory bank is about the work that is going on now."""
    return bank.guess_current_work(entry)


def guard_rule(memory: Memory, entry: Entry) -> "Verdict[Rule] | None":
    """The rule by which a hook could enforce the entry, if it states one."""
    reading = rule_records.rule_reading(memory, entry)
    if not reading or not reading.is_final:
        return guard.guess_guard_rule(memory, entry)
    if not (rule := reading.rule):
        return None
    quotes = (Quote(entry.id, rule.statement),)
    return Verdict(
        "guard", (entry.id,), reading.reason, rule, quotes, confidence=SURE, basis=Basis.READING
    )


def duplicates(memory: Memory) -> list[Verdict[tuple[str, ...]]]:
    """The entries that teach the same thing, each time with the one that is best kept first.

    Only a reading names more than two. Any other detail lists the telling words that both use.
    """
    others = (each for each in duplicate.guess_duplicates(memory) if _stands(memory, each))
    return [*pair_verdicts.duplicates(memory), *others]


def covered_by_skills(memory: Memory) -> "list[Verdict[SkillSentence]]":
    """The memos that repeat a skill. No reader sees the skills, so these stay guesses."""
    return list(skills.guess_covered_by_skills(memory))


def conflicts(memory: Memory) -> list[Verdict[Succession]]:
    """The pairs that contradict each other."""
    guesses = (each for each in conflict.guess_conflicts(memory) if _stands(memory, each))
    return [*pair_verdicts.conflicts(memory), *guesses]


def _stands(memory: Memory, verdict: Verdict[object]) -> bool:
    """Whether a verdict on a pair is a fact, or a guess that no reading has overruled."""
    a, b = (memory.by_id[name] for name in verdict.entries)
    return verdict.basis is Basis.FACT or not were_read_together(memory, a, b)


def conflict_between(memory: Memory, a: Entry, b: Entry) -> Verdict[Succession] | None:
    """As `conflicts`, for any two entries, also where others are nearer to each."""
    if were_read_together(memory, a, b):
        read = pair_verdicts.conflicts(memory)
        return next((each for each in read if set(each.entries) == {a.id, b.id}), None)
    return conflict.guess_conflict(pairs.pair_of(a, b))


def similar(memory: Memory, entry: Entry, limit: int = 10) -> list[Verdict[Entry]]:
    """The live entries nearest to this one, nearest first. The confidence is their similarity."""
    return [_similar(*found) for found in neighbours.similar(memory, entry, limit)]


def similar_to_text(memory: Memory, text: str, limit: int = 5) -> list[Verdict[Entry]]:
    """As `similar`, for a text that is not in the memory."""
    return [_similar(*found) for found in neighbours.similar_to_text(memory, text, limit)]


def _similar(entry: Entry, score: float) -> Verdict[Entry]:
    return Verdict("similar", (entry.id,), "It uses similar words.", entry, confidence=score)


def advice(lesson: Lesson) -> list[Verdict[None]]:
    """The faults of a lesson that has not been saved yet."""
    return lessons.guess_faults_of_unsaved(lesson)


def recurring(memory: Memory, said: "Sequence[PastCorrection]") -> "list[Verdict[Said]]":
    """The corrections that an entry covers, and the others that two conversations share."""
    return recurring_corrections.guess_recurring(memory, said)
