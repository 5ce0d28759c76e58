"""Verdicts from words and shapes, which need no model."""
