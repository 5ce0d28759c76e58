"""Find credentials in text, and hide them.

A guard that shows a memo gets a copy of these modules, except store.py. So they may import only
each other and the standard library.
"""

import zlib
from pathlib import Path

from memtriage.secrets.finding import Secret, find_secrets
from memtriage.secrets.hiding import mask, redact, to_hide, without_known
from memtriage.secrets.recurring import (
    recurrences,
    telling_elsewhere,
    telling_values,
    values_of,
)
from memtriage.secrets.store import StoreSecrets
from memtriage.secrets.values import MASK, REDACTED

# Whoever stores that a text was clean stores this too, and searches again when it changes.
FINDER_VERSION = zlib.crc32(
    b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))
)

__all__ = [
    "FINDER_VERSION",
    "MASK",
    "REDACTED",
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
