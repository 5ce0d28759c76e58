"""Verdicts from a reader, which is a language model: what it is asked, and what is kept."""
