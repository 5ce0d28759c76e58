from unicodedata import normalize

import pytest

from changes.invariants import breaches
from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.changes.merging.entries import boundary_after
from memtriage.files.document import Document
from memtriage.intents import Enqueue, Merge, Question
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.state import queued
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
        (f"# Photos\n\n{RULE}", KEPT),
        (f"{RULE} {NEWS}", f"{RULE} {NEWS}\n\n{WHY}\n\n{HOW}"),
        (f"{RULE}\n\n{NEWS}\n\n{WHY}", f"{RULE}\n\n{NEWS}\n\n{WHY}\n\n{HOW}"),
        (
            f"{RULE}\n\n**Why:** The bill doubled.",
            f"{RULE}\n\n{WHY}\n\n**Why:** The bill doubled.\n\n{HOW}",
        ),
        (
            "Shrink pictures.\n\n**Why:** Cost.",
            f"{KEPT}\n\n---\n\nShrink pictures.\n\n**Why:** Cost.",
        ),
        (f"{RULE}\n\n**Symptom:** Grey boxes.", f"{KEPT}\n\n**Symptom:** Grey boxes."),
        (f"# Logos\n\n{RULE}", f"{KEPT}\n\n# Logos\n\n{RULE}"),
        (
            f"{RULE}\n\n## Script\n\n```sh\n# all\n\nresize *\n```",
            f"{KEPT}\n\n## Script\n\n```sh\n# all\n\nresize *\n```",
        ),
    ],
)
def test_only_what_is_new_is_added_and_where_it_belongs(store, merge, other, merged):
    store.memos({"a.md": memo(KEPT), "b.md": memo(other)})
    merge()
    assert store.read("a.md") == memo(merged)
    assert store.read(".archive/b.md") == memo(other)
    assert store.read("MEMORY.md") == "- [a](a.md)\n"


@pytest.mark.parametrize(
    ("kept", "other", "merged"),
    [
        ("* Lint\n* Test", "- Sign the tag.", "* Lint\n* Test\n* Sign the tag."),
        ("Ship.\n\n## Steps\n\nTag.", "Lint.", "Ship.\n\n## Steps\n\nTag.\n\n## b\n\nLint."),
        ("Lint first", "- Lint first.", "Lint first"),
        ("# Staging\n\nLint.", "# Live\n\nLint.", "# Staging / Live\n\nLint."),
        ("# Never\n\nForce it.", "Lint.", "# Never\n\nForce it.\n\n# b\n\nLint."),
        (
            "縮小する。",
            "縮小する。位置情報も消す。",
            "縮小する。位置情報も消す。",
        ),
        (
            "| Use | Edge |\n|-|-|\n| list | 400 |",
            "| Use | Edge |\n|-|-|\n| zoom | 2000 |",
            "| Use | Edge |\n|-|-|\n| list | 400 |\n| zoom | 2000 |",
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
    assert store.read("a.md") == memo(f"{RULE}\n\n{NEWS}")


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
    assert store.read("a.md") == memo(f"{RULE}\n\nMind [tax](x/c.md).")


def test_links_between_the_two_do_not_become_links_to_itself(store, merge):
    other = f"{RULE}\n\nSee also [[a]].\n\nLogos need [the resizing](a.md) as well."
    store.memos({"a.md": memo(f"{RULE} It is [an old lesson](b.md)."), "b.md": memo(other)})
    merge()
    merged = f"{RULE} It is an old lesson.\n\nLogos need the resizing as well."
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


def test_two_lessons_of_one_file_keep_their_headings(store, merge):
    photos, tax = f"## Photos\n\n{RULE}\n\n{WHY}\n", "## Tax\n\nNever round VAT.\n"
    logos = f"## Logos\n\n{RULE} {NEWS}\n"
    store.memos({"debugging.md": f"{photos}\n{tax}\n{logos}"})
    merge("debugging.md#photos", "debugging.md#logos")
    assert store.read("debugging.md") == f"{photos}\n{logos}\n{tax}"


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
    assert store.read("a.md") == memo(f"{RULE}\n\n## Notes\n\n{RULE} {NEWS}")
    assert RULE not in store.read("MEMORY.md")


SHARED = [
    ("CLAUDE.md", "# Rules\n\n- {}\n- Sign every tag.\n"),
    ("memory-bank/techContext.md", "# Tech\n\n## Photos\n\n{}\n\n## Tax\n\nVAT is added.\n"),
]


@pytest.mark.parametrize(("file", "text"), SHARED)
def test_private_text_enters_a_shared_file_only_on_request(store, merge, file, text):
    store.files({file: text.format(RULE)}).memos({"b.md": memo(f"{RULE} {NEWS}")})
    with pytest.raises(Question, match="private"):
        merge(part(store, file))
    merge(part(store, file), share=True)
    assert (store.project / file).read_text() == text.format(f"{RULE} {NEWS}")


@pytest.mark.parametrize(("file", "text"), SHARED)
def test_a_memo_that_adds_nothing_leaves_a_shared_file_alone(store, merge, file, text):
    store.files({file: text.format(RULE)}).memos({"b.md": memo(RULE)})
    merge(part(store, file))
    assert (store.project / file).read_text() == text.format(RULE)
    assert store.read(".archive/b.md") == memo(RULE)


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
    assert TOKEN in store.read(".archive/b.md")


@pytest.mark.parametrize(
    ("keep", "other", "cause"),
    [
        ("a.md", "a.md", "itself"),
        ("debugging.md", "debugging.md#tax", "the file that holds it"),
        ("a.md", ".archive/old.md", "archived"),
        (".archive/old.md", "a.md", "archived"),
        ("debugging.md#tax", "a.md", "only a memo can count"),
    ],
)
def test_what_cannot_be_merged(store, merge, keep, other, cause):
    notes = "## Tax\n\nNever round VAT.\n\n## Mail\n\nNever send twice.\n"
    store.memos({"a.md": memo(KEPT), "debugging.md": notes, ".archive/old.md": memo(RULE)})
    with pytest.raises(Refusal, match=cause):
        merge(keep, other, repeated=True)


@pytest.mark.parametrize(
    ("a", "b"),
    [("Use pnpm.", "Never use pnpm."), ("Retry uploads 3 times.", "Retry uploads 5 times.")],
)
def test_a_likely_conflict_is_merged_with_a_question(store, merge, a, b):
    store.memos({"a.md": memo(a), "b.md": memo(b)})
    assert any("contradict" in note for note in merge().notes)
    assert store.read("a.md") == memo(f"{a}\n\n{b}")


PURGE = "Purge the CDN cache after each release"


@pytest.mark.parametrize("keep", ["a.md", "b.md"])
@pytest.mark.parametrize(
    ("shorter", "fuller"),
    [
        (f"{PURGE}.", f"{PURGE}. Hotfixes are exempt."),
        (f"{RULE}\n\n**Why:** Old pages.", f"{RULE}\n\n**Why:** Old pages. Safari kept them."),
        ("고객이 옛 페이지를 봤다.", "고객이 옛 페이지를 봤다. 사파리였다."),
        ("发布之后清理缓存。", "发布之后清理缓存。热修复除外。"),
    ],
)
def test_of_a_paragraph_and_its_continuation_the_longer_remains(store, shorter, fuller, keep):
    store.memos({"a.md": memo(shorter), "b.md": memo(fuller)})
    Workspace.open(store.project).apply(Merge(keep, "b.md" if keep == "a.md" else "a.md"))
    assert store.read(keep) == memo(fuller)


@pytest.mark.parametrize(
    ("kept", "other"),
    [
        ("Restart the worker at night.", "Restart the gateway that calls the worker at night."),
        ("Empty the cache.", "Warn the team before you empty the cache."),
        ("Back up the app.", "Back up the app.config file."),
        ("キャッシュを消す。", "キャッシュを消す前にログを保存する。"),
    ],
)
def test_a_sentence_that_only_has_the_words_does_not_replace(store, merge, kept, other):
    store.memos({"a.md": memo(kept), "b.md": memo(other)})
    merge()
    assert kept in store.read("a.md")
    assert other in store.read("a.md")


def test_a_fuller_sentence_and_more_go_into_a_line_under_always(store, merge):
    index = f"## Always\n\n- {PURGE}.\n\n## Memos\n\n- [b](b.md)\n"
    store.memos({"MEMORY.md": index, "b.md": memo(f"{PURGE}. Hotfixes too.\n\n{WHY}")})
    merge(part(store, "MEMORY.md"))
    assert f"\n- {PURGE}. Hotfixes too. {WHY}\n" in store.read("MEMORY.md")


def test_the_description_the_note_and_the_mark_are_carried(store, merge):
    described = "Resize photos; owner is Kim in the storage team"
    store.memos(
        {
            "MEMORY.md": "- [a](a.md)\n- [b](b.md) — (original) ask before changing\n",
            "a.md": memo(KEPT, "Resize photos"),
            "b.md": memo(KEPT, described, role="original", verified="2026-03-01"),
        }
    )
    plan = merge()
    kept = store.memory().entry("a.md")
    assert (kept.description, kept.body) == (described, KEPT)
    assert (kept.meta["role"], kept.meta["verified"]) == ("original", "2026-03-01")
    assert store.read("MEMORY.md") == "- [a](a.md) — (original) ask before changing\n"
    assert not any("says nothing" in note for note in plan.notes)


def test_a_head_that_only_sums_up_the_body_adds_nothing(store, merge):
    index = "- [a](a.md) — photos\n- [b](b.md) — resize before uplo…\n"
    kept = memo(KEPT, "Photos")
    store.memos({"MEMORY.md": index, "a.md": kept, "b.md": memo(KEPT, "Resize photos")})
    assert "says nothing" in merge().notes[0]
    assert (store.read("a.md"), store.read("MEMORY.md")) == (kept, "- [a](a.md) — photos\n")


def test_a_rule_has_no_head_so_its_text_takes_the_remark(store, merge):
    store.files({"CLAUDE.md": f"- {RULE}\n- Sign every tag.\n"})
    store.memos({"b.md": memo(RULE, "Kim owns the bucket")})
    with pytest.raises(Question, match="private"):
        merge(part(store, "CLAUDE.md"))
    merge(part(store, "CLAUDE.md"), share=True)
    assert f"- {RULE}\n\n  Kim owns the bucket.\n" in (store.project / "CLAUDE.md").read_text()


@pytest.mark.parametrize("source", ["sizes.ts", "gone.ts"])
def test_a_copy_stays_as_stale_and_new_claims_stay_unverified(store, merge, source):
    store.files({"sizes.ts": "export const edge = 2000\n"})
    copy = memo(RULE, role="copy", source=source, source_hash="abc", verified="2026-03-01")
    store.memos({"a.md": memo(KEPT), "b.md": copy})
    merge()
    meta = store.memory().entry("a.md").meta
    assert (meta["role"], meta["source"], meta["source_hash"]) == ("copy", source, "abc")
    assert "verified" not in meta


def test_a_secret_in_the_head_is_not_copied(store, merge):
    index = f"- [a](a.md)\n- [b](b.md) — the robot has {TOKEN}\n"
    store.memos({"MEMORY.md": index, "a.md": memo(RULE), "b.md": memo(RULE, f"Bot: {TOKEN}")})
    Workspace.open(store.project).apply(Merge("a.md", "b.md"))
    assert TOKEN not in store.read("a.md") + store.read("MEMORY.md")


def test_a_rule_brings_its_headings_lead_in_and_paths(store, merge):
    rules = "---\npaths: db/**\n---\n## Live\n\nNever do these:\n\n- Drop a table.\n"
    store.files({".claude/rules/db.md": rules}).memos({"a.md": memo("Drop a table.")})
    merge(other=next(e.id for e in store.memory().entries if e.is_part and "Drop" in e.body))
    added = "## Applies only to `db/**`\n\n### Live\n\nNever do these:\n\n- Drop a table."
    assert store.read("a.md") == memo(f"Drop a table.\n\n{added}")


def test_a_rule_takes_structure_without_changing_its_neighbours(store, merge):
    store.files({"CLAUDE.md": f"## Media\n\n- {RULE}\n- Sign every tag.\n"})
    store.memos({"b.md": memo(f"{RULE}\n\n## Logos\n1. Crop\n2. Run:\n   ```\n   fit\n   ```")})
    merge(part(store, "CLAUDE.md"), share=True)
    nested = "  **Logos**\n\n  1. Crop\n  2. Run:\n     ```\n     fit\n     ```"
    expected = f"## Media\n\n- {RULE}\n\n{nested}\n- Sign every tag.\n"
    assert (store.project / "CLAUDE.md").read_text() == expected


def test_a_part_that_gains_a_lead_in_does_not_pass_it_on(store):
    document = Document(store.project / "CLAUDE.md", f"**Media**\n\n{RULE}\n\nSign every tag.\n")
    rule = Entry("rule", Tier.RULES, Kind.RULE, document, range(2, 3))
    assert boundary_after(rule, f"{RULE}\n\n{NEWS}\n") == ""
    assert boundary_after(rule, f"{RULE}\n\n**Never**\n\nUpscale.\n") == "\n---\n\n**Media**\n"


@pytest.mark.parametrize(
    "link", ["[[{}\\|写真]]", "[[{}#Why\\|photos]]", "![[{}#^top]]", "[[{}|x]]"]
)
def test_wiki_links_of_every_form_follow(store, merge, link):
    table = f"| step | see |\n|---|---|\n| 1 | {link} |"
    store.memos({"a.md": memo(KEPT), "b.md": memo(RULE), "c.md": memo(table.format("b"))})
    merge()
    assert store.read("c.md") == memo(table.format("a"))


def test_the_users_result_replaces_the_proposal(store, merge):
    store.memos({"a.md": memo(RULE), "b.md": memo(NEWS)})
    plan = merge(result=f"\ufeff{RULE}\r\nStrip GPS.\r\n")
    assert plan.proposal.strip() == f"{RULE}\n\n{NEWS}"
    assert store.read("a.md") == memo(f"{RULE}\nStrip GPS.")


def test_what_is_written_during_an_edit_stays(store, merge):
    store.memos({"a.md": memo(f"{RULE}\n\n{WHY}"), "b.md": memo(RULE)})
    proposal = Workspace.open(store.project).preview(Merge("a.md", "b.md")).proposal
    store.memos({"a.md": memo(KEPT), "b.md": memo(RULE)})
    merge(result=proposal.replace("Resize", "Shrink"), edited_from=proposal)
    assert store.read("a.md") == memo(KEPT.replace("Resize", "Shrink"))


def test_an_empty_result_is_refused(store, merge):
    store.memos({"a.md": memo(RULE), "b.md": memo(NEWS)})
    with pytest.raises(Refusal, match="empty"):
        merge(result="\n")
