"""The only code that writes a user's file: apply, undo, redo and recover."""
