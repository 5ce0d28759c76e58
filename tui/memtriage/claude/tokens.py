"""An estimate of how many tokens a text takes. Claude's tokenizer is not public."""

from unicodedata import east_asian_width, normalize

ASCII_PER_TOKEN = 4
OTHER_LETTERS_PER_TOKEN = 2


def estimate_tokens(text: str) -> int:
    """One token for 4 ASCII characters, for 1 CJK character or emoji, or for 2 of any other."""
    text = normalize("NFC", text).removeprefix("\ufeff").replace("\r\n", "\n").strip()
    others = [] if text.isascii() else [each for each in text if not each.isascii()]
    wide = sum(east_asian_width(each) in "WF" for each in others)
    tokens = (
        (len(text) - len(others)) / ASCII_PER_TOKEN
        + (len(others) - wide) / OTHER_LETTERS_PER_TOKEN
        + wide
    )
    return max(round(tokens), 1) if text else 0
