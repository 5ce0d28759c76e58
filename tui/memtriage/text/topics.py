"""Group short lines by the words that they share."""

import re
from collections import Counter
from collections.abc import Sequence

from memtriage.text.terms import terms, words_for

SMALLEST_TOPIC = 3


def _terms(text: str) -> dict[str, None]:
    return dict.fromkeys(term for term in terms(text) if not re.search(r"\d", term))


def keywords(texts: Sequence[str], limit: int) -> list[str]:
    """The words that most of the texts use, then those of single texts, as they are written."""
    counts = Counter(term for text in texts for term in _terms(text))
    common = [term for term, _ in counts.most_common(limit)]
    written = words_for(common, "\n".join(texts))
    return list(dict.fromkeys(written[term] for term in common if term in written))


def by_topic(texts: Sequence[str], largest: int) -> dict[str, list[int]]:
    """The positions of the texts under a shared word each; the rest under ""."""
    holders: dict[str, list[int]] = {}
    for position, text in enumerate(texts):
        for term in _terms(text):
            holders.setdefault(term, []).append(position)
    topics: dict[str, list[int]] = {}
    left = set(range(len(texts)))
    for term in sorted(holders, key=lambda term: -len(holders[term])):
        members = [position for position in holders[term] if position in left]
        if len(members) >= SMALLEST_TOPIC and len(holders[term]) <= largest:
            word = words_for([term], texts[members[0]]).get(term, term)
            topics.setdefault(word.capitalize(), []).extend(members)
            left -= set(members)
    return topics | ({"": sorted(left)} if left else {})
