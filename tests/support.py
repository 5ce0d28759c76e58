"""Small stores for tests."""

import json
import multiprocessing
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from memtriage.claude.locate import locate
from memtriage.memory.reader import read_memory


def memo(body, description="", name="", **metadata):
    """A memo in Claude Code's own format."""
    head = [f"name: {name}"] if name else []
    if description:
        head.append(f"description: {json.dumps(description, ensure_ascii=False)}")
    head += ["metadata:", *(f"  {k}: {v}" for k, v in ({"type": "feedback"} | metadata).items())]
    return "---\n" + "\n".join(head) + f"\n---\n\n{body.strip()}\n"


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())


def git(folder, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", "-C", str(folder), *identity, *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def tree(*folders):
    """Every file's bytes and every folder, to compare before and after."""
    return {
        path: path.read_bytes() if path.is_file() else None
        for folder in folders
        for path in folder.rglob("*")
        if ".git" not in path.parts
    }


class Store:
    """A git project and its private memory, where Claude Code would keep it."""

    def __init__(self, project):
        project.mkdir(parents=True)
        git(project, "init", "-q")
        self.project = project
        self.folder = locate(project).memory
        self.folder.mkdir(parents=True)

    def memos(self, files):
        """Write memos and, unless MEMORY.md is among them, a pointer to each."""
        write(self.folder, files)
        if "MEMORY.md" not in files:
            with (self.folder / "MEMORY.md").open("a", encoding="utf-8", newline="") as index:
                index.writelines(f"- [{Path(name).stem}]({name})\n" for name in files)
        return self

    def files(self, files):
        write(self.project, files)
        return self

    def commit(self, message="work"):
        git(self.project, "add", "-A")
        git(self.project, "commit", "-qm", message, "--allow-empty")

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def memory(self):
        return read_memory(locate(self.project))

    def tree(self):
        return tree(self.folder, self.project)


class Ran(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def transcript(store, session, calls, days_ago=1):
    """Append tool calls to a conversation's transcript, as the client writes them."""
    stamp = (datetime.now(UTC) - timedelta(days=days_ago)).isoformat()
    path = store.folder.parent / f"{session}.jsonl"
    with path.open("a", encoding="utf-8") as file:
        for tool, given in calls:
            use = {
                "type": "tool_use",
                "id": f"{session}{file.tell()}",
                "name": tool,
                "input": given,
            }
            line = {"type": "assistant", "message": {"content": [use]}, "timestamp": stamp}
            print(json.dumps(line | {"sessionId": session, "cwd": str(store.project)}), file=file)
    return path


def start_script(script, **names):
    """Run Python code in another process. Where that is a fork, it need not import again."""
    process = multiprocessing.Process(target=exec, args=(script, names))
    process.start()
    return process


def exit_code(process):
    process.join()
    return process.exitcode
