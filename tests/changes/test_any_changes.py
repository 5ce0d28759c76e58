"""Any sequence of changes keeps the invariants, and as many undos restore every byte."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from changes.invariants import breaches
from memtriage import intents
from memtriage.app.workspace import Workspace
from memtriage.base.errors import Refusal
from memtriage.changes.index.items import OPEN_FOR
from memtriage.checks.check import Inputs
from memtriage.checks.dismissals import dismissal
from memtriage.checks.registry import run_checks
from memtriage.claude.cutoff import MAX_LINES
from memtriage.claude.places import BANK_FILES, Places
from memtriage.intents import Drop, MoveTo
from memtriage.memory.entry import Kind, Tier
from support import memo, tree, write


def ids(memory, most=3):
    chosen = st.lists(st.sampled_from(sorted(memory.by_id)), min_size=1, max_size=most)
    return chosen.map(tuple)


def one(memory, kind=None):
    fitting = [name for name, entry in memory.by_id.items() if entry.kind is kind]
    return st.sampled_from(sorted(fitting or memory.by_id))


def answered(fix):
    given = {ask.field: "only on Fridays" for ask in fix.asks}
    return replace(fix.intent, **given, **({"share": True} if hasattr(fix.intent, "share") else {}))


def fixes(memory):
    """By kind first, so that a rare fix is drawn as often as a common one."""
    kinds = {}
    for finding in run_checks(Inputs(memory)):
        for intent in (*map(answered, finding.fixes), dismissal(memory, finding)):
            kinds.setdefault(type(intent), []).append(intent)
    return st.one_of([*map(st.sampled_from, kinds.values()), st.just(intents.Undismiss())])


def work(memory):
    task = st.sampled_from([*(task.name for task in memory.tasks), "refunds"])
    return st.one_of(
        st.builds(intents.StartTask, st.sampled_from(["search", "검색"]), TASK_WORDS),
        st.builds(intents.UpdateContext, task, next=TASK_WORDS),
        st.builds(intents.AppendLog, task, st.just("NOTE"), WORDS),
        st.builds(intents.CorrectLog, task, WORDS),
        st.builds(intents.CloseTask, task, anyway=st.just(True)),
    )


TASK_WORDS = st.sampled_from(["Find orders", "주문을 찾는다"])  # which no private memo holds
WORDS = st.sampled_from(
    ["Never run `git stash`.", "Take care with DNS records", "배포 전에 백업한다"]
)
YES = st.just(True)
# Each takes the Memory and gives a strategy for one kind of intent. Add new kinds here.
INTENTS = [
    lambda memory: st.builds(MoveTo, ids(memory), st.sampled_from(Tier), share=st.just(True)),
    lambda memory: st.builds(MoveTo, ids(memory, 1), st.sampled_from(Tier)),
    lambda memory: st.builds(Drop, ids(memory)),
    lambda memory: st.builds(intents.Merge, one(memory), one(memory), st.booleans(), st.booleans()),
    lambda memory: st.builds(intents.Split, one(memory, Kind.CATCH_ALL)),
    lambda memory: st.builds(intents.Slim, st.sampled_from([None, 6, 15])),
    lambda memory: st.builds(
        intents.AddLesson, WORDS, WORDS, tier=st.sampled_from(Tier), share=YES
    ),
    lambda memory: st.builds(intents.RecordRepeat, one(memory), WORDS),
    lambda memory: (
        st.builds(intents.Enqueue, ids(memory)) | st.builds(intents.Dequeue, ids(memory))
    ),
    lambda memory: st.one_of(
        st.builds(intents.AddConditions, one(memory), WORDS),
        st.builds(intents.MarkRole, one(memory), st.just("copy"), st.just("CLAUDE.md")),
        st.builds(intents.Verify, one(memory), WORDS),
    ),
    lambda memory: st.sampled_from(
        [
            intents.AbsorbBankFiles((memory.places.bank / "extra.md",)),
            intents.ArchiveBankFiles((memory.places.bank / "extra.md",)),
            intents.AddBankFiles(BANK_FILES),
            intents.PointAtBank(),
        ]
    ),
    fixes,
    fixes,
    work,
]
# These are asked to remove or replace text.
DELETING = (
    *(Drop, intents.Redact, intents.Reword, intents.FixDeadLink, intents.DateValues),
    *(intents.PointAtSource, intents.UpdateContext),
)


def is_deleting(intent):
    return isinstance(intent, DELETING) or any(map(is_deleting, getattr(intent, "intents", ())))


def users_lines(before, lost):
    """Without the listing of a sub-index, which memtriage writes and may write anew."""
    listings = "".join(line for line in before.index.lines if OPEN_FOR in line)
    return [line for line in lost if line.removeprefix("MEMORY.md: ") not in listings]


def without_logs(found):
    """A log only grows, and so keeps the folder of a task whose start is undone."""
    is_gone = {path.parent for path in found if path.name == "log.md"}
    is_gone -= {path.parent for path in found if path.name == "task.md"}
    return {p: data for p, data in found.items() if p.name != "log.md" and p not in is_gone}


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
    "stale.md": memo("The suite currently has 412 tests. See [gone](gone.md).", "Suite size"),
    "leak.md": memo("Log in with password: hunter2-Zq81xw"),
    ".archive/old.md": memo("Finished long ago, see [fonts](../fonts.md)."),
}
PROJECT = {
    "CLAUDE.md": "# Team\n\n- Use tabs.\n- Sign commits.\n",
    "memory-bank/progress.md": "# Progress\n\n## Done\n\nSearch works.\n\n## Next\n\nRefunds.\n",
    "memory-bank/extra.md": "# Extra\n\nSee [progress](progress.md).\n\n## Stack\n\nWe use Go.\n",
    "work/refunds/task.md": "# Refunds\n\n## Goal\n\nRefund.\n\n## Done when\n\n- [ ] It pays\n",
    "work/refunds/context.md": "## Done\n\n- The form\n\n## Next\n\n- The call\n",
    "work/refunds/log.md": "[2026-01-05 10:00] [NOTE] Began\n",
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
    lines += ["- [List](list.md)", "- [Gotchas](gotchas.md)", "- [Size](stale.md)"]
    if spare := draw(st.sampled_from([0, 0, 1, 8])):
        room = MAX_LINES - "\n".join(lines).strip().count("\n") - 6 + spare
        lines.insert(draw(st.sampled_from([1, len(lines)])), "\n## Log\n\n" + "Done.\n" * room)
    files["MEMORY.md"] = "\n".join(lines).strip() + "\n"
    newline, bom = draw(st.sampled_from(["\n", "\r\n"])), draw(st.sampled_from(["", "\ufeff"]))
    stop = draw(st.sampled_from([None, -1]))
    return {name: bom + text[:stop].replace("\n", newline) for name, text in files.items()}


@settings(
    max_examples=int(os.environ.get("EXAMPLES", 30)),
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
        before, on_disk = workspace.memory, without_logs(tree(places.memory, places.project))
        intent = data.draw(data.draw(st.sampled_from(INTENTS))(before))
        try:
            plan = workspace.preview(intent)
        except Refusal:
            continue
        if workspace.apply(intent, plan):
            trees.append(on_disk)
        deletes, shares = is_deleting(intent), getattr(intent, "share", False)
        if isinstance(intent, intents.CloseTask):  # A closed task is on disk, but not in Memory.
            texts = set(tree(places.memory, places.project).values())
            assert set(on_disk.values()) <= texts
            deletes = True
        found = breaches(before, workspace.memory, plan, deletes=deletes, shares=shares)
        assert (users_lines(before, found.pop("lost_lines", [])), found) == ([], {})
    while trees:
        workspace.undo()
        assert without_logs(tree(places.memory, places.project)) == trees.pop()


def test_grouping_again_keeps_what_stands_around_a_sub_index(store, run):
    store.memos({f"note-{n}.md": memo(f"Fact {n}.") for n in range(12)})
    assert run("slim", "--to", "5").code == 0
    [listing] = [line for line in store.read("MEMORY.md").splitlines() if OPEN_FOR in line]
    more = "".join(f"- [Later {n}](later-{n}.md)\n" for n in range(5))
    index = f"# Memory\n\n## My heading\n\n{listing}\n\nMy remark.\n\n## Later\n\n{more}"
    store.memos({"MEMORY.md": index} | {f"later-{n}.md": memo(f"Later {n}.") for n in range(5)})
    assert run("slim", "--to", "5").code == 0
    assert "# My heading" not in store.read("MEMORY.md")
    assert "open for: My heading: note 0" in store.read("MEMORY.md")
    lines = [line for path in store.folder.glob("*.md") for line in store.read(path).splitlines()]
    assert (lines.count("## My heading"), lines.count("My remark.")) == (1, 1)
