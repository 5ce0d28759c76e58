"""How alike two texts are, and what only one of them says."""
