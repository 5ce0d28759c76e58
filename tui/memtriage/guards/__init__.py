"""Rules that a hook enforces: trying, replaying and examining them, and the stand-alone runner."""
