"""Move entries between the tiers and the rules."""

from pathlib import Path

from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.changes.bank import bank
from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, imports, relink
from memtriage.changes.entries import memos, subsections
from memtriage.changes.index import always, pointers
from memtriage.changes.state import waiting_pointers as kept
from memtriage.claude.places import BANK_FILES, inside, shorten
from memtriage.files import git
from memtriage.files.sections import headings
from memtriage.intents import MoveTo, Question
from memtriage.judge import verdicts
from memtriage.markdown.plain import clip, plain, slug
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.model import Memory
from memtriage.secrets import to_hide


def move(draft: Draft, intent: MoveTo) -> str:
    entries = chosen(draft, intent.ids)
    moving = [entry for entry in entries if not _is_there(draft, entry, intent)]
    if not moving:
        subject = f"{entries[0].id} is" if len(entries) == 1 else "They are"
        raise Refusal(f"{subject} already in {intent.tier}.")
    for entry in moving:
        imports.refuse_unloading(draft, entry)
    wide = subsections.without_overlaps([subsections.with_subsections(draft, e) for e in moving])
    trees = [entry for entry in wide if entry not in moving]
    moving = wide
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
    memos.remove_spent_definitions(draft, moving)
    return f"Move {named(moving)} to {intent.tier}"


def _note_subsections(draft: Draft, entry: Entry) -> None:
    inner = (
        [h for h in headings(entry.document) if h.rows.start in entry.rows[1:]]
        if entry.rows
        else []
    )
    if inner:
        names = (plain(entry.document.redact(heading.text)) for heading in inner)
        titles = clip(", ".join(f"“{name}”" for name in names), 200)
        draft.note(f"{entry.id} takes {count(len(inner), 'subsection')} along: {titles}.")


def chosen(draft: Draft, ids: tuple[str, ...]) -> list[Entry]:
    """The entries with these ids. A part goes with its file if that is among them."""
    entries = list(dict.fromkeys(draft.memory.entry(name) for name in ids))
    files = {entry.path for entry in entries if not entry.is_part}
    return [entry for entry in entries if not (entry.is_part and entry.path in files)]


def named(entries: list[Entry]) -> str:
    return entries[0].id if len(entries) == 1 else count(len(entries), "entry", "entries")


def _is_there(draft: Draft, entry: Entry, intent: MoveTo) -> bool:
    if entry.tier is not intent.tier or entry.kind is Kind.BLOCK:
        return False
    if entry.tier is Tier.STRUCTURED and intent.bank_file:
        return bank.bank_path(draft, intent.bank_file) == entry.path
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
        archive(draft, entry)
    elif intent.tier in (Tier.STRUCTURED, Tier.RULES):
        _into_project(draft, entry, intent)
    else:
        _into_memory(draft, entry, intent)


def require_consent(draft: Draft, entry: Entry, home: Path, share: bool) -> None:
    """Private text enters the repository only on request, and a secret never."""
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


def archive_folder(draft: Draft, entry: Entry) -> Path:
    """Text is archived on its own side: what the team shares stays in the repository."""
    places = draft.places
    if inside(entry.path, places.memory):
        return places.archive
    if places.bank and inside(entry.path, places.bank):
        return places.bank / "archive"
    if places.rules_archive and places.is_shared(entry.path):
        return places.rules_archive
    # For a file that git ignores, the finished plan asks for consent.
    if places.memory_is_shared and not git.ignore_rules([entry.path]):
        raise Refusal(f"{entry.id} is private, and this memory's archive is in the repository.")
    return places.archive


def archive(draft: Draft, entry: Entry, successor: Path | None = None) -> Path:
    """Put an entry into its archive. Links to it go to its successor, if it has one."""
    folder = archive_folder(draft, entry)
    if entry.is_part:
        path = memos.copy_to_memo(draft, entry, folder)
        memos.remove_part(draft, entry, successor or path)
        return path
    if entry.tier is Tier.INDEX:
        cut = always.cut_from_always(draft, entry, mentions=True)
    else:
        cut = pointers.cut_pointers(draft, entry.path)
    if successor:
        relink.repoint(draft, draft.memory.graph.references_to(entry.path), successor)
    within = entry.path.relative_to(folder.parent)
    path = draft.free_path(folder / within.parent, entry.path.stem)
    relink.move_file(draft, entry.path, path)
    kept.keep_pointers(draft, path, entry.path, cut)
    return path


def _into_project(draft: Draft, entry: Entry, intent: MoveTo) -> None:
    if entry.kind is Kind.SUB_INDEX:
        raise Refusal(f"{entry.id} is a list of pointers. Move the memos that it leads to.")
    if intent.tier is Tier.STRUCTURED:
        home = bank.bank_path(draft, intent.bank_file or proposed_bank_file(draft.memory, entry))
        require_consent(draft, entry, home, intent.share)
        bank.absorb(draft, entry, home)
    else:
        # A new CLAUDE.md would switch AGENTS.md off; a file in .claude/rules/ does not.
        folder = bank.project_of(draft) / ".claude" / "rules"
        home = draft.free_path(folder, slug(entry.title))
        require_consent(draft, entry, home, intent.share)
        text = bank.as_rule_file(draft, entry, home)
        draft.write(home, imports.without_new_imports(draft, entry, text, home))
    draft.note(f"{entry.id} goes into {draft.places.name_of(home)}.")
    entry = draft.find(entry)
    if entry.tier is Tier.ARCHIVE:
        if draft.places.is_shared(entry.path) and "from" in entry.meta:
            draft.write(entry.path, None)
    elif entry.is_part and draft.places.is_shared(entry.path):
        memos.remove_part(draft, entry, home)
    else:
        draft.note(f"The original goes to {draft.places.name_of(archive(draft, entry, home))}.")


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
            bring_into_view(draft, entry)
    if intent.tier is Tier.INDEX:
        always.raise_to_always(draft, entry, path, intent.rule)


def bring_into_view(draft: Draft, entry: Entry) -> None:
    """Give a memo a pointer in the loaded part: the one that it has elsewhere, or a new one."""
    always.restore(
        draft, entry, entry.path, pointers.cut_pointers(draft, entry.path, mentions=False)
    )


def _as_new_memo(draft: Draft, entry: Entry, *, with_pointer: bool) -> Path:
    places = draft.places
    path = memos.copy_to_memo(draft, entry, places.memory)
    line = memos.pointer_to(draft, entry, path) if with_pointer else ""
    if places.is_shared(entry.path) and not places.is_shared(path):
        stays = entry.path if entry.tier is Tier.ARCHIVE else archive(draft, entry)
        draft.note(f"The team's copy stays in the repository, as {places.name_of(stays)}.")
    elif not entry.is_part:
        draft.write(entry.path, None)
    elif entry.kind is Kind.BLOCK and not entry.body.startswith("#") and _loads(draft, entry):
        memos.remove_part(draft, entry, path, line)
        return path
    else:
        memos.remove_part(draft, entry, path)
    if line:
        pointers.add_pointer(draft, line)
    return path


def _loads(draft: Draft, entry: Entry) -> bool:
    return draft.memory.cutoff.loads(entry.line - 1)


def _unarchive(draft: Draft, entry: Entry) -> Path:
    places = draft.places
    former = kept.former_path(draft, entry.path) or places.memory / entry.path.name
    earlier = kept.take_pointers(draft, entry.path)
    path = draft.free_path(former.parent, former.stem)
    relink.move_file(draft, entry.path, path)
    earlier = [kept.aimed_at(pointer, former, path) for pointer in earlier]
    always.restore(draft, entry, path, earlier + pointers.cut_pointers(draft, path, mentions=False))
    return path
