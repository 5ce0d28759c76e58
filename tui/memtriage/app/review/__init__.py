"""The monthly cleanup and the pair review: their cards, their state and their report."""
