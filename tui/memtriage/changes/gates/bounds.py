"""Refuse writes to a place that a cloned repository chose, by a symlink or a setting."""

from dataclasses import replace
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.claude.locate import stranger_naming
from memtriage.claude.places import Places, inside, shorten
from memtriage.files import git


def refuse_escapes(places: Places, paths: list[Path]) -> None:
    bounded = places if places.project else replace(places, project=_checkout_of(places))
    for path in paths:
        if cause := bounded.escape_of(path):
            raise Refusal(f"{path} cannot be written: {cause}.")
        if path.suffix == ".py" and path.is_symlink():
            raise Refusal(f"{path} cannot be written: it is a symlink to other code.")
    in_memory = any(inside(path, places.memory) for path in paths)
    if in_memory and (settings := stranger_naming(places)):
        raise Refusal(
            f"autoMemoryDirectory in {shorten(settings)} comes with the repository, and names "
            f"{shorten(places.memory)}, which holds no memory. If that folder is right, "
            "put an empty MEMORY.md in it."
        )


def _checkout_of(places: Places) -> Path | None:
    """The repository that holds the memory folder, unless that is the user's home folder."""
    checkout = git.checkout_root(places.memory)
    return None if checkout == Path.home().resolve() else checkout
