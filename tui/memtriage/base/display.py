"""Prepare text and numbers to be shown to a person."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    """Control characters as symbols, so that no escape sequence reaches the terminal."""

    def symbol(match: re.Match[str]) -> str:
        code = ord(match[0])
        return chr(0x2400 + code) if code < 0x20 else f"<U+{code:04X}>"

    return _CONTROL.sub(symbol, text.replace("\r\n", "\n"))


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def how_often(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")
