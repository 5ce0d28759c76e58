"""Simulate a change in memory, so that every refusal comes before the first write."""

import os
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from memtriage.base.errors import MovedOn, Refusal
from memtriage.changes.plan import Append, Move, MoveFolder, Overwrite, Step, Write
from memtriage.journal import in_place, nodes
from memtriage.journal.nodes import Conflict, Effect, File, Folder, Link, Logged, Node, Rename, Swap
from memtriage.work.log import CORRECTION, WITHDRAWN, log_line, reference_to, stamped

MAX_LINK_HOPS = 40


class Simulation:
    def __init__(self) -> None:
        self.effects: list[Effect] = []  # the history stores these, to undo the change
        self.steps: list[Step] = []  # for the preview of an undo or a redo
        self.notes: list[str] = []
        self.lines: list[in_place.Line] = []
        self.overwrites: list[Overwrite] = []
        self.moves: list[MoveFolder] = []  # made last, so all other paths are from before these
        self._on_disk: dict[Path, Node] = {}
        self._changed: dict[Path, Node] = {}
        self._came_from: dict[Path, Path | None] = {}  # for the paths that a move has touched
        self._size = 0

    def all_effects(self) -> tuple[Effect, ...]:
        return (*self.effects, *self.moves)

    def swaps(self) -> list[Swap]:
        """The net result, as one swap per path. Removals come last, so a kill loses no text."""
        swaps = [Swap(path, self._original(path), node) for path, node in self._changed.items()]
        swaps = [swap for swap in swaps if swap.before != swap.after]
        for swap in swaps:
            nodes.check_replaceable(swap.path, swap.before)
        return sorted(swaps, key=lambda swap: swap.after is None)

    def origins(self) -> dict[Path, Path]:
        """For each edited or moved file, the file on disk that it comes from."""
        return {
            path: origin
            for path, node in self._changed.items()
            if isinstance(node, File)
            and (origin := self._came_from.get(path, path))
            and isinstance(self._original(origin), File)
        }

    def play(self, step: Step) -> None:
        if isinstance(step, Write):
            self._write(step)
        elif isinstance(step, Move):
            self._move(step)
        elif isinstance(step, MoveFolder):
            self._move_folder(step)
        elif isinstance(step, Append):
            path = Path(os.path.realpath(step.path))
            if not path.parent.is_dir():
                raise MovedOn(f"{step.path.parent} is no longer there.")
            self.effects.append(Logged(path, self._append(replace(step, path=path))))
        elif not self._overwrite(replace(step, path=Path(os.path.realpath(step.path)))):
            raise changed_since_planned(step.path)

    def remove_empty_folders(self, top: Path) -> None:
        for path in reversed(self._tree(self._locate(top))):
            if isinstance(self._at(path), Folder) and not self._children(path):
                self._put(path, None)

    def take_back(self, effect: Effect) -> None:
        if isinstance(effect, Rename):
            self._move_back(effect)
        elif isinstance(effect, MoveFolder):
            self._move_folder_back(effect)
        elif isinstance(effect, Logged):
            self._log_back(effect)
        elif isinstance(effect, Overwrite):
            back = replace(effect.reverse(), path=self._locate(effect.path))
            if not self._overwrite(back):
                raise Conflict(f"the same lines of {effect.path} have been changed since")
            self.steps.append(back)
        elif isinstance(effect.after, Folder):
            if self._at(effect.path) == effect.after and not self._children(effect.path):
                self._put(effect.path, None)
        elif not isinstance(effect.before, Folder):
            self._swap_back(effect)
        elif self._at(effect.path) is None:
            self._put(effect.path, effect.before)

    def _append(self, step: Append) -> str:
        text = stamped(datetime.now(), step.tag, step.text)
        self.lines.append(in_place.line_for(step.path, text))
        return text

    def _log_back(self, logged: Logged) -> None:
        path, line = self._locate(logged.path), log_line(logged.line)
        if not path.parent.is_dir():
            raise Conflict(f"{path.parent} has been removed since")
        if logged.withdrawn:
            step = Append(path, line.tag, line.words)
            self.effects.append(Logged(path, self._append(step)))
        else:
            step = Append(path, CORRECTION, WITHDRAWN + reference_to(line))
            self._append(step)
            self.effects.append(Logged(path, logged.line, withdrawn=True))
            self.notes.append("A log only grows, so its line stays, with a correction below it.")
        self.steps.append(step)

    def _overwrite(self, step: Overwrite) -> bool:
        self.overwrites.append(step)
        self.effects.append(step)
        return in_place.holds_old_text(step)

    def _move_folder(self, step: MoveFolder) -> None:
        source, target = self._locate(step.source), self._locate(step.target)
        if self._at(source) is None:
            raise MovedOn(f"{step.source} is no longer there.")
        if os.path.lexists(target):
            raise MovedOn(f"{step.target} already exists.")
        self._make_parents(target)
        move = MoveFolder(source, target)
        for path in [source] if source.is_symlink() else filter(Path.is_symlink, source.rglob("*")):
            points_to = os.readlink(path)
            goal = moved(self._locate(path.parent / points_to), [move])
            folder = moved(path, [move]).parent
            if self._locate(folder / points_to) != goal:
                self._put(path, Link(os.path.relpath(goal, folder)))
        self.moves.append(move)

    def _move_folder_back(self, move: MoveFolder) -> None:
        if not os.path.lexists(move.target):
            raise Conflict(f"{move.target} has been removed since")
        if os.path.lexists(move.source):
            raise Conflict(f"{move.source} has been created since")
        self._make_parents(move.source)
        self.moves.append(MoveFolder(move.target, move.source))
        self.steps.append(self.moves[-1])

    def _write(self, step: Write) -> None:
        path = self._follow(step.path)
        current = self._at(path)
        if current != (None if step.before is None else File(step.before)):
            raise changed_since_planned(step.path)
        if step.after is None:
            self._put(self._locate(step.path), None)
            return
        try:
            nodes.check_size(len(step.after.encode("utf-8")), step.path)
        except UnicodeEncodeError as error:
            raise Refusal(f"The new text of {step.path} is not valid Unicode.") from error
        mode = current.mode if isinstance(current, File) else self._new_mode(path, step.mode_from)
        self._put(path, File(step.after, mode))

    def _new_mode(self, path: Path, model: Path | None) -> int | None:
        if model is None:
            return nodes.mode_among(path.parent)
        # The same plan may already have moved or deleted the model.
        node = self._at(self._follow(model)) or self._original(Path(os.path.realpath(model)))
        if isinstance(node, File):
            return node.mode
        return node.mode & 0o666 if isinstance(node, Folder) and node.mode else 0o600

    def _move(self, step: Move) -> None:
        source, target = self._locate(step.source), self._locate(step.target)
        if self._at(source) is None:
            raise MovedOn(f"{step.source} is no longer there.")
        if step.content is not None and self._at(self._follow(source)) != File(step.content):
            raise changed_since_planned(step.source)
        if self._at(target) is not None:
            raise MovedOn(f"{step.target} already exists.")
        if target.is_relative_to(source):
            raise Refusal(f"{step.source} cannot be moved into itself.")
        links = {
            path: (node.points_to, self._locate(path.parent / node.points_to))
            for path in self._tree(source)
            if isinstance(node := self._at(path), Link)
        }
        self._rename(source, target)
        for path, (points_to, goal) in links.items():
            link = target / path.relative_to(source)
            if goal.is_relative_to(source):
                goal = target / goal.relative_to(source)
            if self._locate(link.parent / points_to) != goal:
                self._put(link, Link(os.path.relpath(goal, link.parent)))

    def _move_back(self, rename: Rename) -> None:
        source, target = self._locate(rename.target), self._locate(rename.source)
        if self._at(source) is None:
            raise Conflict(f"{source} has been removed since")
        if self._at(target) is not None:
            raise Conflict(f"{target} has been created since")
        self._rename(source, target)
        self.steps.append(Move(source, target))

    def _swap_back(self, swap: Swap) -> None:
        is_edit = isinstance(swap.before, File) and isinstance(swap.after, File)
        path = self._follow(swap.path) if is_edit else self._locate(swap.path)
        current = self._at(path)
        node = nodes.reverted(swap, current)
        if isinstance(current, File) and current not in (swap.before, swap.after):
            self.notes.append(f"Kept what was written to {path} meanwhile.")
        shown_before = self.text(path)
        self._put(path, node)
        is_repointed = isinstance(current, Link) and isinstance(node, Link)
        if not is_repointed and shown_before != self.text(path):
            self.steps.append(Write(path, shown_before, self.text(path)))

    def _rename(self, source: Path, target: Path) -> None:
        self._make_parents(target)
        for path in self._tree(source):
            self._changed[target / path.relative_to(source)] = self._at(path)
            self._changed[path] = None
            self._came_from[target / path.relative_to(source)] = self._came_from.get(path, path)
            self._came_from[path] = None
        self.effects.append(Rename(source, target))

    def _put(self, path: Path, node: Node) -> None:
        if node == self._at(path):
            return
        if node is not None:
            self._make_parents(path)
        self.effects.append(Swap(path, self._at(path), node))
        self._changed[path] = node

    def _make_parents(self, path: Path) -> None:
        if not isinstance(self._at(path.parent), Folder | None) or path.parent == path:
            raise Refusal(f"{path.parent} is not a folder.")
        if self._at(path.parent) is None:
            self._make_parents(path.parent)
            self._put(path.parent, nodes.folder_in(self._at(path.parent.parent)))

    def _original(self, path: Path) -> Node:
        if path not in self._on_disk:
            node = self._on_disk[path] = nodes.read(path)
            self._size += len(node.text) if isinstance(node, File) else 0
            nodes.check_size(self._size, path)
        return self._on_disk[path]

    def _at(self, path: Path) -> Node:
        return self._changed[path] if path in self._changed else self._original(path)

    def text(self, path: Path) -> str | None:
        node = self._at(self._follow(path))
        return node.text if isinstance(node, File) else None

    def _children(self, folder: Path) -> list[Path]:
        paths = {path for path in self._changed if path.parent == folder}
        if isinstance(self._original(folder), Folder):
            paths.update(folder.iterdir())
        paths -= {move.source for move in self.moves}
        return sorted(path for path in paths if self._changed.get(path, True))

    def _tree(self, path: Path) -> list[Path]:
        paths = [path]
        for each in paths:
            if isinstance(self._at(each), Folder):
                paths.extend(self._children(each))
        return paths

    def _locate(self, path: Path) -> Path:
        """The path before any folder moves, with symlinks resolved in its parents only."""
        found = Path(os.path.normpath(Path(os.path.realpath(path.parent), path.name)))
        return moved(found, [MoveFolder(move.target, move.source) for move in self.moves])

    def _follow(self, path: Path) -> Path:
        """Like realpath, but it sees the symlinks that this simulation has moved."""
        found = self._locate(path)
        for _ in range(MAX_LINK_HOPS):
            node = self._at(found)
            if not isinstance(node, Link):
                return found
            found = self._locate(found.parent / node.points_to)
        raise Refusal(f"{path} is a loop of symlinks.")


def moved(path: Path, moves: Iterable[MoveFolder]) -> Path:
    """Where a path is once these folders have moved."""
    for move in moves:
        if path.is_relative_to(move.source):
            return move.target / path.relative_to(move.source)
    return path


def changed_since_planned(path: Path) -> MovedOn:
    return MovedOn(f"{path} has changed since this was planned.")
