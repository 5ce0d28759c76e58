"""What a description or a note says beyond the text that it sums up."""

import re

from memtriage.judge.guesses.similarity.restating import Statement, facts_in
from memtriage.judge.guesses.similarity.sentences import compare, units
from memtriage.markdown.terms import groups

_REMARK_END = re.compile(r"[;；]| [—–] ")
_HAN = re.compile("[㐀-鿿]+")
_NEW_SHARE = 1 / 3  # of the terms of a remark
_CLIPPED_WORD = re.compile(r"[!-~]*…$")


def new_remarks(known: str, summary: str) -> list[str]:
    """The pieces of a description or a note that say something of their own."""
    found = []
    for piece in (piece for unit in units(summary) for piece in _REMARK_END.split(unit)):
        # A summary that was cut short may end in half a word.
        remark = _CLIPPED_WORD.sub("", piece.strip(" —–")).strip()
        if _is_news(Statement(remark), Statement(known)) and compare(known, remark).only_b:
            found.append(remark)
            known += f"\n{remark}"
    return found


def _is_news(remark: Statement, known: Statement) -> bool:
    """A summary has a word or two of its own choosing, and still says nothing new."""
    if any(fact.lower() not in known.lower for fact in facts_in(remark.text)):
        return True
    if (remark.negations and not known.negations) or remark.limits - known.limits:
        return True
    unknown = {term for term in remark.terms - known.terms if not _is_spelled_by(term, known.text)}
    if unknown & remark.names.union(*groups("scopes"), *groups("rivals")):
        return True
    return bool(unknown) and len(unknown) >= _NEW_SHARE * len(remark.terms)


def _is_spelled_by(term: str, text: str) -> bool:
    """Without spaces, known characters that meet anew make a term, but no new word."""
    return bool(_HAN.fullmatch(term)) and all(character in text for character in term)
