"""Whether two one-sentence rules agree, clash, or speak of different things."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice

from thefuzz import fuzz

from memtriage.base.word_lists import pattern
from memtriage.judge.guesses.similarity.clauses import clauses
from memtriage.judge.guesses.similarity.reversal import (
    NUMBER,
    compare_oppositely,
    keep_roles,
    swap_roles,
)
from memtriage.judge.guesses.similarity.sentences import units
from memtriage.judge.guesses.words import SIMILARITY_WORDS
from memtriage.markdown.code import without_code
from memtriage.markdown.terms import choices, groups, terms

_READ = 2000  # characters
_LONGEST = 300  # characters of one sentence
_NOT_A_RULE = ("#", "|", "---")
_LIST_NUMBER = re.compile(r"^\d+[.)] ")
_IDENTIFIER = re.compile(r"(?a)`[^`]+`|\w+(?:[_./]\w+)+|\b[a-z]+[A-Z]\w+")
_TWO_THIRDS = 2 / 3
_MOST = 0.75
_NEARLY_ALL = 0.8


@dataclass(frozen=True)
class Assertion:
    text: str
    gist: str  # in lower case, and without its reason
    terms: frozenset[str]

    @cached_property
    def bans(self) -> list[frozenset[str]]:
        """The terms of each clause that is negated."""
        return [clause for clause, negated in self._clauses if negated]

    @cached_property
    def wants(self) -> frozenset[str]:
        return frozenset().union(*(clause for clause, negated in self._clauses if not negated))

    @cached_property
    def is_conditional(self) -> bool:
        return bool(pattern(SIMILARITY_WORDS, "undoes_negation").search(self.gist))

    @cached_property
    def is_negated(self) -> bool:
        """An "instead of" only ranks two things."""
        ranked = pattern(SIMILARITY_WORDS, "ranking").sub(" ", self.gist)
        return any(negated for _, negated in clauses(ranked))

    @cached_property
    def numbers(self) -> frozenset[str]:
        return frozenset(NUMBER.findall(_LIST_NUMBER.sub("", self.gist)))

    @cached_property
    def _clauses(self) -> list[tuple[frozenset[str], bool]]:
        return [(frozenset(held), negated) for held, negated in clauses(self.gist)]


def opening_rules(text: str, limit: int) -> list[Assertion]:
    prose = without_code(text[:_READ], inline=False)
    sentences = (unit[:_LONGEST] for unit in units(prose) if _may_be_a_rule(unit))
    return list(map(_rule, islice(sentences, limit)))


def _may_be_a_rule(unit: str) -> bool:
    """A line that ends in a colon only announces what follows."""
    return not unit.startswith(_NOT_A_RULE) and not unit.rstrip("*_").endswith((":", "："))


def _rule(sentence: str) -> Assertion:
    line = " ".join(sentence.lower().split())
    gist = pattern(SIMILARITY_WORDS, "aside").sub("", line)
    gist = gist if gist.strip(" -*") else line
    return Assertion(sentence, gist, frozenset(terms(gist)))


def likeness(a: Assertion, b: Assertion) -> float:
    """The share of their terms that both have."""
    return 2 * len(a.terms & b.terms) / (len(a.terms) + len(b.terms) or 1)


def share_a_subject(a: Assertion, b: Assertion) -> bool:
    """A bare ban such as "Never use yarn" bears on every rule that names the thing."""
    if a.terms.isdisjoint(b.terms):
        return False
    # A rival of several terms, such as 한국어, can outweigh all that the two share.
    if a.terms ^ b.terms <= _rival_terms() and _pick_rivals(a, b):
        return True
    return likeness(a, b) >= 0.5 or _is_bare_ban_within(a, b) or _is_bare_ban_within(b, a)


@cache
def _rival_terms() -> frozenset[str]:
    return frozenset().union(*groups("rivals"))


def _is_bare_ban_within(rule: Assertion, wider: Assertion) -> bool:
    return rule.terms < wider.terms and bool(rule.bans) and not rule.wants


def agree(a: Assertion, b: Assertion) -> bool:
    """Whether two rules that are not opposed say the same. One word is enough if it is all."""
    return likeness(a, b) >= _TWO_THIRDS and (len(a.terms & b.terms) > 1 or a.wants == b.wants)


def differ_in_scope(a: Assertion, b: Assertion) -> bool:
    """One is about staging and the other about production, say."""
    return any(
        line & a.terms and line & b.terms and not line & a.terms & b.terms
        for line in groups("scopes")
    )


def differ_in_stance(a: Assertion, b: Assertion) -> bool:
    """One only forbids and the other only asks."""
    if a.is_conditional or b.is_conditional:
        return False
    return any(not x.wants and not y.bans for x, y in ((a, b), (b, a)))


def differ_in_name(a: Assertion, b: Assertion) -> bool:
    """The same sentence about another file, command or variable."""
    ours, theirs = ({name.strip("`") for name in _IDENTIFIER.findall(r.text)} for r in (a, b))
    only_ours = any(name not in b.text for name in ours)
    return only_ours and any(name not in a.text for name in theirs) and _read_alike(a, b)


def differ_in_number(a: Assertion, b: Assertion) -> bool:
    """The same sentence with another value."""
    is_within = a.terms <= b.terms or b.terms <= a.terms
    return is_within and likeness(a, b) >= _MOST and have_own_numbers(a, b)


def have_own_numbers(a: Assertion, b: Assertion) -> bool:
    return bool(a.numbers - b.numbers and b.numbers - a.numbers)


def are_opposed(a: Assertion, b: Assertion) -> bool:
    if differ_in_scope(a, b):
        return False
    if _are_reversed(a, b):
        return True
    if a.is_conditional or b.is_conditional:
        # "Never commit without tests" agrees with "Test before each commit".
        return a.terms == b.terms and bool(a.bans) != bool(b.bans) and _read_alike(a, b)
    if _forbids(a, b) or _forbids(b, a):
        return not _rank_alike(a, b)
    return _pick_rivals(a, b)


def differ_in_roles(a: Assertion, b: Assertion) -> bool:
    """One puts A before B and the other B before A, if not always on the same occasion."""
    is_comparable = len(a.terms & b.terms) > 1 and a.is_negated == b.is_negated
    return is_comparable and swap_roles(a.gist, b.gist)


def _are_reversed(a: Assertion, b: Assertion) -> bool:
    is_one_occasion = likeness(a, b) >= _NEARLY_ALL or a.terms <= b.terms or b.terms <= a.terms
    if is_one_occasion and differ_in_roles(a, b):
        return True
    is_comparable = a.numbers == b.numbers and a.is_negated == b.is_negated
    return is_comparable and compare_oppositely(a.gist, b.gist)


def _rank_alike(a: Assertion, b: Assertion) -> bool:
    """Whether they agree although one has a ban, as in "never build before the lint"."""
    if a.is_negated != b.is_negated:
        return swap_roles(a.gist, b.gist)
    return not a.is_negated and keep_roles(a.gist, b.gist)


def _forbids(a: Assertion, b: Assertion) -> bool:
    """Whether b asks for what a rules out: all of it, or most of it and nothing else."""
    needed = _TWO_THIRDS if b.wants <= a.terms else 1
    for ban in a.bans:
        core = ban - a.wants
        also_banned = any(core & other - b.wants for other in b.bans)
        if core and not also_banned and len(core & b.wants) >= needed * len(core):
            return True
    return False


def _pick_rivals(a: Assertion, b: Assertion) -> bool:
    """Whether they are the same but for a choice, such as tabs or spaces."""
    for rivals, words in zip(groups("rivals"), choices("rivals"), strict=True):
        if rivals.isdisjoint(a.wants) or rivals.isdisjoint(b.wants):
            continue
        ours, theirs = ({word for word in words if word and word <= r.wants} for r in (a, b))
        if ours and theirs and not ours & theirs:
            subject, other = a.wants - rivals, b.wants - rivals
            is_one_subject = len(subject & other) >= _TWO_THIRDS * max(len(subject), len(other))
            if is_one_subject and not _is_turned_round(a, b, rivals):
                return True
    return False


def _is_turned_round(a: Assertion, b: Assertion, rivals: frozenset[str]) -> bool:
    """Whether both ask for one order, as do "test before commit" and "commit after tests"."""
    if not any(rivals <= line for line in groups("order")):
        return False
    ours, theirs = ([t for t in terms(r.gist) if t in a.terms & b.terms] for r in (a, b))
    return ours != theirs


def _read_alike(a: Assertion, b: Assertion) -> bool:
    return bool(fuzz.token_sort_ratio(a.text, b.text, force_ascii=False) >= 75)
