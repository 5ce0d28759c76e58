"""Imports and patterns that wait until they are needed, so that a command starts sooner.

Write the real import beside it, for mypy and import-linter:

    if TYPE_CHECKING:
        from memtriage.changes import planner
    else:
        planner = deferred("memtriage.changes.planner")
"""

import re
import threading
from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any, cast

# Two threads that import a package and one of its modules at once can deadlock.
_IMPORTING = threading.RLock()


class _DeferredModule:
    # importlib's LazyLoader is not safe with threads before Python 3.12.3, and the app has threads.
    def __init__(self, module_name: str) -> None:
        self._module_name = module_name
        self._module: ModuleType | None = None

    def _imported(self) -> ModuleType:
        if self._module is None:
            with _IMPORTING:
                self._module = import_module(self._module_name)
        return self._module

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)

        def call(*arguments: Any, **keywords: Any) -> Any:
            return getattr(self._imported(), name)(*arguments, **keywords)

        setattr(self, name, call)
        return call


def deferred(module_name: str) -> Any:
    """Stand in for a module, which is imported when one of its functions or classes is called.

    Its names can only be called: it offers no constants, and no classes for `isinstance`.
    """
    return _DeferredModule(module_name)


class _DeferredPattern:
    def __init__(self, source: str, flags: int) -> None:
        self._source = source
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, value)
        return value


def deferred_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Stand in for a pattern, which is compiled when one of its methods is first used.

    It cannot be passed to the functions of `re`.
    """
    return cast("re.Pattern[str]", _DeferredPattern(source, flags))
