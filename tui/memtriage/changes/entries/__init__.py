"""Changes to entries: add, move, merge, split, reword and drop."""
