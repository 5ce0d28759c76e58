"""What `loads` says of the files that do not load at the start, and why."""

import pytest

from memtriage.app.budget import all_loads
from memtriage.claude import instructions, loading, subfolders
from memtriage.claude.loading import When
from memtriage.claude.locate import locate
from memtriage.claude.settings import managed_folder
from memtriage.memory.reader import read_memory
from support import memo, write


def reasons(store, when, start=""):
    memory = read_memory(locate(store.project / start))
    loads = (load for load, _ in all_loads(memory) if load.when is when)
    return {memory.places.name_of(load.path): load.why for load in loads}


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("@docs/gone.md", "docs/gone.md"),
        ("@gone/규칙.md.", "gone/규칙.md"),
        ("@gone.md를", "gone.md"),
        ("@notes.txt,", "notes.txt"),
        ("@package.json", "package.json"),
        ("@./Justfile", "Justfile"),
        ("@~/mine", "~/mine"),
        ("@src/gone.py", "src/gone.py"),
    ],
)
def test_an_import_of_a_missing_file(store, written, name):
    store.files({"CLAUDE.md": f"Read {written} first", "src/a.py": ""})
    assert reasons(store, When.NEVER) == {name: "imported by CLAUDE.md, but there is no such file"}


def test_what_is_not_meant_as_an_import(store):
    text = """Ask @alice, @docs, @john.doe, @김철수, bob@example.md at @example.org, @al@host.md.
Install @types/node, @scope/chart.js and @tsconfig/node20/tsconfig.json. Use @/lib and @/lib/a.ts.
Put @property, @app.patch, @app.route("/a.md") or @pytest.mark.env on it. @ @... `@gone.md`
@Makefile"""
    store.files({"CLAUDE.md": text, "types/a.ts": "", "docs/a.md": ""})
    store.files({"Makefile": "all:\n\t@./build.sh\n", "AGENTS.md": "@gone.md"})
    assert set(reasons(store, When.NEVER)) == {"AGENTS.md"}


@pytest.mark.parametrize(
    ("name", "tail"),
    [("Makefile", "."), ("a.txt", "),"), ("규칙.md", "를"), ("a.md", "。"), ("a.md", "'s")],
)
def test_an_import_that_runs_into_its_sentence(store, name, tail):
    store.files({"CLAUDE.md": f"Read @{name}{tail}", name: "Text"})
    why = f"imported by CLAUDE.md, but Claude Code takes the “{tail}” after it as part of the name"
    assert reasons(store, When.NEVER) == {name: why}
    store.files({"CLAUDE.local.md": f"@{name}"})
    assert not reasons(store, When.NEVER)


def test_an_import_of_a_folder(store):
    store.files({"CLAUDE.md": "Read @memory-bank/", "memory-bank/progress.md": "Done"})
    assert reasons(store, When.NEVER) == {
        "memory-bank": "imported by CLAUDE.md, but Claude Code imports no folder"
    }
    assert "memory-bank" in reasons(store, When.ON_REQUEST)


def test_the_instructions_of_subfolders_load_on_request(store):
    names = ["web/CLAUDE.local.md", "web/.claude/CLAUDE.md", "web/.claude/rules/a.md", "web/a.md"]
    names += ["api/깊은/AGENTS.md"]
    unseen = ["build/CLAUDE.md", "node_modules/a/CLAUDE.md"]
    store.files(dict.fromkeys([*names, *unseen, "web/AGENTS.md", "../out.md"], "- A rule"))
    store.files({"web/CLAUDE.md": "@a.md @gone.md @~/out.md", ".gitignore": "build/\n*.local.md"})
    found = reasons(store, When.ON_REQUEST)
    assert set(found) == {"web/CLAUDE.md", *names}
    assert found["web/CLAUDE.md"] == (
        "a subfolder's instructions; only when the agent reads a file in web/"
    )
    assert set(reasons(store, When.NEVER)) == {"web/AGENTS.md", "web/gone.md", "~/out.md"}
    assert set(reasons(store, When.ON_REQUEST, "api")) == {"api/깊은/AGENTS.md"}
    assert not reasons(store, When.AT_START)
    assert not store.memory().entries
    store.files({"CLAUDE.md": "- A rule"})
    assert reasons(store, When.NEVER)["api/깊은/AGENTS.md"] == "CLAUDE.md turns it off"


def test_subfolders_are_searched_outside_git_and_up_to_a_limit(store, monkeypatch):
    store.files({"../plain/a/CLAUDE.md": "- A rule", "../plain/a/b/CLAUDE.md": "- A rule"})
    assert set(reasons(store, When.ON_REQUEST, "../plain")) == {"a/CLAUDE.md", "a/b/CLAUDE.md"}
    monkeypatch.setattr(subfolders, "MAX_FOLDERS", 2)
    found = reasons(store, When.ON_REQUEST, "../plain")
    assert set(found) == {"a/CLAUDE.md", "~/code/plain"}
    assert "only the nearest 2 folders" in found["~/code/plain"]


def test_a_subfolder_cannot_make_memtriage_read_outside_the_repository(store, home, run):
    write(home, {"private/rules/a.md": "- Private"})
    store.files({"web/a.ts": ""})
    (store.project / "web/.claude").symlink_to(home / "private")
    (store.project / "web/CLAUDE.md").symlink_to(home / "private/rules/a.md")
    [file] = run("loads", "--json").json["files"]
    assert (file["tokens"], "a symlink leads out" in file["why"]) == (0, True)


@pytest.mark.parametrize("command", ["check", "list"])
def test_only_this_view_searches_the_project(shop, run, monkeypatch, command):
    shop.files({"CLAUDE.md": "@gone.md", ".claude/rules/a.md": "---\npaths: [a]\n---\n- A rule"})
    for name in ("folders_with_instructions", "matches_a_file"):
        monkeypatch.delattr(loading, name)
    monkeypatch.delattr(instructions, "failed_imports")
    assert run(command).err == ""


def test_rules_with_another_ending(store, home):
    names = [".claude/rules/c.mdc", ".claude/rules/UP.MD", "web/.claude/rules/deep/a.txt"]
    store.files(dict.fromkeys([*names, ".claude/rules/.gitkeep", ".claude/rules/b.txt"], "- X"))
    store.files({"CLAUDE.md": "@.claude/rules/b.txt"})
    write(home, {".claude/rules/u.mdc": "- X"})
    write(managed_folder(), {".claude/rules/m.mdc": "- X"})
    found = reasons(store, When.NEVER)
    assert {name.rpartition("/")[2] for name in found} == {
        *("c.mdc", "UP.MD", "a.txt", "u.mdc", "m.mdc")
    }
    assert set(found.values()) == {"only names that end in .md load"}


@pytest.mark.parametrize(
    ("glob", "matches"),
    [
        *((glob, True) for glob in ("web/**", "/web/**", "deep/**", "*.{js,ts}", "WEB/*/*.TS")),
        *((glob, False) for glob in ("api/**", "*.py", "./web/**", "/deep/**", "../*", "!*.md")),
        ("/", False),
        ("a" * 300, False),
    ],
)
def test_a_rule_whose_paths_match_nothing(store, glob, matches):
    store.files({".claude/rules/a.md": f'---\npaths: ["{glob}"]\n---\n- X', "web/deep/x.ts": ""})
    remark = "" if matches else "; no file here does yet"
    why = f"only with a file that matches {glob}{remark}"
    assert reasons(store, When.ON_REQUEST) == {".claude/rules/a.md": why}


def test_paths_start_from_the_folder_of_their_rule(store):
    rule = "---\npaths: [deep/*.ts]\n---\n- X"
    store.files({".claude/rules/a.md": rule, "web/.claude/rules/a.md": rule, "web/deep/x.ts": ""})
    store.files({".claude/rules/many.md": f'---\npaths: ["{"{a,b}" * 8}"]\n---\n- X'})
    found = reasons(store, When.ON_REQUEST)
    assert [name for name, why in found.items() if "yet" in why] == [".claude/rules/a.md"]


def whys(run):
    return [file["why"] for file in run("loads", "--json").json["files"]]


def test_memos_that_no_pointer_leads_to(store, run):
    write(store.folder, {f"{name}.md": memo("A fact.") for name in ("a", "named", "lost", "late")})
    store.files({"CLAUDE.md": "Read named.md"})
    assert "4 memos: read only when the agent follows a pointer" in whys(run)  # No index yet.
    store.memos({"MEMORY.md": "- [A](a.md)\n" + "- A fact\n" * 200 + "- [Late](late.md)\n"})
    assert {why for why in whys(run) if why[0].isdigit()} == {
        "2 memos: read only when the agent follows a pointer",
        "1 memo: no pointer leads to lost.md",
        "1 memo: only pointers below the cut-off lead to late.md",
    }
    assert "no pointer leads to lost.md" in run("loads").out.partition("Never loaded")[2]


def test_a_bank_that_no_pointer_leads_to(shop, run):
    shop.files({"memory-bank/progress.md": "Done"})
    assert "1 file: no pointer leads to the bank" in whys(run)
    shop.files({"CLAUDE.md": "Start in the Memory-Bank."})
    assert "1 file: read only when the agent follows a pointer" in whys(run)
