"""Changes to the memory bank and the rules of the team."""
