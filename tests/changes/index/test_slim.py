import re
from itertools import product

import pytest

from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.intents import AddLesson, Slim
from support import memo

AREAS = [
    "postgres",
    "redis",
    "invoices",
    "checkout",
    "webhooks",
    "search",
    "images",
    "emails",
    "deploys",
    "fonts",
]
MATTERS = [
    "timeouts",
    "retries",
    "encoding",
    "logging",
    "limits",
    "caching",
    "naming",
    "ordering",
    "backups",
]
KOREAN = ["결제", "배송", "주문", "검색", "회원", "쿠폰", "정산", "재고"]
RULE = "Never run `git push --force` on main; it destroys other people's commits for good."


def lessons(number, words=AREAS):
    pairs = list(product(words, MATTERS))
    return [(f"n{n}.md", "{} {} {}".format(*pairs[n % len(pairs)], n)) for n in range(number)]


def pointed(store, number, layout, words=AREAS):
    listed = lessons(number, words)
    files = {name: memo(f"What we learned of {title}.", title) for name, title in listed}
    return store.memos(files | {"MEMORY.md": layout(listed)})


def flat(listed):
    return "# Memory\n\n" + "".join(f"- [{t}]({name}) — seen on staging\n" for name, t in listed)


def headed(listed, size=9):
    runs = [listed[start : start + size] for start in range(0, len(listed), size)]
    return "# Memory\n" + "".join(
        f"\n## Area {run[0][1]}\n\nFound by hand, part {n}:\n" + flat(run).partition("\n\n")[2]
        for n, run in enumerate(runs)
    )


def table(listed):
    rows = "".join(f"| [{title}]({name}) | on staging |\n" for name, title in listed)
    return f"# Memory\n\n| Memo | When |\n| --- | --- |\n{rows}"


def nested(listed):
    return "".join(f"{'  ' * bool(n % 5)}- [{t}]({name})\n" for n, (name, t) in enumerate(listed))


def saved_on_windows(listed):
    return "\ufeff" + headed(listed).replace("\n", "\r\n").rstrip()


def content(listed):
    return "# Memory\n\n" + "".join(f"- The {title} took a day to find\n" for _, title in listed)


def short_sections(listed):
    return "".join(f"## On {title}\n\n- It took a day, see {title}\n\n" for _, title in listed[:64])


def interleaved(listed):
    return "".join(f"- [{t}]({name})\n- A remark on {t}\n" for name, t in listed)


def slim(store, to=None):
    """Slim, and hold the result to what every slim promises."""
    workspace, untouched = Workspace.open(store.project), store.tree()
    before = workspace.memory
    workspace.apply(Slim(to))
    after = workspace.memory
    lines = {line.strip() for d in after.documents.values() for line in d.lines}
    lost = {line.strip("\ufeff \r\n") for line in before.index.lines if " — open for" not in line}
    assert lost - lines - {"", "# Memory", "## Topics", f"- {RULE}"} == set()
    known = [p for p in after.graph.memos if p in before.graph.routes or p not in before.documents]
    assert {(after.graph.routes[p].loaded, after.graph.routes[p].hops <= 2) for p in known} <= {
        (True, True)
    }
    assert after.cutoff.lines <= (to or 180)
    assert workspace.check(["index-overflow", "inline-content", "dead-link"]) == []
    assert workspace.preview(Slim(to)).steps == ()
    if store.tree() != untouched:
        workspace.undo()
        assert store.tree() == untouched
        workspace.redo()
    return store.read("MEMORY.md")


@pytest.mark.parametrize("to", [None, 20])
@pytest.mark.parametrize("layout", [flat, headed, table, nested, saved_on_windows, interleaved])
def test_an_index_of_pointers_comes_to_fit(store, layout, to):
    index = slim(pointed(store, 253, layout), to)
    assert re.search(r"-index(-\d+)?\.md\) — open for: \w", index)


@pytest.mark.parametrize("to", [None, 20])
@pytest.mark.parametrize("layout", [content, short_sections])
def test_an_index_of_content_becomes_pointers(store, layout, to):
    index = slim(store.memos({"MEMORY.md": layout(lessons(253))}), to)
    assert all(line.startswith(("#", "- [")) for line in index.splitlines() if line)
    topics = MATTERS if layout is content else AREAS[:7]
    assert [topic for topic in topics if topic not in index.lower()] == []


def test_korean_is_measured_in_characters(store):
    def wide(listed):
        return flat(listed).replace("seen on staging", "운영 서버에서 겪은 일이다 " * 12)

    pointed(store, 150, wide, KOREAN)
    assert store.memory().cutoff.units > 25_000
    assert "운영 서버" in slim(store)
    assert store.memory().cutoff.units <= 20_000


def test_a_thousand_pointers_can_be_slimmed_again_and_further(store):
    slim(pointed(store, 1000, flat))
    slim(store, 20)
    store.memos({f"new{n}.md": memo(f"Fact {n}.") for n in range(30)})
    assert slim(store, 6).count("-index") <= 4


def test_sub_indexes_of_the_owner_are_left_alone_while_that_will_do(store):
    pointed(store, 250, lambda listed: flat(listed[:240]) + "- [Old ones](old.md)\n")
    store.memos({"old.md": flat(lessons(250)[240:]), "MEMORY.md": store.read("MEMORY.md")})
    assert "- [Old ones](old.md)" in slim(store, 20)
    assert "(old.md)" not in slim(store, 3)


def test_pointers_stay_while_they_fit_with_room_to_spare(store):
    before = pointed(store, 170, flat).read("MEMORY.md")
    assert slim(store) == before


def test_no_more_pointers_are_grouped_than_need_be(store):
    assert slim(pointed(store, 253, headed)).count("seen on staging") > 80


def test_line_ends_and_the_bom_are_kept(store):
    index = slim(pointed(store, 253, saved_on_windows), 20)
    assert index.startswith("\ufeff# Memory")
    assert "\n" not in index.replace("\r\n", "")


def test_each_part_of_a_table_keeps_its_head(store):
    slim(pointed(store, 253, table))
    for path in [*store.folder.glob("*-index.md"), store.folder / "MEMORY.md"]:
        assert "| Memo | When |\n| --- | --- |\n| [" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("rule", [RULE, RULE.replace("; ", ";\n  ")])
def test_a_rule_that_is_always_needed_goes_under_always(store, rule):
    notes = f"# Memory\n\n## Git\n\n- Branches begin with feat/\n- {rule}\n- Tags are signed\n"
    store.memos({"MEMORY.md": notes + "- Reviews take a day\n"})
    assert slim(store).startswith(f"# Memory\n\n## Always\n\n- Git: {RULE} [why](")


def test_a_pointer_names_all_the_points_and_stays_under_its_topic(store):
    steps = (
        "- **Build**: on the runner\n- **Migrate**: before traffic\n- **Warm the cache**: last\n"
    )
    store.memos({"MEMORY.md": f"# Memory\n\n## Operations\n\n### Deploying\n\n{steps}"})
    assert slim(store) == (
        "# Memory\n\n## Operations\n\n- [Deploying](deploying.md) — "
        "Build: on the runner; Migrate: before traffic; Warm the cache: last\n"
    )


def test_the_pointer_to_the_bank_stays(store):
    store.files({"memory-bank/techContext.md": "# Tech\n\nNode and Postgres.\n"})
    line = "- Background is in `memory-bank/`\n"
    assert line in slim(pointed(store, 253, lambda listed: flat(listed) + line), 10)


def test_a_target_that_cannot_be_met_is_explained(store):
    plan = Workspace.open(pointed(store, 30, flat).project).preview(Slim(1))
    assert any(note.startswith("3 lines must stay") for note in plan.notes)
    assert [note.split()[0] for note in plan.notes[-2:]] == ["Before:", "After:"]


def test_there_must_be_an_index(store):
    with pytest.raises(Refusal, match=r"no MEMORY\.md"):
        Workspace.open(store.project).preview(Slim())


def test_a_hook_is_a_phrase_and_not_a_list_of_labels(store):
    labels = ["Mode", "Status", "Cause", "Fix", "Tests", "Next", "Owner", "Risk"]
    days = (
        f"## Day {n}\n\n" + "".join(f"- **{x}**: the coupon was lost, try {n}\n" for x in labels)
        for n in (1, 2)
    )
    index = slim(store.memos({"MEMORY.md": "\n".join(days)}))
    assert "- [Day 2](day-2.md) — Mode: the coupon was lost, try 2; Status: the coupon" in index


@pytest.mark.parametrize("ban", ["Never call these:", "**다음은 쓰지 말 것**"])
def test_grouped_pointers_keep_their_lead_in(store, ban):
    index = slim(pointed(store, 253, lambda listed: flat(listed).replace("\n\n", f"\n\n{ban}\n\n")))
    sub_indexes = list(store.folder.glob("*-index*.md"))
    assert sub_indexes and f"{ban}\n\n- [" in index
    assert all(f"{ban}\n\n- [" in path.read_text(encoding="utf-8") for path in sub_indexes)
    assert index.count(f"open for: {ban.strip('*:')}: ") == len(sub_indexes)


@pytest.mark.parametrize("ban", ["## Nie tun\n\n", "## Deploy\n\nNie tun:\n\n"])
def test_a_long_list_keeps_its_lead_in_in_every_memo(store, ban):
    index = slim(store.memos({"MEMORY.md": ban + content(lessons(90)).partition("\n\n")[2]}))
    entries = [entry for entry in store.memory().entries if "took a day" in entry.body]
    assert len(entries) > 1 and index.count("Nie tun") == len(entries)
    assert all(e.body.startswith(ban) and "Nie tun" in e.description for e in entries)


def test_steps_stay_with_the_step_that_is_a_pointer(store):
    steps = (
        f"1. Freeze\n2. Tag\n3. {RULE}\n4. Read [the list](list.md)\n5. Push\n6. Tell\n7. Rest\n"
    )
    text = f"# Memory\n\n## Release\n\n{steps}"
    assert slim(store.memos({"MEMORY.md": text, "list.md": memo("Check the tags.")})) == text


def test_folded_pointers_keep_what_they_stood_under(store):
    pointed(store, 196, lambda listed: flat(listed).replace("\n\n", "\n\nNever use:\n\n"))
    workspace = Workspace.open(store.project)
    workspace.apply(AddLesson("Pin the version of the linter in CI.", "A new one broke the build."))
    assert "\n## Never use\n\n- [" in store.read("more-memos-index.md")
    assert "open for: Never use: " in store.read("MEMORY.md")
