"""A plan's summary says what will be done. A message afterwards says what was done."""

# fmt: off
_REGULAR = {
    "Absorb", "Add", "Archive", "Close", "Correct", "Date", "Dismiss", "Edit", "Install", "Mark",
    "Mend", "Merge", "Move", "Point", "Queue", "Record", "Redact", "Remove", "Replace", "Restore",
    "Reword", "Save", "Start", "Turn", "Update",
}
_IRREGULAR = {
    "Bring": "Brought", "Drop": "Dropped", "Keep": "Kept", "Log": "Logged", "Put": "Put",
    "Rewrite": "Rewrote", "Say": "Said", "Set": "Set", "Slim": "Slimmed", "Split": "Split",
    "Take": "Took",
}
# fmt: on


def past_tense(summary: str) -> str:
    verb, _, rest = summary.partition(" ")
    if verb in _REGULAR:
        return f"{verb.removesuffix('e')}ed {rest}"
    return f"{_IRREGULAR[verb]} {rest}" if verb in _IRREGULAR else f"Applied “{summary}”"
