"""Read the item under the cursor on the whole screen or, for a task, choose what to do with it."""

from memtriage.ui.flow_context import WORK_ACTIONS, FlowContext
from memtriage.ui.render.preview import describe
from memtriage.ui.screens.evidence_menu import EvidenceMenu
from memtriage.ui.screens.menu import Choice
from memtriage.ui.screens.text_viewer import TextViewer
from memtriage.work.task import Task


async def open_item(flow: FlowContext) -> None:
    main, item = flow.main, flow.main.current
    if not item:
        return
    parts = describe(main.listing, item, flow.key_names, main.log_tag)
    if not isinstance(item, Task):
        await flow.ask(TextViewer(main.entry.id if main.entry else "", parts))
        return
    actions = [action for action in flow.actions if action.group == WORK_ACTIONS and action.footer]
    choices = [Choice(action.help, action, key=action.keys.partition(",")[0]) for action in actions]
    chosen = await flow.ask(EvidenceMenu(item.id, parts, choices))
    if chosen and callable(chosen.run):
        await chosen.run(flow)
