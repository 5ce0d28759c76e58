"""The word lists of work folders."""

from pathlib import Path

CLAIMS_WORDS = Path(__file__).with_name("claims.toml")
TASK_WORDS = Path(__file__).with_name("task.toml")
