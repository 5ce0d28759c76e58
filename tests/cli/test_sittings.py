import json
import os
import time

import pytest

from support import Store, memo, transcript, write


def test_add_from_options_is_reachable_even_when_the_index_is_full(store, run):
    store.memos({f"m{n}.md": f"Fact {n}." for n in range(200)})
    assert run("add", "--rule", "Lint before a commit", "--why", "CI is slow").code == 0
    memory = store.memory()
    assert "(lint-before-a-commit.md)" in memory.cutoff.loaded_text
    assert all(memory.route(entry).loaded for entry in memory.entries)


def test_the_first_lesson_makes_the_memory_folder(store, run):
    store.folder.rmdir()
    assert run("add", "--rule", "Lint first").code == 0
    assert store.read("MEMORY.md") == "- [Lint first](lint-first.md)\n"


@pytest.mark.parametrize(
    "piped",
    [
        '\ufeff{"Rule": "Lint first", "why": "a: b # c", "check": null}',
        "Lint first\nWhy: a: b # c",
        '```json\n{"rule": "Lint first", "why": "a: b # c"}\n```\n',
    ],
)
def test_add_from_standard_input(shop, run, piped):
    assert run("add", stdin=piped).code == 0
    assert shop.read("lint-first.md").endswith("Lint first\n\n**Why:** a: b # c\n")


@pytest.mark.parametrize(
    ("piped", "cause"),
    [
        ("", "needs its rule"),
        ('{"rule": ', "JSON"),
        ('// a lesson\n{"rule": "x"}', "JSON"),
        ('{"rule": "x", "reason": "y"}', "“reason” is not understood"),
        ('{"rule": "Log in with password: kettle-77!"}', "holds a secret"),
    ],
)
def test_a_bad_lesson_is_refused(shop, run, piped, cause):
    before = shop.tree()
    ran = run("add", stdin=piped)
    assert ran.code == 2
    assert cause in ran.err
    assert "kettle" not in ran.err
    assert shop.tree() == before


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("Always be careful", "Too broad"),
        ("Never use `rm -rf`", "no alternative"),
        ("The suite currently has 412 tests", "Temporary state"),
        ("Never run `npm install`, use `pnpm add`", "pnpm.md is similar"),
    ],
)
def test_add_gives_the_same_advice_as_the_form(shop, run, rule, said):
    assert said in " ".join(run("add", "--rule", rule, "--dry-run", "--json").json["notes"])


@pytest.mark.parametrize("rule", ["Memory", "../../x", "!!!", "Use pnpm", "가" * 300])
def test_a_name_is_never_taken_reserved_or_outside(shop, run, rule):
    for _ in range(2):
        assert run("add", "--rule", rule).code == 0
    memory = shop.memory()
    assert len(list(shop.folder.glob("*.md"))) == 6
    assert all(memory.route(entry) for entry in memory.entries)


def test_the_skill_is_installed_only_on_request(shop, run, home):
    path = home / ".claude/skills/save-lesson/SKILL.md"
    run("add", "--rule", "Lint first")
    assert not path.exists()
    run("skill")
    assert "memtriage add --dry-run --json" in path.read_text()
    assert "judge --questions" in (home / ".claude/skills/review-memory/SKILL.md").read_text()


def test_another_skill_of_the_same_name_is_left_alone(shop, run, home):
    own = home / ".claude/skills/review-memory/SKILL.md"
    own.parent.mkdir(parents=True)
    own.write_text("My own review.\n")
    assert "left alone" in run("skill").out
    assert own.read_text() == "My own review.\n"
    assert (home / ".claude/skills/save-lesson/SKILL.md").exists()


def usage(run, name):
    return next(e["usage"] for e in run("list", "--json").json["entries"] if e["id"] == name)


def test_use_is_unknown_without_transcripts(shop, run):
    assert usage(run, "pnpm.md") is None


def test_reads_are_counted_without_the_conversation_that_wrote_the_memo(shop, run):
    target = {"file_path": str(shop.folder / "pnpm.md")}
    transcript(shop, "author", [("Write", target), ("Read", target)], days_ago=20)
    assert usage(run, "pnpm.md")["reads"] == 0
    path = transcript(shop, "reader", [("Read", target), ("Read", target)], days_ago=5)
    with path.open("ab") as file:
        file.write(b'not json "tool_use" .md\n["tool_use", ".md"]\n\xff\n')
    transcript(shop, "shell", [("Bash", {"command": f"cat '{target['file_path']}'"})])
    assert usage(run, "pnpm.md")["reads"] == 2
    assert usage(run, "pnpm.md")["window_days"] in (19, 20, 21)  # By the time zone.


def test_a_line_that_is_still_being_written_is_read_next_time(shop, run):
    transcript(shop, "one", [("Bash", {"command": "ls"})])
    path = transcript(shop, "one", [("Read", {"file_path": str(shop.folder / "cdn.md")})])
    whole = path.read_bytes()
    path.write_bytes(whole[:-30])
    assert usage(run, "cdn.md")["reads"] == 0
    path.write_bytes(whole)
    assert usage(run, "cdn.md")["reads"] == 1


@pytest.mark.parametrize("damage", ["{", "[]", '{"version": 1, "files": {"x": {"read": 3}}}'])
def test_a_damaged_cache_is_only_slower(shop, run, home, damage):
    transcript(shop, "one", [("Read", {"file_path": str(shop.folder / "cdn.md")})])
    usage(run, "cdn.md")
    next(home.rglob("reads.json")).write_text(damage)
    assert usage(run, "cdn.md")["reads"] == 1


def test_a_memo_younger_than_the_transcripts_is_judged_on_its_own_days(shop, run):
    transcript(shop, "one", [("Bash", {"command": "ls"})], days_ago=30)
    long_ago = time.time() - 90 * 86400
    os.utime(shop.folder / "cdn.md", (long_ago, long_ago))
    assert usage(run, "cdn.md")["window_days"] >= 29
    assert usage(run, "pnpm.md")["window_days"] == 1


def test_projects_lists_subagents_and_finds_paths_without_transcripts(shop, run, home):
    write(
        home / ".claude",
        {"agent-memory/tester/a.md": memo("One."), "projects/-gone/memory/b.md": "Two."},
    )
    shop.files({".claude/agent-memory/reviewer/c.md": memo("Three.")})
    write(home, {".claude.json": json.dumps({"projects": {"/gone": {}}})})
    stores = {
        (s["project"], s["agent"], s["gone"]) for s in run("projects", "--json").json["stores"]
    }
    project = str(shop.project)
    assert stores == {
        (project, None, False),
        (project, "reviewer", False),
        (None, "tester", False),
        ("/gone", None, True),
    }


def test_a_project_with_no_record_is_found_by_its_key(shop, run, home):
    other = Store(home / "code" / "my_blog.v2").memos({"a.md": "One."})
    assert str(other.project) in [
        store["project"] for store in run("projects", "--json").json["stores"]
    ]


def test_a_value_is_dated_by_the_memos_own_words_and_not_by_a_clone(shop, run):
    shop.memos({"status-2026-03-04.md": "The suite currently has 412 tests."})
    fixes = run("check", "--only", "perishable", "--json").json["findings"][0]["fixes"]
    run("fix", "perishable", "status-2026-03-04.md", "--choice", fixes.index("Date it") + 1)
    assert (
        shop.read("status-2026-03-04.md") == "The suite currently has 412 tests (as of 2026-03-04)."
    )


def test_a_store_that_was_renamed_with_its_project_is_not_gone(shop, run):
    (shop.folder.parent / "old.jsonl").write_text('{"cwd": "/former/name"}\n')
    [found] = run("projects", "--json").json["stores"]
    assert (found["project"], found["gone"]) == (str(shop.project), False)


def test_three_hyphens_in_a_rule_do_not_end_the_frontmatter(shop, run):
    run("add", "--rule", "Put ---- between documents")
    head = shop.read("put-between-documents.md").split("---")[1]
    assert "type: feedback" in head
    entry = shop.memory().entry("put-between-documents.md")
    assert entry.description == "Put ---- between documents"
