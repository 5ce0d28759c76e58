"""The list of keys, which opens with those that matter most where the cursor is."""

from itertools import groupby

from rich.console import RenderableType

from memtriage.memory.entry import Kind
from memtriage.ui.flow_context import Action, FlowContext
from memtriage.ui.listing.views import View
from memtriage.ui.screens.dialog import KeyList, key_line
from memtriage.ui.styling.text import styled

LEADING = 10
# The ids of actions, the most useful first. Those that cannot run now are passed over.
_FOR_ENTRIES = "fix dismiss place move edit drop open"
_FOR_VIEW = {
    View.INDEX: f"{_FOR_ENTRIES} edit-index slim",
    View.FINDINGS: "fix dismiss open edit review compare undismiss",
    View.QUEUE: "install rule hook doctor repeat open",
    View.WORK: "log context resume harvest close correct tag start work-guards",
}
_ANYWHERE = "review add undo filter next-view projects history read palette quit"


def _leading(flow: FlowContext) -> list[Action]:
    main, by_id = flow.main, {action.id: action for action in flow.actions}
    is_catch_all = main.entry and main.entry.kind is Kind.CATCH_ALL
    here = _FOR_VIEW.get(main.view, _FOR_ENTRIES)
    ids = dict.fromkeys(f"{'split' if is_catch_all else ''} {here} {_ANYWHERE}".split())
    if not main.current:
        ids.pop("open", None)
    return [by_id[name] for name in ids if not by_id[name].obstacle(main)][:LEADING]


async def show_help(flow: FlowContext) -> None:
    groups = [(f"Most useful here, in {flow.main.view}", _leading(flow))]
    groups += [(name, list(each)) for name, each in groupby(flow.actions, lambda a: a.group)]
    lines: list[RenderableType] = []
    for heading, actions in groups:
        lines += [styled(), styled((heading, "heading"))]
        for action in actions:
            keys = " ".join(flow.key_names[action.id])
            lines.append(key_line(keys, action.help))
    await flow.ask(KeyList(lines[1:]))
