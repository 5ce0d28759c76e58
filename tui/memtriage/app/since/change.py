"""One file's change that the user has not yet kept or put back."""

from dataclasses import dataclass
from typing import Literal

from memtriage.claude.places import INDEX_NAME, Places
from memtriage.intents import Drop, Intent, PutBack, RestoreMemo
from memtriage.markdown import frontmatter

Kind = Literal["deleted", "changed", "renamed", "added"]
# The client writes these keys by itself whenever it saves a memo.
_BOOKKEEPING = ("modified", "originsessionid", "node_type")


@dataclass(frozen=True)
class Change:
    name: str
    before: str | None  # as the user last accepted it; None if the file is new since then
    after: str  # as memtriage last saw it, also if it has been deleted since
    is_deleted: bool = False
    old_name: str = ""  # if it was renamed
    pointer: str = ""  # the line of MEMORY.md that came or went with the file

    @property
    def kind(self) -> Kind:
        if self.is_deleted:
            return "deleted"
        if self.before is None:
            return "added"
        return "renamed" if self.old_name else "changed"

    @property
    def is_empty(self) -> bool:
        before = self.before or ""
        is_same = self.kind == "changed" and body_of(before) == body_of(self.after)
        return is_same and keys_of(before) == keys_of(self.after)

    @property
    def restoration(self) -> RestoreMemo:
        return RestoreMemo(self.name, self.after, self.pointer)

    def reversal(self, places: Places) -> Intent | None:
        """The intent that puts it back. A new MEMORY.md has none, as the memos need it."""
        if self.is_deleted:
            return self.restoration
        if self.before is None:
            return None if self.name == INDEX_NAME else Drop((self.name,))
        return PutBack(places.memory / self.name, self.after, self.before, self.old_name)


def body_of(text: str) -> str:
    return text[frontmatter.header_end(text) :].replace("\r\n", "\n").strip()


def keys_of(text: str) -> dict[str, str]:
    """The frontmatter without the client's bookkeeping."""
    return {key: value for key, value in frontmatter.read(text).items() if key not in _BOOKKEEPING}
