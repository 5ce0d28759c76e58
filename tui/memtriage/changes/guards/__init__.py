"""Changes to guards: the queue, and the hooks in the settings files."""
