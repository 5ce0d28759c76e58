import re
import shlex
from unicodedata import normalize

import pytest

from memtriage import intents
from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.changes.diff import diff
from memtriage.secrets import find_secrets

KEY = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
KEY_BODY = "b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW"
KEY_BLOCK = "\n".join(f"-----{end} OPENSSH PRIVATE KEY-----" for end in ("BEGIN", "END")).replace(
    "\n", f"\n{KEY_BODY}" * 30 + "\n"
)


@pytest.fixture
def cart(store, run):
    criteria = ("--done", "`pnpm test` passes", "--done", "/cart answers 200")
    assert run("work", "new", "Cart", "--goal", "Move it", *criteria, "--run", "git pull").code == 0
    return store.project / "work/cart"


def entries(folder):
    return re.sub(r"(?m)^\[[\d :-]{16}\] ", "", (folder / "log.md").read_text("utf-8")).splitlines()


def test_start_and_undo(store, run):
    before = store.tree()
    assert "+Move it" in run("work", "new", "x", "--goal", "Move it", "--dry-run").out
    assert store.tree() == before
    run("work", "new", "x", "--goal", "# of <!-- carts", "--done", "a", "--run", "echo  '```'")
    [task] = store.memory().tasks
    assert sorted(path.name for path in task.folder.iterdir()) == [
        "context.md",
        "log.md",
        "task.md",
    ]
    assert task.goal.endswith("# of <!-- carts")
    assert [(each.text, each.is_met) for each in task.criteria] == [("a", False)]
    assert task.checks_to_run == "````\necho  '```'\n````"
    run("undo")
    assert store.tree() == before


@pytest.mark.parametrize(
    ("name", "folder"),
    [
        (normalize("NFD", "결제 이전"), "결제-이전"),
        ("../../up", "up"),
        ("Fix: A/B?", "fix-a-b"),
    ],
)
def test_a_name_becomes_a_safe_folder(store, run, name, folder):
    run("work", "new", name, "--goal", "g")
    assert [task.id for task in store.memory().tasks] == [f"work/{folder}"]
    assert run("work", "log", name, "NOTE", "found by the name that was typed").code == 0


@pytest.mark.parametrize("name", ["cart", "OLD", "notes", "?!", "CON", "archive"])
def test_a_taken_or_unsafe_name_is_refused(store, run, cart, name):
    before = store.files({"tasks/old/log.md": "x\n", "work/Notes/a.txt": "x"}).tree()
    assert run("work", "new", name, "--goal", "g").code == 2
    assert store.tree() == before


def test_undoing_the_start_keeps_the_log(run, cart):
    (cart / "log.md").write_bytes(b"one\r\ntw\xf6")
    assert run("undo").code == 0
    assert {path.name: path.read_bytes() for path in cart.iterdir()} == {"log.md": b"one\r\ntw\xf6"}
    assert run("redo").code == 0
    assert (cart / "task.md").exists()
    assert (cart / "log.md").read_bytes() == b"one\r\ntw\xf6"


@pytest.mark.parametrize("end", ["\n", "\r", "\u2028", "\x85", "\x0b"])
def test_a_line_end_forges_no_entry(run, cart, end):
    run("work", "log", "cart", "[결정]", f"a{end}[2026-01-01 00:00] [DONE] b\x1b")
    assert entries(cart) == ["[결정] a [2026-01-01 00:00] [DONE] b␛"]


@pytest.mark.parametrize(
    "words",
    [
        ("log", "cart", "NOTE", f"use {KEY}"),
        ("log", "cart", KEY, "as a tag"),
        ("log", "cart", "A] [B", "two tags"),
        ("log", "cart", "NOTE", " "),
        ("log", "cart", "NOTE", "x" * 10_001),
        ("log", "cart", "NOTE", "\udcff"),
        ("log", "nothing", "NOTE", "x"),
        ("correct", "cart", "there is no line yet"),
        ("context", "cart", "--next", KEY_BLOCK),
        ("context", "cart"),
        ("new", "other", "--goal", "g", "--run", f"GH={KEY} gh pr list"),
        ("close", "cart", "--met", "3"),
        ("close", "cart", "--met", "1"),
    ],
)
def test_refusals_change_nothing(store, run, cart, words):
    before = store.tree()
    ran = run("work", *words)
    assert (ran.code, store.tree()) == (2, before)
    assert KEY not in ran.err


def test_correct_and_tail(run, cart):
    run("work", "log", "cart", "note", "The port is 80")
    run("work", "log", "cart", "plan", "Ask ops")
    run("work", "correct", "cart", "It is 8080", "--wrong", "the PORT")
    assert entries(cart)[2].startswith("[CORRECTION] It is 8080 (corrects “The port is 80” of 2")
    lines = run("work", "tail", "cart", "--tag", "plan", "--json").json["lines"]
    assert [line["words"] for line in lines] == ["Ask ops"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, "## Done\n\n- a\n- b\n\n## Next\n\n- c\n"),
        (
            "\ufeff# C\r\n\r\n## 완료\r\nold\r\n### Part\r\nold\r\n## Next.js\r\nkeep",
            "\ufeff# C\r\n\r\n## 완료\r\n\r\n- a\r\n- b\r\n\r\n## Next.js\r\nkeep\r\n\r\n"
            "## Next\r\n\r\n- c",
        ),
        (
            "**Done:** old\nBlocked: keep\nNext:\n- old\n- old\n\nkeep\n",
            "**Done:** a; b\nBlocked: keep\nNext: c\n\nkeep\n",
        ),
    ],
)
def test_context_overwrites_only_what_is_given(store, run, before, after):
    store.files({"tasks/t/log.md": ""} | ({"tasks/t/context.md": before} if before else {}))
    run("work", "context", "t", "--done", "a\n## b", "--next", "c")
    assert (store.project / "tasks/t/context.md").read_bytes().decode() == after


def test_list_shows_the_state(run, cart):
    run("work", "context", "cart", "--blocked", "no sandbox")
    assert run("work", "list").out == "blocked work/cart  Move it\n"
    run("work", "context", "cart", "--blocked", "")
    assert run("work", "list", "--json").json["tasks"][0]["state"] == "active"


def test_resume(run, cart):
    (cart / "log.md").write_text("".join(f"line {n}\n" for n in range(30)))
    run("work", "log", "cart", "DONE", "Moved the totals")
    run("work", "context", "cart", "--next", "Coupons")
    cart.rename(cart.with_name("it's $(x)"))
    text = run("work", "resume", "it's $(x)").out
    assert text.startswith("Resume the task in work/it's $(x)/")
    assert shlex.split(text.split("\n")[1]) == ["export", "MEMTRIAGE_TASK=it's $(x)"]
    wanted = ("Move it", "git pull", "Coupons", "line 11", "Moved the totals  ← unverified")
    assert sorted(wanted, key=text.index) == list(wanted)
    assert "line 10" not in text


def test_close_moves_everything_and_names_lessons(store, run, cart):
    store.files({"work/cart/a/b.png": b"\xff\0", "work/archive/Cart/log.md": "older\n"})
    run("work", "log", "cart", "LESSON", "Round after summing")
    task = (cart / "task.md").read_bytes()
    ran = run("work", "close", "cart", "--met", "2", "--anyway")
    closed = store.project / "work/archive/cart-2"
    assert "may be a lesson: Round after summing" in ran.out
    assert (cart.exists(), (closed / "a/b.png").read_bytes()) == (False, b"\xff\0")
    assert (closed / "task.md").read_bytes() == task.replace(b"[ ] /cart", b"[x] /cart")
    assert entries(closed)[1] == "[CLOSED] 1 of 2 criteria met. Not met: 1. `pnpm test` passes"
    run("undo")
    assert ((cart / "task.md").read_bytes(), len(entries(cart))) == (task, 3)
    assert store.memory().task("cart").state == "active"


def test_close_asks_about_unmet_criteria(store):
    store.files({"tasks/t/task.md": "## 완료 조건\r\n1. [x] a\r\n2. b"})
    workspace = Workspace.open(store.project)
    with pytest.raises(intents.Question, match=r"2\. b") as asked:
        workspace.apply(intents.CloseTask("t"))
    assert asked.value.field == "anyway"
    workspace.apply(intents.CloseTask("t", (2,)))
    closed = store.project / "tasks/archive/t"
    assert (closed / "task.md").read_bytes().endswith(b"1. [x] a\r\n2. [x] b")
    assert entries(closed) == ["[CLOSED] 2 of 2 criteria met."]


def test_a_line_becomes_a_lesson(store, run, cart):
    run("work", "log", "cart", "ERROR", "Totals were a cent off, as each row was rounded")
    assert run("work", "lesson", "cart").code == 2
    ran = run("work", "lesson", "cart", "cent off", "--rule", "Round prices only after summing")
    assert ran.code == 0
    text = store.read("round-prices-only-after-summing.md")
    assert "each row was rounded" in text
    assert "the log of cart" in text


def test_a_log_is_not_edited(store, cart):
    (store.project / "notes.md").symlink_to("work/cart/log.md")
    for path in (cart / "log.md", store.project / "notes.md"):
        with pytest.raises(Refusal, match="only grows"):
            Workspace.open(store.project).apply(intents.Edit(path, "", "new"))


def test_redacting_a_large_log_keeps_appends(store, cart):
    log, filler = cart / "log.md", b"[2026-01-01 10:00] [NOTE] caf\xe9\r\n" * 100_000
    secrets = f"토큰 {KEY}\r\nDB_PASSWORD=s3cr!t\r\n{KEY_BLOCK}\n".encode()
    log.write_bytes(filler + secrets)
    workspace = Workspace.open(store.project)
    plan = workspace.preview(intents.Redact(log))
    with log.open("ab", buffering=0) as agent:
        agent.write(b"before\n")
        workspace.journal.apply(plan)
        agent.write(b"after\n")
    assert log.read_bytes().startswith(filler)
    rest = log.read_bytes()[len(filler) :].decode()
    assert re.search(r"\nbefore\n\[.{16}\] \[REDACTED\] .* 100001, 100002, .*\nafter\n$", rest)
    assert find_secrets(rest) == []
    previews = (diff(each, workspace.places) for each in (plan, workspace.journal.preview_undo()))
    for text in (rest, *previews):
        assert not any(secret in text for secret in (KEY, KEY_BODY, "s3cr!t"))
    workspace.undo()
    assert log.read_bytes().startswith(filler + secrets + b"before\n")


def test_a_key_is_masked_although_it_begins_above_the_tail(run, cart):
    (cart / "log.md").write_text(f"{KEY_BLOCK}\nlast\n")
    shown = run("work", "tail", "cart").out
    assert (KEY_BODY in shown, shown.split()[-1]) == (False, "last")


@pytest.mark.parametrize(
    ("before", "typed", "after"),
    [
        (
            "## Done\n## Next\n",
            "Ran:\n```\nmake\n```",
            "## Done\n\nRan:\n```\nmake\n```\n\n## Next\n",
        ),
        ("## Done\n## Next\n", "- a\n## Next", "## Done\n\n- a\n- Next\n\n## Next\n"),
        ("## Done\n## Next\n", "```\nopen", "## Done\n\n- ```\n- open\n\n## Next\n"),
        ("- Done: x\n- Next: y\n", "- a\n  - b", "- Done:\n  - a\n    - b\n- Next: y\n"),
    ],
)
def test_context_keeps_lists_and_code_within_their_part(store, run, before, typed, after):
    store.files({"work/t/context.md": before})
    run("work", "context", "t", f"--done={typed}")
    assert (store.project / "work/t/context.md").read_text() == after


def test_a_rewrite_of_lines_that_memtriage_appended_is_found(run, cart):
    run("work", "log", "cart", "NOTE", "one")
    (cart / "log.md").write_text((cart / "log.md").read_text().replace("one", "two"))
    assert "differs from what memtriage last saw" in run("check", "--only", "log-rewritten").out
