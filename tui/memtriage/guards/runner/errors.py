"""The one error of the runner."""


class Problem(Exception):
    """A fault that is shown to the user. It never blocks the call."""
