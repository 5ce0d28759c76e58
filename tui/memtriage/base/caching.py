"""What is derived from an immutable value is kept with it, and so lasts as long as it does."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, TypeVar


class _HasCache(Protocol):
    @property
    def cache(self) -> dict[Any, Any]: ...


Source = TypeVar("Source", bound=_HasCache)
Result = TypeVar("Result")


def _remembering(derive: Callable[[Source], Result]) -> Callable[[Source], Result]:
    @wraps(derive)
    def remembered(source: Source) -> Result:
        if derive not in source.cache:
            source.cache[derive] = derive(source)
        result: Result = source.cache[derive]
        return result

    return remembered


# The name says what an edit makes it do again: one file, one entry, or everything.
per_document = per_entry = per_memory = _remembering
