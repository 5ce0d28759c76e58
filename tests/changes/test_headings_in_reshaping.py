import pytest

from support import memo


@pytest.mark.parametrize("heading", ["Step {}", "{}.", "{}단계"])
def test_steps_of_a_catch_all_stay_together(store, run, heading):
    steps = f"## {heading.format(1)}\n\nDrain it.\n\n## {heading.format(2)}\n\nRestart it.\n"
    store.memos({"notes.md": f"# Notes\n\n{steps}\n## Fonts\n\nThey are bundled.\n"})
    assert run("split", "notes.md").code == 0
    [entry] = [entry for entry in store.memory().entries if "Drain it." in entry.body]
    assert steps.strip() in entry.body and "bundled" not in entry.body


def test_a_rule_in_a_heading_is_still_too_broad_after_a_split(store, run):
    rule = "## Always mock everything\n\nThe suite was slow.\n"
    store.memos({"notes.md": f"# Testing\n\n{rule}\n## Fonts\n\nThey are bundled.\n"})
    assert run("split", "notes.md").code == 0
    assert "over-general" in run("check", "--only", "over-general").out


def test_folding_leaves_no_empty_heading(store, run):
    index = "".join(f"## Topic {n}\n- [Fact {n}](fact-{n}.md)\n" for n in range(100))
    files = {f"fact-{n}.md": memo(f"Fact {n}.") for n in range(99)}
    files["fact-99.md"] = "".join(f"## Part {c}\n\nAbout {c}.\n\n" for c in "abcdef")
    store.memos(files | {"MEMORY.md": index})
    assert run("split", "fact-99.md").code == 0
    lines = store.read("MEMORY.md").split("\n")
    assert any("More memos" in line for line in lines)
    marks = "".join(line[0] for line in lines if line)
    assert "##" not in marks and not marks.endswith("#")
