"""A secret that one file gives away by its label is a secret in every file of the store."""

from collections.abc import Iterable
from dataclasses import replace

from memtriage.files.document import Document
from memtriage.secrets import recurrences, telling_elsewhere


def values_in(documents: Iterable[Document]) -> frozenset[str]:
    found = (each.labelled_values for each in documents if each.secrets)
    return telling_elsewhere(value for values in found for value in values)


def knowing(document: Document, values: frozenset[str]) -> Document:
    """The same object, with all that was derived from it, unless it has more or less to hide."""
    if not values and not document.known:
        return document
    text = document.text
    held = frozenset(text[each.start : each.end] for each in recurrences(text, values))
    known = held - document.labelled_values if held else held
    return document if known == document.known else replace(document, known=known, cache={})
