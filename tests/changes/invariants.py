"""What must hold between the memory before a change and after it. Each returns the breaches."""

import os
import re
from collections import Counter

from memtriage.changes.editing.splice import with_spans
from memtriage.changes.index.statement import rule_of
from memtriage.changes.plan import Move
from memtriage.claude.places import BANK_FILES, Area
from memtriage.markdown.links import Style
from memtriage.memory.entry import Tier

OWN_HEADINGS = ("## Always", "## Memos", "## Other memos")


def _words(document):
    """Each line of the body as bare words, so that bullets and heading depth do not count."""
    edits = [(link.span, link.label) for link in document.links]
    lines = with_spans(document.text, edits).split("\n")[document.body_row :]
    return [_letters(line) for line in lines]


def _renamed(plan):
    return {step.source: step.target for step in plan.steps if isinstance(step, Move)}


def _letters(text):
    return "".join(re.findall(r"[^\W\d_]+", text))


def lost_lines(before, after, plan):
    """A pointer may wait in .memtriage/. Text around links is compared piece by piece."""
    changed = [d for p, d in after.documents.items() if before.documents.get(p) is not d]
    texts = (d.text.replace("\\n", " ") if d.path.suffix == ".jsonl" else d.text for d in changed)
    present = _letters("".join(texts))
    # A rule under "## Always" may be a quotation from its memo, which has not changed.
    ruled = [e for e in before.entries if e.tier is Tier.INDEX and not e.is_part]
    quoted = {_letters(rule_of(entry)) for entry in ruled}
    lost = []
    for path, document in before.documents.items():
        if after.documents.get(path) is not document and path.suffix == ".md":
            edits = [(link.span, f"\n{link.label}\n") for link in document.links]
            pieces = with_spans(document.text, edits).split("\n")[document.body_row :]
            lost += [
                f"{path.name}: {piece}"
                for piece in pieces
                if _letters(piece) not in present and _letters(piece) not in quoted
                if piece.strip("\ufeff\r") not in OWN_HEADINGS
            ]
    return lost


def newly_unreachable(before, after, plan):
    renamed = _renamed(plan)
    return [
        path.name
        for path, route in before.graph.routes.items()
        if route.loaded
        if (now := renamed.get(path, path)) in after.documents and after.area_of(now) is Area.MEMORY
        if not (now in after.graph.routes and after.graph.routes[now].loaded)
    ]


def _dead_links(memory):
    """The names of the missing files. What is not a memo, such as source code, is left out."""
    return Counter(
        os.path.basename(link.target)
        for document in memory.documents.values()
        if memory.area_of(document.path)
        for link in document.links
        if link.style is not Style.NAME and not link.in_code
        if not memory.graph.resolve(document, link) and document.path.stem != link.target
    )


def new_dead_links(before, after, plan):
    return sorted(_dead_links(after).keys() - _dead_links(before).keys())


def archived_but_mentioned(before, after, plan):
    archived = {path for path in _renamed(plan).values() if after.area_of(path) is Area.ARCHIVE}
    targets = after.graph.targets(after.index) if after.index else ()
    return [path.name for _, path in targets if path in archived]


def extra_bank_files(before, after, plan):
    return [
        path.name
        for path in after.documents.keys() - before.documents.keys()
        if after.area_of(path) is Area.BANK and path.stem not in BANK_FILES
    ]


def leaked_lines(before, after, plan):
    def lines(memory, shared):
        documents = [d for p, d in memory.documents.items() if memory.places.is_shared(p) is shared]
        return {line for document in documents for line in _words(document) if line}

    return sorted((lines(after, True) - lines(before, True)) & lines(before, False))


def breaches(before, after, plan, *, deletes=False, shares=False):
    rules = [newly_unreachable, archived_but_mentioned, extra_bank_files, new_dead_links]
    rules += [] if deletes else [lost_lines]
    rules += [] if shares else [leaked_lines]
    return {rule.__name__: found for rule in rules if (found := rule(before, after, plan))}
