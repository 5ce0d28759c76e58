"""Short plain forms of Markdown text: titles, anchors and file names."""

import re
from unicodedata import normalize

from memtriage.text.markup import FENCES

_BULLET = re.compile(r"^\s*(?:#{1,6} |>|[-*+] (?:\[[ xX]\] )?|\d{1,9}[.)] )+")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def plain(text: str) -> str:
    """One line, without emphasis, backticks or link targets."""
    text = re.sub(r"\[([^][]*)\]\([^()]*\)", r"\1", text[:2000])
    text = re.sub(r"\\([][])", r"\1", text.replace("**", "").replace("`", ""))
    return normalize("NFC", " ".join(text.split()))


def without_bullet(line: str) -> str:
    return _BULLET.sub("", line).strip()


def first_line(text: str, width: int = 100) -> str:
    lines = (line for line in text.split("\n") if not line.lstrip().startswith(FENCES))
    return clip(next(filter(None, (plain(without_bullet(line)) for line in lines)), ""), width)


def clip(text: str, width: int) -> str:
    if len(text) <= width:
        return text
    cut = text[: width - 1]
    return (cut.rpartition(" ")[0] if " " in cut[width // 2 :] else cut).rstrip(" ,;:") + "…"


def slug(text: str, width: int = 48) -> str:
    """Lower-case words in any script, joined by hyphens."""
    joined = "-".join(re.findall(r"[^\W_]+", normalize("NFC", text).lower().replace("'", "")))
    if len(joined) <= width:
        return joined
    return joined[: width + 1].rpartition("-")[0] or joined[:width]


def visible(text: str) -> str:
    """Control characters as symbols, so that no escape sequence reaches the terminal."""

    def symbol(match: re.Match[str]) -> str:
        code = ord(match[0])
        return chr(0x2400 + code) if code < 0x20 else f"<U+{code:04X}>"

    return _CONTROL.sub(symbol, text.replace("\r\n", "\n"))


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
