"""The failures that a user is told about, as opposed to bugs."""


class Refusal(Exception):
    """Nothing was changed. The message names the cause and, where there is one, the way out."""


class MovedOn(Refusal):
    """A file is no longer what the plan was made from, so planning again may succeed."""
