from support import memo


def test_list_gives_ids_tiers_and_the_size_of_the_index(shop, run):
    listed = run("list", "--json").json
    assert listed["index"] == {
        "lines": 5,
        "units": len(shop.read("MEMORY.md").strip()),
        "first_unloaded_line": None,
    }
    assert [(e["id"], e["title"], e["tier"]) for e in listed["entries"]] == [
        ("cdn.md", "Purge the CDN", "on-demand"),
        ("pnpm.md", "Use pnpm", "on-demand"),
        ("postcodes.md", "우편번호", "on-demand"),
    ]


def test_looking_writes_only_the_snapshot_and_checksums(shop, run, home):
    before = set(home.rglob("*"))
    for words in (["list"], ["check"], ["similar", "pnpm.md"], ["history"]):
        assert run(*words).code == 0
    assert run("move", "cdn.md", "archive", "--dry-run").code == 0
    made = {path for path in home.rglob("*") if path not in before and path.is_file()}
    cached = {path for path in made if path.is_relative_to(home / ".cache")}
    assert [path.name for path in cached] == ["clean.json"]
    made -= cached
    assert all(path.is_relative_to(home / ".local/state") for path in made)
    names = {"seen.json", "seen-digest.json", "changes.json", "project.json"}
    assert {path.name for path in made} - {"snapshots.lock"} == names


def test_without_memory_it_says_where_it_looked(store, run):
    assert store.folder.parent.name in run("list").out


def test_check_exits_with_one_and_names_file_and_line(shop, run):
    shop.memos({"latin.md": "caf\xe9".encode("latin-1")})
    ran = run("check")
    assert ran.code == 1
    assert f"{shop.folder / 'latin.md'}:1: error: unreadable:" in ran.out
    assert "not UTF-8" in ran.out
    assert run("check", "--skip", "unreadable").code == 0
    assert run("check", "--fail-on", "never").code == 0
    assert run("check", "--only", "nonsense").code == 2


def test_overflow_names_the_line_and_what_is_lost(store, run):
    store.memos({f"m{n}.md": f"Fact {n}." for n in range(202)})
    [finding] = run("check", "--only", "index-overflow", "--json").json["findings"]
    assert finding["line"] == 201
    assert finding["evidence"] == ["not loaded: m200.md", "not loaded: m201.md"]


def test_move_undo_redo_and_history(shop, run):
    before = shop.tree()
    assert "Moved cdn.md to archive" in run("move", "cdn.md", "archive").out
    after = shop.tree()
    assert "cdn.md" not in shop.read("MEMORY.md")
    assert run("undo").code == 0
    assert shop.tree() == before
    assert run("redo").code == 0
    assert shop.tree() == after
    kinds = [record["kind"] for record in run("history", "--json").json["history"]]
    assert kinds == ["redo", "undo", "change"]


def test_undo_keeps_a_line_that_the_agent_appended(shop, run):
    index = shop.read("MEMORY.md")
    run("move", "postcodes.md", "archive")
    shop.memos({"new.md": "New."})
    assert run("undo").code == 0
    assert shop.read("MEMORY.md") == index + "- [new](new.md)\n"


def test_dry_run_prints_the_diff(shop, run):
    out = run("move", "cdn.md", "archive", "--dry-run").out
    assert "rename cdn.md → .archive/cdn.md" in out
    assert "-- [Purge the CDN](cdn.md) — after replacing a photo" in out


def test_private_text_needs_share(shop, run):
    before = shop.tree()
    ran = run("move", "cdn.md", "structured", "--file", "techContext")
    assert (ran.code, ran.out) == (2, "")
    assert "--share" in ran.err
    assert shop.tree() == before
    assert run("move", "cdn.md", "structured", "--file", "techContext", "--share").code == 0
    assert "the edge caches it" in (shop.project / "memory-bank/techContext.md").read_text()


def test_a_mistyped_id_is_refused_with_the_nearest(shop, run):
    ran = run("move", "postcode.md", "archive")
    assert ran.code == 2
    assert "Did you mean postcodes.md?" in ran.err


def test_the_queue_follows_a_move_and_can_be_left(shop, run):
    def queued():
        return [e["id"] for e in run("list", "--json").json["entries"] if e["queued"]]

    run("promote", "pnpm.md")
    assert queued() == ["pnpm.md"]
    run("move", "pnpm.md", "archive")
    assert queued() == [".archive/pnpm.md"]
    run("promote", ".archive/pnpm.md", "--remove")
    assert queued() == []


def test_markup_and_escape_sequences_stay_text(store, run):
    store.memos({"MEMORY.md": "", "x.md": memo("Text.", name='"[/b] list[str] \\e[2J wipe"')})
    assert "[/b] list[str] ␛[2J wipe" in run("list").out


def test_the_app_is_refused_without_a_terminal(shop, run):
    ran = run()
    assert ran.code == 2
    assert "needs a terminal" in ran.err


def test_a_crash_has_its_own_status_and_prints_no_memo_text(shop, run, monkeypatch):
    def fail(workspace, only):
        raise KeyError(workspace.memory.entries[0].body)

    monkeypatch.setattr("memtriage.app.workspace.Workspace.check", fail)
    ran = run("check")
    assert ran.code == 70
    assert "crashed with KeyError" in ran.err
    assert "CDN" not in ran.err


def test_the_shell_can_complete_commands(run, monkeypatch):
    for name, value in {
        "_MEMTRIAGE_COMPLETE": "complete_bash",
        "COMP_WORDS": "memtriage ho",
        "COMP_CWORD": "1",
    }.items():
        monkeypatch.setenv(name, value)
    assert run().out.split() == ["hooks"]
