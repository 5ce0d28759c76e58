"""What stored readings do to the checks, the list and the review. The readings are scripted."""

from dataclasses import replace
from itertools import combinations

import pytest

from driving import driving
from memtriage.app.review.cards import MAX_GUESSES, cards, key_of
from memtriage.app.review.safety import why_enter_leaves
from memtriage.app.workspace import readings_of
from memtriage.checks.check import Inputs
from memtriage.checks.registry import run_checks
from memtriage.intents import MoveTo, Reword
from memtriage.judge import verdicts
from memtriage.judge.reading import records
from memtriage.judge.reading.records import (
    EntryReading,
    OverGeneral,
    PairReading,
    Perishable,
    Placement,
    Relation,
    Repeated,
    WrongSummary,
)
from memtriage.memory.entry import Tier
from support import memo

BROAD = "Never use mocks."
STALE = "The suite currently has 412 tests, and 3 are failing."


def entries(store, **bodies):
    store.memos({f"{name}.md": memo(body, f"About {name}") for name, body in bodies.items()})
    return [store.memory().entry(name) for name in bodies]


def keep(store, *items):
    merged = {key: value for item in items for key, value in item.items()}
    readings_of(store.memory().places)._add("readings", merged, 1000)


def read_memory(store):
    memory = store.memory()
    return replace(memory, readings=readings_of(memory.places).load())


def found(store, *checks):
    return run_checks(Inputs(read_memory(store)), checks or None)


def too_broad(entry, sure=True):
    claim = OverGeneral(entry.body, "One occasion became a rule.", sure, "A release.")
    return records.entry_record(entry, EntryReading(over_general=claim))


def placed(entry, tier):
    claim = Placement(entry.body, "It tells of one task.", True, tier, "")
    return records.entry_record(entry, EntryReading(claim))


def pair(relation, a, b, newer=None, partial=False):
    quotes = (entry.body.split("\n")[0] for entry in (a, b))
    reading = PairReading(relation, a, b, *quotes, "One subject.", newer, True, partial)
    return records.pair_record(reading)


@pytest.mark.parametrize(("check", "body"), [("over-general", BROAD), ("perishable", STALE)])
def test_a_reading_that_found_nothing_overrules_the_guess_until_the_text_changes(
    store, check, body
):
    (entry,) = entries(store, a=body)
    keep(store, records.entry_record(entry, EntryReading(undecided=(check.replace("-", "_"),))))
    assert [f.basis for f in found(store, check)] == ["guess"]
    keep(store, records.entry_record(entry, EntryReading()))
    assert found(store, check) == []
    entries(store, a=f"{body} Really.")
    assert [f.basis for f in found(store, check)] == ["guess"]


@pytest.mark.parametrize(("sure", "severity"), [(True, "warning"), (False, "hint")])
def test_a_reading_is_a_warning_if_it_is_sure(store, run, sure, severity):
    (entry,) = entries(store, a="커밋 전에 테스트를 돌리지 않는다.")
    keep(store, too_broad(entry, sure))
    (finding,) = run("check", "--only", "over-general", "--json").json["findings"]
    assert (finding["severity"], finding["basis"]) == (severity, "reading")
    assert finding["evidence"] == [f"“{entry.body}”"]
    assert "A release. (read by a model)" in " ".join(run("check").out.split())
    assert run("projects", "--json").json["stores"][0]["findings"] == sure


def test_a_reading_can_be_dismissed_and_leaves_with_its_entry(store, run):
    a, b = entries(store, a="Skip the linter.", b="Write no comments.")
    keep(store, too_broad(a), too_broad(b))
    assert len(found(store, "over-general")) == 2
    run("dismiss", "over-general", "a.md")
    run("move", "b.md", "archive")
    assert found(store, "over-general") == []


def test_neither_enter_nor_a_bare_fix_acts_on_a_reading(store, run):
    (entry,) = entries(store, a="Die Migration läuft noch.")
    claim = Perishable(entry.body, "Ein Zwischenstand.", True, (), True)
    keep(store, records.entry_record(entry, EntryReading(perishable=claim)))
    (finding,) = found(store, "perishable")
    assert "reading" in why_enter_leaves([finding], None, store.memory().places)
    before = store.tree()
    assert "--choice" in run("fix", "perishable", "a.md").err
    assert store.tree() == before


def test_a_read_pair_overrules_a_guess_but_not_a_fact(store):
    a, b = entries(store, a="Use tabs, not spaces.", b="Use spaces, not tabs.")
    store.memos(dict.fromkeys(("c.md", "d.md"), memo("Sign each release tag.", "Tags")))
    assert len(found(store, "conflict")) == 1
    keep(store, pair(Relation.UNRELATED, a, b), records.batch_record(store.memory().entries, ()))
    assert [(f.check, f.basis) for f in found(store, "conflict", "duplicate")] == [
        ("duplicate", "fact")
    ]


@pytest.mark.parametrize(("rest", "first"), [("", MoveTo), ("\n\nBackups are kept.", Reword)])
def test_a_conflict_names_the_newer_entry_and_deals_with_the_older(store, rest, first):
    new, old = entries(store, new="We moved to Valkey.", old=f"The cache is Redis.{rest}")
    keep(store, pair(Relation.CONFLICT, new, old, newer=new, partial=bool(rest)))
    (finding,) = found(store, "conflict", "duplicate")
    assert "new.md is the newer one" in finding.message
    intents = [fix.intent for fix in finding.fixes]
    assert type(intents[0]) is first
    assert set(intents[:2]) == {
        MoveTo(("old.md",), Tier.ARCHIVE),
        Reword("old.md", "The cache is Redis."),
    }
    assert not any("Merge" in fix.label for fix in finding.fixes)


THRICE = {
    "a": "Changes belong in the sandbox copy.",
    "b": "Work on the trial site first, as customers see the other.",
    "c": "本番ではなく検証用のフォルダを編集する。",
}


def test_three_duplicates_become_one_memo_that_is_proposed_for_a_guard(store, run):
    group = entries(store, **THRICE)
    keep(store, *(pair(Relation.DUPLICATE, *two) for two in combinations(group, 2)))
    (finding,) = found(store, "duplicate")
    assert sorted(finding.entries) == ["a.md", "b.md", "c.md"]
    assert run("fix", "duplicate", "a.md", "--choice", "1").code == 0
    (live,) = (entry for entry in store.memory().entries if entry.tier is not Tier.ARCHIVE)
    assert live.repeats == 3
    assert all(text in live.body for text in THRICE.values())
    assert [f.entries for f in found(store, "repeated")] == [(live.id,)]
    pile = cards(read_memory(store), found(store), None, seen=[key_of(finding)])
    assert [card.check for card in pile.waiting] == ["repeated"]


def test_a_chain_of_duplicates_is_not_a_group(store):
    a, b, c = entries(store, **THRICE)
    keep(store, pair(Relation.DUPLICATE, a, b), pair(Relation.DUPLICATE, b, c))
    assert [len(f.entries) for f in found(store, "duplicate")] == [2, 2]


def test_a_memo_that_tells_of_its_repeats_is_proposed_until_it_is_queued(store, run):
    (entry,) = entries(store, a="Hand over the notes each evening. This was missed nine times.")
    claim = Repeated("missed nine times", "The memo counts them.", True, 9)
    keep(store, records.entry_record(entry, EntryReading(repeated=claim)))
    (finding,) = found(store, "repeated")
    assert (finding.basis, finding.severity) == ("reading", "warning")
    assert "9 times" in finding.message
    run("fix", "repeated", "a.md", "--choice", "1")
    assert found(store, "repeated") == []


def test_a_wrong_index_line_is_shown_where_it_stands_and_is_corrected(store, run):
    index = "# Memory\n\n- [Builds](a.md) — build with Maven\n"
    store.memos({"a.md": memo("Build with Gradle.", "Builds"), "MEMORY.md": index})
    memory = store.memory()
    wrong = WrongSummary("Build with Gradle.", "It names another tool.", True, "build with Gradle")
    keep(store, records.index_line_record(memory, memory.entry("a"), wrong))
    (finding,) = found(store, "stale-summary")
    assert finding.location(memory) == (memory.places.index, 3)
    assert "Maven" in finding.evidence[0]
    run("fix", "stale-summary", "a.md", "--choice", "1")
    assert store.read("MEMORY.md") == index.replace("Maven", "Gradle")
    assert found(store, "stale-summary") == []


def test_the_list_gives_the_read_tier_and_respects_a_later_move(store, run):
    a, _ = entries(store, a="The import was redone by hand.", b="Sign each release tag.")
    keep(store, placed(a, Tier.ARCHIVE))
    listed = {e["id"]: e for e in run("list", "--json").json["entries"]}
    assert (listed["a.md"]["proposed_tier"], listed["a.md"]["basis"]) == ("archive", "reading")
    assert listed["b.md"]["basis"] == "guess"
    assert "→ archive (read)" in run("list").out
    memory = read_memory(store)
    proposal = verdicts.placement(memory, memory.entry("a")).detail
    assert proposal.deciding.evidence == ("It tells of one task.", f"“{a.body}”")
    run("move", "a.md", "index")
    memory = read_memory(store)
    assert verdicts.placement(memory, memory.entry("a")).detail.tier is Tier.INDEX


def test_sure_readings_lead_the_review_and_are_not_limited(store):
    many = entries(store, **{f"m{n}": f"Skip step {n}." for n in range(MAX_GUESSES + 3)})
    unsure, moved, _ = entries(store, u="Be brief.", v="Never use yarn.", w=STALE)
    keep(store, *map(too_broad, many), too_broad(unsure, sure=False), placed(moved, Tier.INDEX))
    findings = found(store, "over-general", "perishable", "incomplete")
    pile = cards(read_memory(store), findings, None).waiting
    sure, rest = pile[: len(many)], pile[len(many) :]
    assert {(card.basis, card.severity) for card in sure} == {("reading", "warning")}
    assert [(card.check, card.basis) for card in rest[:2]] == [
        ("over-general", "reading"),
        ("placement", "reading"),
    ]
    assert {card.basis for card in rest[2:]} == {"guess"}
    assert len(rest) <= MAX_GUESSES


async def test_the_app_says_what_was_read_and_enter_changes_no_memo(store):
    a, b = entries(store, a="Skip the [bold]linter.", b="The import was redone by hand.")
    keep(store, too_broad(a), placed(b, Tier.ARCHIVE))
    async with driving(store) as app:
        await app.go_to("b.md")
        assert "→ archive? (a reading) It tells of one task." in app.text
        await app.press("p")
        assert "The model's answer: no" in app.text
        assert f"“{b.body}”" in app.text
        await app.press("escape", "R")
        assert "over-general (a reading) One occasion became a rule." in app.text
        assert "“Skip the [bold]linter.”" in app.text
        before = store.tree()
        await app.press("enter")
        assert "placement (a reading)" in app.text
        assert store.tree() == before
