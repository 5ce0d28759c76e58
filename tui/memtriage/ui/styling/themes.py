"""Themes are TOML files: those that ship with memtriage, and the user's own."""

import tomllib
from pathlib import Path

from rich.theme import Theme as RichTheme
from textual.color import Color, ColorParseError
from textual.theme import Theme

from memtriage.base.errors import Refusal
from memtriage.files.document import read_document


def load_themes(*folders: Path) -> list[Theme]:
    return [_load(path) for folder in folders for path in sorted(folder.glob("*.toml"))]


def _load(path: Path) -> Theme:
    try:
        fields = tomllib.loads(read_document(path).text.removeprefix("\ufeff"))
        theme = Theme(**{"name": path.stem, **fields})
        text_styles(theme)  # This fails if a colour is wrong.
    except (tomllib.TOMLDecodeError, TypeError, AttributeError, ColorParseError) as error:
        raise Refusal(
            f"{path} is not a theme: {str(error).removeprefix('Theme.__init__() ')}"
        ) from None
    return theme


def text_styles(theme: Theme) -> RichTheme:
    """The names that styled text uses, in this theme's colours."""
    variables = theme.to_color_system().generate()
    surface, text = (Color.parse(variables[name]) for name in ("background", "foreground"))

    def colour(name: str) -> str:
        return (surface + Color.parse(variables[name])).hex6

    muted = Color.parse(theme.variables.get("foreground-muted") or text.blend(surface, 0.35))
    styles = {name: colour(name) for name in ("warning", "error", "success", "accent", "primary")}
    return RichTheme(
        styles
        | {
            "muted": muted.hex6,
            "hint": muted.hex6,
            "faint": muted.blend(surface, 0.2).hex6,
            "key": f"bold {colour('accent')}",
            "heading": f"bold {colour('primary')}",
            "marked": f"bold underline {colour('warning')}",
            "cursor": f"bold on {colour('block-cursor-background')}",
            "resting": f"on {colour('panel')}",
            "code": colour("secondary"),
        }
    )
