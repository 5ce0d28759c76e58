"""The word lists of the guesses."""

from pathlib import Path

BANK_WORDS = Path(__file__).with_name("bank.toml")
BREADTH_WORDS = Path(__file__).with_name("breadth.toml")
DRAFTING_WORDS = Path(__file__).with_name("drafting.toml")
LOW_VALUE_WORDS = Path(__file__).with_name("low_value.toml")
PLACEMENT_WORDS = Path(__file__).with_name("placement.toml")
SIMILARITY_WORDS = Path(__file__).with_name("similarity.toml")
STALENESS_WORDS = Path(__file__).with_name("staleness.toml")
