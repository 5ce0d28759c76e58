"""Write a change so that all of it happens or none does, even if the process is killed.

1. A record of the change is saved as `staging`, and every new text is written beside its file.
2. The record is renamed `swapping`, and each file is checked and replaced by a rename.
3. Logs are redacted, folders renamed and lines appended. A line cannot be taken back, so once
   one has landed the change is finished, not rolled back.
4. The last swap adds the history entry, which commits the change.
5. A replaced file that has other hard links gets the new text, and then its name back.
"""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from memtriage.base.errors import MovedOn, Refusal
from memtriage.base.folders import make_private_folder
from memtriage.changes.plan import MoveFolder, Overwrite
from memtriage.journal import attributes, file_format, hard_links, in_place, nodes, renaming
from memtriage.journal.nodes import Conflict, File, Folder, Link, Swap
from memtriage.journal.simulation import Simulation, changed_since_planned, moved

UNWRITTEN, STAGING, SWAPPING = "intent.unwritten", "intent.staging", "intent.swapping"
RESCUED = "rescued"
ATTEMPTS = 20


@contextmanager
def refusing(path: Path) -> Iterator[None]:
    """Turn an OSError into a refusal that names the user's file, not a temporary one."""
    try:
        yield
    except OSError as error:
        raise Refusal(f"{error.strerror or error}: {path}") from error


def is_pending(folder: Path) -> bool:
    return any(os.path.lexists(folder / name) for name in (UNWRITTEN, STAGING, SWAPPING))


def run(folder: Path, summary: str, simulation: Simulation, entry: Swap) -> None:
    swaps, token = [*simulation.swaps(), entry], secrets.token_hex(4)
    origins = simulation.origins()
    linked = hard_links.hard_linked(swaps, origins)
    transaction = _Transaction(
        folder,
        summary,
        token,
        swaps,
        simulation.overwrites,
        simulation.moves,
        simulation.lines,
        linked,
    )
    try:
        transaction.commit(origins)
    except BaseException as error:
        sentences = transaction.settle()
        if isinstance(error, Refusal) and transaction.is_committed():
            return
        if sentences and isinstance(error, Refusal):
            raise Refusal(" ".join([str(error), *sentences])) from error
        raise
    with suppress(Refusal):  # the change is committed, and the next start tidies up
        transaction.settle()


def recover(folder: Path) -> list[str]:
    (folder / UNWRITTEN).unlink(missing_ok=True)
    for path in (folder / SWAPPING, folder / STAGING):
        if not path.exists():
            continue
        try:
            transaction = _Transaction(folder, **file_format.load(path))
        except file_format.Damaged:
            copy = path.replace(_rescue_path(folder, path.name))
            return [
                f"A change was interrupted and its record is damaged; it is kept as {copy}. "
                "Files may be half changed: their earlier text is in .memtriage-*.old beside them."
            ]
        sentences = transaction.settle()
        outcome = "finished" if transaction.is_committed() else "rolled back"
        return [f"“{transaction.summary}” was interrupted and has been {outcome}.", *sentences]
    return []


@dataclass(frozen=True)
class _Transaction:
    folder: Path
    summary: str
    token: str
    swaps: list[Swap]
    overwrites: list[Overwrite]
    moves: list[MoveFolder]
    lines: list[in_place.Line]
    linked: list[list[int]] = field(default_factory=list)  # see hard_links.hard_linked

    def commit(self, origins: dict[Path, Path]) -> None:
        record = {name: value for name, value in vars(self).items() if name != "folder"}
        with refusing(self.folder):
            nodes.create(self.folder / UNWRITTEN, file_format.encode(record))
            os.replace(self.folder / UNWRITTEN, self.folder / STAGING)
        # Everything that needs space comes first, so a full disk fails before any file changes.
        for index, swap in enumerate(self.swaps):
            with refusing(swap.path):
                if swap.before and swap.after and Folder() in (swap.before, swap.after):
                    raise Refusal(f"{swap.path} cannot be a file and a folder in one change.")
                if isinstance(swap.after, Folder):
                    _make_folder(swap.path, swap.after)
                elif swap.after is not None:
                    nodes.create(self._temporary(index, "new"), swap.after)
                    if swap.path in origins:
                        attributes.copy(origins[swap.path], self._temporary(index, "new"))
        with refusing(self.folder):
            os.replace(self.folder / STAGING, self.folder / SWAPPING)
        _sync({self.folder})
        files = self._files()[:-1]
        for index, swap in files:
            self._exchange(index, swap, "new", "old")
        _sync({swap.path.parent for swap in self.swaps})
        # A writer that had a file open across the swap has written to the one we set aside.
        for index, swap in files:
            with refusing(swap.path):
                if nodes.read(self._temporary(index, "old")) not in (None, swap.before):
                    raise changed_since_planned(swap.path)
        for step in self.overwrites:
            with refusing(step.path):
                if not in_place.holds_old_text(step):
                    raise changed_since_planned(step.path)
                in_place.overwrite(step)
        for move in self.moves:
            with refusing(move.source):
                move.source.rename(move.target)
            _sync({move.source.parent, move.target.parent})
        self._finish(self._moved_lines())

    def _moved_lines(self) -> list[in_place.Line]:
        return [replace(line, path=moved(line.path, self.moves)) for line in self.lines]

    def _finish(self, lines: list[in_place.Line]) -> None:
        for line in lines:
            with refusing(line.path):
                in_place.append(line.path, line.text)
        self._exchange(*self._files()[-1], "new", "old")
        _sync({self.folder})

    def is_committed(self) -> bool:
        return self.swaps[-1].path.exists()

    def settle(self) -> list[str]:
        """Roll back unless committed, then tidy up. Safe to repeat after a kill at any point."""
        try:
            if self.lines and not self.is_committed() and (self.folder / SWAPPING).exists():
                missing = [line for line in self._moved_lines() if not in_place.has_landed(line)]
                if len(missing) < len(self.lines):
                    self._finish(missing)
            committed = self.is_committed()
            sentences = [] if committed else self._roll_back()
            sentences += self._relink(committed)
            self._tidy(committed)
        except (OSError, Refusal) as error:
            raise Refusal(
                f"“{self.summary}” was interrupted and cannot be put in order yet ({error}). "
                "Nothing is lost: mend the cause and start memtriage again."
            ) from error
        return sentences

    def _roll_back(self) -> list[str]:
        if not (self.folder / SWAPPING).exists():
            return []
        for move in self.moves:
            if os.path.lexists(move.target) and not os.path.lexists(move.source):
                move.target.rename(move.source)
        for step in filter(in_place.holds_old_text, map(Overwrite.reverse, self.overwrites)):
            in_place.overwrite(step)
        sentences = []
        for index, swap in reversed(self._files()):
            if swap.after is None:
                was_swapped = os.path.lexists(self._temporary(index, "old"))
            else:
                was_swapped = not os.path.lexists(self._temporary(index, "new"))
            if was_swapped:
                sentences += self._put_back(index, swap)
        _sync({swap.path.parent for swap in self.swaps})
        os.replace(self.folder / SWAPPING, self.folder / STAGING)
        return sentences

    def _put_back(self, index: int, swap: Swap) -> list[str]:
        swap = replace(swap, before=nodes.read(self._temporary(index, "old")) or swap.before)
        with suppress(Conflict):
            for _ in range(ATTEMPTS):
                current = nodes.read(swap.path)
                goal = nodes.reverted(swap, current)
                if goal == current:
                    return []
                self._discard(index, "back", "late")
                if isinstance(goal, File | Link):
                    nodes.create(self._temporary(index, "back"), goal)
                if isinstance(goal, File):
                    attributes.copy(self._temporary(index, "old"), self._temporary(index, "back"))
                with suppress(MovedOn):
                    self._exchange(index, Swap(swap.path, current, goal), "back", "late")
                    _sync({swap.path.parent})
                    late = nodes.read(self._temporary(index, "late"))
                    if late in (None, current):
                        return []
                    swap = Swap(swap.path, late, current)  # merge that write in the next attempt
        sentence = f"{swap.path} was written to meanwhile and is left as it is."
        if not isinstance(swap.before, File):
            return [sentence]
        copy = _rescue_path(self.folder, swap.path.name)
        nodes.create(copy, swap.before)
        return [f"{sentence} Its earlier text is in {copy}."]

    def _exchange(self, index: int, swap: Swap, incoming: str, outgoing: str) -> None:
        arriving, aside = self._temporary(index, incoming), self._temporary(index, outgoing)
        with refusing(swap.path):
            if nodes.read(swap.path) != swap.before:
                raise changed_since_planned(swap.path)
            if swap.after is None:
                os.replace(swap.path, aside)
            elif swap.before is None:
                try:
                    renaming.rename_to_free_name(arriving, swap.path)
                except FileExistsError:
                    raise changed_since_planned(swap.path) from None
            elif isinstance(swap.before, File) and isinstance(swap.after, File):
                _replace_file(swap, arriving, aside)
            else:
                _link_and_replace(swap, arriving, aside)

    def _relink(self, committed: bool) -> list[str]:
        sentences = []
        for leaves, arrives in self.linked:
            original, swap = self._temporary(leaves, "old"), self.swaps[leaves]
            path = moved(self.swaps[arrives].path, self.moves) if committed else swap.path
            if not hard_links.can_relink(original, path):
                continue
            held = nodes.read(original)
            if committed and isinstance(held, File) and held not in (swap.before, nodes.read(path)):
                copy = _rescue_path(self.folder, path.name)
                nodes.create(copy, held)
                sentences.append(f"A hard link to {path} held another text, which is in {copy}.")
            hard_links.relink(original, path)
            _sync({path.parent})
        return sentences

    def _tidy(self, committed: bool) -> None:
        for index, _ in self._files():
            self._discard(index, "new", "old", "back", "late")
        for swap in sorted(self.swaps, key=lambda swap: swap.path, reverse=True):
            if isinstance(swap.before if committed else swap.after, Folder):
                with suppress(OSError):  # a folder that someone has put a file in stays
                    swap.path.rmdir()
        for name in (UNWRITTEN, STAGING, SWAPPING):
            (self.folder / name).unlink(missing_ok=True)

    def _discard(self, index: int, *roles: str) -> None:
        for role in roles:
            # On a read-only disk, unlinking fails even for a file that is not there.
            if os.path.lexists(self._temporary(index, role)):
                self._temporary(index, role).unlink()

    def _files(self) -> list[tuple[int, Swap]]:
        return [(i, s) for i, s in enumerate(self.swaps) if Folder() not in (s.before, s.after)]

    def _temporary(self, index: int, role: str) -> Path:
        path = self.swaps[index].path.with_name(f".memtriage-{self.token}-{index}.{role}")
        return moved(path, self.moves) if self.moves and self.is_committed() else path


def _replace_file(swap: Swap, arriving: Path, aside: Path) -> None:
    """Replace a file. The displaced file ends up `aside`, where it is checked afterwards."""
    # After a kill between these steps, the rollback finds the new text aside and changes nothing.
    os.replace(arriving, aside)
    if not renaming.exchange(aside, swap.path):
        os.replace(aside, arriving)
        _link_and_replace(swap, arriving, aside)


def _link_and_replace(swap: Swap, arriving: Path, aside: Path) -> None:
    if isinstance(swap.before, File):
        with suppress(OSError):  # some file systems have no hard links
            os.link(swap.path, aside, follow_symlinks=False)
    if nodes.read(swap.path) != swap.before:
        raise changed_since_planned(swap.path)
    os.replace(arriving, swap.path)


def _make_folder(path: Path, folder: Folder) -> None:
    path.mkdir(0o777 if folder.mode is None else folder.mode, parents=True, exist_ok=True)
    if folder.mode is not None:
        path.chmod(folder.mode)


def _rescue_path(folder: Path, name: str) -> Path:
    make_private_folder(folder / RESCUED)
    return folder / RESCUED / f"{secrets.token_hex(4)}-{name[-60:]}"


def _sync(folders: set[Path]) -> None:
    """Make renames survive a power cut, where a folder can be opened (not on Windows)."""
    for folder in folders:
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
