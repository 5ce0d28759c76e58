"""Changes to MEMORY.md and its sub-indexes."""
