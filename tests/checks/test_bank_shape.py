import pytest

from memtriage.app.workspace import Workspace
from memtriage.claude.places import BANK_FILES


@pytest.fixture
def bank(store):
    store.files({f"memory-bank/{name}.md": f"# {name}\n\nCups.\n" for name in BANK_FILES})
    return store.files({"CLAUDE.md": "Read memory-bank/ first.\n"})


def found(store):
    return Workspace.open(store.project).check(["bank-shape"])


def fixed(store, choice=0):
    """The fix ends the finding, and can be undone."""
    workspace, before = Workspace.open(store.project), store.tree()
    [finding] = found(store)
    workspace.apply(finding.fixes[choice].intent)
    assert workspace.check(["bank-shape", "dead-link"]) == []
    workspace.undo()
    assert store.tree() == before
    workspace.redo()
    return finding


def read(store, name):
    return (store.project / name).read_text(encoding="utf-8")


def test_no_bank_no_finding(shop):
    assert found(shop) == []


def test_a_sound_bank_has_no_finding(bank):
    assert found(bank) == []


def test_missing_core_files_are_one_finding(bank):
    for name in ("progress", "techContext"):
        (bank.project / f"memory-bank/{name}.md").unlink()
    assert fixed(bank).evidence == ("missing: techContext.md", "missing: progress.md")


def test_absorbing_keeps_the_text_and_repoints_links(bank):
    extra = "\ufeff# Deployment\r\n\r\nDocker builds it.\r\n\r\n## Rollback\r\n\r\n이전 이미지로."
    bank.files(
        {
            "memory-bank/ops notes.md": extra,
            "memory-bank/progress.md": "# Progress\n\nSee [undoing](ops%20notes.md#rollback).\n",
        }
    )
    bank.memos({"MEMORY.md": "- Deploying: `memory-bank/ops notes.md`\n"})
    assert fixed(bank).entries == ("memory-bank/ops notes.md",)
    assert read(bank, "memory-bank/techContext.md").endswith(
        "## Deployment\n\nDocker builds it.\n\n### Rollback\n\n이전 이미지로.\n"
    )
    assert "(techContext.md#rollback)" in read(bank, "memory-bank/progress.md")
    assert bank.read("MEMORY.md") == "- Deploying: `memory-bank/techContext.md`\n"
    assert (bank.project / "memory-bank/archive/ops notes.md").read_bytes() == extra.encode()


def test_a_core_file_in_another_spelling_goes_into_its_namesake(bank):
    bank.files({"memory-bank/product-context.md": "Docker setup and build tools.\n"})
    fixed(bank)
    assert "Docker setup" in read(bank, "memory-bank/productContext.md")


@pytest.mark.parametrize("choice", [0, 1])
@pytest.mark.parametrize("folder", ["", "journal/"])
def test_forty_extra_files_are_one_finding(bank, folder, choice):
    bank.files({f"memory-bank/{folder}n{n}.md": f"# Note {n}\n\nFact {n}.\n" for n in range(40)})
    finding = fixed(bank, choice)
    assert (len(finding.entries), finding.severity) == (40, "hint")
    core = "".join(read(bank, f"memory-bank/{name}.md") for name in BANK_FILES)
    assert core.count("Fact ") == (0 if choice else 40)


def test_a_bank_that_nothing_loaded_points_to(bank):
    bank.files({"CLAUDE.md": "Be brief.\n"})
    bank.memos({"MEMORY.md": "<!--\nmemory-bank/\n-->\n"})
    assert fixed(bank).about == "pointer"


def test_old_changes_move_to_progress(bank):
    days = "".join(f"## Recent changes (2026-05-0{n})\n\n- Step {n}\n\n" for n in (2, 5, 1, 3))
    bank.files({"memory-bank/activeContext.md": f"# Active\n\n## Focus\n\nCups.\n\n{days}"})
    fixed(bank)
    assert read(bank, "memory-bank/activeContext.md").count("Step") == 1
    assert "Step 5" in read(bank, "memory-bank/activeContext.md")
    assert read(bank, "memory-bank/progress.md").count("Step") == 3


def test_an_active_context_behind_the_repository(bank, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-01-01T12:00:00Z")
    bank.commit()
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-03-01T12:00:00Z")
    for number in range(10):
        assert found(bank) == []
        bank.files({"app.ts": str(number)}).commit(f"Step {number}")
    [finding] = found(bank)
    assert "10 commits behind" in finding.message
    bank.files({"memory-bank/activeContext.md": "# Active\n\nSaucers.\n"})
    assert found(bank) == []


def test_the_newest_changes_are_never_moved_away(bank):
    items = "".join(f"- Step {n}\n" for n in range(20))
    bank.files({"memory-bank/activeContext.md": f"# Active\n\n## Recent changes\n\n{items}"})
    assert [(finding.about, finding.fixes) for finding in found(bank)] == [("pile", ())]
