"""Rewrite the table in docs/findings.md from the checks' own descriptions."""

import re
from pathlib import Path

from memtriage.checks.registry import all_checks

PAGE = Path(__file__).parents[1] / "docs/findings.md"
HEADER = "| Check | Finds | Severity | Fixes |\n| --- | --- | --- | --- |\n"


def current_page():
    before, after = re.split(re.escape(HEADER) + r"(?:\|.*\n)*", PAGE.read_text(encoding="utf-8"))
    rows = [f"| `{c.name}` | {c.finds} | {c.severity} | {c.fixes} |\n" for c in all_checks()]
    return "".join([before, HEADER, *rows, after])


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8", newline="\n")
