"""Everything that decides what a text means. Each answer is a Verdict."""
