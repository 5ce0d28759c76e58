"""Decorators that cache a result on the immutable value that it was computed from."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Protocol, TypeVar


class _HasCache(Protocol):
    @property
    def cache(self) -> dict[Any, Any]: ...


Source = TypeVar("Source", bound=_HasCache)
Result = TypeVar("Result")


def _cached(derive: Callable[[Source], Result]) -> Callable[[Source], Result]:
    @wraps(derive)
    def wrapper(source: Source) -> Result:
        if derive not in source.cache:
            source.cache[derive] = derive(source)
        result: Result = source.cache[derive]
        return result

    return wrapper


# Each name says which value must change before the result is computed again.
per_document = per_entry = per_memory = _cached
