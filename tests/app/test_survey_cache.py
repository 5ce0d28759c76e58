import json
from datetime import datetime, timedelta

import pytest
import time_machine

from memtriage.app import survey
from memtriage.app.workspace import cache_of
from memtriage.claude.locate import locate
from support import Store, memo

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
