"""The secrets of one store."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

from memtriage.base.errors import Refusal
from memtriage.secrets.hiding import mask, redact, to_hide


@dataclass(frozen=True)
class StoreSecrets:
    """Hides and refuses whatever has the shape of a secret, and the `values` wherever they stand.

    The values are those that any file of the store labels as a secret.
    """

    values: frozenset[str] = field(default=frozenset(), repr=False)

    def including(self, values: Iterable[str]) -> "StoreSecrets":
        return StoreSecrets(self.values.union(values))

    def mask(self, text: str) -> str:
        """The text as it may be shown."""
        return mask(text, self.values)

    def mask_data(self, data: Any) -> Any:
        """JSON data with each of its texts masked."""
        if isinstance(data, str):
            return self.mask(data)
        if isinstance(data, dict):
            return {self.mask_data(key): self.mask_data(each) for key, each in data.items()}
        if isinstance(data, list | tuple):
            return [self.mask_data(each) for each in data]
        return data

    def redact(self, text: str) -> str:
        """The text as it may be saved."""
        return redact(text, self.values)

    def found_in(self, text: str) -> list[str]:
        """The value of each secret in the text, once for each place where it stands."""
        return [text[each.start : each.end] for each in to_hide(text, self.values)]

    def refuse(self, text: str, what: str) -> None:
        """For typed text, which may be saved as it is or as one line."""
        if self.found_in(text) or self.found_in(normalize("NFC", " ".join(text.split()))):
            raise Refusal(f"{what} holds a secret. Say where it is kept instead.")
