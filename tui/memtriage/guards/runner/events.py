"""The events of Claude Code that the runner answers, and what memtriage adds to their input."""

BEFORE_TOOL, AFTER_TOOL, AFTER_FAILURE = "PreToolUse", "PostToolUse", "PostToolUseFailure"
STOP = "Stop"

# In a call that is off disk, these keys stand in for what the runner would look up.
BRANCH = "memtriage_branch"  # the branch that is checked out
EARLIER = "memtriage_earlier"  # the calls that have run before it, the oldest first
