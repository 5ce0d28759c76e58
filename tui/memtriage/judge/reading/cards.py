"""How an entry is shown to the reader: as one line of JSON, which its text cannot break out of."""

import json
import re
from collections.abc import Iterable
from unicodedata import name as character_name

from memtriage.base.caching import per_entry
from memtriage.base.display import visible
from memtriage.judge.guesses import neighbours
from memtriage.judge.reading.question import Json
from memtriage.judge.reading.texts import context_of, index_line
from memtriage.markdown.plain import clip
from memtriage.markdown.terms import terms
from memtriage.memory.entry import Entry
from memtriage.memory.model import Memory

OPENING = 1_500  # characters
_GLIMPSE = 200
_FIELD = 400
_CATALOGUE_LINE = 110
_SEARCHED = 20_000  # characters of a long entry in which passages are looked for
_PASSAGE = re.compile(r"\S[^\n]{0,300}(?:(?<=\S)\S{0,30})?")


def as_line(card: Json) -> str:
    return visible(json.dumps(card, ensure_ascii=False, separators=(",", ":")))


def size_of(card: Json) -> int:
    """Characters, of which one in a script such as Chinese counts double, as its tokens do."""
    line = json.dumps(card, ensure_ascii=False)
    return (len(line) + len(line.encode(errors="replace"))) // 2


def card_to_judge(memory: Memory, entry: Entry) -> Json:
    line = index_line(memory, entry)
    return card_to_compare(entry) | ({"index_line": clip(line, _FIELD)} if line else {})


@per_entry
def card_to_compare(entry: Entry) -> Json:
    stated = (entry.meta.get(key, "") for key in ("modified", "updated", "date", "created"))
    card = {
        "name": entry.document.redact(entry.id),
        "kind": entry.kind.value if entry.is_part else "",
        "type": entry.document.mask(entry.meta.get("type", ""))[:30],
        "date": entry.document.mask(next(filter(None, stated), ""))[:10],
        "context": clip(" > ".join(context_of(entry)), _FIELD),
        "paths": clip(entry.document.mask(", ".join(entry.context.paths)), _FIELD),
        "description": clip(entry.description, _FIELD),
        "text": entry.body[:OPENING] + ("…" if len(entry.body) > OPENING else ""),
    }
    return {key: value for key, value in card.items() if value}


@per_entry
def short_card(entry: Entry) -> Json:
    """For a distant neighbour, when there is no room to show every neighbour's whole opening."""
    card = card_to_compare(entry)
    kept = (key for key in ("name", "context", "description", "text") if key in card)
    return {key: clip(card[key], _GLIMPSE) for key in kept}


@per_entry
def catalogue_card(entry: Entry) -> Json:
    return {"about": clip(entry.description or " ".join(entry.body[:400].split()), _CATALOGUE_LINE)}


@per_entry
def script_of(entry: Entry) -> str:
    """The script of the entry's opening, such as "HANGUL". Code makes any text partly Latin."""
    opening = entry.description[:100] + entry.body[:200]
    letters = [] if opening.isascii() else [c for c in opening if c > "\u036f" and c.isalpha()]
    if len(letters) * 10 <= len(opening):
        return "LATIN"
    script = character_name(sorted(letters)[len(letters) // 2], "").partition(" ")[0]
    return "CJK" if script in ("HIRAGANA", "KATAKANA") else script


def later_passages(memory: Memory, entry: Entry, near: Iterable[Entry], room: int) -> list[str]:
    """The passages after the opening that share the rarest words with a neighbour, in order."""
    passages = _PASSAGE.findall(entry.body[OPENING:_SEARCHED])
    if sum(size_of({"": passage}) for passage in passages) <= room:
        return passages
    weight = neighbours.index(memory).weight
    others = [set(neighbours.profile(other).whole) for other in near]

    def match(position: int) -> int:
        words = terms(passages[position])
        return max((sum(map(weight, other.intersection(words))) for other in others), default=0)

    chosen = []
    for position in sorted(range(len(passages)), key=match, reverse=True):
        if (size := size_of({"": passages[position]})) <= room:
            chosen.append(position)
            room -= size
    return [passages[position] for position in sorted(chosen)]
