"""The anchors by which a link names a heading, as GitHub and most editors make them."""

import re
from collections import Counter
from collections.abc import Iterable
from unicodedata import category

from memtriage.markdown.blocks import Block
from memtriage.markdown.plain import plain


def anchors_of(headings: Iterable[Block]) -> list[str]:
    """For all headings of one file, in order. A repeated one gets a number."""
    seen: Counter[str] = Counter()
    anchors = []
    for heading in headings:
        words = re.sub(r"</?\w[^<>]*>", "", plain(heading.text)).strip().lower()
        stem = "".join(c for c in words if c in " -_" or category(c)[0] in "LMN").replace(" ", "-")
        anchors.append(f"{stem}-{seen[stem]}" if seen[stem] else stem)
        seen[stem] += 1
    return anchors
