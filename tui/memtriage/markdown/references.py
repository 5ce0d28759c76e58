"""Reference links and footnotes: where a label is defined, and where it is used."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

from memtriage.markdown.code import block_spans, code_mask
from memtriage.markdown.links import REMOTE, Link, Style

Span = tuple[int, int]

_TITLE = r"""(?:"[^\n]*"|'[^\n]*'|\([^\n]*\))"""
_DEFINITION = re.compile(
    rf"""(?mx) (?:^|(?<=\ufeff)) [ ]{{0,3}}
    (?: \[(?P<note>\^[^][\s]{{1,200}})\]: .*
        # A footnote runs on to the end of its paragraph, and through indented ones.
        (?: \n(?![ ]{{0,3}}(?:\[[^][\n]+\]:|[-*+][ ]|\d+[.)][ ]|[#>|]|---))[ \t]*\S.*
          | (?:\n[ \t\r]*+)*?\n(?:[ ]{{4}}|\t)[ \t]*\S.* )*
      | \[(?P<label>[^][\n]{{1,200}})\]: [ \t]*+ (?:\r?\n[ \t]+)?
        (?: <(?P<angled>[^<>\n#]*)[^<>\n]*> | (?=\S)(?P<target>[^\s#]*+)\S*+ )
        (?: (?:[ \t]+|[ \t]*\r?\n[ \t]+) {_TITLE} )? [ \t\r]*
    ) (?:\n|\Z)"""
)
_USE = re.compile(
    r"\[\[[^][\n]*\]\]|\\\["
    r"|\[(?P<note>\^[^][\s]{1,200})\]"
    r"|!?\[(?P<words>(?:[^][]|\[[^][]{0,200}\]){0,600}+)\]\[(?!\^)(?P<label>[^][]{0,200})\]"
    r"|!?\[(?P<bare>[^][]{1,200})\](?!\()"
)


class Definition(NamedTuple):
    """`[label]: target`, or `[^label]: text`."""

    label: str
    span: Span  # whole lines
    label_span: Span
    link: Link | None  # if it leads to a local file


class Use(NamedTuple):
    """`[words][label]`, `[label][]`, `[label]` or `[^label]`."""

    label: str
    span: Span
    words: str  # empty for a footnote


def _folded(label: str) -> str:
    return " ".join(normalize("NFC", label).casefold().split())


class Labels:
    """The labels of one text. Brackets count as a use only if the text defines the label."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.definitions: dict[str, Definition] = {}
        self.uses: list[Use] = []
        if "]:" not in text:
            return
        hidden = code_mask(text)
        for match in _DEFINITION.finditer(text):
            group = "note" if match["note"] else "label"
            start, end = match.span(group)
            if not hidden[start]:
                span = match.start(), _end_of(match)
                found = Definition(_folded(match[group]), span, (start, end), _link(match))
                self.definitions.setdefault(found.label, found)  # The first one counts.
                end = end if match["note"] else match.end()
                hidden[start - 1 : end] = b"\1" * (end - start + 1)
        self._find_uses(hidden)

    def _find_uses(self, hidden: bytearray) -> None:
        at = 0
        while match := _USE.search(self.text, at):
            words = match["words"] or match["bare"] or ""
            label = _folded(match["note"] or match["label"] or words)
            is_use = label in self.definitions and not hidden[match.start()]
            if is_use:
                self.uses.append(Use(label, match.span(), words))
                hidden[self.text.rindex("[", 0, match.end())] = True
            # A badge is an image within the words of a link, and has a label of its own.
            at = match.start("words") if "[" in words else match.end()

    def used(self, spans: Iterable[Span]) -> set[str]:
        """The labels that these stretches need, with those that their footnotes need."""
        found: set[str] = set()
        waiting = list(spans)
        while waiting:
            start, end = waiting.pop()
            new = {use.label for use in self.uses if start <= use.span[0] < end} - found
            found |= new
            waiting += [self.definitions[label].span for label in new]
        return found

    def used_by_prose(self, outside: Span = (0, 0)) -> set[str]:
        """The labels that the text needs. A footnote counts only if something refers to it."""
        gaps = [outside, *(each.span for each in self.definitions.values())]
        return self.used(
            use.span for use in self.uses if not any(a <= use.span[0] < b for a, b in gaps)
        )

    def within(self, span: Span) -> list[Definition]:
        return [each for each in self.definitions.values() if span[0] <= each.span[0] < span[1]]


def _end_of(definition: re.Match[str]) -> int:
    """A footnote ends before code or a comment that is not indented under it."""
    text = definition.string
    starts = (
        span.start
        for span in block_spans(text)
        if definition.start() < span.start < definition.end()
        if not text.startswith(("    ", "\t"), span.start)
    )
    return next(starts, definition.end())


def _link(match: re.Match[str]) -> Link | None:
    group = "angled" if match["angled"] else "target"
    if not match[group] or REMOTE.match(match[group]):
        return None
    target = normalize("NFC", unquote(match[group]))
    span = match.start(), match.start() + len(match[0].rstrip())
    return Link(Style.MARKDOWN, target, match["label"], span, match.span(group))
