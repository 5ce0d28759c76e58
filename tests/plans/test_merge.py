from unicodedata import normalize

import pytest

from memtriage.checks.pairs import close_pairs
from memtriage.errors import Refusal
from memtriage.intents import Enqueue, Merge, Question
from memtriage.memory.entry import Tier
from memtriage.memory.queue import queued
from memtriage.workspace import Workspace
from plans.invariants import breaches
from support import memo

RULE = "Resize product photos before uploading them."
WHY = "**Why:** The gallery timed out."
HOW = "**How to apply:** Run `resize.sh`."
KEPT = f"{RULE}\n\n{WHY}\n\n{HOW}"
NEWS = "Strip the GPS tags too."
TOKEN = "ghp_" + "q8Zr4Lw1Xv7Tn2Bk9Hs5Jd3Mf6Pc0Ya4Ug7E"


@pytest.fixture
def merge(store):
    """Merge, after showing that no invariant breaks and that undo restores every byte."""

    def apply(keep="a.md", other="b.md", **options):
        workspace, intent = Workspace.open(store.project), Merge(keep, other, **options)
        before, files = workspace.memory, store.tree()
        plan = workspace.preview(intent)
        workspace.apply(intent, plan)
        assert not breaches(before, workspace.memory, plan, shares=intent.share)
        workspace.undo()
        assert store.tree() == files
        workspace.redo()
        return plan

    return apply


def part(store, file, nth=0):
    return [e.id for e in store.memory().entries if e.id.startswith(f"{file}#")][nth]


@pytest.mark.parametrize(
    ("other", "merged"),
    [
        ("Before you upload product pictures, resize them.", KEPT),
        (f"# Photos\n\n{RULE} {NEWS}", f"{RULE} {NEWS}\n\n{WHY}\n\n{HOW}"),
        (
            f"{RULE}\n\n**Why:** The bill doubled.",
            f"{RULE}\n\n{WHY} The bill doubled.\n\n{HOW}",
        ),
        (
            f"{RULE} **Reason:** The bill doubled. **How to apply:** {NEWS}",
            f"{RULE}\n\n{WHY} The bill doubled.\n\n{HOW} {NEWS}",
        ),
        (
            f"{RULE}\n\n## How to apply\n\n1. Run `resize.sh`.\n2. {NEWS}\n3. Check the crop.",
            f"{KEPT}\n\n- {NEWS}\n- Check the crop.",
        ),
        (f"{RULE}\n\n**Symptom:** Grey boxes.", f"{KEPT}\n\n**Symptom:** Grey boxes."),
        (
            f"{RULE}\n\n**Does not apply when:** It is a logo.",
            f"{KEPT}\n\n**Does not apply when:** It is a logo.",
        ),
        (
            f"{RULE}\n\n## Script\n\n```sh\n# all\n\nresize *\n```",
            f"{KEPT}\n\n**Script:**\n\n```sh\n# all\n\nresize *\n```",
        ),
        (
            "Ask the supplier for permission to\nresize product photos before uploading them.",
            f"{RULE} Ask the supplier for permission to\nresize product photos before uploading "
            f"them.\n\n{WHY}\n\n{HOW}",
        ),
    ],
)
def test_only_what_is_new_is_added_and_where_it_belongs(store, merge, other, merged):
    store.memos({"a.md": memo(KEPT), "b.md": memo(other)})
    merge()
    assert store.read("a.md") == memo(merged)
    assert store.read("archive/b.md") == memo(other)
    assert store.read("MEMORY.md") == "- [a](a.md)\n"


@pytest.mark.parametrize(
    ("kept", "other", "merged"),
    [
        ("* Lint\n* Test", "Sign the tag.", "* Lint\n* Test\n* Sign the tag."),
        ("Lint. **Why:** Typos.", "- Sign the tag.", "Lint. **Why:** Typos.\n\n- Sign the tag."),
        ("Lint first", "Sign the tag.", "Lint first. Sign the tag."),
        (
            "縮小する。",
            "縮小する。位置情報も消す。",
            "縮小する。位置情報も消す。",
        ),
        (
            "| Use | Edge |\n|-|-|\n| list | 400 |",
            "| Use | Edge |\n|-|-|\n| zoom | 2000 |",
            "| Use | Edge |\n|-|-|\n| list | 400 |\n\n| Use | Edge |\n|-|-|\n| zoom | 2000 |",
        ),
    ],
)
def test_the_addition_fits_the_form_of_the_text(store, merge, kept, other, merged):
    store.memos({"a.md": memo(kept), "b.md": memo(other)})
    merge()
    assert store.read("a.md") == memo(merged)


def test_a_memo_that_is_only_a_description(store, merge):
    store.memos({"a.md": memo(RULE), "b.md": memo("", NEWS)})
    merge()
    assert store.read("a.md") == memo(f"{RULE} {NEWS}")


@pytest.mark.parametrize("frame", [memo, str])
def test_the_kept_file_stays_as_it_was_saved(store, merge, frame):
    def saved(text):
        return "\ufeff" + frame(text).replace("\n", "\r\n").rstrip()

    rule = "사진은 올리기 전에 줄인다."
    other = "\ufeff" + normalize("NFD", rule) + f"\r\n\r\n{WHY} It cost money.\r\n\r\n{HOW}\r\n"
    store.memos({"a.md": saved(f"{rule}\n\n{WHY}"), "b.md": other})
    merge()
    assert store.read("a.md") == saved(f"{rule}\n\n{WHY} It cost money.\n\n{HOW}")


def test_links_to_the_other_lead_to_the_kept_one(store, merge):
    store.memos({"a.md": memo(KEPT), "b.md": memo(RULE), "c.md": memo("[[b]] and [it](b.md)")})
    merge()
    assert store.read("c.md") == memo("[[a]] and [it](a.md)")


def test_a_link_in_the_added_text_still_holds(store, merge):
    store.memos({"a.md": memo(RULE), "x/b.md": memo("Mind [tax](c.md)."), "x/c.md": memo("VAT")})
    merge(other="x/b.md")
    assert store.read("a.md") == memo(f"{RULE} Mind [tax](x/c.md).")


def test_links_between_the_two_do_not_become_links_to_itself(store, merge):
    other = f"{RULE} See also [[a]]. Logos need [the resizing](a.md) as well."
    store.memos({"a.md": memo(f"{RULE} It is [an old lesson](b.md)."), "b.md": memo(other)})
    merge()
    merged = f"{RULE} It is an old lesson. Logos need the resizing as well."
    assert store.read("a.md") == memo(merged)


@pytest.mark.parametrize(("repeated", "total"), [(False, 3), (True, 5)])
def test_repeats(store, merge, repeated, total):
    store.memos({"a.md": memo(KEPT, repeats=2), "b.md": memo(RULE, repeats=3)})
    merge(repeated=repeated)
    assert store.memory().entry("a.md").repeats == total


@pytest.mark.parametrize("waiting", [("b.md",), ("a.md", "b.md")])
def test_the_queue_follows(store, merge, waiting):
    store.memos({"a.md": memo(KEPT), "b.md": memo(RULE)})
    Workspace.open(store.project).apply(Enqueue(waiting))
    merge()
    assert list(queued(store.memory())) == ["a.md"]


@pytest.mark.parametrize("line", ["- [Small photos](b.md)", f"- {RULE}"])
def test_the_kept_memo_takes_the_others_place_in_a_full_always(store, merge, line):
    rules = "".join(f"- Guard vault {letter * 3}.\n" for letter in "cdefghijk")
    index = f"## Always\n\n{line}\n{rules}\n## Memos\n\n- [a](a.md)\n"
    store.memos({"MEMORY.md": index, "a.md": memo(KEPT), "b.md": memo(RULE)})
    merge(other="b.md" if "b.md" in line else part(store, "MEMORY.md"))
    assert store.memory().entry("a.md").tier is Tier.INDEX
    assert store.read("MEMORY.md").count(RULE) == 1


def test_a_rule_under_always_stays_one_line(store, merge):
    index = f"## Always\n\n- {RULE}\n\n## Memos\n\n- [b](b.md)\n"
    store.memos({"MEMORY.md": index, "b.md": memo(f"{RULE}\n\n{WHY}")})
    merge(part(store, "MEMORY.md"))
    assert f"- {RULE} {WHY}\n" in store.read("MEMORY.md")


def test_a_memo_without_a_pointer_gets_one(store, merge):
    store.memos({"MEMORY.md": "- [b](b.md)\n", "a.md": memo(KEPT), "b.md": memo(RULE)})
    merge()
    memory = store.memory()
    assert memory.route(memory.entry("a.md")).loaded


@pytest.mark.parametrize(("keep", "other"), [("photos", "images"), ("images", "photos")])
def test_two_lessons_of_one_file(store, merge, keep, other):
    tax = "## Tax\n\nNever round VAT.\n"
    notes = f"## Photos\n\n{RULE}\n\n{WHY}\n\n{tax}\n## Images\n\n{RULE} {NEWS}\n"
    store.memos({"debugging.md": notes})
    merge(f"debugging.md#{keep}", f"debugging.md#{other}")
    lesson = f"## {keep.title()}\n\n{RULE} {NEWS}\n\n{WHY}\n"
    assert store.read("debugging.md") in (f"{lesson}\n{tax}", f"{tax}\n{lesson}")


def test_a_lesson_in_a_file_takes_the_others_place_in_always(store, merge):
    index = "## Always\n\n- [Small photos](b.md)\n\n## Memos\n\n- [Notes](debugging.md)\n"
    notes = f"## Photos\n\n{RULE}\n\n## Tax\n\nNever round VAT.\n\n## Mail\n\nNever send twice.\n"
    store.memos({"MEMORY.md": index, "debugging.md": notes, "b.md": memo(f"{RULE} {NEWS}")})
    merge("debugging.md#photos")
    (raised,) = (e for e in store.memory().entries if e.tier is Tier.INDEX)
    assert f"{RULE} {NEWS}" in raised.body


def test_content_of_the_index_goes_into_a_memo(store, merge):
    store.memos({"MEMORY.md": f"- [a](a.md)\n\n## Notes\n\n{RULE} {NEWS}\n", "a.md": memo(RULE)})
    merge(other="MEMORY.md#notes")
    assert store.read("a.md") == memo(f"{RULE} {NEWS}")
    assert RULE not in store.read("MEMORY.md")


SHARED = [
    ("CLAUDE.md", "# Rules\n\n- {}\n- Sign every tag.\n", "\n  "),
    ("memory-bank/techContext.md", "# Tech\n\n## Photos\n\n{}\n\n## Tax\n\nVAT is added.\n", " "),
]


@pytest.mark.parametrize(("file", "text", "joint"), SHARED)
def test_private_text_enters_a_shared_file_only_on_request(store, merge, file, text, joint):
    store.files({file: text.format(RULE)}).memos({"b.md": memo(f"{RULE} {NEWS}")})
    with pytest.raises(Question, match="private"):
        merge(part(store, file))
    merge(part(store, file), share=True)
    assert (store.project / file).read_text() == text.format(RULE + joint + NEWS)


@pytest.mark.parametrize(("file", "text", "joint"), SHARED)
def test_a_memo_that_adds_nothing_leaves_a_shared_file_alone(store, merge, file, text, joint):
    store.files({file: text.format(RULE)}).memos({"b.md": memo(RULE)})
    merge(part(store, file))
    assert (store.project / file).read_text() == text.format(RULE)
    assert store.read("archive/b.md") == memo(RULE)


def test_a_team_rule_is_archived_in_the_repository(store, merge):
    store.files({"CLAUDE.md": f"- {RULE}\n- Sign every tag.\n"}).memos({"a.md": memo(KEPT)})
    plan = merge(other=part(store, "CLAUDE.md"))
    (archived,) = store.project.rglob("archive/*.md")
    assert RULE in archived.read_text()
    assert "was always loaded" in plan.notes[-1]


def test_a_secret_is_never_copied(store, merge):
    store.files({"CLAUDE.md": f"- {RULE}\n"})
    store.memos({"a.md": memo(RULE), "b.md": memo(f"{RULE} Upload with {TOKEN} as the bot.")})
    with pytest.raises(Refusal, match="secret"):
        merge(part(store, "CLAUDE.md"), share=True)
    merge()
    assert "as the bot" in store.read("a.md")
    assert TOKEN not in store.read("a.md")
    assert TOKEN in store.read("archive/b.md")


@pytest.mark.parametrize(
    ("keep", "other", "cause"),
    [
        ("a.md", "a.md", "itself"),
        ("debugging.md", "debugging.md#tax", "the file that holds it"),
        ("a.md", "archive/old.md", "archived"),
        ("archive/old.md", "a.md", "archived"),
        ("debugging.md#tax", "a.md", "only a memo can count"),
    ],
)
def test_what_cannot_be_merged(store, merge, keep, other, cause):
    notes = "## Tax\n\nNever round VAT.\n\n## Mail\n\nNever send twice.\n"
    store.memos({"a.md": memo(KEPT), "debugging.md": notes, "archive/old.md": memo(RULE)})
    with pytest.raises(Refusal, match=cause):
        merge(keep, other, repeated=True)


@pytest.mark.parametrize(
    ("a", "b"),
    [("Use pnpm.", "Never use pnpm."), ("Retry uploads 3 times.", "Retry uploads 5 times.")],
)
def test_a_conflict_is_refused(store, merge, a, b):
    store.memos({"a.md": memo(a), "b.md": memo(b)})
    with pytest.raises(Refusal, match="contradict"):
        merge()


def test_a_conflict_is_refused_where_other_memos_are_nearer(store, merge):
    sides = {"a": f"Use pnpm.\n\n{WHY}", "b": "Never use pnpm.\n\n**Why:** Invoices broke."}
    store.memos({f"{n}{'x' * i}.md": memo(text) for n, text in sides.items() for i in range(5)})
    assert all(pair.a.body == pair.b.body for pair in close_pairs(store.memory()))
    with pytest.raises(Refusal, match="contradict"):
        merge()
