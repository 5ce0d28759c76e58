import json

import pytest

from memtriage.claude.places import BANK_FILES
from support import git, memo

PRIVATE = "연봉 협상은 3월에 팀장과 따로 한다."
BANK = {f"memory-bank/{name}.md": f"# {name}\n\nText of {name}.\n" for name in BANK_FILES}


def committable(store):
    git(store.project, "add", "-A")
    names = git(store.project, "ls-files", "-z").split("\0")[:-1]
    return "".join((store.project / name).read_text(encoding="utf-8") for name in names)


def asks_first(store, run, *words):
    before = store.tree()
    refused = run(*words)
    assert refused.code and "--share" in refused.err
    assert store.tree() == before
    assert run(*words, "--share").code == 0
    assert PRIVATE in committable(store)


@pytest.mark.parametrize(
    "words",
    [
        ["fix", "bank-shape", "memory-bank/내 메모.md"],
        ["fix", "bank-shape", "memory-bank/내 메모.md", "--choice", "2"],
        ["move", "memory-bank/내 메모.md#pay", "archive"],
        ["move", "memory-bank/내 메모.md#pay", "rules"],
    ],
)
def test_an_ignored_bank_file(shop, run, words):
    shop.files(BANK | {"memory-bank/내 메모.md": f"## Pay\n\n{PRIVATE}\n"})
    shop.files({".gitignore": "/memory-bank/내*\n"}).commit()
    asks_first(shop, run, *words)


@pytest.mark.parametrize("name", [".claude/rules/mine.md", "CLAUDE.local.md"])
def test_an_ignored_rule_is_archived_privately_and_shared_on_request(shop, run, name):
    shop.files({name: f"- {PRIVATE}\n- Be brief in replies.\n", ".git/info/exclude": name})
    rule = next(entry.id for entry in shop.memory().entries if PRIVATE in entry.body)
    assert run("move", rule, "archive").code == 0
    assert PRIVATE not in committable(shop)
    run("undo")
    asks_first(shop, run, "move", rule, "structured")


def test_a_local_file_that_git_does_not_ignore(shop, run):
    shop.files({"CLAUDE.local.md": "- Be brief in replies.\n"}).memos({"pay.md": memo(PRIVATE)})
    asks_first(shop, run, "merge", "CLAUDE.local.md#be-brief-in-replies", "pay.md")


@pytest.mark.parametrize(
    "words", [["move", "pay.md", "archive"], ["fix", "unreachable", "pay.md"]], ids=" ".join
)
def test_an_ignored_memo_in_a_memory_that_is_a_repository(shop, run, words):
    git(shop.folder, "init", "-q")
    shop.memos(
        {"MEMORY.md": "# Memory\n", "pay.md": memo("Ask.", PRIVATE), ".gitignore": "/pay.md"}
    )
    shop.project = shop.folder
    asks_first(shop, run, *words)


@pytest.mark.parametrize("rule", ["work/*/dumps/", "/work/t", "work/t/**/*.sql"])
def test_closing_a_task_that_holds_ignored_files(shop, run, rule):
    run("work", "new", "t", "--goal", "g")
    shop.files({"work/t/dumps/a.sql": PRIVATE, ".gitignore": rule}).commit()
    asks_first(shop, run, "work", "close", "t")


@pytest.mark.parametrize(
    "rules", [{".gitignore": "*.sql"}, {".gitignore": "work/"}, {"work/t/.gitignore": "/a.sql"}]
)
def test_no_question_where_the_rule_still_holds(shop, run, rules):
    run("work", "new", "t", "--goal", "g")
    shop.files({"work/t/a.sql": PRIVATE} | rules).commit()
    assert run("work", "close", "t").code == 0
    assert PRIVATE not in committable(shop)


def test_a_tracked_file_is_not_private_whatever_the_rules_say(shop, run):
    shop.files(BANK | {"memory-bank/extra.md": f"## Pay\n\n{PRIVATE}\n"}).commit()
    shop.files({".gitignore": "/memory-bank/extra.md"})
    assert run("fix", "bank-shape", "memory-bank/extra.md").code == 0


def test_an_ignored_rule_whose_archive_is_in_the_repository(store, run):
    settings = json.dumps({"autoMemoryDirectory": str(store.project / "notes")})
    store.files({".claude/settings.json": settings, "notes/MEMORY.md": "# Memory\n"})
    store.files({".claude/rules/mine.md": f"# Pay\n\n{PRIVATE}\n", ".gitignore": "mine.md"})
    [rule] = (entry.id for entry in store.memory().entries if PRIVATE in entry.body)
    asks_first(store, run, "move", rule, "archive")
