import os
import time
from datetime import date

import pytest

from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.intents import AddConditions, AddMissingPart, DateValues, Question, Reword
from support import git, memo

COUNT = "The suite currently has 49 tests"


def apply(store, intent):
    Workspace.open(store.project).apply(intent)


def commit_on(store, day, text):
    store.files({"CLAUDE.md": text})
    git(store.project, "add", "-A")
    git(store.project, "commit", "-qm", "work", "--date", f"{day}T23:30:00-0800")


@pytest.mark.parametrize("sentence", [COUNT, "テストは現在49件ある"])
@pytest.mark.parametrize("code", ["```sh\ngrep '{}' out\n```", "~~~\n{}\n~~~", "Run `grep '{}'`."])
def test_code_that_quotes_a_sentence_is_left_alone(store, sentence, code):
    code = code.format(sentence)
    store.memos(dict.fromkeys(("a.md", "b.md"), f"{sentence}\n\n{code}\n"))
    apply(store, DateValues("a.md", (sentence,)))
    apply(store, Reword("b.md", sentence, "Count them."))
    assert store.read("a.md") == f"{sentence} (as of {date.today()})\n\n{code}\n"
    assert store.read("b.md") == f"Count them.\n\n{code}\n"


@pytest.mark.parametrize(
    ("text", "sentence", "dated"),
    [
        ("It is 49 by `wc a. b` now", "It is 49 by `wc a.", "It is 49 by `wc a. b`{} now"),
        ("Now failing:\n\n- cart", "Now failing:", "Now failing{}:\n\n- cart"),
        ("**Now failing**\n\n- cart", "**Now failing**", "**Now failing{}**\n\n- cart"),
    ],
)
def test_a_date_keeps_code_and_lead_ins_whole(store, text, sentence, dated):
    apply(store.memos({"a.md": text}), DateValues("a.md", (sentence,), "2026-02-03"))
    assert store.read("a.md") == dated.format(" (as of 2026-02-03)")


def test_a_path_is_mended_in_code_spans_and_not_in_a_transcript(store):
    text = "See `{0}`, or run `cat {0}`.\n\n```\nError in src/a.ts\n```\n"
    apply(store.memos({"a.md": text.format("src/a.ts")}), Reword("a.md", "src/a.ts", "lib/a.ts"))
    assert store.read("a.md") == text.format("lib/a.ts")


@pytest.mark.parametrize("ends", ["\n", "\r\n"])
def test_each_line_gets_the_day_on_which_it_was_committed(store, ends):
    first, second = f"## Tests{ends}{ends}{COUNT}.{ends}", f"Coverage is 81%.{ends}"
    commit_on(store, "2025-03-01", first)
    commit_on(store, "2025-06-09", first + second)
    store.files({"CLAUDE.md": f"# Shop{ends}{ends}{first}{second}"})
    apply(store, DateValues("CLAUDE.md#tests", (f"{COUNT}.", "Coverage is 81%.")))
    text = (store.project / "CLAUDE.md").read_text()
    assert "49 tests (as of 2025-03-01).\nCoverage is 81% (as of 2025-06-09)." in text


def test_a_shallow_clone_does_not_tell_the_day(store):
    commit_on(store, "2025-03-01", f"## Tests\n\n{COUNT}\n")
    commit_on(store, "2025-06-09", f"## Tests\n\n{COUNT}\n\nMore.\n")
    (store.project / ".git/shallow").write_text(git(store.project, "rev-parse", "HEAD"))
    with pytest.raises(Question):
        apply(store, DateValues("CLAUDE.md#tests", (COUNT,)))


@pytest.mark.parametrize(
    ("more", "age"),
    [
        ("", 30),
        *(
            (f" The launch was on {day}.", 0)
            for day in ("2025-01-01", "Jan 5, 2025", "5.1.2025", "2025년 1월 5일")
        ),
    ],
)
def test_an_unknown_day_is_asked_for(store, run, monkeypatch, more, age):
    monkeypatch.chdir(store.project)
    store.memos({"a.md": memo(f"{COUNT}.{more}")})
    os.utime(store.folder / "a.md", (time.time() - age * 86400,) * 2)
    fixes = run("check", "--only", "perishable", "--json").json["findings"][0]["fixes"]
    fix = ("fix", "perishable", "a.md", "--choice", fixes.index("Date it") + 1)
    assert "--day YYYY-MM-DD" in run(*fix).err
    assert "YYYY-MM-DD" in run(*fix, "--day", "March").err
    assert run(*fix, "--day", "2025-02-03").code == 0
    assert "49 tests (as of 2025-02-03)." in store.read("a.md")


@pytest.mark.parametrize("day", ["Jan 5, 2025", "5 January", "Sept 5"])
def test_a_sentence_with_its_own_date_gets_no_second(store, day):
    store.memos({"a.md": memo(f"{COUNT} (as of {day}).")})
    [finding] = Workspace.open(store.project).check(["perishable"])
    assert "Date it" not in [fix.label for fix in finding.fixes]


def test_a_day_in_the_future_is_refused(store):
    with pytest.raises(Refusal, match="future"):
        apply(store.memos({"a.md": COUNT}), DateValues("a.md", (COUNT,), "2999-01-01"))


@pytest.mark.parametrize(
    ("text", "closing"),
    [("Run:\n\n````sh\nmake", "````"), ("- Run:\n  ~~~\n  make", "  ~~~"), ("<!-- draft", "-->")],
)
def test_an_open_fence_is_closed_before_more_is_added(store, text, closing):
    apply(store.memos({"a.md": text + "\n"}), AddMissingPart("a.md", "reason", "It is faster."))
    assert store.read("a.md") == f"{text}\n{closing}\n\n**Why:** It is faster.\n"


@pytest.mark.parametrize("nested", ["  - in the cart\n", "  ```\n  make\n  ```\n"])
def test_a_scope_belongs_to_the_item_and_not_to_what_is_nested_in_it(store, nested):
    store.files({"CLAUDE.md": f"- Use tabs\n{nested}- Sign tags\n"})
    apply(store, AddConditions("CLAUDE.md#use-tabs", "in Go"))
    assert (store.project / "CLAUDE.md").read_text() == (
        f"- Use tabs\n{nested}\n  **Applies when:** in Go\n- Sign tags\n"
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("edge", ["|", ""])
def test_a_table_is_dated_once(store, newline, edge):
    rows = ["Part | 상태{}", "--- | ---", "cart | currently 49 tests", "tax | currently failing"]
    table = "".join(f"{edge} {row} {edge}".strip() + "\n" for row in rows)
    other = "".join(table.splitlines(True)[:2]).format("") + f"{edge} mail | SMTP {edge}\n"
    text = f"{table}\n{other}\n{COUNT}{{}}.\n".replace("\n", newline)
    workspace = Workspace.open(store.memos({"a.md": text.format("", "")}).project)
    [finding] = workspace.check(["perishable"])
    workspace.apply(next(fix.intent for fix in finding.fixes if fix.label == "Date it"))
    assert store.read("a.md") == text.format(*[f" (as of {date.today()})"] * 2)
    assert workspace.check(["perishable"]) == []


def test_rows_of_different_days_are_dated_one_by_one(store):
    rows = "| cart | currently 49 tests |", "| tax | currently failing |"
    head = "## Tests\n\n| Part | State |\n| --- | --- |\n"
    commit_on(store, "2025-03-01", f"{head}{rows[0]}\n")
    commit_on(store, "2025-04-01", f"{head}{rows[0]}\n{rows[1]}\n")
    apply(store, DateValues("CLAUDE.md#tests", rows))
    assert (store.project / "CLAUDE.md").read_text() == (
        f"{head}| cart | currently 49 tests (as of 2025-03-01) |\n"
        "| tax | currently failing (as of 2025-04-01) |\n"
    )
