"""Changes to entries: add, move, archive, split, reword and drop."""
