"""Follow the memos through memtriage's own writes and everyone else's, without touching a file."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from unicodedata import normalize
from urllib.parse import unquote

from memtriage.app.since.change import Change, body_of
from memtriage.base.merge_lines import merge
from memtriage.claude.places import INDEX_NAME
from memtriage.markdown.links import find_links
from memtriage.secrets import REDACTED, values_of, without_known

MIN_SHARED_LINES = 0.6  # of a deleted and an added file, for them to count as one renamed file
MAX_COMPARED_PAIRS = 2500  # Past this, only an unchanged text counts as renamed.


@dataclass
class Tracker:
    files: dict[str, str]  # the texts as last seen
    changes: dict[str, Change] = field(default_factory=dict)  # by name, the oldest first
    # Changes that a journal entry has ended, with its number. Undoing it brings them back.
    settled: list[tuple[int, Change]] = field(default_factory=list)

    def see(self, name: str, text: str | None) -> None:
        """Note what a file holds. If that is news, something else has written it."""
        old = self.files.get(name)
        if text == old:
            return
        change = self.changes.pop(name, None) or Change(name, old, old or "")
        if text is None:
            del self.files[name]
            change = replace(change, after=old or "", is_deleted=True)
        else:
            self.files[name] = text
            change = replace(change, after=text, is_deleted=False)
        self._note(change)
        if old and text and text.count(REDACTED) > old.count(REDACTED):
            self.forget_secrets(old, text)

    def write(self, name: str, text: str | None, entry: int) -> None:
        """Note a write by memtriage, which is part of the journal entry with this number."""
        if text is None:
            self.files.pop(name, None)
        else:
            self.files[name] = text
        change = self.changes.pop(name, None)
        if change is None:
            return
        rest = _after_own_write(change, text) if text is not None else None
        if rest and not rest.is_empty:
            self.changes[name] = rest
        else:
            self.settled.append((entry, change))

    def reopen(self, entry: int) -> None:
        """Bring back the changes that an undone journal entry had ended."""
        for number, change in self.settled:
            if number == entry and change.is_deleted != (change.name in self.files):
                self._note(replace(change, after=self.files.get(change.name, change.after)))
        self.settled = [each for each in self.settled if each[0] != entry]

    def forget_secrets(self, before: str, after: str) -> None:
        """Take the secrets that a write has removed out of every earlier text."""
        removed = {value for value in values_of(before) if value not in after}
        if not removed:
            return

        def cleaned(change: Change) -> Change:
            texts = {key: getattr(change, key) for key in ("before", "after", "pointer")}
            return replace(change, **without_known(texts, removed, REDACTED))

        changes, self.changes = self.changes, {}
        for change in changes.values():
            self._note(cleaned(change))
        self.settled = [(number, cleaned(change)) for number, change in self.settled]

    def join_related(self) -> None:
        """Make one change of the two halves of a rename, and of a memo and its pointer."""
        self._join_pointers()
        for gone, new in list(self._renames()):
            del self.changes[gone.name], self.changes[new.name]
            first_name = gone.old_name or gone.name
            is_renamed = gone.before is not None and first_name != new.name
            self._note(replace(new, before=gone.before, old_name=first_name if is_renamed else ""))

    def _note(self, change: Change) -> None:
        if not change.is_empty:
            self.changes[change.name] = change

    def _renames(self) -> Iterator[tuple[Change, Change]]:
        gone = [each for each in self.changes.values() if each.is_deleted]
        if not gone:
            return
        added: dict[str, list[Change]] = {}
        for each in self.changes.values():
            if each.kind == "added":
                added.setdefault(body_of(each.after), []).append(each)
        unmatched = []
        for each in gone:
            if same := added.get(body_of(each.after)):
                yield each, same.pop()
            else:
                unmatched.append(each)
        left = [each for same in added.values() for each in same]
        if len(unmatched) * len(left) > MAX_COMPARED_PAIRS:
            return
        for each in unmatched:
            shares = [_shared_lines(each.after, other.after) for other in left]
            if shares and max(shares) >= MIN_SHARED_LINES:
                yield each, left.pop(shares.index(max(shares)))

    def _join_pointers(self) -> None:
        """Move the pointers of added and deleted memos out of the change to MEMORY.md."""
        memos = [each for each in self.changes.values() if each.kind != "changed"]
        if not memos:
            return
        index = self.changes.get(INDEX_NAME)
        present = _pointers(self.files.get(INDEX_NAME, ""))
        earlier = _pointers(index.before or "") if index else present
        came, went = set(), set()
        for memo in memos:
            if memo.is_deleted:
                pointer = earlier.get(memo.name) or present.get(memo.name) or memo.pointer
                went.add(pointer)
            else:
                pointer = present.get(memo.name, "")
                came.add(pointer)
                went.add(earlier.get(memo.old_name, ""))
            self.changes[memo.name] = replace(memo, pointer=pointer)
        if index and index.kind == "changed":
            del self.changes[INDEX_NAME]
            before = _with_lines_accepted(index.before or "", index.after, came - {""}, went - {""})
            self._note(replace(index, before=before))


def _after_own_write(change: Change, text: str) -> Change | None:
    """What is left of a change once memtriage has written this text. None if nothing is."""
    if change.before is None:
        return None if change.is_deleted else replace(change, after=text)
    # The merge fails if the user has rewritten the changed lines, and so has dealt with them.
    before = merge(change.after, change.before, text)
    if before is None:
        return None
    return replace(change, before=before, after=text, is_deleted=False)


def _shared_lines(one: str, other: str) -> float:
    first, second = (set(filter(str.strip, body_of(text).split("\n"))) for text in (one, other))
    return len(first & second) / max(len(first), len(second), 1)


def _bare(line: str) -> str:
    return line.strip("\r\n\ufeff")


def _pointers(index: str) -> dict[str, str]:
    """For each file, the first list item that links to it and to nothing else."""
    found: dict[str, str] = {}
    for line in map(_bare, index.split("\n")):
        if line.startswith(("- ", "* ")) and len(links := find_links(line)) == 1:
            found.setdefault(normalize("NFC", unquote(links[0].target)).removeprefix("./"), line)
    return found


def _with_lines_accepted(before: str, after: str, came: set[str], went: set[str]) -> str:
    """The earlier text, with only these of the added and removed lines added and removed."""
    old, new = (text.removesuffix("\n").split("\n") for text in (before, after))
    lines: list[str] = []
    matcher = SequenceMatcher(a=list(map(_bare, old)), b=list(map(_bare, new)))
    for tag, start, end, first, last in matcher.get_opcodes():
        if tag == "equal":
            lines += old[start:end]
        else:
            lines += [line for line in old[start:end] if _bare(line) not in went]
            lines += [line for line in new[first:last] if _bare(line) in came]
    return "\n".join(lines) + ("\n" if before.endswith("\n") else "")
