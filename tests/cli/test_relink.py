"""A renamed project, and two projects in one store."""

import json
import shutil

import pytest

from driving import driving
from memtriage.claude.locate import locate
from support import Store, git, memo, transcript, tree, write


def rename(store, name):
    """Return the former memory folder."""
    former, target = store.folder, (store.project.parent / name).resolve()
    target.parent.mkdir(exist_ok=True)
    store.project = store.project.rename(target)
    store.folder = locate(store.project).memory
    return former


def moved(run):
    return run("check", "--only", "moved-project", "--json").json["findings"]


def test_a_renamed_project_gets_its_memory_back_and_undo_returns_it(shop, run):
    run("move", "cdn.md", "archive")
    write(shop.folder, {"plan.png": b"\x89PNG\xff"})
    former = rename(shop, "가게")
    before = tree(former)
    assert "was at ~/code/shop" in run("list").out
    assert [each["basis"] for each in moved(run)] == ["fact"]
    assert run("relink").code == 0
    assert tree(shop.folder) == {shop.folder / p.relative_to(former): v for p, v in before.items()}
    assert not former.exists()
    assert not moved(run)
    assert run("undo").code == 0
    assert tree(former) == before
    assert not tree(shop.folder)


def test_nothing_in_the_new_store_is_overwritten(shop, run):
    run("promote", "pnpm.md")
    former = rename(shop, "store")
    newer = {"cdn.md": memo("Never run `curl`, use `wget`."), "tax.md": memo("Tax is in cents.")}
    shop.memos(newer | {"postcodes.md": (former / "postcodes.md").read_text()})
    run("promote", "cdn.md")
    before = tree(former, shop.folder)
    assert "cdn.md comes as cdn-2.md" in run("relink").out
    assert {name: shop.read(name) for name in newer} == newer
    assert "Purge the CDN" in shop.read("cdn-2.md")
    assert "[Purge the CDN](cdn-2.md)" in shop.read("MEMORY.md")
    assert "[cdn](cdn.md)" in shop.read("MEMORY.md")
    assert {e["id"] for e in run("hooks", "list", "--json").json["queue"]} == {"pnpm.md", "cdn.md"}
    assert not former.exists()
    run("undo")
    assert tree(former, shop.folder) == before


def test_a_full_index_pushes_no_new_line_out(store, run):
    store.memos({f"m{n}.md": memo(f"Lesson {n}.") for n in range(200)})
    run("list")
    rename(store, "store")
    store.memos({"tax.md": memo("Tax is in cents.")})
    assert run("relink").code == 0
    entries = run("list", "--json").json["entries"]
    assert len(entries) > 200
    assert not any(entry["cut_off"] for entry in entries)


@pytest.mark.parametrize("scope", ["personal", "all"])
def test_guards_come_along(shop, run, home, scope):
    run("promote", "pnpm.md")
    assert run("hooks", "install", "--scope", scope).code == 0
    rename(shop, "store")
    before = tree(shop.project, home / ".local/share")
    assert run("relink").code == 0
    assert len(run("hooks", "list", "--json").json["installed"]) == 1
    assert run("hooks", "doctor").code == 0
    assert run("undo").code == 0
    assert tree(shop.project, home / ".local/share") == before


def test_a_commit_in_a_transcript_is_a_sure_sign(shop, run):
    shop.commit()
    short = git(shop.project, "rev-parse", "--short", "HEAD").strip()
    with transcript(shop, "one", [("Bash", {"command": "git commit"})]).open("a") as file:
        print(json.dumps({"content": f"[main {short}] work"}), file=file)
    rename(shop, "store")
    assert [each["basis"] for each in moved(run)] == ["fact"]


@pytest.mark.parametrize(("name", "files"), [("../work/shop", 0), ("store", 4)])
def test_a_guess_is_a_hint_and_must_be_named(shop, run, home, name, files):
    sources = {f"src/{n}.py": "" for n in range(files)}
    reads = [("Read", {"file_path": str(shop.project / each)}) for each in sources]
    transcript(shop.files(sources), "one", [("Bash", {"command": "ls"}), *reads])
    rename(shop, name)
    assert [each["severity"] for each in moved(run)] == ["hint"]
    assert "Was this project at" in run("relink").err
    assert run("relink", home / "code/shop").code == 0
    assert (shop.folder / "cdn.md").exists()


def test_the_store_of_a_living_project_is_never_claimed(shop, run):
    run("list")
    original = shop.project
    shop.project = shutil.copytree(original, original.with_name("copy"))
    assert not moved(run)
    assert "still exists" in run("relink", original).err
    assert "has no memory" in run("relink", original.with_name("nothing")).err


def test_a_deleted_neighbour_is_not_offered(store, run):
    other = Store(store.project.with_name("blog")).memos({"a.md": memo("Posts are Markdown.")})
    transcript(other, "one", [("Bash", {"command": "ls"})])
    shutil.rmtree(other.project)
    assert not moved(run)
    assert "~/code/blog" in run("relink").err


async def test_the_app_says_where_the_memory_is(shop):
    async with driving(shop):
        pass
    rename(shop, "store")
    async with driving(shop) as app:
        await app.until(lambda: "was at ~/code/shop" in app.told)


async def test_the_list_of_projects_names_the_other_project_of_a_store(store):
    rename(store, "my-app")
    other = store.memos({"a.md": memo("Prices are in cents.")}).project.with_name("my_app")
    other.mkdir()
    write(store.folder.parent, {"one.jsonl": json.dumps({"cwd": str(other)})})
    async with driving(store) as app:
        await app.press("P")
        await app.until(lambda: "counting" not in app.screen)
        assert "~/code/my_app shared with ~/code/my-app" in " ".join(app.screen.split())


def test_two_projects_in_one_store_are_named_until_they_are_parted(store, run):
    rename(store, "my-app")
    store.memos({"a.md": memo("Prices are in cents.")})
    other = store.project.with_name("my_app")
    other.mkdir()
    assert "share one store" not in run("check").out
    write(store.folder.parent, {"one.jsonl": json.dumps({"cwd": str(other)})})
    for command in ("check", "projects"):
        assert "~/code/my-app and ~/code/my_app share one store" in run(command).out
    write(other, {".claude/settings.local.json": '{"autoMemoryDirectory": "~/own"}'})
    assert "share one store" not in run("check").out
