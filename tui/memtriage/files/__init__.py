"""One file's exact text, and what git knows of it."""
