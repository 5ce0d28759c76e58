"""Styled text. A user's text only ever becomes a Rich Text, which is never read as markup.

Every text that passes here has its secrets masked.
"""

from collections.abc import Callable, Iterable

from rich.text import Text

from memtriage.base.display import visible
from memtriage.secrets import StoreSecrets

Piece = str | tuple[str, str] | Text
CONTEXT_WIDTH = 70
STATE_STYLES = {"active": "success", "blocked": "error", "idle": "warning", "done": "muted"}
SEVERITY_MARKS = {"error": "✖", "warning": "▲", "hint": "·"}

_secrets: Callable[[], StoreSecrets] = StoreSecrets


def mask_with(secrets: Callable[[], StoreSecrets]) -> None:
    """Name where to get the secrets of the open store, which change as its files do."""
    global _secrets
    _secrets = secrets


def safe_text(text: str) -> str:
    """A text as it may reach the screen: no secret, and no control character."""
    return visible(_secrets().mask(text))


def styled(*pieces: Piece) -> Text:
    """Join texts and (text, style) pairs. The styles are named in themes.py."""
    text = Text()
    for piece in pieces:
        if isinstance(piece, Text):
            text.append_text(piece)
        else:
            words, style = (piece, "") if isinstance(piece, str) else piece
            text.append(safe_text(words).expandtabs(4), style)
    return text


def key_hints(hints: Iterable[tuple[str, str]], width: int = 1000) -> Text:
    """As many "key label" pairs as fit. The last one always stays."""
    pairs = []
    for key, label in hints:
        pairs.append(styled((key, "key"), " ", (label, "muted")))
        pairs[-1].apply_meta({"key": key})  # for a click
    while len(pairs) > 1 and sum(pair.cell_len + 2 for pair in pairs) - 2 > width:
        del pairs[-2]
    return Text("  ").join(pairs)


def diff_lines(diff: str) -> list[Text]:
    """Colour a unified diff. A blank line stands above each file."""
    lines: list[Text] = []
    old_name, left, is_first_hunk = "", 0, False
    for row in diff.split("\n") if diff else ():
        # Inside a hunk, "--- x" is a removed line that begins with two dashes.
        if left > 0:
            left -= 2 if row[:1] in (" ", "") else 1
            style = {"+": "success", "-": "error"}.get(row[:1], "muted")
            line = styled((row, style))
            if style == "muted":  # Only for finding one's place.
                line.truncate(CONTEXT_WIDTH, overflow="ellipsis")
            lines += [line] if row.strip() else []
        elif row.startswith("--- "):
            old_name = row[4:]
        elif row.startswith("+++ "):
            is_new, is_gone = old_name == "/dev/null", row[4:] == "/dev/null"
            verb = "delete" if is_gone else "create" if is_new else "edit"
            lines += [styled(), styled((f"{verb} {old_name if is_gone else row[4:]}", "heading"))]
            is_first_hunk = True
        elif row.startswith("@@"):
            spans = [span.partition(",") for span in row.split()[1:3]]
            left = sum(int(size or 1) for _, _, size in spans)
            place = styled((f"line {spans[0][0][1:]}", "faint"))
            if not is_first_hunk:
                lines.append(place)
            elif spans[0][0] != "-0":
                lines[-1] = styled(lines[-1], "  ", place)
            is_first_hunk = False
        else:
            lines += [styled(), styled((row, "heading"))]
    return lines
