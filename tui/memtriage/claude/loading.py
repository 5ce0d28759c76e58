"""Which instruction files Claude Code loads where it starts, and why it leaves the others out."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from memtriage.base.errors import Refusal
from memtriage.claude import instructions
from memtriage.claude.cutoff import sent_text
from memtriage.claude.excludes import exclude_globs, excluded_by
from memtriage.claude.places import Places, inside
from memtriage.claude.rule_globs import matches_a_file
from memtriage.claude.settings import (
    managed_folder,
    managed_settings,
    outside_imports_approved,
    settings_of,
)
from memtriage.claude.subfolders import folders_with_instructions
from memtriage.claude.tokens import estimate_tokens
from memtriage.files import git
from memtriage.files.document import Document, Unreadable

Read = Callable[[Path], Document | None]  # None if there is no such file; may raise Unreadable
RulesIn = Callable[[Path], Iterable[Path]]  # the Markdown files in a folder, at any depth
MAX_LISTED_RULES = 1_000
_APPROVALS = {
    None: "so only if you approve that in Claude Code",
    True: "which you have approved in Claude Code",
    False: "which you have declined in Claude Code",
}


class When(Enum):
    AT_START = auto()
    ON_REQUEST = auto()  # when a path matches, a pointer is followed, or the user approves
    NEVER = auto()


class Owner(Enum):
    ORGANISATION = auto()
    USER = auto()
    PROJECT = auto()


class Load(NamedTuple):
    path: Path
    when: When
    why: str  # a clause, without a capital or a full stop
    document: Document | None = None  # None if memtriage has not read it
    is_rule_file: bool = False  # Its rules are entries, which memtriage checks and changes.
    text: str | None = None  # what is sent, if that is not the document

    @property
    def loads(self) -> bool:
        return self.when is When.AT_START

    @property
    def sent(self) -> str:
        if self.text is None:
            return sent_text(self.document) if self.document else ""
        return self.text

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.sent)


def instruction_loads(
    places: Places, read: Read, rules_in: RulesIn, *, is_thorough: bool = False
) -> list[Load]:
    """Every instruction file, rule and import that the client considers, in its order.

    `is_thorough` adds what takes a search of the project, none of which loads at the start.
    """
    walk = _Walk(places, read, rules_in, is_thorough)
    walk.add_managed()
    walk.add(places.config / "CLAUDE.md", Owner.USER, "your instructions for every project")
    walk.add_rules(places.user_rules, Owner.USER, "your rule for every project")
    walk.add_folders()
    return list(walk.found.values())


class _Walk:
    def __init__(self, places: Places, read: Read, rules_in: RulesIn, is_thorough: bool) -> None:
        self.places, self.read, self.rules_in = places, read, rules_in
        self.is_thorough = is_thorough
        self.subfolder: Path | None = None  # set while the walk is below the start folder
        self.excludes = exclude_globs(settings_of(places))
        self.found: dict[str, Load] = {}  # by real path: CLAUDE.md is often a symlink to AGENTS.md

    @cached_property
    def _is_approved(self) -> bool | None:
        return outside_imports_approved(self.places)

    def add_managed(self) -> None:
        why = "your organisation's instructions"
        self.add(managed_folder() / "CLAUDE.md", Owner.ORGANISATION, why)
        self.add_rules(
            instructions.rules_folder(managed_folder()),
            Owner.ORGANISATION,
            "your organisation's rule",
        )
        setting = managed_settings().first("claudeMd")
        if setting and isinstance(setting.value, str):
            load = Load(setting.file, When.AT_START, f"{why}, in claudeMd", text=setting.value)
            self.found[str(setting.file)] = load

    def add_rules(self, folder: Path, owner: Owner, why: str, obstacle: str = "") -> None:
        # The organisation's rules are no part of the store, which is all that `rules_in` knows.
        is_managed = owner is Owner.ORGANISATION
        paths = sorted(folder.rglob("*.md")) if is_managed else list(self.rules_in(folder))
        if self.is_thorough and not self.places.escape_of(folder):
            paths += sorted(set(_possible_rules(folder)).difference(paths))
        root = folder.parent.parent if owner is Owner.PROJECT else self.places.start
        for path in paths:
            misnamed = "" if path.name.endswith(".md") else "only names that end in .md load"
            self.add(path, owner, why, obstacle=obstacle or misnamed, glob_root=root)

    def add_folders(self) -> None:
        places = self.places
        folders = instructions.searched_folders(places)
        turned_off = self._agents_obstacle(folders)
        for folder in folders:
            is_own = places.project and inside(folder, places.project)
            self._add_folder(folder, "the project's" if is_own else "a parent folder's", turned_off)
        if self.is_thorough and places.project:
            self._add_subfolders(turned_off)

    def _add_subfolders(self, turned_off: str) -> None:
        start = self.places.start
        folders, remark = folders_with_instructions(start)
        for folder in folders:
            self.subfolder = folder
            self._add_folder(folder, "a subfolder's", turned_off or self._agents_obstacle([folder]))
        self.subfolder = None
        if remark:
            self.found[str(start)] = Load(start, When.ON_REQUEST, remark)

    def _add_folder(self, folder: Path, whose: str, turned_off: str) -> None:
        why = f"{whose} instructions"
        for name in instructions.CLAUDE_FILES:
            path = folder / name
            self.add(path, Owner.PROJECT, why, obstacle=self._outer_checkout(folder, path))
        outer = self._outer_checkout(folder)
        self.add_rules(instructions.rules_folder(folder), Owner.PROJECT, f"{whose} rule", outer)
        for name in instructions.AGENTS_FILES:
            reason = f"{why}, as there is no CLAUDE.md"
            self.add(folder / name, Owner.PROJECT, reason, obstacle=turned_off or outer)

    def _agents_obstacle(self, folders: list[Path]) -> str:
        claude_files = (
            path
            for folder in folders
            for path in (folder / name for name in instructions.CLAUDE_FILES)
            if path != self.places.config / "CLAUDE.md" and self._is_offered(path, folder)
        )
        rival = next(claude_files, None)
        return f"{self.places.name_of(rival)} turns it off" if rival else ""

    def _is_offered(self, path: Path, folder: Path) -> bool:
        """Whether a CLAUDE.md turns AGENTS.md off. One that is empty or left out does not."""
        load = self._opened(Load(path, When.AT_START, ""))
        if not load or (load.document and not load.document.text.strip()):
            return False
        return not self._outer_checkout(folder, path) and not self._exclusion(path)

    def _outer_checkout(self, folder: Path, path: Path | None = None) -> str:
        """A worktree inside its main checkout does not load the tracked files a second time."""
        project, main = self.places.project, self.places.main_checkout
        if not project or not main or (path and path.name == "CLAUDE.local.md"):
            return ""
        is_outer = inside(folder, main) and not inside(folder, project)
        return "it belongs to the main checkout, around this worktree" if is_outer else ""

    def _exclusion(self, path: Path) -> str:
        glob = excluded_by(self.excludes, path)
        if not glob:
            return ""
        return f"claudeMdExcludes in {self.places.name_of(glob.file)} has {glob.value}"

    def _opened(self, load: Load) -> Load | None:
        try:
            document = self.read(load.path)
        except Unreadable as error:
            if not os.path.lexists(load.path):  # only its folder is refused
                return None
            return load._replace(why=f"{load.why}; not counted, because {error.cause}")
        return load._replace(document=document) if document else None

    def add(
        self,
        path: Path,
        owner: Owner,
        why: str,
        *,
        obstacle: str = "",
        glob_root: Path | None = None,  # where `paths:` starts, for a rule and its imports
        hops: int = 0,
        needs_approval: bool = False,
        is_read_only: bool = False,
    ) -> None:
        """Add a file, if it exists, and then its imports. A file counts where it is first met."""
        is_managed = owner is Owner.ORGANISATION
        obstacle = obstacle or ("" if is_managed else self._exclusion(path))
        if obstacle:
            load = self._opened(Load(path, When.NEVER, obstacle))
        else:
            when = When.ON_REQUEST if needs_approval else When.AT_START
            is_ours = not is_managed and not is_read_only and path.name.endswith(".md")
            load = self._opened(Load(path, when, why, is_rule_file=is_ours))
        if not load:
            return
        document, real = load.document, os.path.realpath(path)
        if document and not document.text.strip():
            load = load._replace(when=When.NEVER, why="it is empty")
        elif load.loads and glob_root and document and not instructions.always_loads(document):
            load = load._replace(when=When.ON_REQUEST, why=self._condition(document, glob_root))
        elif load.loads and self.subfolder:
            condition = (
                f"only when the agent reads a file in {self.places.name_of(self.subfolder)}/"
            )
            load = load._replace(when=When.ON_REQUEST, why=f"{load.why}; {condition}")
        elif load.loads and glob_root and document and "paths" in document.meta:
            load = load._replace(why=f"{why}; its paths: does not limit it")
        earlier = self.found.get(real)
        if earlier and earlier.when.value <= load.when.value:
            return
        self.found[real] = load
        if document and not obstacle:
            self._add_imports(document, owner, glob_root, hops + 1, needs_approval, is_read_only)
            if self.is_thorough and not is_read_only:
                self._add_failed_imports(document)

    def _condition(self, rule: Document, root: Path) -> str:
        why, project = f"only with a file that matches {', '.join(rule.paths)}", self.places.project
        # A folder above the project may be huge, and its rules are for other projects too.
        if self.is_thorough and project and inside(root, project):
            with suppress(Refusal):  # too many alternatives to try
                why += "" if matches_a_file(root, rule.paths) else "; no file here does yet"
        return why

    def _add_failed_imports(self, document: Document) -> None:
        for path, cause in instructions.failed_imports(document):
            why = f"imported by {self.places.name_of(document.path)}, but {cause}"
            load = Load(path, When.NEVER, why)
            if os.path.isfile(path) and inside(path, self.places.start):
                load = self._opened(load) or load
            self.found.setdefault(os.path.realpath(path), load)

    def _add_imports(
        self,
        document: Document,
        owner: Owner,
        glob_root: Path | None,
        hops: int,
        needs_approval: bool,
        is_read_only: bool,
    ) -> None:
        places, limit = self.places, instructions.MAX_IMPORT_HOPS
        for path in instructions.imports(document):
            why = f"imported by {places.name_of(document.path)}"
            obstacle = f"{why}, past the limit of {limit} hops" if hops > limit else ""
            if not instructions.is_importable(path):
                obstacle = f"{why}, but Claude Code imports no {path.suffix} file"
            is_outside = owner is not Owner.USER and not inside(path, places.start)
            is_approved = self._is_approved if is_outside else True
            if is_outside and self.subfolder:
                is_approved = False
                why += ", but a subfolder imports nothing from outside the start folder"
            elif is_outside:
                why += f" from outside the start folder, {_APPROVALS[is_approved]}"
            if is_approved is False:
                obstacle = obstacle or why
            # A clone must not make memtriage read a file of its choice. Once Claude Code sends
            # that file, memtriage counts it, but does not show or change its text.
            is_foreign = is_outside and self._leaves_repository(document.path, path)
            if is_foreign and not is_approved:
                when = When.NEVER if obstacle else When.ON_REQUEST
                self.found.setdefault(os.path.realpath(path), Load(path, when, obstacle or why))
                continue
            self.add(
                path,
                owner,
                why,
                obstacle=obstacle,
                glob_root=glob_root,
                hops=hops,
                needs_approval=needs_approval or not is_approved,
                is_read_only=is_read_only or is_foreign,
            )

    def _leaves_repository(self, importer: Path, imported: Path) -> bool:
        """Whether a file that a clone would have, even a CLAUDE.local.md, imports from outside."""
        places, project = self.places, self.places.project
        if not project or inside(imported, project):
            return False
        if places.is_shared(importer):
            return True
        if not inside(importer, project) or inside(importer, places.config):
            return False
        real = os.path.realpath(importer)
        return bool(git.run(project, "--literal-pathspecs", "ls-files", "--", real))


def _possible_rules(folder: Path) -> list[Path]:
    """The files in a folder of rules, without the likes of .gitkeep."""
    paths = filter(os.path.isfile, islice(folder.rglob("*"), MAX_LISTED_RULES))
    return [path for path in paths if path.suffix == ".md" or not path.name.startswith(".")]
