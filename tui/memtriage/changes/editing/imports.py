"""Keep `@path` imports loading when the text around them leaves an instruction file."""

import os
import re
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing.splice import with_spans
from memtriage.claude.instructions import import_names, imported_path, written_imports
from memtriage.claude.places import inside
from memtriage.files.document import Document
from memtriage.markdown.code import without_code
from memtriage.markdown.plain import without_bullet
from memtriage.markdown.render import with_context
from memtriage.memory.entry import Entry, Tier


def imports_in(draft: Draft, entry: Entry) -> list[str]:
    """The imports of an entry, as written. A name that leads to no file imports nothing."""
    if entry.tier is not Tier.RULES and entry.path not in draft.memory.rule_files:
        return []
    names = dict.fromkeys(import_names(_prose(entry)))
    return [f"@{name}" for name in names if os.path.isfile(imported_path(entry.document, name))]


def staying_lines(part: Entry, names: list[str]) -> list[str]:
    """A part's imports as list items, below the lead-ins and parents that they have inside it."""
    assert part.rows is not None
    lines: list[str] = []
    previous: list[str] = []
    for row, line in enumerate(_prose(part).split("\n"), part.rows.start):
        found = [name for each in import_names(line) if (name := f"@{each}") in names]
        for name in dict.fromkeys(found):
            context = part.document.context_at(row)
            inner = context._replace(
                headings=tuple(b for b in context.headings if b.rows.start in part.rows[1:]),
                lead_ins=tuple(b for b in context.lead_ins if b.rows.start in part.rows),
                parents=tuple(b for b in context.parents if b.rows.start in part.rows),
            )
            *above, item = with_context(f"- {name}", inner).split("\n")
            if above != previous:
                # The ruler ends the reach of the lead-in before it.
                if lines:
                    lines += ["", "---", ""] if previous else [""]
                lines += above
            lines.append(item)
            previous = above
    return lines


def without_new_imports(draft: Draft, entry: Entry, text: str, home: Path) -> str:
    """A new rule file's text, with backticks around each `@path` that was only a mention."""
    archive = draft.places.rules_archive
    was_rule_file = archive and inside(entry.path, archive) and "from" not in entry.meta
    if was_rule_file or (not entry.is_part and entry.path in draft.memory.rule_files):
        return text
    document, edits = Document(home, text), []
    start = document.span(document.blocks[0].rows)[0] if document.blocks else len(text)
    for span, name in written_imports(without_code(text)):
        has_ending = re.search(r"\.\w+$", name, re.ASCII)
        if span[0] >= start and (has_ending or os.path.isfile(imported_path(document, name))):
            edits.append((span, f"`@{name}`"))
    return with_spans(text, edits)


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
    text = "\n".join(without_bullet(f"{line} ") for line in lines)
    rest = with_spans(text, ((span, "") for span, _ in written_imports(text)))
    return bool(re.search(r"[^\W_]", rest))
