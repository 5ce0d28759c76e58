"""A renamed project, and two projects in one store."""

import json
import shutil

import pytest

from driving import driving
from memtriage.app.workspace import Workspace
from memtriage.claude.locate import locate
from memtriage.claude.places import shorten
from memtriage.memory.state import queued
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


def test_the_list_is_silent_about_a_rename_that_was_dismissed(shop, run):
    run("list")
    rename(shop, "store")
    assert "was at ~/code/shop" in run("list").out
    run("dismiss", "moved-project", "MEMORY.md")
    assert "was at" not in run("list").out


@pytest.mark.parametrize("path", ["/a\ud800b", "/a\0b"])
def test_a_recorded_path_that_no_file_can_have_is_passed_over(store, run, home, path):
    other = {"memory/a.md": memo("Flush it."), "talk.jsonl": json.dumps({"cwd": path})}
    write(home / ".claude/projects/-other", other)
    write(home, {".claude.json": json.dumps({"projects": {path: {}}})})
    assert "unknown project -other" in run("projects").out
    assert not moved(run)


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
    said = run("relink").out
    assert (said.count("memtriage_guard/\n"), "hook.py" in said) == (scope == "personal", False)
    assert len(run("hooks", "list", "--json").json["installed"]) == 1
    assert run("hooks", "doctor").code == 0
    assert run("undo").code == 0
    assert tree(shop.project, home / ".local/share") == before


def test_a_team_guard_stays_with_its_memo_through_undo_and_redo(shop, run):
    for words in (["promote", "pnpm.md"], ["hooks", "install", "--scope", "team", "--share"]):
        assert run(*words).code == 0
    former = rename(shop, "store")
    assert run("relink").code == 0
    after = tree(shop.project, shop.folder)
    assert (run("undo").code, (former / "pnpm.md").exists()) == (0, True)
    assert run("redo").code == 0
    assert tree(shop.project, shop.folder) == after
    assert (run("hooks", "doctor").code, run("hooks", "remove", "pnpm.md").code) == (0, 0)


@pytest.mark.parametrize("name", ["tax", "세금 규칙"])
def test_a_link_by_name_follows_a_memo_whose_name_is_taken(shop, run, name):
    shop.memos({"tax.md": memo("Round per line.", name=name), "a.md": memo(f"See [[{name}]].")})
    run("list")
    rename(shop, "store")
    shop.memos({"tax.md": memo("The rate is 19%.", name=name)})
    assert run("relink").code == 0
    assert shop.read("tax-2.md") == memo("Round per line.", name="tax-2")
    assert shop.read("a.md") == memo("See [[tax-2]].")


def test_memos_that_hold_the_old_path_are_named(shop, run):
    shop.memos({"a.md": memo("Run ~/code/shop/purge.sh"), "b.md": memo("See ~/code/shop-api")})
    run("list")
    rename(shop, "store")
    assert "~/code/shop is still in the text of a.md.\n" in run("relink").out


def test_decisions_are_joined_and_another_file_of_one_name_stays(shop, run):
    write(shop.folder, {"plan.png": b"\xff old"})
    assert run("promote", "pnpm.md").code == 0
    former = rename(shop, "store")
    shop.memos({"yarn.md": memo("Never run `yarn add`, use `pnpm add`.")})
    write(shop.folder, {"plan.png": b"\xff new"})
    assert run("promote", "yarn.md").code == 0
    assert "plan.png stays" in run("relink").out
    assert [path.name for path in former.iterdir()] == ["plan.png"]
    assert (shop.folder / "plan.png").read_bytes() == b"\xff new"
    assert set(queued(shop.memory())) == {"pnpm.md", "yarn.md"}


def name_memory_folder(store, folder):
    store.files({".claude/settings.local.json": json.dumps({"autoMemoryDirectory": folder})})


def test_a_symlinked_store_is_found_and_its_folder_stays(shop, run, home):
    shop.folder.symlink_to(shop.folder.rename(home / "notes"))
    run("list")
    rename(shop, "store")
    shop.memos({"new.md": memo("Prices are in cents.")})
    advice = 'set "autoMemoryDirectory": "~/notes"'
    [finding] = moved(run)
    assert (advice in finding["message"], finding["severity"]) == (True, "warning")
    for words in ([], [home / "code/shop"], [home / "notes"]):
        assert advice in run("relink", *words).err
    name_memory_folder(shop, "~/notes")
    assert not moved(run)
    assert run("relink", ".").code == 0
    assert {"new.md", "cdn.md"} < {path.name for path in (home / "notes").iterdir()}


@pytest.mark.parametrize("is_created_again", [False, True])
def test_a_memory_folder_that_moved_with_its_project(shop, run, home, is_created_again):
    name_memory_folder(shop, "~/code/shop/.claude/memory")
    shop.folder.rename(shop.project / ".claude/memory")
    assert run("check").code == 0
    shutil.copytree(shop.project, home / "code/copy")
    assert "moved-project" not in run("-C", home / "code/copy", "check").out
    rename(shop, "store")
    if is_created_again:
        shop.folder.mkdir(parents=True)
    advice = 'set "autoMemoryDirectory": "~/code/store/.claude/memory"'
    [finding] = run("check", "--json").json["findings"]
    assert advice in finding["message"]
    workspace = Workspace.open(shop.project)
    assert workspace.snapshot.waiting(workspace.memory) == []
    for told in (run("list").out, run("relink").err, run("relink", home / "code/shop").err):
        assert advice in told


def test_a_folder_of_the_same_name_in_the_project_is_no_sign_of_a_move(store, run, home):
    name_memory_folder(store.files({"memory/MEMORY.md": "# Old\n"}), "~/private/memory")
    write(home, {"private/memory/MEMORY.md": "# Memory\n"})
    assert not moved(run)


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
    write(original, {".claude/agent-memory/helper/MEMORY.md": "- Be brief\n"})
    in_subagent_store = run("-C", original / ".claude/agent-memory/helper", "relink", original)
    assert "still exists" in in_subagent_store.err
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


def talk_in(store, session="one"):
    return transcript(store, session, [("Bash", {"command": "ls"})])


def listed_projects(run):
    return [(each["project"], each["gone"]) for each in run("projects", "--json").json["stores"]]


@pytest.mark.parametrize("leftover", [".idea/workspace.xml", "node_modules/.vite/deps.json"])
@pytest.mark.parametrize("is_named", [False, True])
def test_a_folder_that_an_editor_created_again_is_not_the_project(shop, run, leftover, is_named):
    old = shop.project
    talk_in(shop)
    run("list")
    rename(shop, "store")
    write(old, {leftover: ""})
    run("-C", old, "list")
    assert [each["severity"] for each in moved(run)] == ["warning"]
    assert listed_projects(run) == [(str(old), True)]
    assert run("relink", *[old][:is_named]).code == 0
    assert (shop.folder / "cdn.md").exists()
    assert (old / leftover).exists()


@pytest.mark.parametrize("file", ["notes.txt", "src/main.py", ".git/HEAD", "api/.git/HEAD"])
def test_a_folder_in_use_keeps_its_memory_and_the_refusal_has_a_way_out(shop, run, file):
    old = shop.project
    run("list")
    former = rename(shop, "store")
    write(old, {file: ""})
    before = tree(former)
    assert not moved(run)
    refusal = run("relink", old).err
    assert f"copy them to {shorten(shop.folder)}" in refusal
    assert "rename the folder" in refusal
    assert tree(former) == before
    old.rename(old.with_name("aside"))
    assert run("relink", old).code == 0


@pytest.mark.parametrize("is_recorded", [False, True])
def test_a_project_that_never_had_files_is_not_called_moved(store, run, home, is_recorded):
    chat = Store(home / "chats/shop").memos({"a.md": memo("Answer in Korean.")})
    shutil.rmtree(chat.project / ".git")
    talk_in(chat)
    if is_recorded:
        run("-C", chat.project, "list")
    assert "No store" in run("relink").err
    assert not moved(run)
    assert listed_projects(run) == [(str(chat.project), False)]


def test_leftovers_do_not_hide_a_memory_folder_that_moved_with_its_project(shop, run, home):
    name_memory_folder(shop, "~/code/shop/.claude/memory")
    shop.folder.rename(shop.project / ".claude/memory")
    rename(shop, "store")
    write(home, {"code/shop/.idea/workspace.xml": ""})
    assert '"~/code/store/.claude/memory"' in moved(run)[0]["message"]


@pytest.fixture
def neighbour(store):
    """The project a/b, which shares its store with `store`, now a-b. Each has a transcript."""
    store.folder.rmdir()
    rename(store, "a-b")
    other = Store(store.project.with_name("a") / "b")
    store.memos({"a.md": memo("Prices are in cents.")})
    talk_in(store)
    talk_in(other, "two")
    return other


@pytest.mark.parametrize("sign", ["record", "earlier record", "commit"])
def test_a_project_that_left_a_shared_store_is_told_where_it_is(store, neighbour, run, sign):
    old = store.project
    if sign == "commit":
        store.commit()
        short = git(old, "rev-parse", "--short", "HEAD").strip()
        with talk_in(store).open("a") as file:
            print(json.dumps({"content": f"[main {short}] work"}), file=file)
    else:
        run("list")
    if sign == "earlier record":
        run("-C", neighbour.project, "list")
    shared = rename(store, "c-d")
    before = tree(shared)
    [finding] = moved(run)
    assert not finding["fixes"]
    for told in (finding["message"], run("relink").err, run("relink", old).err):
        assert "~/code/a-b" in told
        assert "shared with ~/code/a/b" in told
        assert shorten(shared) in told
        assert f"copy them to {shorten(store.folder)}" in told
    assert tree(shared) == before
    assert listed_projects(run) == [(str(neighbour.project), False)]
    shutil.copytree(shared, store.folder)
    assert not moved(run)


def test_a_shared_store_is_not_offered_on_a_guess_and_stays_for_an_empty_project(
    store, neighbour, run
):
    old = store.project
    shutil.rmtree(neighbour.project / ".git")
    rename(store, "../work/a-b")
    assert not moved(run)
    assert "No store" in run("relink").err
    assert "shared with ~/code/a/b" in run("relink", old).err


def test_a_copy_of_the_project_that_kept_the_store_has_not_left_it(store, neighbour, run):
    run("list")
    shutil.rmtree(neighbour.project)
    rename(store, "a_b")
    store.project = shutil.copytree(store.project, store.project.with_name("copy"))
    assert not moved(run)


def test_a_folder_inside_another_repository_shares_no_store(shop, run):
    other = Store(shop.project.with_name("a")).files({"b/main.py": ""})
    former = rename(shop, "a-b")
    shop.folder.parent.mkdir()
    former.rename(shop.folder)
    run("list")
    rename(shop, "c-d")
    assert run("relink", other.project.with_name("a-b")).code == 0


def test_the_list_of_projects_uses_the_recorded_path(shop, run):
    old = shop.project
    run("check")
    rename(shop, "store")
    assert listed_projects(run) == [(str(old), True)]
    assert "~/code/shop  project moved or gone" in run("projects").out


SAME, OLD, NEW = "- [Same](same.md) — Same\n", "- [Old](old.md)\n", "- [New](new.md)\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("former", "own", "added"),
    [
        (SAME + OLD, SAME + NEW, NEW),
        (SAME + OLD, SAME, ""),
        (f"# Memory\n\n{SAME}{OLD}", NEW + SAME, NEW),
        (f"## Tax\n{SAME}{OLD}", f"## Tax\n{SAME}\n## Ops\n{NEW}", f"## Ops\n{NEW}"),
        (f"## Tax\n{SAME}{OLD}", f"## Tax\n{SAME}{NEW}", f"## Tax\n{NEW}"),
        (f"- Tax\n  {SAME}  {OLD}", f"- Tax\n  {SAME}{NEW}", NEW),
        (SAME + OLD, f"{SAME}  {NEW}", None),
        (SAME + OLD, f"{SAME}  but not in tests\n", None),
        (SAME + OLD, "- [Same](same.md) — another hook\n", None),
        (SAME + OLD, f"## Always\n{SAME}", None),
        (f"## Tax\n{SAME}{OLD}", f"## Ops\n{SAME}", None),
    ],
)
def test_a_pointer_that_both_indexes_have_stands_once(store, run, former, own, added, newline):
    """`added` is None where all of the newer index is needed."""
    same = {"same.md": memo("Tax is in cents.")}
    store.memos(same | {"old.md": memo("Ship on Fridays."), "MEMORY.md": former})
    run("list")
    folder = rename(store, "store")
    store.memos(same | {"new.md": memo("Use pnpm."), "MEMORY.md": own.replace("\n", newline)})
    before = tree(folder, store.folder)
    assert run("relink").code == 0
    added = own if added is None else added
    assert store.read("MEMORY.md") == former + (f"\n{added}" if added else "")
    assert run("undo").code == 0
    assert tree(folder, store.folder) == before
