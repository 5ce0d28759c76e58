"""A memo as drafting reads it: which sentence may be the rule, and what the others say of it."""

import re
from collections.abc import Iterator
from functools import cached_property

from memtriage.base.word_lists import says
from memtriage.judge.guesses.drafting.shape import Shape, words
from memtriage.markdown.blocks import Block, parse, walk
from memtriage.memory.lesson import LESSON_WORDS, OPENING, Wording, instructs, sentences

_OPENING_SENTENCES = 5
_HEADING = re.compile(r"^#{1,6} +(.*)", re.MULTILINE)
_LIST = re.compile(r":\**\n+((?:(?:[-*]|\d\.) .*\n+)+)(?![ \t\n]*(?:[-*]|\d\.) |[ \t])")
_ITEM = re.compile(r"\S+ \**(`[^`]+`)\**(?: *[-—–:(] *(.*?)\)?)?[ .]*")


def _fences(text: str) -> list[Block]:
    return [block for block in walk(parse(text)) if block.fence]


def without_fences(text: str) -> str:
    """The text with empty lines in place of its fenced code."""
    rows = {row for fence in _fences(text) for row in fence.rows}
    return "\n".join("" if row in rows else line for row, line in enumerate(text.split("\n")))


def _in_one_line(listed: re.Match[str]) -> str:
    """A list of names, each with at most its reason, joins the sentence that leads to it."""
    items = [_ITEM.fullmatch(line) for line in listed[1].split("\n") if line]
    names = [item[1] for item in items if item and (not item[2] or _is_reason(Shape(item[2])))]
    return f": {', '.join(names)}.\n\n" if len(names) == len(items) else listed[0]


def _is_reason(shape: Shape) -> bool:
    narrows = any(map(shape.says, ("condition", "exception", "permission")))
    return not narrows and bool(words("then_reason").match(shape.words))


def _shapes(text: str) -> list[Shape]:
    """Headings count as sentences. Links lose their target, so an index line reads like a memo."""
    text = _HEADING.sub(r"\n\1\n", without_fences(text))
    text = _LIST.sub(_in_one_line, text + "\n")
    text = re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", text)
    # A glob's "**" is hidden from `sentences`, which takes it for emphasis and reads only so far.
    text = re.sub(r"(?<=/)\*\*|\*\*(?=/)", "\0", text.replace("\0", ""))
    pieces = re.findall(rf"(?s).{{1,{OPENING}}}(?:(?<=[\n.。])|\Z)|.{{1,{OPENING}}}", text)
    return [Shape(each.replace("\0", "**")) for piece in pieces for each in sentences(piece)]


def _bans(shape: Shape) -> bool:
    return says(shape.sentence, LESSON_WORDS, "ban")


def _orders(shape: Shape) -> bool:
    return instructs(shape.sentence) or shape.says("order")


def _only_offers(shape: Shape) -> bool:
    """As "Use `pnpm add`." does, which sets no limit."""
    is_limited = shape.says("condition") or shape.says("purpose") or _bans(shape)
    return bool(shape.names and words("then_instead").match(shape.words)) and not is_limited


class Memo:
    def __init__(self, text: str, description: str) -> None:
        self._wording = Wording(text)
        self._stated = _shapes(self._wording.part("rule", "lead"))
        self._described = _shapes(description)

    @cached_property
    def _applied(self) -> list[Shape]:
        return _shapes(self._wording.part("check"))

    @cached_property
    def _reasons(self) -> list[Shape]:
        return _shapes(self._wording.part("why", "symptom"))

    @cached_property
    def advice(self) -> list[Shape]:
        return [*self._stated, *self._applied, *self._described]

    def candidates(self) -> Iterator[Shape]:
        for shape in self._stated[:_OPENING_SENTENCES]:
            yield shape
            sets_scene = shape.says("condition") or shape.says("setting")
            if sets_scene or shape.sentence.endswith((":", "：")) or "/" in "".join(shape.names):
                return  # what follows may hold only there
        # A description is a summary, and may leave out the limits of a rule that the body states.
        body = self._stated + [shape for shape in self._applied if not _only_offers(shape)]
        if not any(instructs(shape.sentence) or shape.says("condition") for shape in body):
            yield from self._described[:1]

    def narrows(self, stating: Shape, expressed: str | None) -> bool:
        """Whether the rest of the memo gives the rule a condition or an exception."""
        for shape in self.advice + self._reasons:
            said = words("no_exception").sub("", shape.words)
            if words("exception").search(words(expressed).sub("", said) if expressed else said):
                return True
        # "When a push is rejected, run …" is more advice; any other condition is the rule's own.
        others = (shape for shape in self.advice if shape is not stating)
        return "scope" in self._wording.parts or any(
            (shape.says("setting") and (_bans(shape) or not _orders(shape)))
            or (shape.says("condition") and _bans(shape))
            or shape.says("permission")
            for shape in others
        )

    def alternative(self, stating: Shape) -> Shape | None:
        for shape in self._stated + self._applied:
            offers = words("then_instead").match(shape.words) or shape.words.endswith("instead")
            if offers and shape is not stating and not _bans(shape):
                return shape
        return None

    def reason(self, stating: Shape, rest: str) -> str:
        if self._reasons:
            return " ".join(shape.sentence for shape in self._reasons[:2])
        if words("then_reason").match(rest):
            return stating.written(rest)
        after = self._stated[self._stated.index(stating) + 1 :] if stating in self._stated else []
        explains = after and not instructs(after[0].sentence) and not after[0].says("bare_values")
        return after[0].sentence if explains and after[0] is not self.alternative(stating) else ""

    def recommended(self, stating: Shape) -> Iterator[str]:
        """Every name and line of code in the advice, but for those that it only speaks of."""
        for shape in self.advice:
            if shape is not stating and shape.words != stating.words:
                yield from shape.recommended(shape.words)
        for fence in _fences(self._wording.part("rule", "lead", "check")):
            yield from (line.strip().removeprefix("$ ") for line in fence.text.splitlines() if line)
