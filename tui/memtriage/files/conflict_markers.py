"""The markers that an unfinished merge leaves in a file."""

import re

from memtriage.base.caching import per_document
from memtriage.files.document import Document
from memtriage.markdown.code import block_spans

_MARKER = re.compile(
    r"(?m)^\ufeff?(?:(?P<opening><{7,})(?: .*)?|>{7,}(?: .*)?|(?P<middle>={7,}))\r?$"
)


@per_document
def conflict_row(document: Document) -> int | None:
    """The row of the first marker, unless all of them are examples in code."""
    text = document.text
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    code = [span for span in block_spans(text) if not span.is_comment]
    markers = [
        marker
        for marker in _MARKER.finditer(text)
        if not any(span.start <= marker.start() < span.end for span in code)
    ]
    # A line of = alone underlines a heading, and a line of > alone is a deep quotation.
    has_middle = any(marker["middle"] for marker in markers)
    for marker in markers:
        is_labelled = " " in marker[0].rstrip()
        if not marker["middle"] and (has_middle or is_labelled):
            return document.row_at(marker.start())
    return None
