"""Join the index of a former store with this project's own."""

from memtriage.changes.draft import Draft
from memtriage.changes.editing import splice
from memtriage.changes.editing.carry import ALWAYS_HEADING, OTHER_HEADING, context_of
from memtriage.claude.places import INDEX_NAME
from memtriage.files.document import Document
from memtriage.markdown.blocks import Block, walk


def join_indexes(draft: Draft, former: Document) -> None:
    """The former index comes first, as it may hold "## Always". The newer lines stay loaded."""
    own = draft.document(draft.places.index)
    if own.text == former.text:
        return
    joined = Document(own.path, former.text)
    text = _without_repeats(draft, own, former).removeprefix("\ufeff").replace("\r\n", "\n")
    title, _, rest = text.partition("\n")
    if title.startswith("# ") and title.strip() == former.text.partition("\n")[0].strip():
        text = rest
    if text.strip() and not text.lstrip().startswith("#") and former.text.strip():
        # Without a heading, these lines would come under the former index's last one.
        has_headings = any(block.level > 1 for block in former.blocks)
        text = f"## {OTHER_HEADING}\n\n{text.lstrip()}" if has_headings else text
    draft.write(
        own.path, splice.appended(joined, text.lstrip("\n")) if text.strip() else former.text
    )
    draft.note(f"The two {INDEX_NAME} files are joined. `memtriage check` shows what to merge.")


def _without_repeats(draft: Draft, own: Document, former: Document) -> str:
    """The text of `own`, less the pointers that `former` has in the same context."""
    known = {_in_context(former, block) for block in walk(former.blocks) if block.kind == "item"}
    pointers = draft.memory.graph.pointer_rows(own)
    repeats = [
        block
        for block in walk(own.blocks)
        if block.kind == "item" and not block.is_step and block.rows.start in pointers
        if _in_context(own, block) in known
    ]
    above = {row: own.context_at(row).blocks for row, line in enumerate(own.lines) if line.strip()}
    kept = above.keys() - {row for block in repeats for row in block.rows}
    # A heading or a lead-in goes too, if `former` has it and nothing is left under it.
    former_lines = {line.strip() for line in former.lines}
    labels = {label for block in repeats for label in above[block.rows.start]}
    for label in sorted(labels, key=lambda block: -block.rows.start):
        rows = kept.intersection(label.rows)
        is_needed = any(label in above[row] for row in kept)
        if not is_needed and all(own.lines[row].strip() in former_lines for row in rows):
            kept -= rows
    for row in sorted(above.keys() - kept, reverse=True):
        own = Document(own.path, splice.without_rows(own, range(row, row + 1)))
    return own.text


def _in_context(index: Document, item: Block) -> tuple[object, ...]:
    row = item.rows.start
    is_always = ALWAYS_HEADING in index.context_at(row).labels
    return is_always, context_of(index, row).labels, *index.slice(item.rows).strip().splitlines()
