"""Find the nearest of many texts without comparing all pairs.

The score is a cosine over terms. A term counts for more the rarer it is, and double in the
opening of a text. Only texts that share some of a text's rarest terms are scored against it.
"""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import repeat
from math import sqrt
from operator import add, itemgetter
from typing import NamedTuple

from memtriage.markdown.terms import terms

_OPENING = 200  # characters
_WORD_END = re.compile(r"\W")
_READ = 20_000  # characters
_IMAGINED_TEXTS = 20  # so that a word is not common merely because two of three texts have it
_VOTES_PER_CANDIDATE = 30
_SMALL_STORE = 9  # bits: up to about 500 texts
_SHORT_TEXT = 150  # terms


class Profile(NamedTuple):
    lead: tuple[str, ...]  # the terms of the title and the opening
    whole: tuple[str, ...]  # every term, the lead's first
    opening: int  # a hash, by which a copy is found even if all its words are common
    bulk: float  # roughly the root of its size, in steps that a small edit seldom crosses


def profile_of(title: str, body: str) -> Profile:
    end = _OPENING + len(_WORD_END.split(body[_OPENING : _OPENING + 20], maxsplit=1)[0])
    lead = terms(f"{title}\n{body[:end]}")
    whole = terms(body[end:_READ], after=lead)
    bulk = sqrt(1 << len(whole).bit_length())
    return Profile(lead, whole, hash(body[:_OPENING]), bulk)


Key = str | int


class _Weighed(NamedTuple):
    profile: Profile
    weights: bytes  # one for each term, doubled for those of the lead
    length: float


class _Search(NamedTuple):
    keys: list[Key]  # what the candidates were looked up by
    overlaps: dict[str, int]  # for each candidate


class Index:
    """An index of named profiles. Built from an earlier one, it gives the same answers sooner."""

    def __init__(self, profiles: Mapping[str, Profile], earlier: "Index | None" = None) -> None:
        self.profiles = profiles
        self._rarest = (len(profiles) + _IMAGINED_TEXTS).bit_length()
        self._holders: dict[Key, list[str]] = {}
        self._weights: dict[Key, int] = {}
        self._weighed: dict[str, _Weighed] = {}
        self._searches: dict[str, _Search] = {}
        self._neighbours: dict[str, list[tuple[str, float]]] = {}
        if not (earlier and self._update(earlier)):
            self._build()
        for name, profile in profiles.items():
            if name not in self._weighed:
                self._weighed[name] = self._weigh_terms(profile)

    def neighbours(self, name: str) -> list[tuple[str, float]]:
        """The few nearest to one of the index's own texts, nearest first."""
        if name not in self._neighbours:
            weighed = self._weighed[name]
            if name not in self._searches:
                self._searches[name] = self._search(weighed, self._candidates(weighed), name)
            self._neighbours[name] = self._ranked(self._searches[name], weighed)
        return self._neighbours[name]

    def nearest(self, profile: Profile, limit: int) -> list[tuple[str, float]]:
        """A wider search, for any text."""
        weighed = self._weigh_terms(profile)
        return self._ranked(self._search(weighed, limit + 100), weighed)[:limit]

    def weight(self, term: str) -> int:
        return self._weights.get(term, self._rarest)

    def _candidates(self, weighed: _Weighed) -> int:
        """A small store leaves time for more. A long text has enough rare terms to need few."""
        if self._rarest <= _SMALL_STORE:
            return 24
        return 8 if len(weighed.weights) <= _SHORT_TEXT else 4

    def _weigh(self, holders: int) -> int:
        # In whole bits, so that an edit changes few weights and most scores can be kept.
        return max(self._rarest - max(holders - 1, 0).bit_length(), 1)

    def _weigh_terms(self, profile: Profile) -> _Weighed:
        weights = list(map(self._weights.get, profile.whole, repeat(self._rarest)))
        lead = weights[: len(profile.lead)]
        length = sqrt(sum(weights) + 3 * sum(lead)) or 1.0
        weights[: len(lead)] = map(add, lead, lead)
        return _Weighed(profile, bytes(weights), length)

    def _search(self, weighed: _Weighed, candidates: int, own_name: str = "") -> _Search:
        profile, holders_of = weighed.profile, self._holders.get
        weights = dict(zip(profile.whole, weighed.weights, strict=True))
        budget = most = candidates * _VOTES_PER_CANDIDATE
        keys: list[Key] = [profile.opening]
        votes = dict.fromkeys(holders_of(profile.opening, [])[:candidates], most)
        for term in sorted(weights, key=weights.__getitem__, reverse=True):
            keys.append(term)
            holders = holders_of(term, ())
            if len(holders) > bool(own_name):
                weight = weights[term]
                for name in holders[:most]:
                    votes[name] = votes[name] + weight if name in votes else weight
                budget -= len(holders)
                if budget <= 0:
                    break
        votes.pop(own_name, None)
        leading = sorted(votes, key=votes.__getitem__, reverse=True)[: candidates * 3]
        # A long text gathers votes by chance.
        leading.sort(key=lambda name: -votes[name] / self.profiles[name].bulk)
        overlaps = {}
        for name in leading[:candidates]:
            other, theirs = self.profiles[name], self._searches.get(name)
            if theirs and own_name in theirs.overlaps:  # It is the same from either side.
                overlaps[name] = theirs.overlaps[own_name]
            else:
                overlaps[name] = sum(filter(None, map(weights.get, other.whole + other.lead)))
        return _Search(keys, overlaps)

    def _ranked(self, search: _Search, own: _Weighed) -> list[tuple[str, float]]:
        scores = [
            (name, min(overlap / (own.length * self._weighed[name].length), 1.0))
            for name, overlap in search.overlaps.items()
            if overlap
        ]
        return sorted(scores, key=itemgetter(1), reverse=True)

    def _build(self) -> None:
        holders: defaultdict[Key, list[str]] = defaultdict(list)
        for name in sorted(self.profiles):
            holders[self.profiles[name].opening].append(name)
            for term in self.profiles[name].whole:
                holders[term].append(name)
        self._holders = dict(holders)
        weights = map(cache(self._weigh), map(len, holders.values()))
        self._weights = dict(zip(holders, weights, strict=True))

    def _update(self, earlier: "Index") -> bool:
        """Take over all that the edits leave valid. False if starting afresh is quicker."""
        old, new = earlier.profiles, self.profiles
        edited = {name for name in old.keys() | new.keys() if old.get(name) is not new.get(name)}
        if earlier._rarest != self._rarest or len(edited) > len(new) / 10:
            return False
        self._holders, self._weights = earlier._holders.copy(), earlier._weights.copy()
        touched: set[Key] = set()
        for name in edited:
            before, after = _keys(old.get(name)), _keys(new.get(name))
            resized = before and after and old[name].bulk != new[name].bulk
            touched |= before | after if resized else before ^ after
            for key in before ^ after:
                self._holders[key] = sorted({*self._holders.get(key, ())} ^ {name})
        stale = set(edited)
        for key in touched:
            weight = self._weigh(len(self._holders[key]))
            if weight != self._weights.get(key):
                self._weights[key] = weight
                stale.update(self._holders[key])
        self._weighed = {name: each for name, each in earlier._weighed.items() if name not in stale}
        self._searches = {
            name: search
            for name, search in earlier._searches.copy().items()  # another thread may be adding
            if name not in stale
            and touched.isdisjoint(search.keys)
            and edited.isdisjoint(search.overlaps)
        }
        return True


def _keys(profile: Profile | None) -> set[Key]:
    return {profile.opening, *profile.whole} if profile else set()
