"""The report of a bug."""

import traceback

CRASHED = 70


def crash_report(error: BaseException) -> str:
    """Only the frames: locals, and the error's own message, may be the text of a memo."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{frames}memtriage crashed with {type(error).__name__}. No change is left half made."
