"""What the agent learns of without a pointer, because a text that it reads names it."""

from collections.abc import Iterable
from pathlib import Path, PurePath
from unicodedata import normalize

from memtriage.base.caching import per_memory
from memtriage.claude.places import inside
from memtriage.memory.model import Memory


def is_named_in_rules(memory: Memory, memo: Path) -> bool:
    """An instruction file that names a memo tells the agent of it, as a pointer would."""
    return normalize("NFC", memo.name) in _names_in_rules(memory)


@per_memory
def _names_in_rules(memory: Memory) -> set[str]:
    rules = (memory.documents[path] for path in memory.rule_files if path in memory.documents)
    return {normalize("NFC", PurePath(link.target).name) for each in rules for link in each.links}


def is_bank_found(memory: Memory, bank: Path, texts: Iterable[str]) -> bool:
    """Whether one of these texts names the bank, or a loaded pointer leads into it."""
    return any(bank.name.casefold() in text.casefold() for text in texts) or any(
        route.loaded and inside(path, bank) for path, route in memory.graph.routes.items()
    )
