import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memtriage.base.merge_lines import merge

CASES = {
    "far apart": ("a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"),
    "adjacent edits": ("a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"),
    "two insertions": ("a\n", "a\nours\n", "a\ntheirs\n", "a\nours\ntheirs\n"),
    "same insertion": ("a\nb\n", "a\nx\nb\n", "a\nx\nb\nc\n", "a\nx\nb\nc\n"),
    "same insertion and more": ("a\n", "a\nx\n", "a\nx\ny\n", "a\nx\ny\n"),
    "append after a removed line": ("a\nb\n", "a\n", "a\nb\nc\n", "a\nc\n"),
    "insertion among removed lines": ("a\nb\nc\n", "a\n", "a\nb\nx\nc\n", "a\nx\n"),
    "overlapping removals": ("a\nb\nc\nd\n", "a\nd\n", "a\nb\n", "a\n"),
    "everything of ours removed": ("a\n", "", "a\nb\n", "b\n"),
    "no final newline": ("a\nb", "a", "a\nb\nc\n", "a\nc\n"),
    "only ours lacks it": ("a\nb\n", "a", "a\nb\nc\n", "a\nc\n"),
    "ours lacks it, edit above": ("a\nb\nc\n", "a\nb", "A\nb\nc\n", "A\nb"),
    "glued append": ("a\nb", "a", "a\nb- c\n", "a\n- c\n"),
    "CRLF": ("a\r\nb\r\n", "a\r\n", "a\r\nb\r\nc\r\n", "a\r\nc\r\n"),
    "LF line in a CRLF file": ("a\r\nb\r\n", "a\r\n", "a\r\nb\r\nc\n", "a\r\nc\n"),
    "converted to CRLF": ("a\nb\n", "a\nB\n", "a\r\nb\r\nc\r\n", "a\r\nB\r\nc\r\n"),
    "BOM": ("\ufeffa\nb\n", "\ufeffb\n", "\ufeffx\na\nb\n", "\ufeffx\nb\n"),
    "only LF ends a line": ("a\u2028b\n", "A\u2028b\n", "a\u2028B\n", None),
    "same line": ("a\n", "b\n", "c\n", None),
    "removed and edited": ("a\nb\n", "a\n", "a\nB\n", None),
    "removed and extended": ("a\nb", "a", "a\nb and more\n", None),
}


@pytest.mark.parametrize(("base", "ours", "theirs", "merged"), CASES.values(), ids=CASES)
def test_merge(base, ours, theirs, merged):
    assert merge(base, ours, theirs) == merged


lines = st.lists(st.sampled_from(["a", "b", "c", "", "- 메모"]), max_size=8)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(lines, lines, st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_an_appended_line_never_conflicts_and_is_kept(base, ours, end, ours_is_closed):
    base, ours = ("".join(line + end for line in side) for side in (base, ours))
    merged = merge(base, ours if ours_is_closed else ours.removesuffix(end), base + "new" + end)
    kept = ours if ours_is_closed else ours.removesuffix(end)
    assert merged.splitlines() == [*kept.splitlines(), "new"]
