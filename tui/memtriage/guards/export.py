"""Turn a rule about the text of files into a test that runs without memtriage."""

import inspect
from pathlib import Path

from memtriage.base.errors import Refusal
from memtriage.guards.rule import Rule, RuleKind
from memtriage.guards.runner import paths, text
from memtriage.guards.trial import verdicts

_HEAD = '''"""Holds this project's files to one rule. Made by memtriage, and needs only Python 3.9.

pytest collects it. As a script it checks the files that are named, or else all of them.
"""

import os
import re
import subprocess
import sys
from pathlib import Path
'''

_CHECK = '''
HERE = Path(__file__).resolve()
ROOT = next(folder.parent for folder in HERE.parents if folder.name == "tests")
INSTALLED = {"node_modules", ".venv", "venv"}


def git_files(*options: str) -> list[str]:
    command = ["git", "ls-files", "-z", "--others", "--exclude-standard", *options]
    return os.fsdecode(subprocess.check_output(command, cwd=ROOT)).split("\\0")


def is_in_git() -> bool:
    if (ROOT / ".git").exists():
        return True
    is_nested = any((folder / ".git").exists() for folder in ROOT.parents)
    return is_nested and subprocess.call(["git", "check-ignore", "-q", "."], cwd=ROOT) == 1


def project_files() -> list[str]:
    """All that git does not ignore, and the ignored files that the rule names, such as .env."""
    if not is_in_git():
        paths = (path.relative_to(ROOT) for path in ROOT.rglob("*"))
        return [path.as_posix() for path in paths if not INSTALLED.intersection(path.parts)]
    globs = [each.removeprefix("./") for glob in RULE["paths"] for each in alternatives(glob)]
    names = [glob.rpartition("/")[2] for glob in globs]
    ignored = [
        path
        for path in git_files("--ignored", "--directory")
        if any(name[:1] != "*" and matches_name(name, path.rpartition("/")[2]) for name in names)
    ]
    return [*git_files("--cached"), *ignored, *(glob.lstrip("/") for glob in globs)]


def faulty_lines(name: str, text: str) -> list[int]:
    wanted = composed(RULE["text"])
    excuses = [composed(excuse) for excuse in RULE["unless"]]
    is_by_line = RULE["kind"] == "forbid-text" and not RULE["whole_file"]
    if not is_by_line or ("\\n" in wanted and not RULE["is_regex"]):
        if any(excuse in text for excuse in excuses):
            return []
    if RULE["is_regex"] and not RULE["whole_file"]:
        if RULE["kind"] == "forbid-text":
            text = with_values_joined(text, name, wanted)
        lines = enumerate(text.removesuffix("\\n").split("\\n"), 1)
        found = [number for number, line in lines if re.search(wanted, line)]
    else:
        pattern = wanted if RULE["is_regex"] else re.escape(wanted)
        starts = [match.start() for match in re.finditer(pattern, text, re.MULTILINE)]
        found = sorted({text.count("\\n", 0, start) + 1 for start in starts})
    if RULE["kind"] == "require-text":
        return [] if found else [1]
    texts = text.split("\\n")
    return [line for line in found if not any(excuse in texts[line - 1] for excuse in excuses)]


def faults(names: list[str]) -> list[str]:
    named = {Path(name).resolve() for name in names}
    found = []
    for name in sorted(set(project_files())):
        path = ROOT / name
        if not any(matches_glob(glob, name) for glob in RULE["paths"]):
            continue
        if any(matches_glob(glob, name) for glob in RULE["except_paths"]):
            continue
        if path == HERE or path.is_symlink() or not path.is_file() or (named and path not in named):
            continue
        text = clean(path.read_bytes().decode("utf-8", "replace"))
        if "\\0" not in text:
            found += [f"{name}:{line}: {RULE['message']}" for line in faulty_lines(name, text)]
    return found


def test_files_keep_the_rule() -> None:
    found = faults([])
    assert not found, "\\n".join(found)
'''

_TAIL = """
if __name__ == "__main__":
    report = faults(sys.argv[1:])
    sys.stdout.buffer.write("".join(f"{line}\\n" for line in report).encode("utf-8", "replace"))
    sys.exit(1 if report else 0)
"""

# The runner's own code, so that the check and the hook agree on globs and on lines.
_SHARED = (
    paths.matches_glob,
    paths.matches_name,
    paths.alternatives,
    paths.folded,
    text.clean,
    text.composed,
    text.with_values_joined,
)


def check_source(rule: Rule) -> str:
    """The text of tests/test_guard_NAME.py."""
    if rule.kind not in (RuleKind.FORBID_TEXT, RuleKind.REQUIRE_TEXT):
        raise Refusal(f"Only a rule about the text of files can be a test; this is {rule.kind}.")
    if rule.branches or rule.tools or rule.fields or rule.after or rule.also:
        raise Refusal(
            "A test sees only the text of files, and this rule also depends on a branch, "
            "a tool, an earlier command or a further rule."
        )
    if any(glob.startswith("~") for glob in rule.paths):
        raise Refusal("A test sees only the project's files, and this rule names a home folder.")
    verdicts([rule], [], Path())  # refuses a rule that is incomplete or has a bad pattern
    message = " ".join(rule.message().splitlines())
    fields = {
        "kind": rule.kind.value,
        "paths": [glob.strip() for glob in rule.paths if glob.strip()],
        "text": rule.text,
        "is_regex": rule.is_regex,
        "whole_file": rule.whole_file,
        "unless": [excuse.strip() for excuse in rule.unless if excuse.strip()],
        "except_paths": [glob.strip() for glob in rule.except_paths if glob.strip()],
        "message": message,
    }
    literal = "".join(f'    "{key}": {value!r},\n' for key, value in fields.items())
    shared = "\n\n".join(inspect.getsource(function) for function in _SHARED)
    return f"{_HEAD}\nRULE = {{\n{literal}}}\n{_CHECK}\n\n{shared}\n{_TAIL}"
