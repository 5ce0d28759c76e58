"""`slim FILE` moves sections of an instruction file, and loses no text, context or link."""

import json
import re
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from changes.markdown_strategies import markdown_texts
from changes.test_any_move import empty_introductions, places_in, tokens_in
from memtriage.changes.planner import outcome
from memtriage.intents import SectionPick, SlimInstructions
from memtriage.judge.reading import instructions
from memtriage.memory.long_instructions import Destination, movable_sections
from support import write

GUIDE = """\
# CLAUDE.md

A shop. See [the layers](#layers) and [the ban](#never).

## Never

- Push to main.

## Architecture

### Layers

Orders pass through [the queue](docs/queue.md), as [the ban](#never) and [spec][s] say.

```sh
# not a heading
```

### 배포

금요일에는 배포하지 않는다.

## Web

Components are functions. See [layers](#layers).

[s]: https://example.com/spec
"""
FILLER = "".join(f"- Table {number} holds the orders of one day.\n" for number in range(260))
LONG = GUIDE.replace("### 배포", f"{FILLER}\n### 배포")


@pytest.fixture
def guide(shop):
    shop.files({"CLAUDE.md": GUIDE, "docs/queue.md": "# Queue\n", "web/app.tsx": ""})
    return shop


def text_of(store, name):
    return (store.project / name).read_bytes().decode()


def answer(run, store, verdicts):
    """Export the open questions, and answer the one about the instruction file."""
    questions, answers = (store.project.parent / name for name in ("q.jsonl", "a.jsonl"))
    run("judge", "--questions", questions)
    asked = map(json.loads, questions.read_text().splitlines())
    [question] = [each for each in asked if each["system"] == instructions.SYSTEM]
    sections = [{"standing": False} | verdict for verdict in verdicts]
    answers.write_text(json.dumps({"id": question["id"], "answer": {"sections": sections}}))
    return run("judge", "--answers", answers, "--json").json


def is_asked(run):
    questions = run("judge", "--dry-run", "--json").json["questions"]
    return any(each["system"] == instructions.SYSTEM for each in questions)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_sections_move_with_their_links_in_one_step(guide, run, newline):
    guide.files({"CLAUDE.md": GUIDE.replace("\n", newline)})
    before = guide.tree()
    ran = run("slim", "CLAUDE.md", "--bank", "Layers=systemPatterns", "--rules", "5=web/**")
    assert "had 27 lines (about" in ran.out
    assert text_of(guide, "CLAUDE.md") == (
        "# CLAUDE.md\n\n"
        "A shop. See [the layers](memory-bank/systemPatterns.md#layers) and [the ban](#never).\n\n"
        "## Never\n\n- Push to main.\n\n"
        "## Architecture\n\n### 배포\n\n금요일에는 배포하지 않는다.\n\n"
        "## Read when needed\n\n"
        "- Before work that touches “Architecture” (Layers), "
        "read [systemPatterns](memory-bank/systemPatterns.md#architecture).\n"
        "- For `web/**`, follow [“Web”](.claude/rules/web.md).\n"
    ).replace("\n", newline)
    assert text_of(guide, "memory-bank/systemPatterns.md") == (
        "# System patterns\n\n## Architecture\n\n### Layers\n\n"
        "Orders pass through [the queue](../docs/queue.md), as [the ban](../CLAUDE.md#never) "
        "and [spec][s] say.\n\n```sh\n# not a heading\n```\n\n[s]: https://example.com/spec\n"
    )
    assert text_of(guide, ".claude/rules/web.md") == (
        '---\npaths:\n  - "web/**"\n---\n\n# Web\n\n'
        "Components are functions. See [layers](../../memory-bank/systemPatterns.md#layers).\n"
    )
    run("undo")
    assert guide.tree() == before


def test_a_link_follows_its_heading_past_one_of_the_same_name(guide, run):
    guide.files({"memory-bank/progress.md": "# Progress\n\n## Layers\n\nOther ones.\n"})
    run("slim", "CLAUDE.md", "--bank", "Architecture=progress", "--keep", "배포")
    assert "(memory-bank/progress.md#layers-1)" in text_of(guide, "CLAUDE.md")
    assert "금요일" in text_of(guide, "CLAUDE.md")


def test_a_heading_whose_subsections_are_all_kept_moves_nothing(guide, run):
    ran = run("slim", "CLAUDE.md", "--bank", "2", "--keep", "3", "--keep", "4")
    assert "Nothing would move" in ran.err


def test_a_glob_may_escape_brackets(guide, run):
    guide.files({"app/[id]/page.tsx": ""})
    ran = run("slim", "CLAUDE.md", "--rules", r"Web=app/\[id\]/**")
    assert ran.code == 0 and "No file matches" not in ran.out


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md"])
def test_links_from_the_repository_follow_also_through_a_symlink(shop, run, name):
    shop.files({name: GUIDE, "docs/start.md": f"[a](../{name}#layers) [b](../{name}#never)\n"})
    if name != "CLAUDE.md":
        (shop.project / "CLAUDE.md").symlink_to(name)
    shop.commit()
    assert run("slim", name, "--bank", "Layers=progress").code == 0
    assert text_of(shop, "docs/start.md") == (
        f"[a](../memory-bank/progress.md#layers) [b](../{name}#never)\n"
    )
    assert "Orders pass" not in text_of(shop, name)


def test_a_secret_is_not_sent_printed_or_moved(guide, run):
    token = "ghp_" + "k3Zp9Qw1Xc7Vb2Nm5Lj8Hg4Fd6Sa0RtYuIoP"
    guide.files({"CLAUDE.md": LONG.replace("## Web", f"## Web {token}")})
    listed, moved = run("slim", "CLAUDE.md"), run("slim", "CLAUDE.md", "--bank", "5")
    assert "holds a secret" in moved.err
    assert token not in listed.err + moved.err + run("judge", "--dry-run").out


def test_a_second_run_adds_to_the_pointers(guide, run):
    run("slim", "CLAUDE.md", "--bank", "Architecture")
    run("slim", "CLAUDE.md", "--rules", "Web=*.{ts,tsx}")
    text = text_of(guide, "CLAUDE.md")
    assert text.count("## Read when needed") == 1
    assert "(Layers; 배포)" in text and "For `*.{ts,tsx}`" in text


def test_an_import_keeps_loading_and_a_heading_does_not_become_one(guide, run):
    guide.files({"CLAUDE.md": "## Queue\n\nIt is as in @docs/queue.md\n\n## Not `@b.md`\n\nOld.\n"})
    guide.files({"b.md": "Unused.\n"})
    loaded = guide.memory().rule_files
    run("slim", "CLAUDE.md", "--bank", "1", "--bank", "2")
    assert text_of(guide, "CLAUDE.md").startswith("## Queue\n\n- @docs/queue.md\n\n## Read")
    assert guide.memory().rule_files == loaded


def test_without_picks_the_refusal_lists_the_sections(guide, run):
    ran = run("slim", "CLAUDE.md")
    assert ran.code == 2
    assert re.search(r"\n   4 +\d+    배포\n", ran.err) and "--bank SECTION" in ran.err
    listed = run("slim", "CLAUDE.md", "--sections", "--json").json["sections"]
    assert [each["title"] for each in listed] == ["Never", "Architecture", "Layers", "배포", "Web"]


@pytest.mark.parametrize("glob", ["**", "**/*", "*.*", "{web/**,**}", "/etc/*", "../x/*", "a\nb"])
def test_a_glob_must_name_a_part_of_the_tree(guide, run, glob):
    assert run("slim", "CLAUDE.md", "--rules", f"Web={glob}").code == 2
    assert text_of(guide, "CLAUDE.md") == GUIDE


@pytest.mark.parametrize("pick", [("--bank", "Web"), ("--rules", "Web=web/**")])
def test_a_private_file_enters_the_repository_only_if_shared(guide, run, pick):
    guide.files({"CLAUDE.local.md": GUIDE})
    assert "--share" in run("slim", "CLAUDE.local.md", *pick).err
    assert text_of(guide, "CLAUDE.local.md") == GUIDE
    assert run("slim", "CLAUDE.local.md", *pick, "--share").code == 0


def test_the_users_own_file_gives_rules_of_the_user_and_has_no_bank(guide, run, home):
    write(home / ".claude", {"CLAUDE.md": GUIDE})
    assert "all your projects" in run("slim", "~/.claude/CLAUDE.md", "--bank", "Web").err
    assert run("slim", "~/.claude/CLAUDE.md", "--rules", "Web=*.vue").code == 0
    assert "Components" in (home / ".claude/rules/web.md").read_text()
    assert not (guide.project / ".claude").exists()


def test_the_teams_text_does_not_go_where_git_ignores_it(guide, run):
    guide.files({".gitignore": ".claude/\n"}).commit()
    assert "the team would lose" in run("slim", "CLAUDE.md", "--rules", "Web=web/**").err


def test_only_a_long_file_is_a_finding_and_a_question(guide, run):
    assert "CLAUDE.md has" not in run("check").out and not is_asked(run)
    guide.files({"CLAUDE.md": LONG})
    assert "CLAUDE.md has 288 lines, and about" in run("check").out and is_asked(run)


def test_the_readers_places_are_applied_and_not_asked_for_again(guide, run):
    guide.files({"CLAUDE.md": LONG})
    verdicts = [
        {"id": "s1", "to": "progress", "standing": True},
        {"id": "s3", "to": "systemPatterns"},
        {"id": "s4", "to": "rules", "globs": ["**/*"]},
        {"id": "s5", "to": "rules", "globs": ["web/**"]},
        {"id": "s9", "to": "progress"},
    ]
    assert answer(run, guide, verdicts)["dropped"] == 3
    guide.files({"CLAUDE.md": LONG.replace("to main", "to any main")})
    assert not is_asked(run)
    assert run("slim", "CLAUDE.md").code == 0
    text = text_of(guide, "CLAUDE.md")
    assert "Push to any main" in text and "금요일" in text
    assert "Table 7" not in text and "Components" not in text


def test_a_proposed_rule_that_could_never_load_stays(guide, run):
    guide.files({"CLAUDE.md": LONG})
    rule = {"id": "s5", "to": "rules", "globs": ["frontend/**"]}
    answer(run, guide, [{"id": "s3", "to": "techContext"}, rule])
    assert "“Web” stays: no file matches frontend/**" in run("slim", "CLAUDE.md").out
    assert "Components" in text_of(guide, "CLAUDE.md")


def test_a_proposed_section_stays_if_it_would_part_a_pair_of_comments(guide, run):
    marked = LONG.replace("### 배포", "<!-- BEGIN:notes -->\n### 배포") + "<!-- END:notes -->\n"
    guide.files({"CLAUDE.md": marked})
    answer(run, guide, [{"id": name, "to": "progress"} for name in ("s3", "s4")])
    assert "“배포” stays: <!-- BEGIN:notes --> holds lines" in run("slim", "CLAUDE.md").out
    assert "<!-- BEGIN:notes -->\n### 배포\n\n금요일" in text_of(guide, "CLAUDE.md")
    assert "Table 7" in text_of(guide, "memory-bank/progress.md")


@settings(max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(markdown_texts(most_sections=5), st.data())
def test_each_block_keeps_its_kind_and_context(store, text, data):
    path = store.project / "CLAUDE.md"
    title = data.draw(st.sampled_from(["", "# CLAUDE.md\n\n"]))
    newline = data.draw(st.sampled_from(["\n", "\r\n"]))
    before = store.memory().after({path: (title + text).replace("\n", newline)})
    before = replace(before, rule_files=frozenset([path]))
    places = st.sampled_from([None, Destination("progress"), Destination(globs=("web/**",))])
    sections = [each for each in movable_sections(before.documents[path]) if not each.is_container]
    picks = tuple(SectionPick(str(each.number), data.draw(places)) for each in sections)
    assume(any(pick.to for pick in picks))
    after = outcome(before, SlimInstructions(str(path), picks))
    after = replace(after, rule_files=frozenset(after.documents))

    now = places_in(after)
    # The paragraph before a section's subsections is copied to wherever one of them goes.
    blocks, level, introducing = before.documents[path].blocks, 0, ""
    for block, following in pairwise(blocks):
        level = block.level or level
        if block.kind == "paragraph" and following.level > level > 0:
            introducing += f" {block.text}"
    for token, [(_, kind, labels)] in places_in(before).items():
        own = [place for place in now[token] if place[1] == kind]
        assert any(tokens_in(place[2]) == tokens_in(labels) for place in own), token
        assert kind == "heading" or len(own) == 1 or token in introducing, token
    for document in after.documents.values():
        assert empty_introductions(document) <= empty_introductions(before.documents[path])


def test_the_name_of_a_private_file_moves_as_it_is_written(shop):
    line = "The index is `.claude/memory/MEMORY.md`, beside `notes/memory/cdn.md`.\n"
    shop.files({"CLAUDE.md": f"# Shop\n\n## Never\n\nPush.\n\n## Memory\n\n{line}"})
    intent = SlimInstructions("CLAUDE.md", (SectionPick("Memory", Destination("progress")),))
    after = outcome(shop.memory(), intent)
    assert line in after.document(shop.project / "memory-bank/progress.md").text


def test_the_files_name_is_its_title_also_before_another_top_heading(shop):
    shop.files({"CLAUDE.md": "# CLAUDE.md\n\n## Build\n\nRun make.\n\n# Stil\n\nKurz.\n"})
    intent = SlimInstructions("CLAUDE.md", (SectionPick("Build", Destination("progress")),))
    after = outcome(shop.memory(), intent)
    assert "touches “Build”, read" in after.document(shop.project / "CLAUDE.md").text
    bank = after.document(shop.project / "memory-bank/progress.md")
    assert bank.text == "# Progress\n\n## Build\n\nRun make.\n"
