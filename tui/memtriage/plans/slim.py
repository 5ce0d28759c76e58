"""Turn an overgrown index into pointers."""

from dataclasses import replace

from memtriage.checks.inline_content import outweighs_a_pointer
from memtriage.errors import Refusal
from memtriage.intents import Slim
from memtriage.memory import parts
from memtriage.memory.cutoff import MAX_LINES, MAX_UNITS
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.outline import Section
from memtriage.memory.summary import loaded_at_start
from memtriage.placement.propose import propose
from memtriage.plans import always, memos, pointers, splice
from memtriage.plans.draft import Draft
from memtriage.plans.grouping import group_pointers
from memtriage.text.plain import without_bullet

COMFORTABLE = 0.8  # of the limits: the agent goes on appending


def slim(draft: Draft, intent: Slim) -> str:
    if not draft.memory.index:
        raise Refusal("There is no MEMORY.md to slim.")
    if intent.to is not None and intent.to < 1:
        raise Refusal("The index needs at least one line.")
    lines = min(intent.to or int(MAX_LINES * COMFORTABLE), MAX_LINES)
    units = int(MAX_UNITS * COMFORTABLE)
    _raise_rules(draft)
    _extract(draft, everything=False)
    if draft.memory.cutoff.lines > lines or draft.memory.cutoff.units > units:
        _extract(draft, everything=True)
        group_pointers(draft, lines, units)
    if draft.memory.cutoff.lines > lines:
        draft.note(f"It cannot have fewer than {draft.memory.cutoff.lines} lines and lose nothing.")
    draft.note(f"Before: {loaded_at_start(draft.original)}")
    draft.note(f"After: {loaded_at_start(draft.memory)}")
    return "Slim MEMORY.md"


def _raise_rules(draft: Draft) -> None:
    """A rule that answers the first question with yes must not vanish into a memo."""
    index = draft.document(draft.places.index)
    lines = [
        Entry(f"MEMORY.md#{block.rows.start}", Tier.ON_DEMAND, Kind.LESSON, index, block.rows)
        for section in draft.memory.index_sections
        if not parts.is_always(section)
        for block in section.blocks
        if block.kind in ("item", "text") and len(block.rows) == 1
    ]
    rules = [
        e for e in lines if len(e.body) <= 2 * always.RULE_WIDTH and propose(e).tier is Tier.INDEX
    ]
    room = max(always.ROOM - len(always.always_entries(draft)), 0)
    for entry in rules[:room]:
        rule = draft.find(entry)
        path = memos.copy_to_memo(draft, rule, draft.places.memory)
        memos.remove_part(draft, rule, path)
        always.raise_to_always(
            draft, replace(rule, label="why", cache={}), path, without_bullet(rule.body)
        )
    if rules[room:]:
        draft.note(f'"## Always" is full, so {len(rules[room:])} more such rules go into memos.')


def _extract(draft: Draft, *, everything: bool) -> None:
    """Move content into memos, one for each section."""
    memory, index = draft.memory, draft.document(draft.places.index)
    blocks = [e for e in memory.entries_of(index) if e.kind is Kind.BLOCK]
    edits: list[tuple[tuple[int, int], str]] = []
    homeless: list[str] = []
    for section in memory.index_sections:
        own = [block for block in blocks if block.line - 1 in section.rows]
        is_whole = bool(own) and own[0].line - 1 == section.rows.start and bool(section.heading)
        if not (everything and own) and not any(map(outweighs_a_pointer, own)):
            continue
        line = _into_memo(draft, section, own)
        spans = [index.span(block.rows) for block in own if block.rows]
        if is_whole:
            # Without its heading the pointer would join the topic above it.
            rest = range(own[0].line - 1 + len(own[0].rows or ()), section.rows.stop)
            is_bare = not index.slice(rest).strip("-*_ \r\n")
            edits.append((index.span(section.rows) if is_bare else spans[0], ""))
            homeless.append(line)
        else:
            edits += [(spans[0], line + index.newline), *((span, "") for span in spans[1:])]
    text = splice.with_spans(index.text, edits)
    if edits and text.endswith(index.newline * 2):
        text = text.rstrip() + index.newline
    draft.write(index.path, text)
    if homeless:
        _append_pointers(draft, "\n".join(homeless))


def _into_memo(draft: Draft, section: Section, blocks: list[Entry]) -> str:
    first = blocks[0]
    titled = section.heading and section.heading.level > 1 and not first.label
    named = replace(first, label=section.title, cache={}) if titled else first
    path = memos.copy_to_memo(draft, named, draft.places.memory)
    for block in blocks[1:]:
        draft.write(path, splice.appended(draft.document(path), block.source))
    for block in blocks:
        draft.new_ids[block.id] = draft.places.name_of(path)
    return memos.pointer_to(draft, named, path)


def _append_pointers(draft: Draft, lines: str) -> None:
    index, heading = draft.document(draft.places.index), pointers.OTHER_HEADING
    other = next((s for s in draft.memory.index_sections if s.title == heading), None)
    if other:
        text = splice.with_lines(index, splice.end_of(index, other.rows), lines)
    else:
        text = splice.appended(index, f"## {heading}\n\n{lines}")
    draft.write(index.path, text)
