"""What loads at the start. tests_client/test_loads.py compares the same model with the client."""

import json
from pathlib import Path

import pytest

from driving import driving
from memtriage.claude.locate import locate
from memtriage.claude.settings import managed_folder
from support import git, memo, write


@pytest.fixture
def loads(run):
    def by_name(*words):
        files = run(*words, "loads", "--json").json["files"]
        assert all(list(each) == ["path", "tokens", "loads", "why"] for each in files)
        return {Path(each["path"]).name: each for each in files}

    return by_name


def loaded(files):
    return {name for name, each in files.items() if each["loads"]}


def settings(**values):
    return json.dumps(values)


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_imports_load_any_text_file_but_none_from_code(store, loads, start, newline):
    text = "@notes.txt **@규칙.md** @Makefile\n\n~~~\n@a.md\n~~~\n\n    @b.md\n\n<!-- @c.md -->"
    names = ["notes.txt", "규칙.md", "Makefile", "a.md", "b.md", "c.md"]
    store.files(dict.fromkeys(names, "- Be brief\n"))
    store.files({"CLAUDE.md": start + text.replace("\n", newline)})
    assert loaded(loads()) == {"CLAUDE.md", *names[:3]}
    assert {path.name for path in store.memory().rule_files} == {"CLAUDE.md", "규칙.md"}


def test_imports_end_after_four_hops_and_survive_a_circle(store, loads):
    store.files({"CLAUDE.md": "@1.md", **{f"{n}.md": f"@CLAUDE.md @{n + 1}.md" for n in range(7)}})
    files = loads()
    assert loaded(files) == {"CLAUDE.md", "1.md", "2.md", "3.md", "4.md"}
    assert "4 hops" in files["5.md"]["why"]


def test_a_repository_cannot_make_memtriage_read_a_file_outside_it(store, loads):
    store.files({"CLAUDE.md": "@../private.md", "../private.md": "- A private rule"})
    outside = loads()["private.md"]
    assert (outside["loads"], outside["tokens"]) == (False, 0)
    assert "approve" in outside["why"]


def test_managed_rules_load_and_managed_imports_need_approval(store, loads):
    files = {"CLAUDE.md": "@policy.md", "policy.md": "- Sign", ".claude/rules/org.md": "- Test"}
    files["managed-settings.json"] = settings(claudeMd="Be brief", cleanupPeriodDays="30")
    write(managed_folder(), files)
    assert loaded(loads()) == {"CLAUDE.md", "org.md", "managed-settings.json"}
    assert "approve" in loads()["policy.md"]["why"]
    assert not store.memory().documents


@pytest.mark.parametrize("approved", [True, False])
def test_the_users_answer_about_outside_imports_counts(store, loads, run, home, approved):
    store.files({"CLAUDE.md": "@../team.md", "../team.md": "- Sign commits\n\n@more.md"})
    store.files({"../more.md": "- Be brief", "src/a.py": ""})
    answer = {
        "hasClaudeMdExternalIncludesApproved": approved,
        "hasClaudeMdExternalIncludesWarningShown": True,
    }
    write(home, {".claude.json": settings(projects={str(store.project): answer})})
    files = loads("-C", "src")
    assert loaded(files) == ({"CLAUDE.md", "team.md", "more.md"} if approved else {"CLAUDE.md"})
    assert ("have approved" if approved else "have declined") in files["team.md"]["why"]
    assert bool(files["team.md"]["tokens"]) == approved
    assert {path.name for path in store.memory().rule_files} == {"CLAUDE.md"}


@pytest.mark.parametrize(
    ("header", "always"),
    [
        ("paths: []", True),
        ('paths: ["**"]', True),
        ("Paths: [src/**]", True),
        ("metadata:\n  paths: [src/**]", True),
        ("paths:\n  - src/**", False),
    ],
)
def test_paths_that_do_not_limit_a_rule(store, loads, header, always):
    store.files({".claude/rules/a.md": f"---\n{header}\n---\n<!-- a note -->\nUse tabs"})
    assert (loads()["a.md"]["loads"], loads()["a.md"]["tokens"]) == (always, 2)


def test_rules_of_parent_folders_and_with_a_dot_are_entries(store, loads):
    store.files({"../.claude/rules/up.md": "- Sign commits", ".claude/rules/.dot.md": "- Use tabs"})
    store.files({".claude/AGENTS.md": "- Be brief", ".claude/archive/old.md": "- Old"})
    assert loaded(loads()) == {"up.md", ".dot.md", "AGENTS.md"}
    store.files({"CLAUDE.local.md": "- Mine"})
    assert loads()["AGENTS.md"]["why"] == "CLAUDE.local.md turns it off"
    assert {p.name for p in store.memory().rule_files} == {"up.md", ".dot.md", "CLAUDE.local.md"}


def test_excludes_add_up_and_spare_managed_instructions(store, home, loads):
    store.files({f".claude/rules/{name}.md": "- A rule" for name in "abcd"})
    store.files({".claude/settings.json": settings(claudeMdExcludes=["**/{a,b}.md", "d.md"])})
    write(home, {".claude/settings.json": settings(claudeMdExcludes=["**/c.*", "**/CLAUDE.md"])})
    write(
        managed_folder(),
        {"CLAUDE.md": "- Policy", "managed-settings.json": settings(claudeMd="Hi")},
    )
    assert loaded(loads()) == {"d.md", "CLAUDE.md", "managed-settings.json"}
    assert {path.name for path in store.memory().rule_files} == {"d.md"}


def test_managed_settings_override_all_others(shop, home, loads):
    mine = settings(autoMemoryEnabled=True, autoMemoryDirectory="~/mine")
    shop.files({".claude/settings.local.json": mine})
    theirs = settings(autoMemoryEnabled=False, autoMemoryDirectory="~/theirs")
    write(managed_folder(), {"managed-settings.json": theirs})
    write(home, {"theirs/MEMORY.md": "- A fact"})
    assert locate(shop.project).memory == home / "theirs"
    assert "managed-settings.json" in loads()["MEMORY.md"]["why"]
    assert not loaded(loads())


def test_the_index_counts_up_to_its_cut_off(store, loads):
    store.memos({"MEMORY.md": "- abcde\n" * 230})
    index = loads()["MEMORY.md"]
    assert index["tokens"] == 400
    assert "line 201, which leaves out 30 lines" in index["why"]


def test_a_missing_index_is_counted_as_the_client_would_write_it(store, loads):
    assert loads() == {}
    write(store.memory().places.memory, {"a.md": memo("Use pnpm.", "배포 규칙" * 10)})
    assert loads()["MEMORY.md"]["loads"]
    assert loads()["MEMORY.md"]["tokens"] > 40


SAVE = ("add", "--rule", "금요일에는 배포하지 않는다", "--why", "당직이 없다")


def test_a_save_and_check_say_once_that_memory_is_off(shop, run, monkeypatch):
    assert "will not see" not in run(*SAVE, "--dry-run").out
    assert "never-loads" not in run("check").out
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1")
    assert run(*SAVE).out.count("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == 1
    assert run("check").out.count("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == 1
    assert "will not see" not in run("move", "pnpm.md", "archive").out


def test_a_move_into_excluded_rules_says_so(shop, run):
    move = ("move", "pnpm.md", "rules", "--share")
    assert "will not load" not in run(*move, "--dry-run").out
    shop.files({".claude/settings.json": settings(claudeMdExcludes=["**/rules/**"])})
    assert run(*move).out.count("claudeMdExcludes in .claude/settings.json") == 1


def test_a_memory_folder_in_the_config_folder_is_reported_until_something_leads_to_it(
    shop, home, run
):
    (home / ".claude/memory").mkdir()
    stray = ("-C", str(home / ".claude/memory"))
    assert "will not see" in run(*stray, *SAVE, "--dry-run").out
    write(home, {".claude/memory/tabs.md": memo("Use tabs.")})
    assert "never sees the 1 file in ~/.claude/memory" in run("check").out
    assert "never sees the 1 file in ~/.claude/memory" in run(*stray, "check").out
    assert "will not see" in run(*stray, *SAVE, "--dry-run").out
    write(home, {".claude/CLAUDE.md": "Read ~/.claude/memory/tabs.md first."})
    assert "never sees" not in run("check").out
    write(home, {".claude/CLAUDE.md": ""})
    write(home, {".claude/settings.json": settings(autoMemoryDirectory="~/.claude/memory")})
    assert "never sees" not in run(*stray, "check").out


def test_a_save_into_a_folder_that_the_project_does_not_use_says_so(store, run):
    store.files({".claude/memory/MEMORY.md": "# Memory\n"})
    save = ("-C", str(store.project / ".claude/memory"), *SAVE, "--dry-run")
    assert "will not see this: the memory of this project is ~/.claude/projects" in run(*save).out
    store.files({"CLAUDE.md": "@.claude/memory/MEMORY.md"})
    assert "will not see" not in run(*save).out


def test_punctuation_ends_only_the_name_of_a_markdown_file(store, loads):
    store.files({"CLAUDE.md": "Read @a.md, @b.txt. @c.md를 _@d.md_ @e.mdc"})
    store.files(dict.fromkeys(["a.md", "b.txt", "c.md", "d.md", "e.mdc"], "Text"))
    assert loaded(loads()) == {"CLAUDE.md", "a.md", "d.md"}


async def test_the_app_shows_the_budget(shop):
    shop.files({"CLAUDE.md": "- Use tabs", "AGENTS.md": "- Sign", ".claude/rules/[b]x.md": "- X"})
    async with driving(shop) as app:
        await app.press("$")
        assert "At every start: about" in app.text
        assert "[b]x.md" in app.text
        assert "CLAUDE.md turns it off" in app.text


def test_a_worktree_that_was_moved_has_a_memory_of_its_own(shop, home):
    shop.files({"a.txt": ""}).commit()
    git(shop.project, "worktree", "add", "-q", "--detach", str(home / "tree"))
    assert locate(home / "tree").memory == locate(shop.project).memory
    assert locate((home / "tree").rename(home / "moved")).memory.parent.name.endswith("-moved")
