"""Group short lines by the words that they share, and say in one line what they are about."""

import re
from collections import Counter
from collections.abc import Sequence

from memtriage.text.plain import clip
from memtriage.text.terms import terms, words_for

SMALLEST_TOPIC = 3
LONGEST_TOPIC = 100  # A longer one is cut by a second word.
RUN = 12  # lines that share no word: few enough for one line to name them all
SHORTEST_PHRASE = 20  # characters; with less room for each title, single words say more
_ASIDE = re.compile(r"\s*[(（][^()（）]*(?:[)）]|$)|\b\d{4}-\d\d-\d\d\b")
_BREAK = re.compile(r" [—–-] |: |：|[;；。]|\. ")


def _terms(text: str) -> dict[str, None]:
    return dict.fromkeys(term for term in terms(text) if not re.search(r"\d", term))


def subject(title: str) -> str:
    """A title without its dates, brackets and afterthoughts."""
    bare = " ".join(_ASIDE.sub("", title).split()).strip(" .:：—–-")
    lead = _BREAK.split(bare, maxsplit=1)[0]
    return (lead if len(lead) > SHORTEST_PHRASE / 3 else bare) or title


def keywords(texts: Sequence[str], limit: int) -> list[str]:
    """Words as they are written: first enough to have one of each text, then the commonest."""
    each = [_terms(text) for text in texts]
    counts = Counter(term for found in each for term in found)
    # A word that most of them use tells none apart.
    telling = {term: n for term, n in counts.items() if n <= max(len(texts) / 2, 1)}
    covering: dict[str, None] = {}
    for found in each:
        own = [term for term in found if term in telling]
        if own and covering.keys().isdisjoint(own):
            covering[max(own, key=lambda term: (telling[term], len(term)))] = None
    first = sorted(covering, key=lambda term: -counts[term])
    chosen = list(dict.fromkeys([*first, *(term for term, _ in counts.most_common(limit))]))[:limit]
    written = words_for(chosen, "\n".join(texts))
    return list(dict.fromkeys(written[term] for term in chosen if term in written))


def digest(titles: Sequence[str], width: int, texts: Sequence[str] = ()) -> str:
    """All the titles in one line: whole, shortened or, failing that, as keywords.

    `texts` say more of the same things, should the titles have too few words.
    """
    subjects = list(dict.fromkeys(map(subject, titles)))
    forms = [list(dict.fromkeys(title.rstrip(".。:：") for title in titles)), subjects]
    for room in range(60, SHORTEST_PHRASE - 1, -4) if len(subjects) < width else ():
        forms.append(list(dict.fromkeys(clip(each, room).rstrip("…") for each in subjects)))
    for form in forms:
        if len(listed := "; ".join(form)) <= width:
            return listed
    words = ", ".join(keywords(subjects, width // 4))
    if len(words) < width / 2 and texts:
        words = ", ".join(keywords(texts, width // 4))
    if words.count(",") < SMALLEST_TOPIC:  # The titles differ in little but their numbers.
        ends = f"{clip(subjects[0], 40)} to {clip(subjects[-1], 40)}"
        words = f"{ends}; {words}".rstrip("; ")
    return clip(words, width)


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
            topics.setdefault(word.capitalize() if word.islower() else word, []).extend(members)
            left -= set(members)
    return topics | ({"": sorted(left)} if left else {})


def named_groups(texts: Sequence[str], largest: int) -> list[tuple[str, list[int]]]:
    """Every text in one group. Those with no shared word are cut into runs."""
    topics = by_topic(texts, max(largest, len(texts) // 3))
    rest = topics.pop("", [])
    runs = [rest[start : start + RUN] for start in range(0, len(rest), RUN)]
    named = [(", ".join(keywords([texts[n] for n in run], 3)), run) for run in runs]
    groups = []
    for word, members in topics.items():
        if len(members) <= max(LONGEST_TOPIC, largest):
            groups.append((word, members))
            continue
        for second, inner in named_groups([texts[n] for n in members], largest):
            groups.append((f"{word}, {second}".rstrip(", "), [members[n] for n in inner]))
    return groups + named
