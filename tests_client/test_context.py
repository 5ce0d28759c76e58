import pytest

from support import memo


@pytest.mark.parametrize("filling", ["short", "긴 줄 🙂" * 30], ids=["by lines", "by size"])
def test_the_index_is_cut_where_memtriage_says(project, filling):
    lines = [f"- fact-{number:03} {filling}" for number in range(250)]
    head = ["---", "name: index", "---", "<!-- not counted -->", "# Memory", ""]
    project.memos({"MEMORY.md": "\n".join([*head, *lines, ""])})
    cut = project.memtriage("list")["index"]["first_unloaded_line"] - 1 - len(head)
    # Whole lines, as the client's warning quotes the first that it left out.
    opening = project.converse().opening
    assert 0 < cut < len(lines)
    assert [line for line in lines if f"{line}\n" in opening] == lines[:cut]


def test_an_archived_memo_leaves_the_context_and_an_index_rule_enters_it(project):
    rule = "Never deploy on a Friday"
    project.memos(
        {
            "friday.md": memo(f"{rule}.\n\n**Why:** nobody is on call."),
            "branch-notes.md": memo("The login branch waits for a review."),
        }
    )
    before = project.converse().opening
    assert ("branch-notes" in before, rule in before) == (True, False)
    project.memtriage("move", "branch-notes.md", "archive")
    project.memtriage("move", "friday.md", "index")
    after = project.converse().opening
    assert ("branch-notes" in after, rule in after) == (False, True)
