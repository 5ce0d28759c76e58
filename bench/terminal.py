"""A program in a pseudo-terminal, timed from a key to what it paints. POSIX only."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE = 60


class Terminal:
    def __init__(self, screen: int, started: float) -> None:
        self._screen = screen
        self._since = started

    def seconds_until(self, text: str) -> float:
        """From the launch, or from the last key, until this text is painted."""
        seen = b""
        while text.encode() not in seen:
            left = self._since + PATIENCE - time.perf_counter()
            if left <= 0 or not select.select([self._screen], [], [], left)[0]:
                raise TimeoutError(f"“{text}” was never painted")
            seen = seen[-200:] + os.read(self._screen, 1 << 20)
        return time.perf_counter() - self._since

    def press(self, key: str) -> None:
        self._since = time.perf_counter()
        os.write(self._screen, key.encode())

    def rest(self, seconds: float = 0.15) -> None:
        """Until nothing has been painted for this long."""
        while select.select([self._screen], [], [], seconds)[0]:
            os.read(self._screen, 1 << 20)


@contextmanager
def terminal(command: list[str], env: dict[str, str]) -> Iterator[Terminal]:
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("HHHH", 40, 140, 0, 0))
    started = time.perf_counter()
    process = subprocess.Popen(command, stdin=device, stdout=device, stderr=device, env=env)
    os.close(device)
    try:
        yield Terminal(screen, started)
    finally:
        process.kill()
        process.wait()
        os.close(screen)
