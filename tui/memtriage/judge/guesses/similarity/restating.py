"""Whether a sentence only says again, in other words, what a text has said."""

import re
from collections.abc import Sequence
from functools import cached_property

from memtriage.base.word_lists import pattern
from memtriage.judge.guesses.similarity.clauses import clauses
from memtriage.judge.guesses.words import SIMILARITY_WORDS
from memtriage.markdown.terms import groups, terms, words_for

_FACT = re.compile(
    r"`[^`]+`|[-$~/.]*[A-Za-z0-9_]+(?:[-./:=@][A-Za-z0-9_]+)*%?|\[.\]"
    r"|[^\w\s,.;:!'\"()*_’“”—–、。，；：！（）「」-]"
)
_PLAIN_WORD = re.compile(r"[A-Z]?[a-z]*")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]+|(?<=[^\0-\x7f])[A-Za-z]+|[A-Za-z]+(?= ?[ぁ-힣])")
_ADDITION = re.compile(r"\b(?=(?:and|or|when|while|before|after|for|on|at)\b)")
_KNOWN_PER_NEW_WORD = 4
_ONE_LESSON = 80  # terms


def facts_in(text: str) -> list[str]:
    """The numbers, identifiers and symbols."""
    return [fact.strip("`") for fact in _FACT.findall(text) if not _PLAIN_WORD.fullmatch(fact)]


class Statement:
    def __init__(self, text: str) -> None:
        self.text = text
        self.lower = text.lower()
        self.terms = frozenset(terms(text)).difference(*groups("wording"))

    @cached_property
    def denied(self) -> frozenset[str]:
        said = clauses(self.lower)
        asked = {term for clause, negated in said if not negated for term in clause}
        return frozenset(term for clause, negated in said if negated for term in clause) - asked

    @cached_property
    def negations(self) -> int:
        keys = ("negates_next", "negates_previous", "undoes_negation")
        return sum(len(pattern(SIMILARITY_WORDS, key).findall(self.lower)) for key in keys)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(terms(" ".join(_NAME.findall(self.text))))

    @cached_property
    def limits(self) -> set[str]:
        return set(pattern(SIMILARITY_WORDS, "limit").findall(self.lower))

    @cached_property
    def is_a_choice(self) -> bool:
        return bool(pattern(SIMILARITY_WORDS, "either").search(self.lower))

    @cached_property
    def relations(self) -> dict[str, str]:
        """Such as "from" for "staging" in "copy from staging"."""
        found = {}
        for word in pattern(SIMILARITY_WORDS, "relation").finditer(self.lower):
            before, after = self.lower[: word.start()], self.lower[word.end() :]
            for thing in terms(after)[:1] if word[0].isascii() else terms(before)[-1:]:
                found[thing] = word[0]
        return found


def restated(
    new: Statement, text: Sequence[Statement], known: frozenset[str], facts: frozenset[str]
) -> str | None:
    """The sentence that `new` repeats. `known` and `facts` are those of the whole text."""
    if not text or new.text.endswith((":", "：")) or not facts.issuperset(facts_in(new.text)):
        return None
    old = max(text, key=lambda statement: len(statement.terms & new.terms))
    common = old.terms & new.terms
    # Words picked from all over a text can make a claim that it never made.
    if len(known) > _ONE_LESSON:
        known = old.terms
    if len(common) < max(2, len(new.terms & known) / 2, len(old.terms) / 6):
        return None
    if known is old.terms and not set(facts_in(new.text)).issubset(facts_in(old.text)):
        return None
    return None if _has_news(new, known) or _differ(old, new) else old.text


def _has_news(new: Statement, known: frozenset[str]) -> bool:
    """One unknown word among many known ones is taken for a synonym, unless it names something."""
    unknown = new.terms - known
    if not unknown:
        return False
    if unknown & new.names.union(*groups("scopes"), *groups("rivals")):
        return True
    for clause, _ in clauses(_ADDITION.sub(",", new.lower)):
        if unknown.intersection(clause) and len(known.intersection(clause)) < 2:
            return True
    return _words(unknown, new) > 1 or _words(new.terms & known, new) < _KNOWN_PER_NEW_WORD


def _differ(old: Statement, new: Statement) -> bool:
    common, added, dropped = old.terms & new.terms, new.terms - old.terms, old.terms - new.terms
    # The same sentence with one word more, fewer or changed differs on purpose.
    if (added or dropped) and _words(added, new) <= 1 and _words(dropped, old) <= 1:
        return True
    if (added and not dropped) or not new.limits <= old.limits:
        return True
    if new.negations > old.negations or old.denied & common != new.denied & common:
        return True
    if not dropped and (old.limits != new.limits or old.negations != new.negations):
        return True
    if not added and old.is_a_choice != new.is_a_choice:
        return True
    ours, theirs = facts_in(old.text), facts_in(new.text)
    if [fact for fact in ours if fact in theirs] != [fact for fact in theirs if fact in ours]:
        return True  # "A to B" is not "B to A"
    if ours and any(fact not in ours for fact in theirs if fact[:1].isdigit()):
        return True
    if any(line & added and line & dropped for line in (*groups("scopes"), *groups("rivals"))):
        return True
    if old.relations and new.relations:
        return _relate_otherwise(old, new)
    return not added and not dropped and _is_reordered(old, new)


def _relate_otherwise(old: Statement, new: Statement) -> bool:
    return any(
        (thing == other) != (word == other_word) and {thing, other} <= old.terms & new.terms
        for thing, word in new.relations.items()
        for other, other_word in old.relations.items()
        if old.relations.get(thing) != word
    )


def _is_reordered(old: Statement, new: Statement) -> bool:
    """With the very same words, their order is all that tells who does what to whom."""
    ours, theirs = ([t for t in terms(s.text) if t in s.terms] for s in (old, new))
    return ours != theirs


def _words(wanted: frozenset[str], statement: Statement) -> int:
    return len(set(words_for(wanted, statement.text).values()))
