from dataclasses import replace

import pytest

from memtriage.judge.reading import records
from memtriage.judge.reading.followup_tasks import MAX_ENTRY
from memtriage.judge.reading.records import Relation
from second_round import SecondRound, rewriting, too_broad
from support import memo

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
TWO = {"a.md": memo("Never commit the key file."), "b.md": memo("Keep the key file out of git.")}


def two(store, relation, files=TWO):
    return SecondRound(store.memos(files), pairs=[(relation, "a.md", "b.md")])


def pair_in(round_):
    memory = round_.memory
    return records.pair_reading(memory, memory.entry("a.md"), memory.entry("b.md"))


def broad(store, body="Skip the linter.\n\n**Why:** it was slow once."):
    return SecondRound(store.memos({"a.md": memo(body)}), {"a.md": too_broad("Skip the linter")})


def test_nothing_flagged_asks_nothing(shop):
    assert SecondRound(shop).questions == []


def test_it_waits_for_the_first_round(store):
    round_ = broad(store)
    assert [each.subject for each in round_.questions] == ["followup"]
    store.memos({"new.md": memo("Purge the cache after a deployment.")})
    assert [each.subject for each in round_.questions] == ["entries"]


@pytest.mark.parametrize(
    ("first", "second", "sure", "final"),
    [
        (Relation.DUPLICATE, "neither", True, Relation.UNRELATED),
        (Relation.DUPLICATE, "neither", False, Relation.DUPLICATE),
        (Relation.DUPLICATE, "conflict", False, Relation.CONFLICT),
        (Relation.SUSPECTED, "duplicate", True, Relation.DUPLICATE),
        (Relation.SUSPECTED, "neither", False, Relation.UNRELATED),
    ],
)
def test_the_final_relation(store, first, second, sure, final):
    round_ = two(store, first)
    assert round_.answer(pairs=round_.pair_answers(second, sure=sure)) == []
    assert pair_in(round_).relation is final
    assert round_.questions == []


@pytest.mark.parametrize("wrong", [{"quote_b": "words of no memo"}, {"task": "t9"}])
def test_a_dropped_verdict_confirms_nothing_and_is_not_asked_again(store, wrong):
    round_ = two(store, Relation.SUSPECTED)
    assert len(round_.answer(pairs=round_.pair_answers("duplicate", **wrong))) == 1
    assert pair_in(round_).relation is Relation.SUSPECTED
    assert round_.questions == []


@pytest.mark.parametrize(
    ("relation", "more", "cause"),
    [("conflict", "", "not found to be duplicates"), ("duplicate", " word" * MAX_ENTRY, "in part")],
    ids=["conflict", "too long"],
)
def test_what_is_never_merged(store, relation, more, cause):
    round_ = two(store, Relation.DUPLICATE, TWO | {"b.md": memo(f"Keep the key file out.{more}")})
    merges = [{"keep": "e1", "others": ["e2"], "passages": []}]
    (dropped,) = round_.answer(pairs=round_.pair_answers(relation), merges=merges)
    assert cause in dropped
    assert round_.fixes("duplicate", "a.md", "b.md") == ()


def test_an_entry_too_long_to_show_is_not_rewritten(store):
    assert broad(store, "Skip the linter." + " word" * MAX_ENTRY).questions == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("Skip the compiler", "x", "exactly once"),
        ("t", "x", "exactly once"),
        ("Skip", "---\npaths: '*'\n---\nSkip", "frontmatter"),
        ("linter.", "linter. See @~/notes/private.md", "@import"),
        ("linter.", "linter.\x1b[2J", "control character"),
        ("linter.", "linter.\n\n```", "open"),
        ("linter.", "linter with ••••••••.", "mask"),
        ("••••••••", "the token", "secret"),
        ("linter.", f"linter. {TOKEN[:-1]}Z", "secret"),
        ("linter.", "linter.", "changes nothing"),
    ],
)
def test_an_unusable_rewrite_is_dropped(store, old, new, cause):
    round_ = broad(store, f"Skip the linter.\n\nIt logs in with {TOKEN}")
    assert TOKEN not in round_.questions[0].prompt
    (dropped,) = round_.answer(rewrites=rewriting(old, new))
    assert cause in dropped
    assert round_.fixes("over-general", "a.md") == ()


def test_a_stale_rewrite_is_not_offered(store):
    round_ = broad(store)
    round_.answer(rewrites=rewriting("linter.", "linter in drafts."))
    assert round_.fixes("over-general", "a.md")
    (store.folder / "a.md").write_text(store.read("a.md") + "\nIt is fast now.\n")
    assert round_.fixes("over-general", "a.md") == ()


@pytest.mark.parametrize("damage", [None, 7, "text", [[1, 2]], [["Skip"]], [["Skip", "\x1b"]]])
def test_a_damaged_rewrite_is_not_offered(store, damage):
    round_ = broad(store)
    round_.answer(rewrites=rewriting("linter.", "linter in drafts."))
    (key,) = (key for key in round_.memory.readings if key.startswith("narrow:"))
    round_.keep({key: {"passages": damage}})
    assert round_.fixes("over-general", "a.md") == ()


def test_a_store_with_everything_flagged_stays_within_the_budget(store):
    files = {f"m{n}.md": memo(f"Skip step {n}. " + "It takes long.\n" * 166) for n in range(100)}
    pairs = [(Relation.DUPLICATE, f"m{n}.md", f"m{n + 1}.md") for n in range(0, 20, 2)]
    round_ = SecondRound(store.memos(files), dict.fromkeys(files, too_broad("Skip step")), pairs)
    questions = round_.questions
    assert 1 < len(questions) <= 4
    assert 80_000 < sum(question.size for question in questions) <= 100_000
    assert sum(question.prompt.count('"kind":"pair"') for question in questions) == len(pairs)
    for question in questions:
        round_.answer(question)
    assert round_.questions == []


@pytest.mark.parametrize(
    ("second", "sure", "final"),
    [("neither", False, Relation.UNRELATED), ("conflict", True, Relation.CONFLICT)],
)
def test_a_doubted_conflict_is_dropped_or_stays_a_hint(store, second, sure, final):
    round_ = two(store, Relation.CONFLICT)
    round_.keep(records.pair_record(replace(pair_in(round_), sure=False)))
    assert round_.answer(pairs=round_.pair_answers(second, sure=sure)) == []
    assert (pair_in(round_).relation, pair_in(round_).sure) == (final, False)
