"""Refusals, which tell the user what is wrong, and the report of a crash."""

import traceback

CRASHED = 70  # the exit code


class Refusal(Exception):
    """Nothing was changed. The message names the cause and, where there is one, the way out."""


class MovedOn(Refusal):
    """A file is no longer what the plan was made from, so planning again may succeed."""


def crash_report(error: BaseException) -> str:
    """Report only the frames, because locals and the error's message may quote a memo."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{frames}memtriage crashed with {type(error).__name__}. No change is left half made."
