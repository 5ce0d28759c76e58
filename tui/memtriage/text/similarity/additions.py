"""What only another text says, and where in the kept text it belongs."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from memtriage.text.lesson import Wording
from memtriage.text.markup import FENCES
from memtriage.text.similarity.fuller import holds
from memtriage.text.similarity.restating import Statement, facts_in
from memtriage.text.similarity.sentences import compare, units
from memtriage.text.terms import groups

_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)]) +")
_LABEL = re.compile(r"[*_]*[^:：\n]+[:：][*_]*\s*|\*\*[^*\n]+\*\*\s*")
_HEADING = re.compile(r"#{1,6} +")
_BLOCK = (*FENCES, "|", ">", "<!--")
_RULE = "rule"
_REMARK_END = re.compile(r"[;；]| [—–] ")
_HAN = re.compile("[㐀-鿿]+")
_NEW_SHARE = 1 / 3  # of the terms of a remark
_CLIPPED_WORD = re.compile(r"[!-~]*…$")


class Addition(NamedTuple):
    at: int  # an offset in the kept text
    text: str
    replaces: int = 0  # characters before that offset


class _Unit(NamedTuple):
    text: str  # without its label or bullet
    source: str
    end: int
    part: str  # of a lesson, or else the heading above it
    label: str  # of that part, as written
    line: int  # the sentences of one paragraph or list item have the same number
    bullet: str


def additions(kept: str, other: str, *, in_place: bool = True) -> list[Addition]:
    """A reason goes after the reasons, and so on. The rest, or all if not in place, goes last.

    A sentence that holds the whole of a kept one takes its place.
    """
    own = set(compare(kept, other).only_b)
    ours, theirs = list(_read(kept)), list(_read(other))
    fuller: dict[_Unit, Addition] = {}
    said_by_both = {unit.text for unit in theirs}
    for unit in [unit for unit in theirs if unit.source in own and _is_prose(unit)]:
        peers = [old for old in ours if old.part == unit.part and _is_prose(old)]
        free = (old for old in peers if old not in fuller and old.text not in said_by_both)
        if any(holds(old.text, unit.text) for old in peers):
            own.discard(unit.source)
        elif old := next((old for old in free if holds(unit.text, old.text)), None):
            own.discard(unit.source)
            fuller[old] = Addition(old.end, _in_place_of(old, unit), len(old.text))
    # A row means nothing without the rest of its table.
    tables = {unit.line for unit in theirs if unit.source in own and unit.text.startswith("|")}
    parts: dict[str, list[_Unit]] = {}
    for unit in theirs:
        if unit.source in own or unit.line in tables:
            parts.setdefault(unit.part, []).append(unit)
    ends = {unit.part: unit for unit in ours} if in_place else {}
    placed, last = [], []
    for part, news in parts.items():
        end = ends.get(part)
        if end in fuller:
            end = end._replace(text=fuller[end].text)
        text = _continuing(end, news) if end else ""
        # Another part may follow on the same line, and that line stays whole.
        if end and not ("\n" in text and kept[end.end :].partition("\n")[0].strip()):
            placed.append(Addition(end.end, text))
        else:
            last.append(Addition(len(kept.rstrip()), f"\n\n{_labelled(news)}"))
    return [*fuller.values(), *placed, *last]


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


def _is_prose(unit: _Unit) -> bool:
    return not unit.text.startswith(_BLOCK)


def _in_place_of(old: _Unit, new: _Unit) -> str:
    """On one line, so that it fits a list item too, and closed if the old one was."""
    text = re.sub(r"\s*\n\s*", " ", new.text)
    is_open = _space_after(text) == ". " and old.text[-1] in ".。"
    return text + old.text[-1] * is_open


def _read(text: str) -> Iterator[_Unit]:
    part, label, line, bullet, end, in_table = _RULE, "", 0, "", 0, False
    for source in units(text):
        start = text.index(source, end)
        gap, is_first, end = text[end:start], not end, start + len(source)
        is_row = source.startswith("|")
        if "\n" in gap and not (in_table and is_row and gap.count("\n") == 1):
            line, bullet = line + 1, ""
        in_table, said = is_row, source
        if item := _ITEM.match(said):
            bullet, said = item[0], said[item.end() :]
        if heading := _HEADING.match(said):
            title = said[heading.end() :].strip("*:： ")
            if not is_first or _part_opened_by(said):  # The first one only names the text.
                part, label = _part_opened_by(said) or title.casefold(), f"**{title}:**"
            continue
        may_open = is_first or "\n" in gap or said.startswith("**")
        lead = _LABEL.match(said) if may_open and not said.startswith(_BLOCK) else None
        if lead and (opened := _part_opened_by(lead[0])):
            part, label, said = opened, lead[0].strip(), said[lead.end() :]
        if said:
            yield _Unit(said, source, end, part, label, line, bullet)


def _part_opened_by(label: str) -> str | None:
    """A label that says more, such as "Does not apply when", is a part of its own."""
    part, (rest, *_) = next(iter(Wording(f"{label.strip()}\n.").parts.items()))
    if part == "lead":
        return None
    return part if rest == "." else label.strip("#*_:： ").casefold()


def _passages(news: list[_Unit]) -> Iterator[tuple[str, str]]:
    """The bullet and the text of each paragraph, list item or block."""
    for _, group in groupby(news, key=lambda unit: unit.line):
        first, *others = group
        text = first.text
        for unit in others:
            text += ("\n" if unit.text.startswith("|") else _space_after(text)) + unit.text
        yield first.bullet, text


def _space_after(text: str) -> str:
    if text[-1] in "。！？":
        return ""
    return " " if text.rstrip('*_")”')[-1:] in (".", "!", "?", ":") else ". "


def _continuing(last: _Unit, news: list[_Unit]) -> str:
    """Prose goes on in the same paragraph, and a list gets more items."""
    text, in_list = "", bool(last.bullet)
    for bullet, passage in _passages(news):
        if passage.startswith(_BLOCK):
            text, in_list = f"{text}\n\n{passage}", False
        elif in_list or bullet:
            marker = last.bullet if last.bullet[:1] in ("*", "+") else "- "
            gap = "\n" if in_list else "\n\n"
            text, in_list = text + gap + marker + passage, True
        elif text or last.text.startswith(_BLOCK):
            text += f"\n\n{passage}"
        else:
            text = _space_after(last.text) + passage
    return text


def _labelled(news: list[_Unit]) -> str:
    label = news[0].label
    start = news[0]._replace(text=":", bullet="")
    return (label + _continuing(start, news)).strip()
