"""Record what release 0.1.0 stores, for tests/test_released_data.py.

Usage: python tests/record_released.py PATH/TO/RELEASED/bin/memtriage
"""

import hashlib
import json
import os
import pty
import re
import select
import subprocess
import sys
import tempfile
from pathlib import Path

RECORDING = Path(__file__).with_name("released") / "0.1.0.json"
RUNNER = Path(__file__).with_name("guards") / "one_file_runner/runner.txt"

CONFIG = """version = 1
theme = "light"

[keys]
move = "M"

[thresholds]
idle_days = 45

[work]
folders = ["jobs"]
"""
LESSONS = {
    "pnpm": "Never run `npm install`, use `pnpm add`.\n\n**Why:** a second lockfile broke CI.",
    "force": "No `git push --force`.\n\n**Why:** it erased a commit.",
    "reset": "No `git reset --hard`.\n\n**Why:** an afternoon of work was lost.",
    "yarn": "Never run `yarn add`, use `pnpm add`.\n\n**Why:** the registry mirror refuses it.",
    "care": "Always be careful.",
    "sale": "봄 할인 배너는 첫 화면에 둔다.\n\n**Why:** 방문자가 가장 많다.",
    "cdn": "Purge the CDN after replacing a photo.\n\n**Why:** the edge caches it for a year.",
    "fax": "Orders from the warehouse arrive by fax.",
    "ports": "The preview listens on port 4100. See [the list](gone.md).",
    "fonts": "Fonts are served by the shop itself. See [the licence](missing.md).",
}


def memory_folder(home):
    return home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(home / "shop")) / "memory"


def placeholders(home):
    """Under its placeholder, each text that depends on the home folder or is too long to repeat."""
    runner = RUNNER.read_text("utf-8")

    def key(path):
        return hashlib.sha256(os.fsencode(path)).hexdigest()[:16]

    return {
        "<RUNNER>": runner,
        "<RUNNER_AS_JSON>": json.dumps(runner),
        "<TASK_KEY>": key(home / "shop/jobs/totals"),
        "<STORE_KEY>": key(memory_folder(home)),
        "<PROJECT_KEY>": key(home / "shop"),
        "<PROJECT_FOLDER>": memory_folder(home).parent.name,
        "<HOME>": str(home),
    }


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def use(program, home):
    project, memory = home / "shop", memory_folder(home)
    how = {"cwd": project, "env": {"HOME": str(home), "PATH": os.defpath, "LANG": "C.UTF-8"}}

    def run(line):
        subprocess.run([program, *line.split()], check=True, **how)

    def review_until(name, keys):
        terminal, other_end = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), other_end)
        with subprocess.Popen([program, "review"], **streams, **how) as app:
            for key in keys * 40:
                while select.select([terminal], [], [], 1)[0]:
                    os.read(terminal, 65536)
                if any(home.rglob(name)):
                    break
                os.write(terminal, key.encode())
            app.kill()
        assert any(home.rglob(name)), f"the review did not write {name}"

    write(home / ".config/memtriage/config.toml", CONFIG)
    write(project / "README.md", "# Shop\n")
    subprocess.run(["git", "init", "-q"], check=True, **how)
    for name, text in LESSONS.items():
        header = f"name: {name}\ndescription: {text.splitlines()[0].split('. ')[0]}"
        write(memory / f"{name}.md", f"---\n{header}\n---\n\n{text}\n")
    pointers = [f"- [{name}]({name}.md) — my words on {name}\n" for name in LESSONS]
    write(memory / "MEMORY.md", "".join(["# Memory\n\n", *pointers]))

    run("repeat pnpm.md")
    run("promote pnpm.md force.md reset.md yarn.md")
    for name, scope in (("pnpm", "personal"), ("force", "team"), ("reset", "all")):
        run(f"hooks install {name}.md --scope {scope} --share")
    run("dismiss over-general care.md")
    run("move sale.md archive")
    run("work new Totals --goal Totals --done pytest")
    run("work log totals NOTE Started")
    review_until("reviewed.json", "s")
    write(memory / "cdn.md", (memory / "cdn.md").read_text("utf-8").replace("year", "month"))
    review_until("cleanup.json", "s\r")
    for line in ("drop fax.md", "undo", "redo", "mark fonts.md original", "undo"):
        run(line)


def record(program):
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder).resolve()
        use(program, home)
        files = {
            path.relative_to(home).as_posix(): path.read_bytes().decode()
            for path in sorted(home.rglob("*"))
            if path.is_file()
            and not {"__pycache__", "memtriage-guard"} & set(path.parts)
            and (".git" not in path.parts or path.name == "exclude")
        }
        text = json.dumps(files, indent=1, ensure_ascii=False)
        for placeholder, name in placeholders(home).items():
            text = text.replace(json.dumps(name, ensure_ascii=False)[1:-1], placeholder)
    write(RECORDING, text + "\n")


if __name__ == "__main__":
    record(os.path.abspath(sys.argv[1]))
