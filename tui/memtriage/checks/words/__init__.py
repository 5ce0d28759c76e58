"""The word lists of the checks on shape and on paths."""

from pathlib import Path

PATHS_WORDS = Path(__file__).with_name("paths.toml")
SHAPE_WORDS = Path(__file__).with_name("shape.toml")
