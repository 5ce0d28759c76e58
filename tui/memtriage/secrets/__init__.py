"""Find credentials in text, and hide them.

A guard that shows a memo gets a copy of these modules, except store.py. So they may import only
each other and the standard library.
"""

from memtriage.secrets.finding import Secret, find_secrets
from memtriage.secrets.hiding import mask, redact, to_hide, without_known
from memtriage.secrets.recurring import (
    recurrences,
    telling_elsewhere,
    telling_values,
    values_of,
)
from memtriage.secrets.shapes import SHAPES_VERSION
from memtriage.secrets.store import StoreSecrets
from memtriage.secrets.values import MASK, REDACTED

__all__ = [
    "MASK",
    "REDACTED",
    "SHAPES_VERSION",
    "Secret",
    "StoreSecrets",
    "find_secrets",
    "mask",
    "recurrences",
    "redact",
    "telling_elsewhere",
    "telling_values",
    "to_hide",
    "values_of",
    "without_known",
]
