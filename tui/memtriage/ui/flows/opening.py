"""Read the item under the cursor on the whole screen."""

from memtriage.ui.desk import Desk
from memtriage.ui.preview import describe
from memtriage.ui.screens.reading import Reading


async def open_item(desk: Desk) -> None:
    main = desk.main
    if main.current:
        await desk.ask(
            Reading(main.entry.id if main.entry else "", describe(main.listing, main.current))
        )
