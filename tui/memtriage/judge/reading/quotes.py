"""Check a reader's words before they are kept."""

import re
from unicodedata import normalize

from memtriage.base.display import visible
from memtriage.markdown.plain import clip
from memtriage.memory.entry import Entry

_MAX_QUOTE = 300  # characters that are kept
_MIN_QUOTE = 4  # bytes: anything shorter stands in nearly every text
_IGNORED = r"[\s*_`\\]"
_QUOTATION_MARKS = "\"'“”‘’"
_OMISSION = re.compile(r"\[?(?:…|\.\.\.)\]?")


def find_quote(entry: Entry, quote: str) -> str | None:
    """The quote as it stands in the entry, apart from white space, emphasis and case.

    Of a quote with omissions, every piece must stand there, and the longest is returned.
    """
    texts = [visible(entry.body), visible(entry.description)]
    quote = visible(normalize("NFC", quote[: _MAX_QUOTE * 4]))
    if whole := _find(texts, quote):
        return whole
    pieces = [_find(texts, piece) for piece in _OMISSION.split(quote) if piece.strip()]
    return max(filter(None, pieces), key=len) if pieces and all(pieces) else None


def one_line(text: str, width: int = 400) -> str:
    """A model's text on one bounded line, without control characters."""
    encodable = text[: width * 4].encode(errors="replace").decode()
    return clip(visible(" ".join(normalize("NFC", encodable).split())), width)


def _find(texts: list[str], quote: str) -> str | None:
    letters = re.sub(_IGNORED, "", quote)
    is_short = len(letters.encode(errors="replace")) < _MIN_QUOTE
    if not letters or (is_short and quote.strip() not in texts):
        return None
    for text in texts:
        if quote.strip() in text:
            return quote.strip()[:_MAX_QUOTE]
    parts = (f"[{_QUOTATION_MARKS}]" if c in _QUOTATION_MARKS else re.escape(c) for c in letters)
    pattern = re.compile(f"{_IGNORED}*+".join(parts), re.IGNORECASE)
    return next((match[0][:_MAX_QUOTE] for match in map(pattern.search, texts) if match), None)
