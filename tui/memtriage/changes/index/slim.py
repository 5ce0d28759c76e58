"""Turn an overgrown index into pointers."""

from dataclasses import replace
from itertools import zip_longest

from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry
from memtriage.changes.entries import memos, part_removal
from memtriage.changes.index import always
from memtriage.changes.index.extraction import append_pointers, extract
from memtriage.changes.index.grouping import group_pointers
from memtriage.changes.index.statement import RULE_WIDTH
from memtriage.checks.kinds.inline_content import misplaced
from memtriage.claude.cutoff import MAX_LINES, MAX_UNITS
from memtriage.intents import Slim
from memtriage.judge import verdicts
from memtriage.markdown.blocks import Block, parse, walk
from memtriage.markdown.context import is_caption
from memtriage.markdown.render import as_line, labelled
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.summary import loaded_at_start

COMFORTABLE = 0.8  # of the limits: the agent goes on appending
RULE_ROWS = 3  # a rule may be wrapped, or have its reason below it


def slim(draft: Draft, intent: Slim) -> str:
    if not draft.memory.document(draft.places.index):
        raise Refusal("There is no MEMORY.md to slim.")
    if intent.to is not None and intent.to < 1:
        raise Refusal("The index needs at least one line.")
    lines = min(intent.to or int(MAX_LINES * COMFORTABLE), MAX_LINES)

    def is_full() -> bool:
        cut = draft.memory.cutoff
        nearly_full = draft.places.settings.nearly_full_percent / 100
        is_long = cut.lines > lines if intent.to else cut.lines >= MAX_LINES * nearly_full
        return is_long or cut.units >= MAX_UNITS * nearly_full

    _raise_rules(draft)
    extract(draft, misplaced(draft.memory, is_full=is_full()))
    _point_at_the_distant(draft)
    if is_full():
        group_pointers(draft, lines, int(MAX_UNITS * COMFORTABLE))
    if is_full():
        draft.note(
            f"{count(draft.memory.cutoff.lines, 'line')} must stay: the title, "
            'the rules under "## Always", and the pointers to the bank and to the rest.'
        )
    draft.note(f"Before: {loaded_at_start(draft.original)}")
    draft.note(f"After: {loaded_at_start(draft.memory)}")
    return "Slim MEMORY.md"


def _raise_rules(draft: Draft) -> None:
    """Put the rules that belong in the index under "## Always", before content moves out."""
    index = draft.document(draft.places.index)
    lines = [
        Entry(f"MEMORY.md#{block.rows.start}", Tier.ON_DEMAND, Kind.LESSON, index, block.rows)
        for block, following in zip_longest(index.blocks, index.blocks[1:])
        if block.rows.start not in draft.memory.always_rows
        and draft.memory.pointer_rows.isdisjoint(block.rows)
        and _stands_alone(block, following)
    ]
    rules = [
        e
        for e in lines
        if len(e.body) <= 2 * RULE_WIDTH
        and verdicts.placement(draft.memory, e).detail.tier is Tier.INDEX
    ]
    room = max(draft.places.settings.always_rules - len(always.always_entries(draft)), 0)
    for entry in rules[:room]:
        rule = draft.find(entry)
        path = memos.copy_to_memo(draft, rule, draft.places.memory)
        part_removal.remove_part(draft, rule, path)
        stated = labelled(as_line(parse(rule.body)), carry.labels_of(entry))
        always.raise_to_always(draft, replace(rule, label="why", cache={}), path, stated)
    if rules[room:]:
        draft.note(f'"## Always" is full: {count(len(rules[room:]), "such rule")} did not fit.')


def _stands_alone(block: Block, following: Block | None) -> bool:
    """Whether a block fits on a line, is no step, and is not what the next block belongs to."""
    if block.kind not in ("item", "paragraph") or len(block.rows) > RULE_ROWS:
        return False
    if block.is_step or is_caption(block) or any(b.kind == "code" for b in walk([block])):
        return False
    independent = ("heading", "ruler", "comment", "paragraph", block.kind)
    return following is None or following.kind in independent


def _point_at_the_distant(draft: Draft) -> None:
    """Add pointers to the memos that the extraction has put more than two hops away."""
    memory, before = draft.memory, draft.original.graph.routes
    routes = memory.graph.routes
    distant = [
        memory.entries_of(memory.documents[path])[0]
        for path in memory.graph.memos
        if path in before and path in routes and routes[path].hops > 2 >= before[path].hops
    ]
    append_pointers(draft, [memos.pointer_to(draft, entry, entry.path) for entry in distant])
