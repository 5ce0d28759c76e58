"""What the quick commands and the app's first screen leave unloaded."""

import ast
import subprocess
import sys
from importlib import import_module
from inspect import isfunction
from pathlib import Path

import pytest

import memtriage

ONLY_FOR_CHANGES_OR_A_READER = {
    "fastjsonschema",
    "filelock",
    "rapidfuzz",
    "memtriage.changes.planner",
    "memtriage.guards.doctor",
    "memtriage.journal.journal",
    "memtriage.judge.reading.prompt",
}
PRINT_MODULES = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"


def modules_after(code, *arguments):
    command = [sys.executable, "-c", f"{PRINT_MODULES}; {code}", *arguments]
    return set(subprocess.run(command, capture_output=True, text=True).stderr.split())


@pytest.mark.parametrize("command", ["list", "check"])
def test_reading_commands_leave_the_heavy_modules_unloaded(store, run, command):
    store.memos({"MEMORY.md": "- [Tabs](tabs.md)\n", "tabs.md": "Indent with tabs.\n"})
    run("list")  # The first look at a store writes its snapshot.
    loaded = modules_after("from memtriage.cli import main; main()", "-C", store.project, command)
    assert "memtriage.judge.guesses.perishable" in loaded
    assert not loaded & {*ONLY_FOR_CHANGES_OR_A_READER, "importlib.metadata", "pydantic", "textual"}


def test_listing_an_index_of_pointers_needs_no_markdown_parser(store):
    memo = "Use tabs. " * 60 + "\n\n```\nx\n```\n\nSee [[tabs]].\n"
    store.memos({"MEMORY.md": "# Memory\n\n- [Tabs](tabs.md)\n", "tabs.md": memo})
    loaded = modules_after("from memtriage.cli import main; main()", "-C", store.project, "list")
    assert "memtriage.judge.guesses.placement.propose" in loaded
    assert not loaded & {"markdown_it", "memtriage.journal.history"}


def test_the_app_starts_without_its_flows_and_the_checks():
    loaded = modules_after("import memtriage.ui.app")
    assert "memtriage.ui.screens.main_screen" in loaded
    assert not loaded & {*ONLY_FOR_CHANGES_OR_A_READER, "memtriage.checks.registry"}
    assert not loaded & {"markdown_it", "yaml", "watchfiles"}
    assert not [name for name in loaded if name.startswith("memtriage.ui.flows.")]


def test_each_deferred_module_is_the_one_that_mypy_sees_and_gives_only_what_is_called():
    seen = 0
    for path in Path(memtriage.__file__).parent.rglob("*.py"):
        tree = ast.parse(path.read_text("utf-8"))
        for block in tree.body:
            if not (isinstance(block, ast.If) and ast.unparse(block.test) == "TYPE_CHECKING"):
                continue
            imported = {
                name.asname or name.name: f"{getattr(line, 'module', '')}.{name.name}".lstrip(".")
                for line in block.body
                for name in getattr(line, "names", ())
            }
            lines = [line for line in block.orelse if " = deferred(" in ast.unparse(line)]
            deferred = {line.targets[0].id: line.value.args[0].value for line in lines}
            assert deferred.items() <= imported.items(), path
            seen += len(deferred)
            called = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
            for node in attributes_outside(tree, block):
                if node.value.id in deferred and node not in called:
                    value = getattr(import_module(deferred[node.value.id]), node.attr)
                    assert isfunction(value), (path, node.lineno)
    assert seen


def attributes_outside(tree, block):
    nodes = (node for part in tree.body if part is not block for node in ast.walk(part))
    return [n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.value, ast.Name)]
