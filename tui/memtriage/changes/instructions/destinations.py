"""Decide where each section of an instruction file goes: by the user's picks, or the reader's."""

from functools import partial
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.changes.bank import bank
from memtriage.changes.draft import Draft
from memtriage.changes.editing import imports
from memtriage.changes.entries.move import proposed_bank_file
from memtriage.claude.instructions import rules_folder
from memtriage.claude.rule_globs import checked_globs, matches_a_file, no_match_sentence
from memtriage.files.document import Document
from memtriage.files.sections import enclosures
from memtriage.intents import SlimInstructions, WhichSections
from memtriage.judge.reading.instructions import proposed_destinations
from memtriage.markdown.plain import clip
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.long_instructions import (
    Destination,
    InstructionSection,
    movable_sections,
    rules_root,
    section_named,
    with_subsections,
)


def as_entry(draft: Draft, document: Document, title: str, rows: range) -> Entry:
    name = f"“{title}” of {draft.places.name_of(document.path)}"
    return Entry(name, Tier.RULES, Kind.RULE, document, rows, title)


def folder_for_rules(draft: Draft, document: Document) -> Path:
    root = rules_root(draft.places, document.path)
    return rules_folder(root) if root else draft.places.user_rules


def destinations(
    draft: Draft, document: Document, intent: SlimInstructions
) -> dict[InstructionSection, Destination]:
    """The sections whose own text leaves the file, in its order."""
    name = draft.places.name_of(document.path)
    sections = movable_sections(document)
    if not sections:
        raise Refusal(f"{name} has no sections. Give its parts headings first.")
    picked = _picked(draft, document, intent)
    chosen = {section: to for section, to in picked.items() if to}
    is_proposed = not chosen
    if is_proposed:
        unpicked = [each for each in sections if each not in picked]
        chosen = _usable_proposals(draft, document, unpicked)
        if not chosen or (intent.by_hand and not picked):
            proposed = {each.number: to for each, to in chosen.items()}
            obstacle = partial(_obstacle, draft, document)
            raise WhichSections(name, document, proposed, obstacle, intent.former_picks)
        draft.has_readers_text = True
    leaving = {each: chosen[each] for each in sections if each in chosen and not each.is_container}
    while torn := _torn_apart(document, leaving):
        section, cause = torn
        if not is_proposed:
            raise Refusal(f"“{section.title}” cannot move: {cause}.")
        draft.note(f"“{section.title}” stays: {cause}.")
        del leaving[section]
    if not leaving:
        raise Refusal("Nothing would move, as all the text under those headings is kept.")
    return leaving


def _torn_apart(
    document: Document, leaving: dict[InstructionSection, Destination]
) -> tuple[InstructionSection, str] | None:
    """A section that would leave a pair of tags or comments behind, and a sentence on that."""
    for pair in enclosures(document):
        held = [
            each
            for each in movable_sections(document)
            if each.rows.start < pair.rows.stop and pair.rows.start < each.rows.stop
            if not each.is_container
        ]
        moving = [each for each in held if each in leaving]
        # The sections under one outermost heading that have one place are written as one text.
        texts = {(leaving.get(each), each.outermost) for each in held}
        has_ends = all(any(row in s.rows for s in held) for row in (pair.rows[0], pair.closing))
        if moving and not (len(texts) == 1 and has_ends):
            lines = f"lines {pair.rows.start + 1} to {pair.rows.stop}"
            name = clip(document.redact(pair.name), 60)
            return moving[0], f"{name} holds {lines} together, and they would be parted"
    return None


def _picked(
    draft: Draft, document: Document, intent: SlimInstructions
) -> dict[InstructionSection, Destination | None]:
    own: dict[InstructionSection, Destination | None] = {}
    for pick in intent.picks:
        section = section_named(document, pick.section)
        if own.setdefault(section, pick.to) != pick.to:
            raise Refusal(f"“{section.title}” is given two places.")
    picked: dict[InstructionSection, Destination | None] = {}
    for section in sorted(own, key=lambda each: each.number):
        tree = with_subsections(document, section)
        to = own[section]
        if to and to.globs:
            to = Destination(globs=checked_globs(to.globs))
            if not _matches(draft, document, to):
                draft.note(no_match_sentence(to.globs))
        elif to:
            rows = range(section.rows.start, tree[-1].rows.stop)
            entry = as_entry(draft, document, section.title, rows)
            name = to.bank_file or proposed_bank_file(draft.memory, entry)
            to = Destination(bank.bank_path(draft, name).stem)
        if to and (obstacle := _obstacle(draft, document, to)):
            raise Refusal(f"“{section.title}” cannot move: {obstacle}.")
        picked |= dict.fromkeys(tree, to)
    return picked


def _usable_proposals(
    draft: Draft, document: Document, sections: list[InstructionSection]
) -> dict[InstructionSection, Destination]:
    proposed = proposed_destinations(draft.memory, document)
    obstacles = {to: _obstacle(draft, document, to) for to in set(proposed.values())}
    for to in obstacles:
        if to.globs and not _matches(draft, document, to):
            obstacles[to] = f"no file matches {', '.join(to.globs)}"
    usable = {}
    for section in sections:
        if section.number not in proposed or _only_imports(draft, document, section):
            continue
        to = proposed[section.number]
        if obstacles[to]:
            draft.note(f"“{section.title}” stays: {obstacles[to]}.")
        else:
            usable[section] = to
    return usable


def _only_imports(draft: Draft, document: Document, section: InstructionSection) -> bool:
    try:
        imports.refuse_unloading(draft, as_entry(draft, document, section.title, section.rows))
    except Refusal:
        return True
    return False


def _matches(draft: Draft, document: Document, to: Destination) -> bool:
    """The user's own rules are for other projects too, so they need match nothing here."""
    root = rules_root(draft.places, document.path)
    return root is None or matches_a_file(root, to.globs)


def _obstacle(draft: Draft, document: Document, to: Destination) -> str | None:
    places = draft.places
    if to.globs:
        home = folder_for_rules(draft, document) / "rule.md"
    elif rules_root(places, document.path) is None:
        return "the file is for all your projects, and the bank belongs to one"
    elif (home := bank.bank_path(draft, to.bank_file)) in draft.memory.rule_files:
        return f"{places.name_of(home)} is imported, so it loads at every start too"
    if places.is_shared(document.path) and not places.is_shared(home):
        return f"git ignores {places.name_of(home.parent)}/, so the team would lose the text"
    return None
