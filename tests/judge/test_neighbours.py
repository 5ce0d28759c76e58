from unicodedata import normalize

from memtriage.judge.guesses.neighbours import similar, similar_to_text
from support import memo

FILES = {
    "photos.md": memo("Resize product photos before uploading them to the bucket."),
    "gallery.md": memo("The gallery is slow when photos are uploaded without resizing."),
    "backups.md": memo("Nightly backups go to a second bucket in another region."),
    "invoices.md": memo("청구서 번호는 빠짐없이 이어져야 한다."),
    "archive/old.md": memo("Resize product photos before uploading them to the bucket."),
}


def ids(found):
    return [entry.id for entry, _ in found]


def test_nearest_first_without_itself_the_archive_or_the_unrelated(store):
    memory = store.memos(FILES).memory()
    found = similar(memory, memory.entry("photos.md"))
    assert ids(found) == ["gallery.md", "backups.md"]
    assert 1 > found[0][1] > found[1][1] > 0
    assert similar(memory, memory.entry("photos.md"), limit=1) == found[:1]


def test_an_archived_entry_has_neighbours(store):
    memory = store.memos(FILES).memory()
    assert ids(similar(memory, memory.entry("archive/old.md")))[0] == "photos.md"


def test_a_catch_all_is_not_similar_to_its_own_lessons(store):
    notes = "## Photos\n\nResize photos first.\n\n## Ports\n\nFree the port.\n"
    memory = store.memos({"debugging.md": notes, "photos.md": FILES["photos.md"]}).memory()
    assert ids(similar(memory, memory.entry("debugging.md"))) == ["photos.md"]
    assert ids(similar(memory, memory.entry("photos.md"))) == ["debugging.md#photos"]


def test_text_being_typed(store):
    memory = store.memos(FILES).memory()
    assert ids(similar_to_text(memory, "back up nightly")) == ["backups.md"]
    assert ids(similar_to_text(memory, normalize("NFD", "청구서의 번호를"))) == ["invoices.md"]
    assert similar_to_text(memory, "") == []
