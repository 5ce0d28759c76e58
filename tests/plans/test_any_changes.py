"""Any sequence of changes keeps the invariants, and as many undos restore every byte."""

import tempfile
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from memtriage.errors import Refusal
from memtriage.intents import Drop, MoveTo
from memtriage.memory.cutoff import MAX_LINES
from memtriage.memory.entry import Tier
from memtriage.memory.places import Places
from memtriage.workspace import Workspace
from plans.invariants import breaches
from support import memo, tree, write


def ids(memory, most=3):
    chosen = st.lists(st.sampled_from(sorted(memory.by_id)), min_size=1, max_size=most)
    return chosen.map(tuple)


# Each takes the Memory and gives a strategy for one kind of intent. Add new kinds here.
INTENTS = [
    lambda memory: st.builds(MoveTo, ids(memory), st.sampled_from(Tier), share=st.just(True)),
    lambda memory: st.builds(MoveTo, ids(memory, 1), st.sampled_from(Tier)),
    lambda memory: st.builds(Drop, ids(memory)),
]
# These may remove text.
DELETING = (Drop,)

NAMES = ["backups", "dns", "배포 순서", "ops/paging", "fonts"]
POINTERS = [
    "- [{name}]({href}) — my note on {name}",
    "* [{name}](./{href})\n  more on {name}",
    "1. `{name}.md` is worth a look",
    "\n| Memo | Use |\n|-|-|\n| [{name}]({href}) | cell of {name} |\n",
    "\nFor {name} read [this]({href})\nbefore you start on {name}.\n",
    "\n## Topic {name}\n\n- [{name}]({href})",
    "",
]
LINKS = ["", "See [[dns]].", "See [paging]({up}ops/paging.md).", "See [hidden]({up}hidden.md)."]
FIXED = {
    "hidden.md": memo("Only other memos lead here."),
    "listed.md": memo("A sub-index leads here."),
    "list.md": memo("- [Listed](listed.md) — by hand", role="sub-index"),
    "rule.md": memo("Never force a push."),
    "gotchas.md": "# Gotchas\n\n## Clock\n\nUse [UTC](dns.md).\n\n## Cache\n\nClear it.\n",
    "archive/old.md": memo("Finished long ago, see [fonts](../fonts.md)."),
}
PROJECT = {
    "CLAUDE.md": "# Team\n\n- Use tabs.\n- Sign commits.\n",
    "memory-bank/progress.md": "# Progress\n\n## Done\n\nSearch works.\n\n## Next\n\nRefunds.\n",
}


@st.composite
def memory_files(draw):
    lines = [draw(st.sampled_from(["", "# Notes\n"]))]
    if draw(st.booleans()):
        lines.append("## Always\n\n- [No force](rule.md)\n- Answer briefly.\n\n## Rest\n")
    files = dict(FIXED)
    for name in NAMES:
        link = draw(st.sampled_from(LINKS)).format(up="../" * name.count("/"))
        files[f"{name}.md"] = memo(f"Take care with {name}. {link}", f"About {name}")
        href = f"{name}.md".replace(" ", "%20")
        lines.append(draw(st.sampled_from(POINTERS)).format(name=name, href=href))
    lines += ["- [List](list.md)", "- [Gotchas](gotchas.md)"]
    if spare := draw(st.sampled_from([0, 0, 1, 8])):
        room = MAX_LINES - "\n".join(lines).strip().count("\n") - 6 + spare
        lines.insert(draw(st.sampled_from([1, len(lines)])), "\n## Log\n\n" + "Done.\n" * room)
    files["MEMORY.md"] = "\n".join(lines).strip() + "\n"
    newline, bom = draw(st.sampled_from(["\n", "\r\n"])), draw(st.sampled_from(["", "\ufeff"]))
    stop = draw(st.sampled_from([None, -1]))
    return {name: bom + text[:stop].replace("\n", newline) for name, text in files.items()}


@settings(
    max_examples=25,
    phases=[Phase.generate],  # Shrinking a store on disk takes minutes.
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(files=memory_files(), data=st.data())
def test_changes_keep_the_invariants_and_can_be_undone(home, files, data):
    root = Path(tempfile.mkdtemp(dir=home))
    places = Places(root / "memory", root / "shop", root / "claude", root / "shop")
    write(places.memory, files)
    write(places.project, PROJECT)
    workspace = Workspace(places, root / "state")
    trees = []
    for _ in range(4):
        before, on_disk = workspace.memory, tree(places.memory, places.project)
        intent = data.draw(st.one_of([kind(before) for kind in INTENTS]))
        try:
            plan = workspace.preview(intent)
        except Refusal:
            continue
        if workspace.apply(intent, plan):
            trees.append(on_disk)
        deletes, shares = isinstance(intent, DELETING), getattr(intent, "share", False)
        assert breaches(before, workspace.memory, plan, deletes=deletes, shares=shares) == {}
    while trees:
        workspace.undo()
        assert tree(places.memory, places.project) == trees.pop()
