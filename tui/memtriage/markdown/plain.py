"""Short plain forms of Markdown text: titles, anchors and file names."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from memtriage.markdown.blocks import parse, walk
from memtriage.markdown.code import code_mask, code_spans, without_code

_LONGEST_LINE = 2000
_OPENING_MARKS = ' -*([“"'
_OMITTED_CODE = "`…`"
_LINK = r"\[(?P<label>[^][]*)\]\([^()]*\)"
_MARKUP = re.compile(rf"{_LINK}|\*\*|\\(?P<bracket>[][])")
_ANY_LINK = re.compile(rf"{_LINK}|\[\[[^][]*\]\]|https?://[!-~]+")
_BULLET = re.compile(r"^\s*(?:#{1,6} |>|[-*+] (?:\[[ xX]\] )?|\d{1,9}[.)] )+")


def plain(text: str) -> str:
    """One line, without emphasis, backticks or link targets. What code says is kept as it is."""
    line = _one_line(text)
    in_code = code_mask(line) if "`" in line else bytes(len(line))

    def words(match: re.Match[str]) -> str:
        if in_code[match.start()]:
            return match[0]
        return plain(match["label"]) if match["label"] else match["bracket"] or ""

    return " ".join(_MARKUP.sub(words, line).replace("`", "").split())


def _one_line(text: str) -> str:
    return normalize("NFC", " ".join(text[:_LONGEST_LINE].split()))


def without_bullet(line: str) -> str:
    return _BULLET.sub("", line).strip()


def first_line(text: str, width: int = 100) -> str:
    """The first line of prose or, in a text that is only code, the first line of that."""
    lines = text.split("\n")
    if not lines[0].strip() or lines[0].lstrip().startswith(("`", "~", "<")):
        prose = without_code(text, inline=False).split("\n")
        lines = [line for line, words in zip(lines, prose, strict=True) if words.strip()]
        if not lines:
            code = (block.text for block in walk(parse(text)) if block.kind == "code")
            return clip(next(code, text).strip().partition("\n")[0].strip(), width)
    return next(filter(None, (phrase(without_bullet(line), width) for line in lines)), "")


def phrase(text: str, width: int) -> str:
    """Markdown as one plain line, shortened at a place that was not in code or in a link."""
    words = plain(text)
    if len(words) <= width:
        return words
    line = _one_line(text)
    spans = ((len(plain(line[:start])), len(plain(line[:end]))) for start, end in _unbroken(line))
    return _shortened(words, width, spans)


def both_ends(text: str, width: int) -> str:
    """Like `phrase`, but with the last words too: many languages put a negation at the end."""
    if len(words := plain(text)) <= width:
        return words
    line = _one_line(text)
    start = len(line) - width // 2
    start = line.find(" ", start, len(line) - width // 4) + 1 or start
    start = next((end for first, end in _unbroken(line) if first < start < end), start)
    ending = plain(line[start:])
    return f"{phrase(text, width - len(ending) - 1)} {ending}".rstrip()


def clip(text: str, width: int) -> str:
    """Shorten a text, with its markup, at a place that is not in code or in a link."""
    if len(text) <= width:
        return text
    head = text[: width + _LONGEST_LINE]
    code = next((span for span in code_spans(head) if not span.is_block), None)
    if code and not text[: code.start].strip(_OPENING_MARKS):
        # Half a command can mean something else, so code that does not fit is left out.
        if code.end >= width and code.end - code.start > len(_OMITTED_CODE):
            return clip(text[: code.start] + _OMITTED_CODE + text[code.end :], width)
        if code.end < width and " " not in text[code.end : width - 1]:
            return text[: code.end] + "…"
    clipped = _shortened(text, width, _unbroken(head))
    opens_code = clipped.startswith("`") and not code_spans(clipped)
    return clipped.lstrip("`") if opens_code else clipped


def _unbroken(text: str) -> Iterator[tuple[int, int]]:
    """The offsets of code spans and links, in order, without those that lie inside another."""
    code = [(span.start, span.end) for span in code_spans(text) if not span.is_block]
    reached = 0
    for start, end in sorted([*code, *(match.span() for match in _ANY_LINK.finditer(text))]):
        if start >= reached:
            reached = end
            yield start, end


def _shortened(text: str, width: int, unbroken: Iterable[tuple[int, int]]) -> str:
    """Only a span that opens the text and is itself too long has to be cut."""
    cut = text[: width - 1]
    if " " in cut[width // 2 :]:
        cut = cut.rpartition(" ")[0]
    start = next((start for start, end in unbroken if end > len(cut)), len(cut))
    if cut[:start].strip(_OPENING_MARKS):
        cut = cut[:start]
    return cut.rstrip(" ,;:(") + "…"


def slug(text: str, width: int = 48) -> str:
    """Lower-case words in any script, joined by hyphens."""
    joined = "-".join(re.findall(r"[^\W_]+", normalize("NFC", text).lower().replace("'", "")))
    if len(joined) <= width:
        return joined
    return joined[: width + 1].rpartition("-")[0] or joined[:width]
