import tomllib
from pathlib import Path

import pytest
from textual.color import Color
from textual.theme import Theme

THEMES = Path(__file__).parents[2] / "themes"
LEAST_CONTRAST = {"dark": 4.5, "light": 4.5, "high-contrast": 7}
SIGNALS = ["primary", "secondary", "accent", "warning", "error", "success"]


def load(name):
    return Theme(**tomllib.loads((THEMES / f"{name}.toml").read_text(encoding="utf-8")))


def luminance(colour):
    """Relative luminance, as WCAG 2 defines it."""
    red, green, blue = (
        channel / 12.92 if channel <= 0.04045 else ((channel + 0.055) / 1.055) ** 2.4
        for channel in Color.parse(colour).normalized
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def contrast(one, other):
    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize(("colour", "ratio"), [("#000000", 21), ("#767676", 4.54), ("#00F", 8.59)])
def test_the_formula_gives_the_known_ratios_on_white(colour, ratio):
    assert contrast(colour, "#FFFFFF") == pytest.approx(ratio, abs=0.005)


def test_every_theme_is_measured_and_named_after_its_file():
    names = {path.stem: load(path.stem).name for path in THEMES.glob("*.toml")}
    assert names == {name: name for name in LEAST_CONTRAST}


@pytest.mark.parametrize("name", LEAST_CONTRAST)
@pytest.mark.parametrize("ground", ["background", "surface", "panel", "block-cursor-background"])
def test_text_and_signals_are_readable_on_every_ground(name, ground):
    theme = load(name)
    colours = theme.to_color_system().generate()
    inks = {ink: getattr(theme, ink) for ink in ["foreground", *SIGNALS]}
    inks |= {ink: colours[ink] for ink in ["text-muted", "block-cursor-foreground"]}
    ratios = {ink: contrast(colour, colours[ground]) for ink, colour in inks.items()}
    assert {ink: ratio for ink, ratio in ratios.items() if ratio < LEAST_CONTRAST[name]} == {}
