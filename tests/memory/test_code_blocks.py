import pytest

from memtriage.markdown.references import Labels

FENCES = ["~~~\n{}\n~~~\n", "````md\n```\n{}\n```\n````\n", "- Example:\n  ```\n  {}\n  ```\n"]


@pytest.mark.parametrize("fence", FENCES)
def test_an_import_in_code_loads_nothing(store, fence):
    text = fence.format("@shown.md") + "\n@real.md\n"
    store.files({"CLAUDE.md": text, "shown.md": "A.\n", "real.md": "B.\n"})
    assert {path.name for path in store.memory().rule_files} == {"CLAUDE.md", "real.md"}


@pytest.mark.parametrize("fence", FENCES)
def test_a_name_in_code_is_no_pointer(store, fence):
    index = fence.format("`a.md`") + "\n- `a.md`\n"
    memory = store.memos({"MEMORY.md": index, "a.md": "A.\n"}).memory()
    assert memory.pointer_rows == {index.count("\n") - 1}


@pytest.mark.parametrize("mark", ["```", "~~~"])
def test_a_footnote_ends_before_code(mark):
    note = "[^1]: One\ntwo\n"
    labels = Labels(f"{note}{mark}\ncode\n{mark}\n[^2]: Three\n")
    assert labels.definitions["^1"].span == (0, len(note))
    assert "^2" in labels.definitions
