"""Whether two one-sentence rules agree, clash, or speak of different things."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from os.path import commonprefix

from memtriage.base.word_lists import pattern
from memtriage.judge.guesses.similarity.sentences import units, words_of
from memtriage.judge.guesses.words import SIMILARITY_WORDS
from memtriage.markdown.code import without_code
from memtriage.markdown.terms import choices, groups, terms

_READ = 2000  # characters
_LONGEST = 300  # characters of one sentence
_NOT_A_RULE = ("#", "|", "---")
_LIST_NUMBER = re.compile(r"^\d+[.)] ")
_NUMBER = re.compile(r"\d+(?:[.:]\d+)*")
_LONGEST_VALUE = 3  # words
_TWO_THIRDS = 2 / 3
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
    def numbers(self) -> frozenset[str]:
        return frozenset(_NUMBER.findall(_LIST_NUMBER.sub("", self.gist)))

    @cached_property
    def _clauses(self) -> list[tuple[frozenset[str], bool]]:
        """The terms of each clause, and whether it is negated."""
        text = self.gist.replace(" over ", " rather than ") if "prefer" in self.gist else self.gist
        marked = pattern(SIMILARITY_WORDS, "negates_previous").sub("\0\n", text)
        marked = pattern(SIMILARITY_WORDS, "negates_next").sub("\n\0", marked)
        parts = pattern(SIMILARITY_WORDS, "clause_end").sub("\n", marked).split("\n")
        return [(frozenset(terms(part)), "\0" in part) for part in parts if terms(part)]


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


def differ_in_number(a: Assertion, b: Assertion) -> bool:
    return bool(a.numbers - b.numbers and b.numbers - a.numbers)


def differ_in_one_value(a: Assertion, b: Assertion) -> bool:
    """As do "Send it to Slack" and "Send it to Teams"."""
    ours, theirs = words_of(a.gist), words_of(b.gist)
    before = _common_length(ours, theirs)
    after = _common_length(ours[before:][::-1], theirs[before:][::-1])
    values = [words[before : len(words) - after] for words in (ours, theirs)]
    longest = max(map(len, values))
    if longest > _LONGEST_VALUE or before + after < 2 * longest:
        return False
    our_terms, their_terms = (
        {*terms(text), *_NUMBER.findall(text)} for text in map(" ".join, values)
    )
    return bool(our_terms - their_terms and their_terms - our_terms)


def _common_length(ours: list[str], theirs: list[str]) -> int:
    return len(commonprefix([ours, theirs]))  # noqa: RUF071 (not paths)


def are_opposed(a: Assertion, b: Assertion) -> bool:
    if differ_in_scope(a, b):
        return False
    if are_reversed(a, b) and likeness(a, b) >= _NEARLY_ALL:
        return bool(a.bans) == bool(b.bans)  # "never B before A" agrees with "A before B"
    if _compare_oppositely(a, b) or _compare_oppositely(b, a):
        return True
    if a.is_conditional or b.is_conditional:
        # "Never commit without tests" agrees with "Test before each commit".
        return (
            a.is_conditional == b.is_conditional
            and a.terms == b.terms
            and bool(a.bans) != bool(b.bans)
        )
    return _forbids(a, b) or _forbids(b, a) or _pick_rivals(a, b)


def are_reversed(a: Assertion, b: Assertion) -> bool:
    """Whether two things change places around one word, as in "A over B" and "B over A"."""
    ours, theirs = (pattern(SIMILARITY_WORDS, "relation").search(rule.gist) for rule in (a, b))
    if not (ours and theirs and ours[0] == theirs[0]):
        return False
    return bool(_side(ours) & _side(theirs, left=False) and _side(theirs) & _side(ours, left=False))


def _side(word: re.Match[str], *, left: bool = True) -> set[str]:
    """The terms that stand only on one side of a word."""
    before, after = set(terms(word.string[: word.start()])), set(terms(word.string[word.end() :]))
    return before - after if left else after - before


def _compare_oppositely(a: Assertion, b: Assertion) -> bool:
    """Whether they are one sentence but for a comparison, as are "if n < 5" and "if n > 5"."""
    return a.gist != b.gist and any(
        pattern(SIMILARITY_WORDS, ours).split(a.gist)
        == pattern(SIMILARITY_WORDS, theirs).split(b.gist)
        for ours, theirs in (("less", "more"), ("equal", "unequal"))
    )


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
            if is_one_subject and _have_one_order(a, b):
                return True
    return False


def _have_one_order(a: Assertion, b: Assertion) -> bool:
    """False for "test before commit" and "commit after tests", which ask for the same."""
    if a.terms.isdisjoint(frozenset().union(*groups("order"))):
        return True
    ours, theirs = ([t for t in terms(r.gist) if t in a.terms & b.terms] for r in (a, b))
    return ours == theirs
