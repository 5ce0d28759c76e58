"""Files, git and transcripts, read into an immutable Memory."""
