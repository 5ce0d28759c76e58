"""A tool call as the hook receives it, and the changes that it would make."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from .effects import changed_task
from .errors import Problem
from .paths import APPENDED, WRITTEN, absolute, has_own_guards, project_folder
from .script import Script
from .targets import Target, task_name
from .text import clean, text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

OFF_DISK = "memtriage_off_disk"  # in a call: what the files hold now says nothing about it
TASK_VARIABLE = "MEMTRIAGE_TASK"  # the folder name of the task that the agent was started for
EXAMPLE_TASK = "my-task"  # in its place, for a call that is off disk


class Call:
    """A tool call, read once for all the rules."""

    def __init__(self, data: Any) -> None:
        if not isinstance(data, dict) or not isinstance(data.get("tool_input", {}), dict):
            raise Problem("the hook's input is not a tool call")
        self.tool, self.input = data.get("tool_name"), data.get("tool_input", {})
        self.off_disk = bool(data.get(OFF_DISK))
        folder = absolute(str(data.get("cwd") or os.getcwd()), "/")
        self.project = absolute(project_folder(folder), folder)
        self.script: Script | None = None
        self.file = ""
        self._targets: list[Target] | None = None
        self._change: tuple[str | None, str] | None = None
        self._written: dict[str, tuple[str, str]] | None = None
        if self.tool in ("Bash", "PowerShell"):
            self.script = Script(self._text("command"), folder, self.tool == "PowerShell")
        elif self.tool in ("Write", "Edit") and self._text("file_path"):
            self.file = absolute(self._text("file_path"), folder)

    def _text(self, key: str) -> str:
        value = self.input.get(key, "")
        if not isinstance(value, str):
            raise Problem(f"the call's {key} is not text")
        return value

    def targets(self) -> list[Target]:
        if self._targets is None:
            paths = [(self.file, WRITTEN)] if self.file else []
            unique = set(self.script.changed_paths() if self.script else paths)
            is_root = self.off_disk or has_own_guards(self.project)
            self._targets = [Target(path, how, self.project, is_root) for path, how in unique]
        return self._targets

    def changes_any(self, globs: Sequence[str]) -> bool:
        return any(target.is_under(glob) for target in self.targets() for glob in globs)

    def rewrites(self, target: Target, glob: str) -> bool:
        """Whether a file that the glob covers would no longer begin with what it holds."""
        if target.how == APPENDED:
            return False
        if not target.matches(glob):
            return target.removes_file_of(glob)
        if self.file:
            before, after = self.change()
            return not after.startswith(before or "")
        return self.off_disk or os.path.isfile(target.paths[0]) or target.removes_file_of(glob)

    def leaves_its_task(self, roots: Sequence[str]) -> bool:
        own = EXAMPLE_TASK if self.off_disk else task_name(os.environ.get(TASK_VARIABLE, ""))
        if not own:
            return False
        names = [task_name(changed_task(run)) for run, _ in self.script.runs] if self.script else []
        for target in self.targets():
            names += [name for root in roots for name in target.tasks(root, self.off_disk)]
        return any(name and name != own for name in names)

    def text_changes(self, globs: Sequence[str]) -> Iterator[tuple[str, str | None, str]]:
        """Each file under the globs that it writes, with its text before and after.

        After a shell command, the text holds UNKNOWN where the command line does not show it.
        """
        covered = {each.paths[0] for each in self.targets() if any(map(each.matches, globs))}
        if self.file in covered:
            yield (self.file, *self.change())
        if not (self.script and covered):
            return
        if self._written is None:
            self._written = self.script.written_texts()
        for path in sorted(covered & self._written.keys()):
            how, text = self._written[path]
            before = None if self.off_disk else text_on_disk(path)
            if how == APPENDED and self.off_disk:
                before = ""  # The file exists, with text that is not known.
            yield path, before, ((before or "") if how == APPENDED else "") + clean(text)

    def change(self) -> tuple[str | None, str]:
        """The file's text before (None for a new file) and after."""
        if self._change is None:
            before = None if self.off_disk else text_on_disk(self.file)
            old, new = clean(self._text("old_string")), clean(self._text("new_string"))
            if self.tool == "Write":
                self._change = before, clean(self._text("content"))
            elif before and old and old in before:
                count = -1 if self.input.get("replace_all") else 1
                self._change = before, before.replace(old, new, count)
            else:
                self._change = old or None, new
        return self._change
