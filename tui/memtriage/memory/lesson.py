"""The parts of a lesson: its rule, reason, symptom, check and source."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from pathlib import Path
from unicodedata import normalize

from memtriage.base.deferred import deferred_pattern
from memtriage.base.word_lists import pattern, says
from memtriage.markdown.code import code_mask, without_code
from memtriage.markdown.plain import plain, without_bullet

LESSON_WORDS = Path(__file__).with_name("lesson.toml")
OPENING = 1200  # characters; a rule that starts later than this is not what the text is about
_PARTS = ("why", "check", "rule", "symptom", "source", "scope")

# Anything shaped like a label, after a line break or the end of a sentence; the word lists decide.
_LABEL = deferred_pattern(
    r"""[\n.!?;。！？；—*]
    (?: (?<=\n) \#{1,6}[ ]\**+ (?P<heading>[^\n:：*]{1,60}+) (?:\**+[:：]\**+|\**+(?=\n))
      | (?<=\n) \*\* (?P<bold>[^\n:：*]{1,60}+) \*\* (?=[ ]*+[\n—–-]) (?:[ ]*+[—–-])?
      | (?: (?<=\n) [ \t>]{0,8}+ (?:[-*+][ ]|\d[.)][ ])? | (?<=[.!?;—]) [ ]{1,3}+
          | (?<=[。！？；]) | (?<=[ ]\*)(?=\*\w) )
        (?P<open>[*_]{1,3}+)? (?P<inline>[^\n:：*_.。`]{1,60}+)
        (?(open) (?:[*_]{1,3}+[ ]?[:：] | [:：][*_]{0,3}+) | [:：](?!//) )
    )""",
    re.VERBOSE,
)
_PASSAGE_START = deferred_pattern(r"\n(?=[ \t]*+(?:\n|[-*+>] |\d{1,3}[.)] |[#|]|\*\*))")
_SENTENCE_END = deferred_pattern(
    r" (?<=[.!?] )(?<!e\.g\. )(?<!i\.e\. )(?<!\bvs\. )|(?<=[。！？]) ?"
)
_ANCHOR = deferred_pattern(
    r"`|\w[/_]\w|\w\.[a-z]{2}|[ (]\.[a-z]{2}|--[a-z]|[a-z][A-Z]|\w\(\)", re.ASCII
)


@dataclass(frozen=True)
class Lesson:
    rule: str = ""
    why: str = ""
    symptom: str = ""
    check: str = ""
    source: str = ""


def read_lesson(text: str) -> Lesson:
    """Split a text at its labels, which are left out. Text before the first label is the rule."""
    return Wording(text).lesson


def rule_sentence(text: str) -> str:
    """The one sentence that states the rule, on one line and without emphasis."""
    return Wording(text).sentence


def bans_without_alternative(text: str) -> bool:
    return Wording(text).is_bare_ban


def has_anchor(text: str) -> bool:
    """Whether the text names a path, a command or an identifier."""
    return _ANCHOR.search(text) is not None


def instructs(sentence: str) -> bool:
    return says(sentence, LESSON_WORDS, "order") or says(sentence, LESSON_WORDS, "ban")


def sentences(text: str) -> Iterator[str]:
    """The prose of the opening, with wrapped lines joined. Headings, tables and code are not."""
    prose = without_code(text[:OPENING], inline=False)
    for passage in _PASSAGE_START.split(prose):
        passage = passage.strip()
        if passage.startswith("#"):
            passage = passage.partition("\n")[2]
        if passage and not passage.startswith(("|", "---")):
            line = " ".join(without_bullet(passage).replace("**", "").split())
            yield from filter(None, _SENTENCE_END.split(line))


class Wording:
    """How a lesson is worded. Each answer is worked out once and shared by the checks."""

    def __init__(self, text: str) -> None:
        self.text = normalize("NFC", text.removeprefix("\ufeff").replace("\r\n", "\n")).strip()

    @cached_property
    def parts(self) -> dict[str, list[str]]:
        parts: dict[str, list[str]] = {}
        for part, start, end in labelled_spans(self.text):
            if passage := self.text[start:end].strip():
                parts.setdefault(part, []).append(passage)
        return parts

    def part(self, *names: str) -> str:
        return "\n\n".join(passage for name in names for passage in self.parts.get(name, ()))

    @property
    def lesson(self) -> Lesson:
        rule, check = self.part("lead", "rule"), self.part("check", "scope")
        return Lesson(rule, self.part("why"), self.part("symptom"), check, self.part("source"))

    @cached_property
    def _statement(self) -> tuple[str, bool]:
        opening = []
        for sentence in islice(sentences(self.part("rule", "lead")), 3):
            if instructs(sentence):
                return sentence, True
            if "rule" in self.parts:
                return sentence, False
            opening.append(sentence)
        lines = self.part("lead", "check")[:OPENING].split("\n")
        headings = list(takewhile(lambda line: line.startswith("#"), filter(str.strip, lines)))
        for heading in reversed(headings):  # The innermost heading is the lesson's own.
            if instructs(title := plain(without_bullet(heading))):
                return title, True
        first = plain(without_bullet(lines[0]))
        if not opening and instructs(first):
            return first, True
        return (opening[0] if opening else first), False

    @property
    def sentence(self) -> str:
        return self._statement[0]

    @property
    def is_rule(self) -> bool:
        """Whether the text opens with an instruction, and not with a fact or a story."""
        return self._statement[1]

    def lacks_reason(self, *, is_advice: bool) -> bool:
        """Whether it only instructs. With `is_advice`, one bare sentence is a rule."""
        if len(self.text) > OPENING or self.part("why", "symptom"):
            return False
        said = list(sentences(self.part("lead", "rule")))
        is_only_advice = is_advice and len(said) == 1 and not says(said[0], LESSON_WORDS, "fact")
        # A statement beside the rule is most often its reason.
        if not said or not (is_only_advice or all(map(instructs, said))):
            return False
        return not says(self.text, LESSON_WORDS, "reason")

    @property
    def is_bare_ban(self) -> bool:
        if len(self.text) > OPENING or "check" in self.parts or not self.is_rule:
            return False
        if not says(self.sentence, LESSON_WORDS, "ban") or says(
            self.text, LESSON_WORDS, "alternative"
        ):
            return False
        clauses = (c for s in sentences(self.text) for c in re.split(r"[,;:—–，；、] ?| - ", s))
        return not any(
            says(c, LESSON_WORDS, "order") and not says(c, LESSON_WORDS, "ban") for c in clauses
        )


def labelled_spans(text: str) -> Iterator[tuple[str, int, int]]:
    """Each part of a lesson, with the offsets at which its passage starts and ends."""
    padded = f"\n{text}\n"  # An offset in it is one more than in the text.
    labels = list(_possible_labels(padded))
    in_code = code_mask(text, last=labels[-1][0].start()) if labels else b""
    part, start, taken = "lead", 1, 0
    for match, found in labels:
        if match.start() < taken or in_code[match.start()]:
            continue
        at = match.start() + 1
        label_start = at - (padded[at - 1] == "*")
        yield part, start - 1, label_start - 1
        part, says_more = found
        start = label_start if says_more else match.end()
        taken = match.end()
    yield part, start - 1, len(text)


def _possible_labels(text: str) -> Iterator[tuple[re.Match[str], tuple[str, bool]]]:
    """Each label with what `_part_named` says of it. They may overlap, or stand in code."""
    at = 0
    while match := _LABEL.search(text, at):
        at = match.start() + 1
        if found := _part_named(match["inline"] or match["heading"] or match["bold"]):
            yield match, found


@lru_cache(maxsize=4096)
def _part_named(label: str) -> tuple[str, bool] | None:
    """The part that a label opens, and whether the label says more and so belongs to the text."""
    name = re.split(r"[(（/]", label)[0].strip(" ?？").lower()
    for part in _PARTS:
        if pattern(LESSON_WORDS, f"label_{part}").fullmatch(name):
            is_longer = len(name) < len(label.strip(" ?？")) or name.startswith("why ")
            return part, is_longer or part == "scope"
    return None
