"""Group short lines by the words that they share, and say in one line what they are about."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from memtriage.markdown.plain import clip
from memtriage.markdown.render import labelled
from memtriage.markdown.terms import terms, words_for

SMALLEST_TOPIC = 3
LONGEST_TOPIC = 100  # A longer one is cut by a second word.
RUN = 12  # lines that share no word: few enough for one line to name them all
SHORTEST_PHRASE = 20  # characters
_ASIDE = re.compile(r"\s*[(（][^()（）]*(?:[)）]|$)|\b\d{4}-\d\d-\d\d\b")
_BREAK = re.compile(r" [—–-] |: |：|[;；。]|\. ")


def _terms(text: str) -> dict[str, None]:
    return dict.fromkeys(term for term in terms(text) if not re.search(r"\d", term))


def subject(title: str) -> str:
    """A title without its dates, brackets and afterthoughts."""
    bare = " ".join(_ASIDE.sub("", title).split()).strip(" .:：—–-")
    lead = _BREAK.split(bare, maxsplit=1)[0]
    return (lead if len(lead) > SHORTEST_PHRASE / 3 else bare) or title


def subjects_of(titles: Sequence[str]) -> dict[str, str]:
    """The subject of each title, or the whole title where another has the same subject."""
    found = {title: subject(title) for title in titles}
    counts = Counter(found.values())
    return {title: each if counts[each] == 1 else title for title, each in found.items()}


def digest(titles: Sequence[tuple[str, str]], width: int) -> str:
    """Titles, each given after its context, in one line: whole, as subjects, or some of them."""
    whole = list(dict.fromkeys((context, title.rstrip(".。:：")) for context, title in titles))
    short = subjects_of([title for _, title in whole])
    subjects = [(context, short[title]) for context, title in whole]
    for form in (whole, subjects):
        if len(listed := _listed(form)) <= width:
            return listed
    for number in range(min(len(subjects) - 1, width // SHORTEST_PHRASE * 2), 0, -1):
        # Taken from all over the list, they show more of what it covers than its first few.
        sample = [subjects[n * len(subjects) // number] for n in range(number)]
        if len(listed := f"{_listed(sample)}; and {len(whole) - number} more") <= width:
            return listed
    return clip(_listed(subjects[:1]), width)


def _listed(titles: list[tuple[str, str]]) -> str:
    """A context is named once for each run of titles that share it."""
    runs = groupby(titles, key=lambda pair: pair[0])
    return " · ".join(
        labelled("; ".join(title for _, title in run), [context]) for context, run in runs
    )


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
    named = [(_run_name(texts[run[0]], len(run)), run) for run in runs]
    groups = []
    for word, members in topics.items():
        if len(members) <= max(LONGEST_TOPIC, largest):
            groups.append((word, members))
            continue
        for second, inner in named_groups([texts[n] for n in members], largest):
            groups.append((f"{word}: {second}", [members[n] for n in inner]))
    return groups + named


def _run_name(first: str, size: int) -> str:
    name = clip(first, 2 * SHORTEST_PHRASE)
    return f"{name} and others" if size > 1 else name
