"""The cards of a review whose entries a model has read."""

import os

import pytest

from driving import driving
from memtriage.app.review.cards import cards, key_of
from memtriage.app.review.groups import like_the_first
from memtriage.judge.reading import records
from memtriage.judge.reading.records import Claim, EntryReading, Perishable, Relation, Repeated
from second_round import SecondRound, rewriting, too_broad
from support import memo

FILLER = "".join(f"Absatz {n} erklärt etwas anderes.\n\n" for n in range(30))
OLD, NEW = "Deploy from trunk.", "Deploy from tags only."


def waiting(read, seen=()):
    return cards(read.memory, read.workspace.check(), None, seen).waiting


def note_conflict(read, older, newer, outdated=OLD):
    a, b = map(read.memory.entry, (older, newer))
    pair = records.PairReading(Relation.CONFLICT, a, b, outdated, NEW, "They differ.", b, sure=True)
    read.keep(records.pair_record(pair))


async def test_a_conflict_shows_the_words_that_disagree_without_scrolling(store):
    texts = {"a.md": memo(FILLER + OLD, "Old way"), "b.md": memo(FILLER.upper() + NEW, "New way")}
    read = SecondRound(store.memos(texts))
    note_conflict(read, "a.md", "b.md")
    async with driving(store, size=(80, 24), first_action="review") as app:
        assert f"≠ {OLD}" in app.screen
        assert f"≠ {NEW}" in app.screen
        assert f"“{read.memory.entry('b.md').title}” is the newer" in app.screen


async def test_a_long_title_does_not_hide_what_a_choice_does(store):
    heading = "How the storefront and all of its workers are deployed since the spring"
    texts = {"a.md": f"# {heading}\n\n{OLD}\n", "b.md": f"# Update: {heading}\n\n{NEW}\n"}
    note_conflict(SecondRound(store.memos(texts)), "a.md", "b.md")
    async with driving(store, first_action="review") as app:
        assert app.text.count("…” holds: archive the other") == 2


def test_outdated_words_get_one_card_however_many_entries_replace_them(store):
    texts = {"a.md": f"{OLD} Ship on Fridays.", "b.md": f"{NEW} Sign them."}
    texts |= {"c.md": f"Wichtig: {NEW}", "d.md": f"주의: {NEW}"}
    read = SecondRound(store.memos({name: memo(text, name) for name, text in texts.items()}))
    note_conflict(read, "a.md", "b.md")
    note_conflict(read, "a.md", "c.md")
    note_conflict(read, "a.md", "d.md", "Ship on Fridays.")
    shown = [card for card in waiting(read) if card.check == "conflict"]
    assert sorted(card.fixes[0].intent.old for card in shown) == [OLD, "Ship on Fridays."]
    assert "conflict" not in [card.check for card in waiting(read, [*map(key_of, shown)])]


def test_a_conflict_in_the_index_comes_before_slimming_it(store):
    lines = "".join(f"Zeile {n}.\n" for n in range(210))
    index = f"- [b](b.md)\n\n## Deploys\n\n{OLD}\n\n## Notizen\n\n{lines}"
    read = SecondRound(store.memos({"MEMORY.md": index, "b.md": memo(NEW, "New way")}))
    [block] = (entry for entry in read.memory.entries if OLD in entry.body)
    note_conflict(read, block.id, "b.md")
    assert [card.check for card in waiting(read)[:2]] == ["conflict", "index-overflow"]


@pytest.mark.parametrize(
    ("is_checkable", "marked", "has_card"), [(False, 1, False), (True, 1, True), (False, 2, True)]
)
def test_a_read_repeat_gets_a_card_only_if_it_can_lead_to_a_hook(
    store, is_checkable, marked, has_card
):
    store.memos({"a.md": memo("Think first. I keep saying so.", "Pace", repeats=marked)})
    reading = EntryReading(
        repeated=Repeated("I keep saying so.", "It was said again.", True, 2),
        checkable=Claim("Think first.", "A hook sees it.", True) if is_checkable else None,
    )
    read = SecondRound(store, {"a.md": reading})
    assert ("repeated" in [card.check for card in waiting(read)]) is has_card
    assert "repeated" in [finding.check for finding in read.workspace.check()]


def test_readings_that_only_propose_a_date_share_a_page(store):
    states = {"a.md": "14 workers run.", "b.md": "Noch 3 Tickets.", "c.md": "배포 대기 중."}
    states["unsure.md"] = "The beta is closed."
    store.memos({name: memo(state, name) for name, state in states.items()})
    readings = {
        name: EntryReading(
            perishable=Perishable(state, "It passes.", name != "unsure.md", (), False)
        )
        for name, state in states.items()
    }
    read = SecondRound(store, readings)
    page = like_the_first(read.memory, waiting(read))
    assert sorted(card.entries[0] for card in page) == ["a.md", "b.md", "c.md"]


@pytest.mark.parametrize(("key", "is_told"), [("a", True), ("s", False)])
async def test_the_last_page_counts_the_texts_that_the_review_left_unread(store, key, is_told):
    store.memos({"a.md": memo("Skip the linter.\n\n**Why:** it was slow once.", "When to lint")})
    read = SecondRound(store, {"a.md": too_broad("Skip the linter")})
    read.answer(rewrites=rewriting("linter.", "linter in drafts/."))
    async with driving(store, first_action="review") as app:
        await app.press(key)
        assert "The review is done" in app.screen
        assert ("has written 1 entry" in app.text) is is_told


async def test_a_group_asks_each_entry_for_its_own_day(store):
    states = {"a.md": "14 workers run.", "b.md": "Noch 3 Tickets.", "c.md": "배포 대기 중."}
    store.memos({name: memo(state, name) for name, state in states.items()})
    readings = {
        name: EntryReading(perishable=Perishable(state, "It passes.", True, (), False))
        for name, state in states.items()
    }
    SecondRound(store, readings)
    for name in states:  # The time of a file that was just saved would tell the day.
        os.utime(store.folder / name, (1e9, 1e9))
    async with driving(store, first_action="review") as app:
        await app.press("a")
        for day, name in enumerate(states, 1):
            assert f"of {name} was written" in app.screen
            await app.type(f"2024-05-0{day}\n")
        await app.press("enter")
    for day, name in enumerate(states, 1):
        assert f"2024-05-0{day}" in store.memory().entry(name).body
