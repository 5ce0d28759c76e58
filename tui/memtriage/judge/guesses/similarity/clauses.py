"""Split a sentence into clauses, and tell which of them are negated."""

from memtriage.base.word_lists import pattern
from memtriage.judge.guesses.words import SIMILARITY_WORDS
from memtriage.markdown.terms import terms


def clauses(sentence: str) -> list[tuple[tuple[str, ...], bool]]:
    """The terms of each clause, and whether it is negated."""
    marked = pattern(SIMILARITY_WORDS, "negates_previous").sub("\0\n", sentence.lower())
    marked = pattern(SIMILARITY_WORDS, "negates_next").sub("\n\0", marked)
    parts = pattern(SIMILARITY_WORDS, "clause_end").sub("\n", marked).split("\n")
    return [(held, "\0" in part) for part in parts if (held := terms(part))]
