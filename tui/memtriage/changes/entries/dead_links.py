"""Mend links that lead nowhere."""

from memtriage.changes.draft import Draft
from memtriage.changes.editing import definitions, relink, splice
from memtriage.changes.index import pointers
from memtriage.intents import FixDeadLink
from memtriage.markdown.links import Style


def mend(draft: Draft, intent: FixDeadLink) -> str:
    document, graph = draft.document(intent.path), draft.memory.graph
    dead = [link for link in document.links if link.target == intent.dead and not link.in_code]
    if intent.target:
        aims = {Style.MARKDOWN: relink.href, Style.NAME: relink.relative}
        edits = [
            (k.target_span, aims[k.style](intent.target, intent.path))
            for k in dead
            if k.style in aims
        ]
    else:
        others = {document.row_at(k.span[0]) for k in document.links if k.target != intent.dead}
        is_index = graph.is_sub_index(document)
        edits = []
        for link in dead:
            row = document.row_at(link.span[0])
            before = document.text[document.offsets[row] : link.span[0]]
            opens_line = not before.strip("\ufeff-*+.)| \t0123456789")
            if is_index and opens_line and row not in others:
                [rows] = pointers.pointer_spans(draft, document, [row])
                edits.append((document.span(rows), ""))
            else:
                edits.append((link.span, (link.label or link.target).removesuffix(".md")))
        edits = definitions.with_uses(document, edits)
    draft.write(intent.path, splice.with_spans(document.text, edits))
    return f"Mend the link to {intent.dead} in {draft.places.name_of(intent.path)}"
