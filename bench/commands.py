"""The seconds of every command, in an order in which each finds what it needs."""

import shlex
import subprocess
from collections.abc import Iterator

from memtriage.claude.locate import project_key
from rig import Rig, Row
from stores import Writer, catch_all

# Without `demo` and `review`, which open the app and are timed among its actions.
COMMANDS = (
    "keys",
    "list",
    "check",
    "similar memo-00001.md",
    "judge --reader claude --dry-run",
    "projects",
    "loads",
    "add --rule 'Never run `npm install`, use `pnpm add`' --why 'It broke the lock file'",
    "move memo-00002.md archive",
    "undo",
    "redo",
    "drop memo-00003.md",
    "merge memo-00004.md memo-00005.md",
    "split debugging.md",
    "dismiss dead-link linking.md",
    "undismiss",
    "fix dead-link linking.md",
    "mark memo-00007.md original",
    "verify memo-00007.md --how 'Read it again'",
    "repeat pnpm.md",
    "promote pnpm.md",
    "hooks list",
    "hooks test",
    "hooks replay",
    "hooks install",
    "hooks doctor",
    "hooks edit pnpm.md --kind forbid-text --text yarn --path '*.sh' --blocks 'yarn add x'",
    "hooks export pnpm.md --share",
    "hooks remove pnpm.md",
    "hooks work",
    "skill",
    "work new ship --goal 'Ship the cart' --done 'The cart tests pass'",
    "work guard",
    "work log ship NOTE 'The cache hid the fault'",
    "work correct ship 'The proxy hid the fault'",
    "work context ship --next 'Run the tests'",
    "work list",
    "work tail ship",
    "work resume ship",
    "work lesson ship proxy --rule 'Bypass the proxy when a page looks old' --why 'It hid a fault'",
    "work close ship --anyway",
    "slim --to 60",
    "slim CLAUDE.md --bank Deploying --share",
    "history",
)


def _instructions() -> str:
    writer = Writer()
    blocks = (writer.block(writer.topic(), is_korean=False) for _ in range(60))
    return "# Shop\n\nRun the tests first.\n\n## Deploying\n\n" + "\n\n".join(blocks) + "\n"


def commands(rig: Rig) -> Iterator[Row]:
    for memos in rig.sizes:
        project = rig.scratch / f"project-{memos}"
        subprocess.run(["git", "init", "-q", project], env=rig.current.env, check=True)
        config = project.with_name(f"claude-{memos}")
        store = rig.copy(memos, config / "projects" / project_key(project) / "memory")
        for name, text in {
            "debugging.md": catch_all(Writer(), 10),
            "linking.md": "The ports are in [the table](ports.md).\n",
            "pnpm.md": "Never run `yarn add`, use `pnpm add`.\n",
        }.items():
            (store / name).write_text(text, encoding="utf-8")
        (project / "CLAUDE.md").write_text(_instructions(), encoding="utf-8")
        rig.current.use_config(config)
        rig.current.run(project, "list", is_cold=True)
        for command in COMMANDS:
            words = shlex.split(command)
            name = " ".join(words[: 2 if words[0] in ("hooks", "work", "slim") else 1])
            seconds = rig.current.run(project, *words).seconds
            yield Row(f"{name} at {memos:,}, warm, seconds", seconds)
        renamed = project.rename(project.with_name(f"renamed-{memos}"))
        seconds = rig.current.run(renamed, "relink", str(project)).seconds
        yield Row(f"relink at {memos:,}, cold, seconds", seconds)
