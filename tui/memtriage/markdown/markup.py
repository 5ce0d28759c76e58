"""The marks of Markdown that many patterns look for."""

import re

BULLET = r"(?:[-*+]|\d+[.)])"  # for use in a pattern
LIST_ITEM = re.compile(rf"\ufeff?\s*{BULLET} ")
FENCES = ("```", "~~~")


def backticks_around(text: str, at_least: int = 1) -> str:
    """Enough backticks that none in the text can close them."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    return "`" * max(longest + 1, at_least)
