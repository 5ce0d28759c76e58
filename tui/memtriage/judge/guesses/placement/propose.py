"""Propose an answer to each of the four questions, by weighing what an entry looks like."""

from collections.abc import Iterable
from datetime import date
from functools import partial

from memtriage.base.caching import per_entry
from memtriage.base.display import count
from memtriage.claude.places import BANK_FILES
from memtriage.judge.guesses.placement import signals
from memtriage.judge.guesses.placement.bank import bank_file_for
from memtriage.judge.guesses.placement.signals import Features, Sign
from memtriage.judge.proposal import QUESTIONS, SPECIFICATION, Answer, Proposal
from memtriage.judge.verdict import Verdict
from memtriage.memory.entry import Entry, Kind, Tier
from memtriage.memory.usage import Usage

Signs = dict[Tier, list[Sign]]

# A tie goes to the first of these, since a wrong guess does the least harm in a memo.
_GENRES = {
    Tier.ON_DEMAND: "a single lesson or fact",
    Tier.STRUCTURED: "systematic background",
    Tier.ARCHIVE: "the record of one task",
}
_NO_SIGN = {
    Tier.INDEX: "No ban on something irreversible was found.",
    Tier.STRUCTURED: "No words on the project's purpose, design or stack were found.",
    Tier.ARCHIVE: "No date, plan or report of work was found that ties it to one task.",
}
_PLAIN_NOTE = "No clear sign of background, or of the record of a task, was found."
_SETTLED = 20  # outweighs everything that a text can show


def guess_placement(entry: Entry, usage: Usage | None) -> Verdict[Proposal]:
    proposal = propose(entry, usage)
    deciding = next((answer for answer in proposal.answers if answer.yes), proposal.answers[0])
    return Verdict("placement", (entry.id,), deciding.evidence[0], proposal)


def propose(entry: Entry, usage: Usage | None = None) -> Proposal:
    if usage is None or (entry.kind, entry.tier) != (Kind.MEMO, Tier.ON_DEMAND):
        return _from_text(entry)
    if usage.is_neglected:
        sign = Sign(1, f"The agent has not read it in {count(usage.window_days, 'day')}.")
    elif usage.is_recent(date.today()):
        times = count(usage.reads, "time")
        sign = Sign(-1, f"The agent has read it {times}, most recently on {usage.last_read}.")
    else:
        return _from_text(entry)
    signs = _signs(entry)
    return _decide(entry, signs | {Tier.ARCHIVE: [*signs[Tier.ARCHIVE], sign]})


@per_entry
def _from_text(entry: Entry) -> Proposal:
    if entry.kind is Kind.SUB_INDEX:
        return _only_on_demand(entry, "It is a list of pointers, opened when its topic comes up.")
    if entry.kind is Kind.CATCH_ALL:
        return _only_on_demand(entry, "It holds several lessons; each is placed on its own.")
    return _decide(entry, _signs(entry))


def _only_on_demand(entry: Entry, reason: str) -> Proposal:
    return Proposal(
        tuple(_answer(entry, tier is Tier.ON_DEMAND, reason) for _, tier in QUESTIONS),
        partial(_bank_file, entry),
    )


def _answer(entry: Entry, yes: bool, first: str, *others: str) -> Answer:
    """Where the leading reasons quote nothing, show the words that were judged."""
    if any("“" in sentence for sentence in (first, *others[:1])):
        return Answer(yes, (first, *others))
    return Answer(yes, (first, _opening(entry), *others))


@per_entry
def _features(entry: Entry) -> Features:
    return Features(entry)


@per_entry
def _opening(entry: Entry) -> str:
    features = _features(entry)
    words = features.lead or features.description
    return f"It opens with {signals.quote(words)}" if words else "It has no sentence to quote."


@per_entry
def _signs(entry: Entry) -> Signs:
    features = _features(entry)
    signs = {
        Tier.INDEX: list(signals.irreversible_ban(features)),
        Tier.ON_DEMAND: list(signals.lesson_signs(features)),
        Tier.STRUCTURED: list(signals.background_signs(features)),
        Tier.ARCHIVE: list(signals.task_signs(features)),
    }
    if not signs[Tier.ARCHIVE] and not signs[Tier.ON_DEMAND]:
        signs[Tier.STRUCTURED] += signals.project_note(features)
    if entry.tier is Tier.ARCHIVE:
        signs[entry.tier].append(Sign(_SETTLED, "It has already been archived."))
    elif entry.tier is Tier.STRUCTURED:
        weight = _SETTLED if _own_bank_file(entry) else 2
        signs[entry.tier].append(Sign(weight, "It is already part of the memory bank."))
    elif entry.tier is Tier.INDEX and entry.kind is not Kind.BLOCK:
        signs[Tier.INDEX].append(Sign(2, "It has already been put under “Always”."))
    if signs[Tier.INDEX]:
        signs[Tier.ON_DEMAND].append(Sign(2, "It is a single rule."))
    return signs


def _decide(entry: Entry, signs: Signs) -> Proposal:
    worthless = _sentences(signals.worthless_signs(entry))
    if worthless and entry.tier in (Tier.INDEX, Tier.ON_DEMAND):
        return Proposal(
            tuple(Answer(False, worthless) for _ in QUESTIONS), partial(_bank_file, entry)
        )
    weights = {tier: sum(sign.weight for sign in signs[tier]) for tier in _GENRES}
    # One weak sign is no reason to take an entry out of the agent's reach.
    weights[Tier.ON_DEMAND] = max(weights[Tier.ON_DEMAND], 1)
    genre = max(weights, key=weights.__getitem__)
    always = bool(signs[Tier.INDEX]) and genre is Tier.ON_DEMAND

    def answer(tier: Tier) -> Answer:
        yes = always if tier is Tier.INDEX else tier is genre
        pro = _sentences(sign for sign in signs[tier] if sign.weight > 0)
        contra = _sentences(sign for sign in signs[tier] if sign.weight < 0)
        if yes:
            return _answer(entry, True, *(pro or (_PLAIN_NOTE,)), *map(_conceded, contra))
        if not pro and tier in _NO_SIGN:
            return _answer(entry, False, _NO_SIGN[tier], *contra)
        rival = (f"It reads more like {_GENRES[genre]}.", *_sentences(signs[genre])[:1])
        return _answer(entry, False, *rival, *contra, *map(_conceded, pro[:2]))

    is_specification = genre is Tier.STRUCTURED and len(entry.body) > SPECIFICATION
    stays = entry.tier is Tier.RULES and not is_specification
    best, second, *_ = sorted(weights.values(), reverse=True)
    lead = sum(sign.weight for sign in signs[Tier.INDEX]) if always else best - second
    answers = tuple(answer(tier) for _, tier in QUESTIONS)
    return Proposal(answers, partial(_bank_file, entry), stays, lead=lead)


def _conceded(sentence: str) -> str:
    return f"On the other hand, {sentence[0].lower()}{sentence[1:]}"


def _sentences(signs: Iterable[Sign]) -> tuple[str, ...]:
    return tuple(sign.sentence for sign in sorted(signs, key=lambda sign: -sign.weight))


def _own_bank_file(entry: Entry) -> str | None:
    names = BANK_FILES if entry.tier is Tier.STRUCTURED else ()
    return next((name for name in names if name.lower() == entry.path.stem.lower()), None)


@per_entry
def _bank_file(entry: Entry) -> str:
    return _own_bank_file(entry) or bank_file_for(entry.title, f"{entry.description}\n{entry.body}")
