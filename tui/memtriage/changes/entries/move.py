"""Move entries between the tiers and the rules."""

from dataclasses import replace
from pathlib import Path

from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.changes.bank import bank
from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, imports, relink
from memtriage.changes.entries import archiving, memos, part_removal, rule_paths, subsections
from memtriage.changes.index import adding, always, cutting
from memtriage.changes.merging import merge_head
from memtriage.changes.state import waiting_pointers
from memtriage.claude.instructions import rules_folder
from memtriage.claude.places import BANK_FILES, inside, shorten
from memtriage.files.sections import headings
from memtriage.intents import MoveTo, Question
from memtriage.judge import verdicts
from memtriage.markdown.plain import clip, plain, slug
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory
from memtriage.secrets import to_hide

USER_RULES = "user-rules"


def move(draft: Draft, intent: MoveTo) -> str:
    intent = replace(intent, paths=rule_paths.checked(intent))
    destination = USER_RULES if intent.for_all_projects else intent.tier
    entries = selected_entries(draft, intent.ids)
    moving = [entry for entry in entries if not _is_there(draft, entry, intent)]
    if not moving:
        subject = f"{entries[0].id} is" if len(entries) == 1 else "They are"
        raise Refusal(f"{subject} already in {destination}.")
    for entry in moving:
        imports.refuse_unloading(draft, entry)
    widened = subsections.without_overlaps([subsections.with_subsections(draft, e) for e in moving])
    trees = [entry for entry in widened if entry not in moving]
    moving = widened
    along = {
        tree: [e.id for e in draft.memory.entries_of(tree.document) if subsections.holds(tree, e)]
        for tree in trees
    }
    if intent.tier is Tier.INDEX:
        _make_room_in_always(draft, moving, intent.leaving)
    for entry in moving:
        _note_subsections(draft, entry)
        _move_one(draft, subsections.with_subsections(draft, draft.find(entry)), intent)
        for name in along.get(entry, ()):
            draft.new_ids[name] = draft.new_ids[entry.id]
    part_removal.remove_unused_definitions(draft, moving)
    return f"Move {name_or_count(moving)} to {destination}"


def _note_subsections(draft: Draft, entry: Entry) -> None:
    inner_rows = entry.rows[1:] if entry.rows else range(0)
    inner = [heading for heading in headings(entry.document) if heading.rows.start in inner_rows]
    if inner:
        names = (plain(entry.document.redact(heading.text)) for heading in inner)
        titles = clip(", ".join(f"“{name}”" for name in names), 200)
        draft.note(f"{entry.id} takes {count(len(inner), 'subsection')} along: {titles}.")


def selected_entries(draft: Draft, ids: tuple[str, ...]) -> list[Entry]:
    """The entries with these ids. A part goes with its file if that is among them."""
    entries = list(dict.fromkeys(draft.memory.entry(name) for name in ids))
    files = {entry.path for entry in entries if not entry.is_part}
    return [entry for entry in entries if not (entry.is_part and entry.path in files)]


def name_or_count(entries: list[Entry]) -> str:
    return entries[0].id if len(entries) == 1 else count(len(entries), "entry", "entries")


def _is_there(draft: Draft, entry: Entry, intent: MoveTo) -> bool:
    if entry.tier is not intent.tier or entry.kind is Kind.BLOCK:
        return False
    if entry.tier is Tier.STRUCTURED and intent.bank_file:
        return bank.bank_path(draft, intent.bank_file) == entry.path
    if entry.tier is Tier.RULES:
        has_paths = not intent.paths or set(intent.paths) == set(entry.context.paths)
        return has_paths and inside(entry.path, draft.places.config) is intent.for_all_projects
    if entry.tier is Tier.ON_DEMAND:
        route = draft.memory.route(entry)
        return not entry.is_part and route is not None and route.loaded
    return True


def _make_room_in_always(draft: Draft, moving: list[Entry], leaving: str | None) -> None:
    if leaving:
        entry = draft.memory.entry(leaving)
        if entry.id not in [present.id for present in always.always_entries(draft)]:
            raise Refusal(f'{entry.id} is not under "## Always", so it cannot leave it.')
        _move_one(draft, entry, MoveTo((leaving,), Tier.ON_DEMAND))
    present = always.always_entries(draft)
    room = draft.places.settings.always_rules
    if len(present) + len(moving) <= room or (leaving and len(moving) == 1):
        return
    full = f'"## Always" has room for {room} rules and holds {len(present)}.'
    if len(moving) > 1:
        raise Refusal(f"{full} Move these one at a time.")
    choices: list[tuple[str, object]] = [(entry.title, entry.id) for entry in present]
    raise Question(f"{full} Which one leaves?", "leaving", choices, "--leaving ID")


def _move_one(draft: Draft, entry: Entry, intent: MoveTo) -> None:
    if intent.tier is Tier.ARCHIVE:
        relink.note_referrers(draft, entry)
        archiving.archive(draft, entry)
    elif intent.tier in (Tier.STRUCTURED, Tier.RULES):
        _into_project(draft, entry, intent)
    else:
        _into_memory(draft, entry, intent)


def require_consent(draft: Draft, entry: Entry, home: Path, share: bool) -> None:
    """Ask before private text enters the repository, and refuse text that holds a secret."""
    if not draft.places.is_shared(home):
        return
    if to_hide(carry.in_context(draft, entry), entry.document.secret_values):
        raise Refusal(f"{entry.id} holds a secret, so it cannot go there. Redact it first.")
    if not share and not draft.places.is_shared(entry.path):
        message = (
            f"{entry.id} is private. This puts its text into {shorten(home.parent)}, "
            "where everyone who has the repository can read it."
        )
        raise Question(message, "share", [("Share it", True)], "--share")


def _into_project(draft: Draft, entry: Entry, intent: MoveTo) -> None:
    if entry.kind is Kind.SUB_INDEX:
        raise Refusal(f"{entry.id} is a list of pointers. Move the memos that it leads to.")
    if intent.tier is Tier.STRUCTURED:
        home = bank.bank_path(draft, intent.bank_file or proposed_bank_file(draft.memory, entry))
        require_consent(draft, entry, home, intent.share)
        bank.absorb(draft, entry, home)
        bank.point_at_bank(draft)
    else:
        # A new CLAUDE.md would switch AGENTS.md off; a file in .claude/rules/ does not.
        is_own = intent.for_all_projects
        folder = draft.places.user_rules if is_own else rules_folder(bank.project_of(draft))
        home = draft.free_path(folder, slug(entry.title))
        require_consent(draft, entry, home, intent.share)
        text = bank.as_rule_file(draft, entry, home, intent.paths)
        draft.write(home, imports.without_new_imports(draft, entry, text, home))
    draft.note(f"{entry.id} goes into {draft.places.name_of(home)}.")
    if entry.tier is Tier.ON_DEMAND and (remarks := merge_head.only_in_pointers(draft, entry)):
        # A pointer mostly says when to open the memo, which would be no sentence of a rule.
        draft.note(f"Its pointer's words “{'; '.join(remarks)}” stay with the archived original.")
    if intent.tier is Tier.RULES:
        rule_paths.note_reach(draft, entry, intent)
    entry = draft.find(entry)
    if intent.for_all_projects and draft.places.is_shared(entry.path):
        _keep_teams_copy(draft, entry)
    elif entry.tier is Tier.ARCHIVE:
        if draft.places.is_shared(entry.path) and "from" in entry.meta:
            draft.write(entry.path, None)
    elif entry.is_part and draft.places.is_shared(entry.path):
        part_removal.remove_part(draft, entry, home)
    else:
        draft.note(
            f"The original goes to {draft.places.name_of(archiving.archive(draft, entry, home))}."
        )


def _keep_teams_copy(draft: Draft, entry: Entry) -> None:
    stays = entry.path if entry.tier is Tier.ARCHIVE else archiving.archive(draft, entry)
    draft.note(f"The team's copy stays in the repository, as {draft.places.name_of(stays)}.")


def proposed_bank_file(memory: Memory, entry: Entry) -> str:
    """The file that an archived section came from, or else the one that fits."""
    origin = Path(entry.meta.get("from", ""))
    if origin.parent.name == "memory-bank" and origin.stem in BANK_FILES:
        return origin.stem
    return verdicts.bank_file(memory, entry).detail


def _into_memory(draft: Draft, entry: Entry, intent: MoveTo) -> None:
    places = draft.places
    if not inside(entry.path, places.memory):
        require_consent(draft, entry, places.index, intent.share)
    if entry.is_part or not inside(entry.path, places.memory):
        path = _as_new_memo(draft, entry, with_pointer=intent.tier is Tier.ON_DEMAND)
    elif entry.tier is Tier.ARCHIVE:
        path = _unarchive(draft, entry)
    else:
        path = entry.path
        if entry.tier is Tier.INDEX:
            always.lower_from_always(draft, entry)
        elif intent.tier is Tier.ON_DEMAND:
            # Its pointer, if it has one, stands where the agent does not see it.
            always.restore(draft, entry, path, cutting.cut_pointers(draft, path, mentions=False))
    if intent.tier is Tier.INDEX:
        always.raise_to_always(draft, entry, path, intent.rule)


def _as_new_memo(draft: Draft, entry: Entry, *, with_pointer: bool) -> Path:
    places = draft.places
    path = memos.copy_to_memo(draft, entry, places.memory)
    line = memos.pointer_to(draft, entry, path) if with_pointer else ""
    is_plain_block = entry.kind is Kind.BLOCK and not entry.body.startswith("#")
    if places.is_shared(entry.path) and not places.is_shared(path):
        _keep_teams_copy(draft, entry)
    elif not entry.is_part:
        draft.write(entry.path, None)
    elif is_plain_block and draft.memory.cutoff.loads(entry.line - 1):
        part_removal.remove_part(draft, entry, path, line)
        return path
    else:
        part_removal.remove_part(draft, entry, path)
    if line:
        adding.add_pointers(draft, [line])
    return path


def _unarchive(draft: Draft, entry: Entry) -> Path:
    places = draft.places
    former = waiting_pointers.former_path(draft, entry.path) or places.memory / entry.path.name
    earlier = waiting_pointers.take_pointers(draft, entry.path)
    path = draft.free_path(former.parent, former.stem)
    relink.move_file(draft, entry.path, path)
    earlier = [waiting_pointers.aimed_at(pointer, former, path) for pointer in earlier]
    always.restore(draft, entry, path, earlier + cutting.cut_pointers(draft, path, mentions=False))
    return path
