import json
from datetime import datetime, timedelta

import pytest
import time_machine

from memtriage.app import survey
from memtriage.app.workspace import cache_of
from memtriage.claude.locate import locate
from memtriage.claude.settings import managed_folder
from support import Store, memo, write

LESSON = "Never run the migrations by hand, because the deploy script records each of them."
PASSWORD = "Zq7vK2xw9Lp4"


@pytest.fixture
def checked(monkeypatch):
    """One item for each time that a store is checked, or that all stores are compared."""
    calls = []

    def counted(function):
        return lambda given: calls.append(function) or function(given)

    for name in ("run_checks", "duplicate_groups"):
        monkeypatch.setattr(survey, name, counted(getattr(survey, name)))
    return calls


@pytest.fixture
def blog(shop, home):
    shop.memos({"migrate.md": memo(LESSON), "login.md": memo(f"password: {PASSWORD}")})
    return Store(home / "code" / "blog").memos({"deploy.md": memo(LESSON)})


def caches(home):
    return [*home.rglob("survey.json"), *home.rglob("common-lessons.json")]


def test_the_second_survey_says_the_same_without_checking(blog, run, checked, home):
    first = run("projects", "--json").json
    assert len(first["common_lessons"]) == 1
    checked.clear()
    assert run("projects", "--json").json == first
    assert not checked
    assert len(caches(home)) == 3
    assert not any(PASSWORD in path.read_text() for path in caches(home))


def test_an_edit_is_seen_and_only_its_store_is_checked_again(blog, run, checked):
    run("projects")
    checked.clear()
    blog.memos({"deploy.md": memo("이미지는 업로드하기 전에 줄인다."), "more.md": memo("Two.")})
    found = run("projects", "--json").json
    assert (found["stores"][0]["entries"], found["common_lessons"]) == (2, [])
    assert len(checked) == 2


def test_a_single_store_is_checked_once_and_compared_with_nothing(shop, run, checked):
    shop.memos({"migrate.md": memo(LESSON), "deploy.md": memo(LESSON)})
    assert run("projects", "--json").json["common_lessons"] == []
    assert [function.__name__ for function in checked] == ["run_checks"]


def link(store, run):
    store.files({"docs/ports.md": "80"}).memos({"a.md": memo("See [the ports](docs/ports.md).")})
    write(store.folder, {"docs/other.md": memo("Other.")})
    return lambda: (store.project / "docs/ports.md").unlink()


def deleted_path(store, run):
    store.files({"src/old/pay.py": "", "src/old/b.py": "b"}).commit()
    (store.project / "src/old/pay.py").unlink()
    store.memos({"a.md": memo("Payments are in `src/old/pay.py`.")}).commit()
    return lambda: store.files({"src/old/pay.py": ""})


def ignored_path(store, run):
    deleted_path(store.files({"src/.gitignore": ""}), run)
    return lambda: store.files({"src/.gitignore": "pay.py"})


def source_of_a_copy(store, run):
    store.files({"docs/ports.md": "80"}).memos({"a.md": memo("The port is 80.")})
    assert run("mark", "a.md", "copy", "docs/ports.md").code == 0
    run("verify", "a.md")
    return lambda: store.files({"docs/ports.md": "8080"})


def bank_of_another_agent(store, run):
    store.files({"memory-bank/progress.md": "# Progress\n"})
    return lambda: store.files({".clinerules": "Read the bank."})


def team_guard(store, run):
    store.memos({"pnpm.md": memo("Never run `npm install`, use `pnpm add`.", repeats=3)})
    run("promote", "pnpm.md")
    assert run("hooks", "install", "--scope", "team", "--share").code == 0
    return lambda: next(store.project.glob(".claude/hooks/*.json")).unlink()


def managed_setting(store, run):
    settings = {"managed-settings.json": '{"autoMemoryEnabled": false}'}
    return lambda: write(managed_folder(), settings)


@pytest.mark.parametrize(
    "prepare",
    [
        *(link, deleted_path, ignored_path, source_of_a_copy),
        *(bank_of_another_agent, team_guard, managed_setting),
    ],
)
def test_an_uncommitted_change_outside_the_store_is_counted(shop, run, checked, prepare):
    def counted():
        [store] = run("projects", "--json").json["stores"]
        found = run("check", "--json").json["findings"]
        assert store["findings"] == sum(each["severity"] != "hint" for each in found)
        return store["findings"]

    change = prepare(shop, run)
    before = counted()
    checked.clear()
    assert (counted(), checked) == (before, [])
    change()
    assert counted() != before


def test_every_store_is_checked_again_on_the_next_day(blog, run, checked):
    run("projects")
    checked.clear()
    with time_machine.travel(datetime.now() + timedelta(days=1)):
        run("projects")
    assert len(checked) == 3


def test_damaged_numbers_are_not_believed(blog, run, home):
    first = run("projects", "--json").json
    for path in caches(home):
        path.write_text(json.dumps(json.loads(path.read_text()) | {"numbers": [[[9, 9]], 7]}))
    assert run("projects", "--json").json == first


def test_the_purge_clears_the_counts(blog, shop, run, home):
    run("projects")
    cache = cache_of(locate(shop.project, home / ".claude"))
    assert cache.get("survey")
    run("history", "--purge")
    assert cache.get("survey") is None
    assert not list(home.rglob("common-lessons.json"))
