"""The only code that writes a user's file: apply, undo, redo and recover."""

from memtriage.journal.history import Record
from memtriage.journal.journal import Journal
from memtriage.journal.nodes import Conflict

__all__ = ["Conflict", "Journal", "Record"]
