"""All that Claude Code reads when it starts in a project, and what it leaves out."""

import os
from pathlib import Path

from memtriage.base.caching import per_memory
from memtriage.base.display import count
from memtriage.claude.cutoff import cutoff
from memtriage.claude.loading import Load, When, instruction_loads
from memtriage.claude.locate import locate
from memtriage.claude.places import Places, inside, shorten
from memtriage.claude.settings import memory_switch, settings_of
from memtriage.files.document import Document
from memtriage.memory.model import Memory

STRAY = "Claude Code reads no memory folder that lies directly in its config folder"


def startup_loads(memory: Memory, *, is_thorough: bool = False) -> list[Load]:
    """The instruction files and the index, whether they load or not."""
    found = _instructions(memory, is_thorough=True) if is_thorough else instructions_of(memory)
    loads = {load.path: load for load in found}
    for load in _index_loads(memory, store_obstacle(memory)):
        if load.path not in loads or load.loads:
            loads[load.path] = load
    return list(loads.values())


@per_memory
def instructions_of(memory: Memory) -> list[Load]:
    return _instructions(memory, is_thorough=False)


def _instructions(memory: Memory, *, is_thorough: bool) -> list[Load]:
    def rules_in(folder: Path) -> list[Path]:
        if not os.path.isdir(folder) and not any(inside(path, folder) for path in unsaved):
            return []
        paths = (*memory.documents, *memory.unreadable)
        return sorted(p for p in paths if inside(p, folder) and p.suffix.lower() == ".md")

    unsaved = [path for path, document in memory.documents.items() if not any(document.stamp)]
    return instruction_loads(memory.places, memory.document, rules_in, is_thorough=is_thorough)


def stray_folder(memory: Memory) -> Path | None:
    """`<config>/memory`, if it exists and no setting, symlink or instruction leads to it."""
    places = memory.places
    folder = places.config / "memory"
    if not os.path.isdir(folder):
        return None
    settings = settings_of(places).every("autoMemoryDirectory")
    stores = [os.path.expanduser(each.value) for each in settings if each.value.isprintable()]
    stores += map(str, (places.config / "projects").glob("*/memory"))
    if os.path.realpath(folder) in map(os.path.realpath, stores):
        return None
    name = f"{places.config.name}/memory"
    is_in_index = places.memory != folder and name in memory.cutoff.loaded_text
    return None if is_in_index or instructions_mention(memory, name) else folder


def instructions_mention(memory: Memory, name: str) -> bool:
    """Whether an instruction file names a folder, or imports a file from it."""
    loads = (load for load in instructions_of(memory) if load.when is not When.NEVER)
    return any(name in load.sent or name in load.path.as_posix() for load in loads)


def memory_obstacle(memory: Memory) -> str | None:
    """Why no memo of this store can reach the agent, if that is so."""
    places = memory.places
    if places.memory == places.config / "memory" and stray_folder(memory):
        return STRAY
    switch = memory_switch(settings_of(places))
    if not switch or any(load.path == places.index for load in instructions_of(memory)):
        return None
    return f"the memory is switched off, as {switch}"


def is_subagent_store(places: Places) -> bool:
    return places.memory.parent.name.startswith("agent-memory")


def other_store(places: Places) -> str | None:
    """A memory folder that was opened by its path need not be the one that its project uses."""
    if is_subagent_store(places):
        return "only its subagent reads it"
    own = locate(places.start, places.config).memory if places.project else places.memory
    return None if own == places.memory else f"the memory of this project is {shorten(own)}"


def store_obstacle(memory: Memory) -> str | None:
    return memory_obstacle(memory) or other_store(memory.places)


def _index_loads(memory: Memory, obstacle: str | None) -> list[Load]:
    path, cut = memory.places.index, memory.cutoff
    if obstacle:
        return [Load(path, When.NEVER, obstacle, memory.index)] if memory.index else []
    why = "the index of the memory"
    if cause := memory.unreadable.get(path):
        return [Load(path, When.AT_START, f"{why}; not counted, because {cause}")]
    if not memory.index:
        text = cutoff(_rebuilt_index(memory)).loaded_text
        why = "it is missing, so Claude Code writes one that points at every memo"
        return [Load(path, When.AT_START, why, text=text)] if text else []
    if cut.first_unloaded_row is not None:
        left_out = count(len(memory.index.lines) - cut.first_unloaded_row, "line")
        why += f"; cut off from line {cut.first_unloaded_row + 1}, which leaves out {left_out}"
    return [Load(path, When.AT_START, why, text=cut.loaded_text)]


def _rebuilt_index(memory: Memory) -> Document:
    """An index of about the size of the one that the client would write."""
    places = memory.places
    lines = [
        f"- [{path.stem}]({places.name_of(path)}) — {document.meta.get('description', '')}\n"
        for path, document in memory.documents.items()
        if inside(path, places.memory) and not places.name_of(path).startswith(".")
    ]
    return Document(places.index, "".join(lines))
