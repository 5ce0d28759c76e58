"""`slim` and `split`."""

from dataclasses import asdict
from typing import Annotated

import typer

from memtriage import intents
from memtriage.base.errors import Refusal
from memtriage.cli.common import AsJson, DryRun, Id, Share, open_workspace
from memtriage.cli.output import print_json, say
from memtriage.cli.proposals import EditFirst, change_showing_readers_text, change_with_proposal
from memtriage.files.document import Document, split_globs
from memtriage.judge.reading.instructions import proposed_destinations
from memtriage.memory.long_instructions import (
    Destination,
    instruction_file,
    movable_sections,
    section_table,
    sections_named,
    tokens_with_subsections,
)
from memtriage.memory.model import Memory

commands = typer.Typer()


@commands.command()
def slim(
    context: typer.Context,
    file: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="An instruction file. By default, MEMORY.md."),
    ] = None,
    bank: Annotated[
        list[str] | None,
        typer.Option(metavar="SECTION[=BANK_FILE]", help="Move a section of FILE to memory-bank/."),
    ] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(metavar="SECTION=GLOB", help="Make a section of FILE a rule for some files."),
    ] = None,
    keep: Annotated[
        list[str] | None, typer.Option(metavar="SECTION", help="Keep a section in FILE.")
    ] = None,
    show_sections: Annotated[
        bool, typer.Option("--sections", help="List the sections of FILE, and change nothing.")
    ] = False,
    to: Annotated[
        int | None,
        typer.Option(metavar="LINES", help="Group pointers until MEMORY.md has this many lines."),
    ] = None,
    edit: EditFirst = False,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Shorten MEMORY.md, or an instruction file such as CLAUDE.md. No text is lost."""
    if file is None and (bank or rules or keep or show_sections):
        raise Refusal("Name the instruction file, as in `memtriage slim CLAUDE.md --sections`.")
    if file is not None and (edit or to is not None):
        raise Refusal("--to and --edit are for MEMORY.md, which `slim` takes without a file.")
    workspace = open_workspace(context)
    if file is None:
        intent = intents.Slim(to, share=share)
        change_with_proposal(workspace, intent, edit=edit, dry_run=dry_run, as_json=as_json)
    elif show_sections:
        _list_sections(workspace.memory, file, as_json=as_json)
    else:
        document = instruction_file(workspace.memory, file)
        picks = (
            *(_bank_pick(document, option) for option in bank or ()),
            *_rule_picks(rules or []),
            *(intents.SectionPick(section, None) for section in keep or ()),
        )
        slimming = intents.SlimInstructions(file, picks, share=share)
        change_showing_readers_text(workspace, slimming, dry_run=dry_run, as_json=as_json)


def _bank_pick(document: Document, option: str) -> intents.SectionPick:
    section, _, bank_file = option.rpartition("=")
    if not section or sections_named(document, option):  # A heading may hold an equals sign.
        section, bank_file = option, ""
    return intents.SectionPick(section, Destination(bank_file))


def _rule_picks(options: list[str]) -> list[intents.SectionPick]:
    globs: dict[str, list[str]] = {}
    for option in options:
        section, _, typed = option.rpartition("=")
        if not section or not split_globs(typed):
            example = f"{section or option}=src/**"
            raise Refusal(f"--rules needs a section and a glob, as in --rules '{example}'.")
        globs.setdefault(section, []).extend(split_globs(typed))
    return [intents.SectionPick(name, Destination(globs=(*each,))) for name, each in globs.items()]


def _list_sections(memory: Memory, file: str, *, as_json: bool) -> None:
    document = instruction_file(memory, file)
    proposed = proposed_destinations(memory, document)
    if not as_json:
        for line in section_table(document, proposed):
            say(line)
        return
    rows = [
        {
            "number": each.number,
            "title": each.title,
            "line": each.rows.start + 1,
            "tokens": tokens_with_subsections(document, each),
            "proposed": asdict(proposed[each.number]) if each.number in proposed else None,
        }
        for each in movable_sections(document)
    ]
    print_json({"sections": rows})


@commands.command()
def split(
    context: typer.Context,
    name: Id,
    edit: EditFirst = False,
    share: Share = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Split a file of several lessons into one memo for each."""
    intent = intents.Split(name, share=share)
    change_with_proposal(
        open_workspace(context), intent, edit=edit, dry_run=dry_run, as_json=as_json
    )
