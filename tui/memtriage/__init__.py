"""Look after a coding agent's memory."""
