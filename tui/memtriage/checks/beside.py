"""Work on a second core, where a process can be copied safely."""

import os
import sys
import threading
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def can_work_beside() -> bool:
    # A copy has only the thread that made it, and macOS and Windows have no safe fork.
    return sys.platform == "linux" and threading.active_count() == 1 and (os.cpu_count() or 1) > 1


def start_beside(work: Callable[[], T]) -> Callable[[], T]:
    """Start `work` in a copy of this process. Calling the result waits for its value."""
    import multiprocessing

    context = multiprocessing.get_context("fork")
    reading, writing = context.Pipe(duplex=False)

    def run() -> None:
        try:
            writing.send(work())
        except BaseException:
            os._exit(1)  # Silently: its traceback may hold the text of a memo.

    process = context.Process(target=run, daemon=True)
    process.start()
    writing.close()

    def result() -> T:
        try:
            value: T = reading.recv()
        except EOFError:
            return work()  # The fault then shows in this process.
        finally:
            process.join()
        return value

    return result
