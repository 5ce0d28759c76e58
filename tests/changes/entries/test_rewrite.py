from dataclasses import replace
from unicodedata import normalize

import pytest

from memtriage.base.errors import Refusal
from memtriage.changes.editing.differences import literals
from memtriage.intents import MoveTo, Slim, Split
from memtriage.judge.reading import records
from memtriage.judge.reading.records import Relation
from memtriage.memory.entry import Tier
from second_round import SecondRound, rewriting, too_broad
from support import memo

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3


def narrowed(store, old, new, name="a.md", **fields):
    round_ = SecondRound(store, {name: too_broad(old)})
    assert round_.answer(rewrites=rewriting(old, new, **fields)) == []
    (fix,) = round_.fixes("over-general", name)
    return round_, fix.intent


@pytest.mark.parametrize(
    "saved",
    [
        str,
        str.rstrip,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("느렸다.\n", "느렸다.\r\n"),
        lambda text: normalize("NFD", text),
    ],
)
@pytest.mark.parametrize("as_memo", [memo, str])
def test_only_the_passage_changes(store, saved, as_memo):
    text = saved(as_memo(f"Skip the linter.\n\n한 번 느렸다.\nIt logs in with {TOKEN}\n"))
    round_, intent = narrowed(store.memos({"a.md": text}), "the linter", "the linter in drafts")
    assert round_.apply(intent).notes == ()
    assert store.read("a.md") == text.replace("the linter", "the linter in drafts")


def test_the_notes_name_what_is_lost_and_invented(shop):
    old = "Run `make lint` on src/app.py within 30 s, port 8080"
    new = "Run `make check` on web/app.py within 300 s, port 8080, see [this](cdn.md)"
    round_, intent = narrowed(shop.memos({"a.md": memo(old)}), old, new)
    assert round_.workspace.preview(intent).notes == (
        "The reader's text loses: `make lint`, `src/app.py`, `30`.",
        "The reader's text invents: `make check`, `web/app.py`, `300`, `cdn.md`.",
        "The reader's text adds a pointer to cdn.md.",
    )


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("```sh\nmake a\nmake b\n```", ["make a", "make b"]),
        ("1. Then git push --force.", ["--force", "git push"]),
        ("테스트 42개가 v2.1.0에서 .env를 읽는다", ["42", "v2.1.0", ".env"]),
        ("A well-known rule, and no more.", []),
    ],
)
def test_literals(text, found):
    assert literals(text) == found


def test_the_description_is_rewritten_and_the_user_can_edit_both(store):
    store.memos({"a.md": memo("Skip the linter.", "Never lint")})
    round_, intent = narrowed(store, "linter", "linter in drafts", description="No lint in drafts")
    proposal = round_.workspace.preview(intent).proposal
    round_.apply(replace(intent, result=proposal.replace("drafts", "sketches")))
    entry = store.memory().entry("a.md")
    assert entry.body == "Skip the linter in sketches."
    assert entry.description == "No lint in sketches"


def test_a_part_is_rewritten_among_its_neighbours(store):
    rules = "# Rules\n\n- Use tabs.\n- Skip the linter.\n- Sign each tag.\n"
    store.files({"CLAUDE.md": rules})
    name = next(entry.id for entry in store.memory().entries if "linter" in entry.body)
    round_, intent = narrowed(store, "the linter", "the linter in drafts", name)
    round_.apply(intent)
    assert (store.project / "CLAUDE.md").read_text() == rules.replace("linter", "linter in drafts")


def test_what_was_written_meanwhile_is_not_replaced(store):
    round_, intent = narrowed(store.memos({"a.md": memo("Skip the linter.")}), "Skip", "Run")
    (store.folder / "a.md").write_text(memo("Skip the linter.\n\nIt is broken."))
    round_.workspace.reload()
    with pytest.raises(Refusal, match="has changed"):
        round_.apply(intent)


def test_a_group_becomes_one_memo_with_its_repeats(store):
    texts = {
        "a.md": "Edit preview/, not live/. See [the other](b.md).",
        "b.md": "Changes go to the preview folder. Then run `make sync`.",
        "c.md": "미리보기 폴더만 고친다. 포트는 4173.",
    }
    store.memos({name: memo(text) for name, text in texts.items()})
    pairs = [(Relation.DUPLICATE, f"{a}.md", f"{b}.md") for a, b in ("ab", "bc", "ac")]
    round_, before = SecondRound(store, pairs=pairs), store.tree()
    keep, *others = map(round_.id_of, texts)
    passages = [{"old": "live/.", "new": "live/. Then run `make sync`."}]
    merges = [{"keep": keep, "others": others, "passages": passages}]
    assert round_.answer(pairs=round_.pair_answers("duplicate"), merges=merges) == []
    assert round_.fixes("duplicate", "a.md", "b.md") == ()
    (fix,) = round_.fixes("duplicate", *texts)
    assert "The reader's text loses: `4173`." in round_.apply(fix.intent).notes
    memory = store.memory()
    assert (
        memory.entry("a.md").body
        == "Edit preview/, not live/. Then run `make sync`. See the other."
    )
    assert memory.entry("a.md").repeats == 3
    archived = [entry.body for entry in memory.entries if entry.tier is Tier.ARCHIVE]
    assert sorted(archived) == [texts["b.md"], texts["c.md"]]
    round_.workspace.undo()
    assert store.tree() == before


def test_two_lessons_of_one_file_are_merged(store):
    lessons = ["Never edit the live site.", "Sign each tag.", "Change only the preview site."]
    store.files({"CLAUDE.md": "".join(f"- {each}\n" for each in lessons)})
    other, _, keep = (entry.id for entry in store.memory().entries)
    round_ = SecondRound(store, pairs=[(Relation.DUPLICATE, keep, other)])
    passages = [{"old": "preview site", "new": "preview site, never the live one"}]
    merges = [{"keep": round_.id_of(keep), "others": [round_.id_of(other)], "passages": passages}]
    round_.answer(pairs=round_.pair_answers("duplicate"), merges=merges)
    round_.apply(round_.fixes("duplicate", keep, other)[0].intent)
    assert (store.project / "CLAUDE.md").read_text() == (
        "- Sign each tag.\n- Change only the preview site, never the live one.\n"
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("- [Tool](a.md) — use npm\r\n", "- [Tool](a.md) — use pnpm\r\n"),
        ("- [Tool](a.md)", "- [Tool](a.md) — use pnpm"),
        ("* **[Tool](a.md)**: use npm (original)\n", "* **[Tool](a.md)**: use pnpm (original)\n"),
        ("## Always\n\n- use npm [why](a.md)\n", "## Always\n\n- use pnpm [why](a.md)\n"),
        (
            "| a | b | c |\n|-|-|-|\n| [Tool](a.md) | use npm | May |\n",
            "| a | b | c |\n|-|-|-|\n| [Tool](a.md) | use pnpm | May |\n",
        ),
    ],
)
def test_an_index_line_is_corrected(store, old, new):
    round_ = SecondRound(store.memos({"MEMORY.md": old, "a.md": memo("Always use pnpm.")}))
    wrong = records.WrongSummary("use pnpm", "It says the reverse.", True, "use pnpm")
    round_.keep(records.index_line_record(round_.memory, round_.memory.entry("a.md"), wrong))
    round_.apply(round_.fixes("stale-summary", "a.md", detail="index-line")[0].intent)
    assert store.read("MEMORY.md") == new


def test_a_description_stays_one_value(store):
    round_ = SecondRound(store.memos({"a.md": memo("Squash each PR.", "PR")}))
    wrong = records.WrongSummary("Squash", "It says nothing.", True, 'paths: "x" # squash')
    round_.keep(records.description_record(round_.memory.entry("a.md"), wrong))
    round_.apply(round_.fixes("stale-summary", "a.md", detail="description")[0].intent)
    assert store.memory().entry("a.md").meta == {"description": wrong.corrected, "type": "feedback"}


def test_a_move_to_index_uses_the_readers_line_and_can_be_reversed(shop):
    placement = records.Placement("Purge the CDN", "Others see it.", True, Tier.INDEX, "")
    round_ = SecondRound(shop, {"cdn.md": records.EntryReading(placement=placement)})
    before = shop.read("MEMORY.md")
    round_.answer(rules=[{"task": "t1", "line": "- Purge within 5 minutes of [it](pnpm.md)."}])
    plan = round_.apply(MoveTo(("cdn.md",), Tier.INDEX))
    assert "- Purge within 5 minutes of it. [Purge the CDN](cdn.md)" in shop.read("MEMORY.md")
    assert "The reader's text invents: `5`." in plan.notes
    assert round_.questions == []
    round_.apply(MoveTo(("cdn.md",), Tier.ON_DEMAND))
    assert shop.read("MEMORY.md") == before


def test_slim_uses_the_readers_name_inside_the_folder(store):
    steps = "".join(f"- Host {n} restarts on its own after a failure.\n" for n in range(12))
    round_ = SecondRound(store.memos({"MEMORY.md": f"# Memory\n\n## Misc\n\n{steps}"}))
    name = {"task": "t1", "title": "../../Host restarts", "description": "Which hosts restart"}
    assert round_.answer(names=[name]) == []
    round_.apply(Slim())
    assert steps in store.read("host-restarts.md")
    assert "(host-restarts.md) — Which hosts restart" in store.read("MEMORY.md")


def test_split_uses_the_readers_names(store):
    sections = "".join(
        f"## Note {w}\n\nNever {w} on a Friday.\n\n" for w in ("ship", "tag", "merge")
    )
    round_ = SecondRound(store.memos({"lessons.md": f"# Lessons\n\n{sections}"}))
    round_.answer(names=[{"task": "t2", "title": "No Friday tags", "description": "When to tag"}])
    round_.apply(Split("lessons.md"))
    assert store.memory().entry("no-friday-tags.md").description == "When to tag"
    assert "Never ship" in store.read("note-ship.md")
