"""Rules that a hook enforces: drafting, trying, replaying, and the stand-alone runner."""
