import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from client import converse

from support import Store, git, write

SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"


@pytest.fixture(scope="session")
def program():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("The client may have no network but loopback. Run `make test-client`.", 2)
    packages = Path(os.environ["CLIENT_FOLDER"], "node_modules", "@anthropic-ai")
    return min(packages.glob("claude-code-linux-*/claude")).resolve()


class Project(Store):
    def __init__(self, home, program):
        super().__init__(home / "우리 shop")
        self.home, self.program = home, program
        self.launcher = []  # the words before each command
        self.files({"app/main.py": ""}).commit()
        for name in ("npm", "pnpm"):
            write(home, {f"bin/{name}": f'#!/bin/sh\necho "ran {name} $*"\n'})
            (home / "bin" / name).chmod(0o755)
        self.path = f"{home / 'bin'}:{SYSTEM_PATH}"
        assert not shutil.which("memtriage", path=self.path), "memtriage must be off PATH"

    def memtriage(self, *words):
        command = [*self.launcher, sys.executable, "-m", "memtriage", *words, "--json"]
        ran = subprocess.run(command, cwd=self.project, capture_output=True, text=True)
        assert ran.returncode in (0, 1), ran.stderr
        return json.loads(ran.stdout)

    def managed_folder(self):
        """From now on, each command has a mount namespace in which /etc is a scratch folder."""
        etc = self.home.parent / "etc"
        (etc / "claude-code").mkdir(parents=True)
        script = 'mount --bind "$0" /etc && exec "$@"'
        self.launcher = ["unshare", "--mount", "--propagation", "private", "sh", "-c", script, etc]
        return etc / "claude-code"

    def start(self, where):
        if where == "worktree":
            git(self.project, "worktree", "add", "-q", "--detach", str(self.home / "다른 tree"))
            return self.home / "다른 tree"
        return self.project / "app" if where == "subfolder" else self.project

    def converse(self, *calls, start=None, skill=None, **variables):
        start = start or self.project
        command = [*self.launcher, self.program]
        return converse(command, self.home, self.path, start, calls, variables, skill)


@pytest.fixture
def project(program, tmp_path, monkeypatch):
    home = tmp_path.resolve() / "내 home"
    for name in list(os.environ):
        if name.startswith(("CLAUDE", "XDG_", "GIT_", "MEMTRIAGE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    return Project(home, program)
