"""Split a catch-all file into one memo for each lesson."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from memtriage.base.display import count
from memtriage.base.errors import Refusal
from memtriage.changes.draft import Draft
from memtriage.changes.editing import carry, definitions, relink, splice
from memtriage.changes.entries import archiving
from memtriage.changes.entries.lessons import lessons_of
from memtriage.changes.entries.naming import Excerpt, names_for
from memtriage.changes.index import adding
from memtriage.changes.merging.source import rows_of
from memtriage.claude.memo_format import memo_text
from memtriage.files.document import Document
from memtriage.intents import Split
from memtriage.judge.reading.written import name_of
from memtriage.markdown.blocks import Block
from memtriage.markdown.code import closing_line
from memtriage.markdown.context import Context, is_caption
from memtriage.markdown.plain import slug
from memtriage.markdown.render import scope_sentence, with_context
from memtriage.memory.entry import Entry, Kind, Tier

SHORT_OPENING = 300  # characters


def split(draft: Draft, intent: Split) -> str:
    document = draft.memory.entry(intent.id).document
    whole, *listed = draft.memory.entries_of(document)
    if whole.is_part or whole.tier is Tier.ARCHIVE:
        raise Refusal(f"{intent.id} is not a live memo. Move its parts one by one instead.")
    if whole.kind is Kind.SUB_INDEX:
        raise Refusal(f"{whole.id} is a list of pointers, not of lessons.")
    lessons = lessons_of(whole)
    contexts = [carry.context_of(document, blocks[0].rows.start) for blocks in lessons]
    introduction = _introduction(whole, lessons, contexts)
    excerpts = [
        replace(
            _excerpt(document, blocks, context, introduction),
            written=name_of(draft.memory, [e for e in listed if e.line - 1 in rows_of(blocks)]),
        )
        for blocks, context in zip(lessons, contexts, strict=True)
    ]
    names = names_for(draft, excerpts)
    paths = draft.free_paths(whole.path.parent, [each.stem for each in names])
    opening = _opening(document, lessons[0][0], contexts[0], introduction)
    texts: dict[Path, str | None] = {}
    for blocks, context, name, path in zip(lessons, contexts, names, paths, strict=True):
        body = _body(draft, replace(whole, rows=rows_of(blocks), cache={}), context, introduction)
        body = _below_opening(body, document, opening, blocks[0])
        texts[path] = memo_text(path.stem, name.description, body, {"type": "feedback"})
    draft.write(whole.path, _rest(document, lessons, contexts, introduction))
    draft.write_all(texts, mode_from=whole.path)

    homes = [(block, path) for blocks, path in zip(lessons, paths, strict=True) for block in blocks]
    # Of two headings with one name, a link means the first.
    anchors = {slug(block.text): path for block, path in reversed(homes) if block.level}
    starts = {block.rows.start: path for block, path in homes}
    for entry in listed:
        if home := starts.get(entry.line - 1):
            draft.new_ids[entry.id] = draft.places.name_of(home)
    relink.repoint_headings(draft, whole.path, anchors)
    lines = [name.pointer(draft, path) for name, path in zip(names, paths, strict=True)]
    adding.add_pointers(draft, lines)
    _archive_if_empty(draft, draft.find(whole))
    return f"Split {whole.id} into {count(len(lessons), 'memo')}"


def _introduction(whole: Entry, lessons: list[list[Block]], contexts: list[Context]) -> str:
    """What says how to read all the lessons, and is not a part of their contexts."""
    first = lessons[0][0]
    if first.kind != "heading":
        return "" if any(each.labels for each in contexts) else whole.meta.get("description", "")
    above = [block for block in whole.document.blocks if block.rows.start < first.rows.start]
    is_over_all = all(context == contexts[0] for context in contexts)
    return above[-1].text if above and is_over_all and is_caption(above[-1]) else ""


def _opening(document: Document, first: Block, context: Context, introduction: str) -> list[Block]:
    """The text above the first lesson that its context does not carry. It may limit them all."""
    return [
        block
        for block in document.blocks
        if block.rows.stop <= first.rows.start
        and block.kind not in ("heading", "ruler", "comment")
        and block not in context.lead_ins
        and block.text != introduction
        and not definitions.only_defines(document.slice(block.rows))
    ]


def _below_opening(body: str, document: Document, opening: list[Block], lesson: Block) -> str:
    """A short opening is repeated above a lesson. Any other stays where it is, and is linked."""
    if not opening:
        return body
    headings = document.context_at(lesson.rows.start).headings
    over = [
        block
        for block in opening
        if all(
            h in headings or h.level == 1 for h in document.context_at(block.rows.start).headings
        )
    ]
    if not over:
        return body
    text = "\n\n".join(document.slice(block.rows).strip() for block in over).replace("\r\n", "\n")
    is_prose = all(block.kind not in ("item", "table", "code") for block in over)
    if len(text) > SHORT_OPENING or not is_prose or document.redact(text) != text:
        text = f"Read this with the opening of [the original memo]({quote(document.path.name)})."
    return definitions.completed(f"{text}\n\n{body}", document)


def _excerpt(
    document: Document, blocks: list[Block], context: Context, introduction: str
) -> Excerpt:
    heading = blocks[0] if blocks[0].kind == "heading" else None
    rows = range(heading.rows.stop, blocks[-1].rows.stop) if heading else rows_of(blocks)
    labels = tuple(filter(None, (*context.labels, introduction)))
    return Excerpt(document, document.slice(rows), heading.text if heading else "", labels)


def _body(draft: Draft, lesson: Entry, context: Context, introduction: str) -> str:
    text = definitions.standing_alone(draft, lesson).replace("\r\n", "\n").rstrip("\n") + "\n"
    text = "\n\n".join(filter(None, [introduction, text + closing_line(text)]))
    text = "\n\n".join(filter(None, [scope_sentence(context.paths), with_context(text, context)]))
    return definitions.completed(text, lesson.document)


def _rest(
    document: Document, lessons: list[list[Block]], contexts: list[Context], introduction: str
) -> str:
    """The file without its lessons, and without the headings and lead-ins that only they had."""
    moved = {block.rows for blocks in lessons for block in blocks}
    carried = {block.rows for each in contexts for block in (*each.headings, *each.lead_ins)}
    # A lead-in that completes a line which is not carried along stays with that line.
    carried -= {
        lead_in.rows
        for lead_in in {block for each in contexts for block in each.lead_ins}
        if not carried.issuperset(b.rows for b in document.context_at(lead_in.rows.start).lead_ins)
    }
    above = [block for block in document.blocks if block.rows.start < lessons[0][0].rows.start]
    if above and is_caption(above[-1]) and above[-1].text == introduction:
        carried.add(above[-1].rows)
    staying = [
        block
        for block in document.blocks
        if block.rows not in moved and block.rows not in carried and block.kind != "ruler"
    ]
    needed = {block.rows for block in staying}
    if document.blocks[0].level == 1 and sum(block.level == 1 for block in document.blocks) == 1:
        needed.add(document.blocks[0].rows)  # The file keeps its title.
    for block in staying:
        if not definitions.only_defines(document.slice(block.rows)):
            context = document.context_at(block.rows.start)
            needed |= {each.rows for each in (*context.headings, *context.lead_ins)} - moved
    edits: list[splice.Replacement] = []
    stays = False
    ends = [block.rows.start for block in document.blocks[1:]] + [len(document.lines)]
    for block, end in zip(document.blocks, ends, strict=True):
        stays = block.rows in needed or (block.kind == "ruler" and stays)
        if not stays:
            left = definitions.left_behind(document, block.rows)
            left = (left + "\n").replace("\n", document.newline) if left else ""
            edits.append((document.span(range(block.rows.start, end)), left))
    rest = Document(document.path, splice.with_spans(document.text, edits))
    text = definitions.without_unused(document, rest).rstrip("\r\n")
    return text + document.newline if text else ""


def _archive_if_empty(draft: Draft, rest: Entry) -> None:
    if any(block.kind not in ("heading", "ruler") for block in rest.document.blocks):
        draft.note(f"{rest.id} keeps the text that belongs to no lesson.")
    elif rest.tier is Tier.INDEX:
        draft.note(f'{rest.id} stays, for its rule under "## Always".')
    else:
        draft.note(
            f"What is left of it goes to {draft.places.name_of(archiving.archive(draft, rest))}."
        )
