"""`memtriage loads` against the client. Each file has a mark, which is sent or is not."""

import json
import random
import shutil
from pathlib import Path

import pytest

from memtriage.app.budget import all_loads
from memtriage.claude.loading import When
from support import git, memo, write

INSTRUCTIONS = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"]
OTHERS = ["AGENTS.md", ".claude/AGENTS.md", ".claude/archive/old.md", "memory-bank/progress.md"]
RULES = ["plain.md", ".dot.md", ".hidden/in.md", "deep/규칙.md", "upper.MD", "text.txt"]
HEADERS = [
    *("", "paths: []", 'paths: ["**"]', "Paths: [src/**]", "metadata:\n  paths: [src/**]"),
    *("paths:\n  - src/**", 'paths: "*.py, *.ts"', 'paths: ["**", "a/*"]', 'paths: ["**/*"]'),
]
IMPORTS = [
    *("@{}", "See @{} first", "**@{}**", "- @./{}", "@{}#part", "Read @{}.", "(@{})", "a@{}"),
    *("`@{}`", "~~~\n@{}\n~~~", "```\n@{}\n```", "    @{}", "<!-- @{} -->", "> @{}", "# @{}"),
    *(
        "Read @{}, then go",
        "[@{}](https://example.com)",
        "_@{}_",
        "@{}。",
        "@{}를",
        "| a |\n| - |\n| @{} |",
    ),
]
ENDINGS = [".md", ".md", ".txt", "", ".json", ".png"]
EXCLUDES = ["**/plain.md", "**/deep/**", "CLAUDE.md", "**/.claude/{CLAUDE,AGENTS}.md", "**/i1*"]
MANAGED_SETTINGS = [
    "managed-settings.json",
    "managed-settings.d/10.json",
    "managed-settings.d/9.json",
]


class Layout:
    def __init__(self, project):
        self.project, self.marks = project, {}

    def mark(self, path):
        return self.marks.setdefault(path, f"mark-{len(self.marks):04}")

    def add(self, path, text="", header=""):
        mark = self.mark(path)
        header = f"---\n{header}\n---\n" if header else ""
        write(path.parent, {path.name: f"{header}{mark}\n\n{text}\n"})

    def outside(self, path):
        """Where a path lies outside the mount namespace."""
        is_managed = path.is_relative_to("/etc")
        return self.project.home.parent / path.relative_to("/") if is_managed else path.resolve()

    def compare(self, start=None, **variables):
        start = start or self.project.project
        files = self.project.memtriage("-C", str(start), "loads")["files"]
        said = {self.outside(Path(each["path"])) for each in files if each["loads"]}
        opening = self.project.converse(start=start, **variables).opening
        sent = {path.resolve() for path, mark in self.marks.items() if mark in opening}
        assert said == sent, (
            f"only said: {list(map(str, said - sent))}, only sent: {list(map(str, sent - said))}"
        )
        return sent


@pytest.fixture
def layout(project):
    made = Layout(project)
    made.add(project.memory().places.index)
    return made


@pytest.mark.parametrize("seed", range(18))
def test_a_generated_layout(project, layout, seed):
    chance = random.Random(seed)
    root, config = project.project, project.home / ".claude"
    start = project.start(["root", "subfolder", "worktree"][seed % 3])

    def add(path, header="", hops=0):
        lines = []
        for _ in range(chance.choice([0, 1, 2]) if hops < 2 else 0):
            name = f"{chance.choice(['', '', 'docs/', '../'])}i{len(layout.marks)}"
            name += chance.choice(ENDINGS)
            layout.add((path.parent / name).resolve())
            add((path.parent / name).resolve(), hops=hops + 1)
            lines.append(chance.choice(IMPORTS[:3] + IMPORTS).format(name))
        layout.add(path, "\n\nText.\n\n".join(lines), header)

    for folder in dict.fromkeys([project.home.parent, root, start]):
        for name in (INSTRUCTIONS if seed % 4 else []) + OTHERS:
            if chance.random() < 0.6:
                add(folder / name, hops=2 * (folder == project.home.parent))
        for name in chance.sample(RULES, 3):
            add(folder / ".claude/rules" / name, chance.choice(HEADERS), hops=1)
    add(config / "CLAUDE.md")
    add(config / "rules" / chance.choice(RULES), chance.choice(HEADERS))
    for file in (".claude/settings.json", ".claude/settings.local.json", config / "settings.json"):
        settings = {"claudeMdExcludes": chance.sample(EXCLUDES, chance.choice([0, 1]))}
        if chance.random() < 0.3:
            settings["autoMemoryEnabled"] = chance.random() < 0.5
        write(root, {str(file): json.dumps(settings)})
    if chance.random() < 0.5:
        record_answer(project, approved=chance.random() < 0.7)
    if seed >= 12:
        managed = project.managed_folder()
        add(managed / "CLAUDE.md", hops=1)
        add(managed / ".claude/rules" / chance.choice(RULES), chance.choice(HEADERS), hops=2)
        for name in chance.sample(MANAGED_SETTINGS, chance.choice([1, 2, 3])):
            settings = {"claudeMdExcludes": [chance.choice([*EXCLUDES, "**/CLAUDE.md"])]}
            if chance.random() < 0.6:
                settings["autoMemoryEnabled"] = chance.random() < 0.5
            if chance.random() < 0.6:
                settings["claudeMd"] = layout.mark(managed / name)
            write(managed, {name: json.dumps(settings)})
    assert layout.compare(start)


def record_answer(project, approved):
    """What the client writes when the user answers its question about outside imports."""
    answer = {
        "hasClaudeMdExternalIncludesApproved": approved,
        "hasClaudeMdExternalIncludesWarningShown": True,
    }
    write(project.home, {".claude.json": json.dumps({"projects": {str(project.project): answer}})})


@pytest.mark.parametrize("approved", [True, False])
@pytest.mark.parametrize("where", ["root", "subfolder", "worktree"])
def test_the_answer_about_outside_imports(project, layout, where, approved):
    start, outside = project.start(where), project.home / "team.md"
    layout.add(start / "CLAUDE.md", "@~/team.md")
    layout.add(start / ".claude/rules/a.md", "@~/rule.md")
    layout.add(project.home / "rule.md")
    layout.add(outside, "@more.md")
    layout.add(project.home / "more.md")
    record_answer(project, approved)
    assert (outside in layout.compare(start)) == approved


@pytest.mark.parametrize("approved", [True, False])
def test_managed_instructions_and_their_imports(project, layout, approved):
    managed = project.managed_folder()
    layout.add(managed / "CLAUDE.md", "@policy.md @~/team.md")
    for name in ("policy.md", "AGENTS.md", "rules/no.md", ".claude/CLAUDE.md", "CLAUDE.local.md"):
        layout.add(managed / name)
    for number, header in enumerate(HEADERS):
        layout.add(managed / f".claude/rules/r{number}.md", header=header)
    layout.add(project.home / "team.md")
    layout.add(project.project / "AGENTS.md")
    write(project.project, {".claude/settings.json": '{"claudeMdExcludes": ["/etc/**"]}'})
    record_answer(project, approved)
    assert managed / "CLAUDE.md" in layout.compare()


@pytest.mark.parametrize("wrong", [{}, {"cleanupPeriodDays": "30"}])
@pytest.mark.parametrize("name", MANAGED_SETTINGS[:2])
def test_managed_settings_override_the_projects(project, layout, name, wrong):
    managed = project.managed_folder()
    for folder in ("managed", "own"):
        layout.add(project.home / folder / "MEMORY.md")
    own = {"autoMemoryDirectory": "~/own", "claudeMd": layout.mark(project.project / "unused")}
    project.files({".claude/settings.local.json": json.dumps(own)})
    settings = {"autoMemoryDirectory": "~/managed", "claudeMd": layout.mark(managed / name)}
    write(managed, {name: json.dumps(settings | wrong)})
    assert layout.compare() == {project.home / "managed/MEMORY.md", managed / name}


def test_every_form_of_import_and_of_paths(project, layout):
    root = project.project
    names = [f"form{number}.md" for number in range(len(IMPORTS))]
    lines = [form.format(name) for form, name in zip(IMPORTS, names, strict=True)]
    others = ["Makefile", "a.txt", "a.png", "a.pdf", "a.toml", "a.mdc", "a.xyz", "../outside.md"]
    others += ["stop.txt", "stop.json", "stop"]
    lines += ["Read @stop.txt.", "Read @stop.json, then go", "Read @stop."]
    for name in names + others:
        layout.add((root / name).resolve())
    for hop in range(1, 7):
        layout.add(root / f"hop{hop}.md", f"@hop{hop + 1}.md")
    lines += [f"@{name}" for name in (*others[:-3], "hop1.md")]
    layout.add(root / "CLAUDE.md", "\n\nText.\n\n".join(lines))
    for number, header in enumerate(HEADERS):
        layout.add(root / f".claude/rules/r{number}.md", f"@../../r{number}.md", header)
        layout.add(root / f"r{number}.md")
    sent = layout.compare()
    assert (root / "hop4.md" in sent, root / "hop5.md" in sent) == (True, False)


@pytest.mark.parametrize("rival", ["excluded", "above", "symlink", "empty"])
def test_what_turns_agents_md_off(project, layout, rival):
    root = project.project
    layout.add(root / "AGENTS.md")
    layout.add(root / ".claude/AGENTS.md")
    if rival == "symlink":
        (root / "CLAUDE.md").symlink_to("AGENTS.md")
    elif rival == "empty":
        write(root, {"CLAUDE.md": ""})
    else:
        layout.add((project.home if rival == "above" else root) / "CLAUDE.md")
    if rival == "excluded":
        write(root, {".claude/settings.json": '{"claudeMdExcludes": ["**/CLAUDE.md"]}'})
    layout.compare()


@pytest.mark.parametrize(
    ("settings", "variable", "loads"),
    [
        ({}, "1", False),
        ({"autoMemoryEnabled": False}, "0", True),
        ({"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}, "", False),
        ({"autoMemoryEnabled": False, "cleanupPeriodDays": "30"}, "", True),
    ],
)
def test_what_switches_memory_off(project, layout, monkeypatch, settings, variable, loads):
    project.files({".claude/settings.json": json.dumps(settings)})
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY", variable)
    assert bool(layout.compare(CLAUDE_CODE_DISABLE_AUTO_MEMORY=variable)) == loads


@pytest.mark.parametrize("rival", ["", "CLAUDE.md", "web/CLAUDE.md", "web/deep/CLAUDE.local.md"])
def test_what_loads_when_the_agent_reads_a_file(project, layout, rival):
    root = project.project
    write(root, {"web/deep/x.ts": "x\n", ".gitignore": "CLAUDE.local.md\n"})
    for name in ("web/AGENTS.md", "web/.claude/AGENTS.md", "web/deep/AGENTS.md", rival or "a.md"):
        layout.add(root / name)
    for name in ("top.md", "../team.md", "web/.claude/rules/c.mdc", "web/.claude/rules/stop"):
        layout.add((root / name).resolve())
    layout.add(root / "web/.claude/rules/a.md", "@../../../top.md @~/team.md @gone.md @stop.")
    record_answer(project, approved=True)
    globs = ["deep/*.ts", "web/deep/*.ts", "./web/**", "/web/**", "deep/**", "WEB/*/*.TS", "!*.md"]
    for folder in (root, root / "web", project.home):
        for number, glob in enumerate(globs):
            layout.add(folder / f".claude/rules/r{number}.md", header=f'paths: ["{glob}"]')
    said = {
        load.path
        for load, _ in all_loads(project.memory())
        if load.when is not When.NEVER and not load.why.endswith("no file here does yet")
    }
    ending = project.converse(("Read", {"file_path": str(root / "web/deep/x.ts")})).ending
    assert said == {path for path, mark in layout.marks.items() if mark in ending}


def test_a_moved_worktree(project, layout):
    moved = Path(shutil.move(project.start("worktree"), project.home / "moved"))
    layout.add(moved / "CLAUDE.md")
    assert layout.compare(moved) == {moved / "CLAUDE.md"}


def test_a_worktree_inside_its_main_checkout(project, layout):
    tree = project.project / ".claude/worktrees/one"
    git(project.project, "worktree", "add", "-q", "--detach", str(tree))
    for name in (*INSTRUCTIONS, ".claude/rules/a.md"):
        layout.add(project.project / name)
        layout.add(tree / name)
    assert project.project / "CLAUDE.md" not in layout.compare(tree)


def test_a_missing_index(project):
    index = project.memory().places.index
    write(index.parent, {"a.md": memo("Use pnpm.", "mark-of-the-description")})
    layout = Layout(project)
    layout.marks[index] = "mark-of-the-description"
    assert layout.compare() == {index}
