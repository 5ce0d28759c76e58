"""Keep `@path` imports loading when the text around them leaves an instruction file."""

import os
import re

from memtriage.errors import Refusal
from memtriage.markdown.code import without_code
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.instructions import IMPORT, import_names, imported_path
from memtriage.plans.draft import Draft
from memtriage.text.plain import without_bullet


def imports_in(draft: Draft, entry: Entry) -> list[str]:
    """The imports of an entry, as written. A name that leads to no file imports nothing."""
    if entry.tier is not Tier.RULES and entry.path not in draft.memory.rule_files:
        return []
    names = dict.fromkeys(import_names(_prose(entry)))
    return [f"@{name}" for name in names if os.path.isfile(imported_path(entry.document, name))]


def _prose(entry: Entry) -> str:
    text = without_code(entry.document.text)
    return text[slice(*entry.document.span(entry.rows))] if entry.rows else text


def refuse_unloading(draft: Draft, entry: Entry) -> None:
    """Refuse to move an imported file, or a part that holds imports and nothing else."""
    if not entry.is_part and entry.path in draft.memory.rule_files:
        raise Refusal(
            f"An instruction file imports {entry.id}, and the import would no longer load it. "
            "Remove the import first."
        )
    if (names := imports_in(draft, entry)) and not _says_more(entry):
        raise Refusal(
            f"{entry.id} only imports {', '.join(names)}, and an import loads nowhere else. "
            "Move the rules of the imported file, or drop the import."
        )


def _says_more(entry: Entry) -> bool:
    lines = (line for line in entry.body.split("\n") if not line.startswith("#"))
    return any(re.search(r"\w", IMPORT.sub("", without_bullet(f"{line} "))) for line in lines)
