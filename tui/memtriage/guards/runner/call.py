"""Read the event that the hook receives, and work out what a tool call would change."""

from __future__ import annotations

import json
import os
import re

from .errors import Problem
from .events import (
    AFTER_FAILURE,
    BEFORE_TOOL,
    BRANCH,
    EARLIER,
    FAILED,
    FILE_TOOLS,
    MONITOR,
    SHELL_TOOLS,
    judged_tools,
)
from .paths import APPENDED, WRITTEN, absolute, has_own_guards, matches_name, project_folder
from .text import clean, text_on_disk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import Any

    from .conversation import Marks
    from .rule import BaseRule
    from .script import Script
    from .shell import Command
    from .targets import Target

OFF_DISK = "memtriage_off_disk"  # in a call: what the files hold now says nothing about it
TASK_VARIABLE = "MEMTRIAGE_TASK"  # the folder name of the task that the agent was started for
EXAMPLE_TASK = "my-task"  # in its place, for a call that is off disk
# Besides these, a field holds a path if its name has "path" in it.
_PATH_FIELDS = {"file", "files", "filename", "dir", "directory", "folder", "source", "destination"}


class Call:
    """A call, read once for all the rules, and only as far as they ask."""

    def __init__(self, data: Any, marks: Marks | None = None) -> None:
        if not isinstance(data, dict) or not isinstance(data.get("tool_input", {}), dict):
            raise Problem("the hook's input is not a tool call")
        self._data, self._marks = data, marks
        self.event = str(data.get("hook_event_name") or BEFORE_TOOL)
        self.tool, self.input = str(data.get("tool_name") or ""), data.get("tool_input", {})
        self.is_file_tool = self.tool in FILE_TOOLS
        self.agent = str(data.get("agent_id") or "")
        self.has_failed = self.event == AFTER_FAILURE or bool(data.get(FAILED))
        self.is_kept_going = bool(data.get("stop_hook_active"))
        self.last_message = str(data.get("last_assistant_message") or "")
        self.off_disk, self.given_branch = bool(data.get(OFF_DISK)), str(data.get(BRANCH) or "")
        self.folder = absolute(str(data.get("cwd") or os.getcwd()), "/")
        self.project = absolute(project_folder(self.folder), self.folder)
        self.file = ""
        self.script: Script | None = None
        self._is_root: bool | None = None
        self._targets: dict[tuple[str, ...], list[Target]] = {}
        self._changed_by: dict[Target, list[Command]] = {}
        self._change: tuple[str | None, str] | None = None
        self._written: dict[str, tuple[str, str]] | None = None
        self._outputs: list[str] | None = None
        if self.tool in (*SHELL_TOOLS, MONITOR):
            self.script = self._read_script(self._text("command"))
        elif self.tool in ("Write", "Edit") and self._text("file_path"):
            self.file = absolute(self._text("file_path"), self.folder)

    def _text(self, key: str) -> str:
        value = self.input.get(key, "")
        if not isinstance(value, str):
            raise Problem(f"the call's {key} is not text")
        return value

    def _read_script(self, text: str) -> Script:
        from .script import Script

        return Script(text, self.folder, self.tool == "PowerShell")

    @property
    def marks(self) -> Marks:
        if self._marks is None:
            from .conversation import Marks, StoredMarks

            session = str(self._data.get("session_id") or "")
            self._marks = Marks() if self.off_disk else StoredMarks(session)
        return self._marks

    def earlier_calls(self) -> list[Call]:
        """Those that an example says have run before it."""
        calls = self._data.get(EARLIER, []) if self.off_disk else []
        return [Call(data, self.marks) for data in calls]

    def is_by(self, rule: BaseRule) -> bool:
        """Whether this is one of the tools that the rule is about."""
        globs = judged_tools(rule)
        if self.tool in globs or (self.tool == MONITOR and "Bash" in globs):
            return True
        return bool(rule.tools) and any(matches_name(glob, self.tool) for glob in globs)

    def is_understood(self, rule: BaseRule) -> bool:
        """Whether the rule can go by what the call runs or writes, and not by its raw fields."""
        return bool(self.script or self.file) and not rule.fields

    def script_for(self, rule: BaseRule) -> Script | None:
        """Another tool's command line is in the fields that the rule names, or in `command`."""
        if self.is_understood(rule):
            return self.script
        return self._read_script("\n".join(self.field_texts(rule.fields or ("command",))))

    def field_texts(self, fields: Sequence[str]) -> list[str]:
        """The values of the named input fields at any depth, or of all but the replaced text."""
        return [
            text
            for names, text in _values(self.input, ())
            if (_is_named(names, fields) if fields else names != ("old_string",))
        ]

    def outputs(self) -> list[str]:
        """What the tool has printed or returned, without the codes that colour it."""
        if self._outputs is None:
            results = [self._data[key] for key in ("tool_response", "error") if key in self._data]
            self._outputs = [
                re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text) if "\x1b" in text else text
                for _, text in _values(results, (), only_texts=True)
            ]
        return self._outputs

    def target_at(self, path: str, folder: str, how: str = WRITTEN) -> Target:
        from .targets import Target

        if self._is_root is None:
            self._is_root = self.off_disk or has_own_guards(self.project)
        return Target(absolute(path, folder), how, self.project, self._is_root)

    def targets(self, fields: tuple[str, ...] = ()) -> list[Target]:
        """The paths that it changes or, for a tool that is not understood, those in its input."""
        if fields not in self._targets:
            changes: dict[tuple[str, str], list[Command]] = {}
            if self.script and not fields:
                for path, how, command, _ in self.script.changes():
                    changes.setdefault((path, how), []).append(command)
            else:
                paths = self.field_texts(fields) if fields else self._paths_in_input()
                changes = {(path, WRITTEN): [] for path in paths if path}
            found = {self.target_at(p, self.folder, how): by for (p, how), by in changes.items()}
            self._changed_by.update(found)
            self._targets[fields] = list(found)
        return self._targets[fields]

    def _paths_in_input(self) -> list[str]:
        if self.file:
            return [self.file]
        values = ((names[-1].lower(), text) for names, text in _values(self.input, (), True))
        return [text for name, text in values if "path" in name or name in _PATH_FIELDS]

    def commands_that_change(self, target: Target) -> Sequence[Command]:
        return self._changed_by[target]

    def rewrites(self, target: Target, glob: str) -> bool:
        """Whether a file that the glob covers would no longer begin with what it holds."""
        if target.how == APPENDED:
            return False
        if not target.matches(glob):
            return target.removes_file_of(glob)
        if self.file:
            before, after = self._file_change()
            return not after.startswith(before or "")
        return self.off_disk or os.path.isfile(target.paths[0]) or target.removes_file_of(glob)

    def _is_other_task(self, name: str) -> bool:
        from .targets import task_name

        own = EXAMPLE_TASK if self.off_disk else task_name(os.environ.get(TASK_VARIABLE, ""))
        return bool(own) and task_name(name) not in ("", own)

    def is_in_other_task(self, target: Target, roots: Sequence[str]) -> bool:
        names = (name for root in roots for name in target.tasks(root, self.off_disk))
        return any(map(self._is_other_task, names))

    def changes_other_task(self) -> bool:
        """Whether it tells `memtriage work` to change a task that is not the agent's own."""
        if not self.script:
            return False
        from .effects import changed_task

        names = (changed_task(run) for run, _ in self.script.runs)
        return any(map(self._is_other_task, filter(None, names)))

    def text_change(self, target: Target) -> tuple[str | None, str] | None:
        """The text of a file that it writes, before (None for a new file) and after.

        After a shell command, the text holds UNKNOWN where the command line does not show it.
        """
        if not self.script:
            return self._file_change()
        if self._written is None:
            self._written = self.script.written_texts()
        if target.paths[0] not in self._written:
            return None
        how, text = self._written[target.paths[0]]
        before = None if self.off_disk else text_on_disk(target.paths[0])
        if how == APPENDED and self.off_disk:
            before = ""  # The file exists, with text that is not known.
        return before, ((before or "") if how == APPENDED else "") + clean(text)

    def _file_change(self) -> tuple[str | None, str]:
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


def _values(
    value: Any, names: tuple[str, ...], only_texts: bool = False
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each plain value in JSON data as text, with the names of the fields around it."""
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _values(each, (*names, name), only_texts)
    elif isinstance(value, list):
        for each in value:
            yield from _values(each, names, only_texts)
    elif isinstance(value, str):
        yield names, clean(value)
    elif not only_texts:
        yield names, json.dumps(value)


def _is_named(names: tuple[str, ...], fields: Sequence[str]) -> bool:
    """A nested field goes by its own name, by that of a field around it, or by `outer.inner`."""
    return any(f".{field}." in f".{'.'.join(names)}." for field in fields)
