"""Save a lesson."""

from dataclasses import asdict, replace

from memtriage.base.errors import Refusal
from memtriage.changes.entries.add import new_lesson, unsaved_entry
from memtriage.intents import AddLesson, InstallSkill
from memtriage.judge import verdicts
from memtriage.judge.guard_draft import symptom_rule
from memtriage.judge.proposal import QUESTIONS, Proposal
from memtriage.judge.reading.lesson import DraftedLesson
from memtriage.memory.entry import Entry, Tier
from memtriage.memory.lesson import Lesson
from memtriage.ui.flow_context import FlowContext
from memtriage.ui.flows.lesson_from_conversation import start_lesson
from memtriage.ui.flows.manage_guards import guard_symptom, record_repeat
from memtriage.ui.render.parts import Parts, indented
from memtriage.ui.runtime import unsaved
from memtriage.ui.screens.decision_page import DecisionPage
from memtriage.ui.screens.form import Values
from memtriage.ui.screens.lesson_form import LessonForm
from memtriage.ui.screens.menu import Choice
from memtriage.ui.styling.text import styled

_WITH_GUARD = "with a guard"
_EDIT = "edit"


async def add(flow: FlowContext) -> None:
    is_given = any(flow.given.values())
    await save_lesson(flow, flow.given if is_given else unsaved.take_lesson(flow.workspace.cache))


async def add_from_conversation(flow: FlowContext) -> None:
    if start := await start_lesson(flow, pick_first=False):
        await save_lesson(flow, {}, start)


async def save_lesson(
    flow: FlowContext, values: Values, start: Lesson | DraftedLesson | None = None
) -> bool:
    """Whatever goes wrong after the form leads back to it, with what was typed."""
    problem = ""
    filled: Values = {}  # what the conversation gave
    draft: DraftedLesson | None = None
    while True:
        try:
            if start:
                draft = start if isinstance(start, DraftedLesson) else None
                own = {
                    name: text for name, text in values.items() if text and text != filled.get(name)
                }
                filled = asdict(start.lesson if isinstance(start, DraftedLesson) else start)
                values, start = filled | own, None
                # A whole draft skips the form, since the next page shows all of it.
                if draft and not own and await _place_and_save(flow, _intent(draft.lesson), draft):
                    return True
            form = LessonForm(flow.workspace.memory, values, problem)
            typed = await flow.ask(form)
            if typed is None:
                return False
            values, problem = typed, ""
            if form.wants_conversation:
                start = await start_lesson(flow, pick_first=bool(filled))
            elif form.happened_again:
                await record_repeat(flow, form.happened_again, _repeat_note(typed))
                return True
            elif await _place_and_save(flow, form.lesson, draft):
                return True
        except Refusal as refusal:
            problem = str(refusal)


def _intent(lesson: Lesson) -> AddLesson:
    return AddLesson(**asdict(lesson))


def _repeat_note(typed: Values) -> str:
    """Join the fields into one note. It is empty if only the rule was typed."""
    told = [text for text in typed.values() if text]
    if told == [typed["rule"]]:
        return ""
    return ("\n\n" if any("\n" in text for text in told) else " — ").join(told)


async def _place_and_save(
    flow: FlowContext, lesson: AddLesson, draft: DraftedLesson | None
) -> bool:
    entry = unsaved_entry(lesson, flow.workspace.places.memory)
    proposal = verdicts.placement(flow.workspace.memory, entry).detail
    if draft:
        proposal = _with_readers_tier(proposal, draft)
    # A new lesson starts in a tier that the agent reads, whatever the proposal says.
    tier = Tier.INDEX if proposal.tier is Tier.INDEX else Tier.ON_DEMAND
    guard = symptom_rule(flow.workspace.memory, entry)
    guard_line = (
        [styled(("g ", "key"), f"Save it with a guard. {guard.describe()}.")] if guard else []
    )
    while True:
        offer = await flow.offer(replace(lesson, tier=tier, bank_file=proposal.bank_file))
        choices: list[Choice[str]] = [Choice(f"save in {tier}", tier, key="enter")]
        choices += [Choice("", other, key=str(n)) for n, (_, other) in enumerate(QUESTIONS, 1)]
        choices.append(Choice("edit", _EDIT, key="e"))
        if guard:
            choices.append(Choice("with a guard", _WITH_GUARD, key="g"))
        parts = [*_answers(proposal, tier), *guard_line, styled(), *offer.parts]
        if draft:  # In a low window, the diff starts too far down to show what was drafted.
            parts = [*_lesson_parts(lesson.parts), styled(), *parts]
        chosen = await flow.ask(
            DecisionPage("Where does it go?", parts, choices, "back to the form")
        )
        if chosen is None or chosen == _EDIT:
            return False
        if chosen in (tier, _WITH_GUARD):
            known = flow.workspace.memory.by_id
            is_saved = await flow.accept(offer) is not None
            saved = new_lesson(flow.main.listing.memory, known, tier) if is_saved else None
            if saved:
                flow.main.go_to(saved)
                if chosen == _WITH_GUARD:
                    await _guard(flow, saved)
            return is_saved
        tier = Tier(chosen)


def _with_readers_tier(proposal: Proposal, draft: DraftedLesson) -> Proposal:
    reason = (f"The reader says: {draft.reason}",)
    answers = (
        answer._replace(yes=tier is draft.tier, evidence=reason)
        for (_, tier), answer in zip(QUESTIONS, proposal.answers, strict=True)
    )
    return replace(proposal, answers=tuple(answers), stays_a_rule=False)


async def _guard(flow: FlowContext, saved: Entry) -> None:
    try:
        await guard_symptom(flow, saved)
    except Refusal as refusal:  # The lesson is saved, so its form must not come back.
        flow.app.tell(str(refusal))


def _lesson_parts(lesson: Lesson) -> Parts:
    for name, text in asdict(lesson).items():
        if text:
            yield styled((f"{name.capitalize()}: ", "muted"), text)


def _answers(proposal: Proposal, tier: Tier) -> Parts:
    is_decided = False
    pairs = zip(QUESTIONS, proposal.answers, strict=True)
    for number, ((question, place), answer) in enumerate(pairs, 1):
        said = ("yes", "success") if place is tier else ("" if is_decided else "no", "muted")
        yield styled((f"{number} ", "key"), (question, "faint" if is_decided else ""), "  ", said)
        if place is tier and answer.yes:
            yield indented((" ".join(answer.evidence[:2]), "muted"))
        elif place is proposal.tier:
            yield indented((f"Perhaps: {answer.evidence[0]}", "warning"))
        is_decided = is_decided or place is tier
    yield styled(("Press 1 to 4 to choose another tier.", "faint"))


async def install_skill(flow: FlowContext) -> None:
    await flow.change(InstallSkill())
