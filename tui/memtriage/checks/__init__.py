"""Memory to Findings, one file for each kind of fault."""
