import pytest

from memtriage.checks.check import Inputs
from memtriage.checks.kinds.perishable import check
from memtriage.secrets import MASK
from support import memo

STATE = "The suite has 412 tests, all passing."
FILLER = "The exporter writes one row for each order and quotes every field.\n\n" * 12


def findings(store):
    return {finding.entries[0]: finding for finding in check(Inputs(store.memory()))}


def test_one_finding_quotes_each_sentence(store):
    store.memos({"suite.md": memo(f"{STATE} Use pytest.\n\nCoverage is 81%.", "Work in progress")})
    (finding,) = check(Inputs(store.memory()))
    assert (finding.check, finding.severity) == ("perishable", "hint")
    assert finding.evidence == ("Work in progress", STATE, "Coverage is 81%.")
    assert finding.marks == ("Work in progress", "has 412 tests", "Coverage is 81%")
    assert "work in progress, a count and a score" in finding.message


def test_one_word_about_the_present_is_only_a_hint(store):
    store.memos({"node.md": memo("We currently build with Node 20.")})
    assert findings(store)["node.md"].severity == "hint"


def test_a_passing_remark_in_a_long_memo_is_not_reported(store):
    store.memos(
        {
            "remark.md": memo(f"{FILLER}It currently uses commas."),
            "opening.md": memo(f"It currently uses commas.\n\n{FILLER}"),
            "heading.md": memo(f"{FILLER}## Current state\n\nCommas."),
            "agenda.md": memo(f"{FILLER}Next steps: add tabs."),
            "export.md": memo(f"{FILLER}Tabs are still missing."),
            "2026-03-01-export.md": memo(f"{FILLER}Tabs are still missing."),
        }
    )
    assert set(findings(store)) == {"opening.md", "heading.md", "agenda.md", "2026-03-01-export.md"}


def test_places_that_exist_to_hold_state_are_left_alone(store):
    section = f"# Title\n\n## Tests\n\n{STATE}\n"
    store.files(
        {f"memory-bank/{n}.md": section for n in ("activeContext", "progress", "techContext")}
    )
    store.memos(
        {
            "MEMORY.md": f"- [Notes](debugging.md)\n\n## Suite\n\n{STATE}\n",
            "archive/old.md": memo(STATE),
            "debugging.md": f"## Ports\n\nStop the worker.\n\n## Suite\n\n{STATE}\n",
        }
    )
    assert set(findings(store)) == {
        "MEMORY.md#suite",
        "debugging.md#suite",
        "memory-bank/techContext.md#tests",
    }


def test_crlf_and_a_bom_change_nothing(store):
    text = memo("## Next steps\n\nWire up the form.")
    store.memos({"a.md": text, "b.md": "\ufeff" + text.replace("\n", "\r\n")})
    found = findings(store)
    assert found["a.md"].evidence == found["b.md"].evidence == ("Next steps",)


def test_a_secret_is_not_quoted(store):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"
    store.memos({"ci.md": memo(f"CI currently uses {token}. {STATE}")})
    assert findings(store)["ci.md"].evidence == (f"CI currently uses {MASK}.", STATE)


def test_a_plan_goes_stale_as_a_whole_until_it_is_done_or_dated(store):
    store.memos(
        {
            "export-plan.md": memo(FILLER, "Rows for the accountant", type="project"),
            "notes.md": f"# Export roadmap\n\n{FILLER}",
            "done-plan.md": memo(FILLER, "Rows for the accountant (done)", type="project"),
            "dated-plan.md": memo(FILLER, "Rows (as of 2026-03-01)", type="project"),
            "review-the-plan.md": memo(FILLER, "A lesson", type="feedback"),
            "query-plan.md": FILLER,
            "http-status.md": FILLER,
        }
    )
    assert {name: finding.evidence for name, finding in findings(store).items()} == {
        "export-plan.md": ("Rows for the accountant",),
        "notes.md": ("Export roadmap",),
    }


def test_what_was_open_at_the_end_of_finished_work_is_history(store):
    text = f"{FILLER}Next steps: add tabs."
    store.memos({"export.md": text, "retro-export.md": text, "a.md": f"## Shipped\n\n{text}"})
    assert set(findings(store)) == {"export.md"}


def test_scores_far_down_a_memo_are_its_evidence(store):
    scores = "Quoting saved 12.5%.\nTabs saved 7.1%.\nZip saved 63%.\n"
    store.memos({"late.md": memo(FILLER + scores), "early.md": memo(scores + FILLER)})
    assert set(findings(store)) == {"early.md"}


@pytest.mark.parametrize(
    "dated",
    [
        "As of 2025-11 the queue runs on one machine.",
        "As of March 3rd 2025 the queue runs on one machine.",
        "2025年11月時点では、今のところキューは一台で動いている。",
        "2025-11-03 기준 현재 테스트 49개가 통과한다.",
    ],
)
def test_a_sentence_with_its_own_date_is_not_given_another(store, dated):
    store.memos({"one.md": memo(dated), "two.md": memo(f"{dated}\n\n{STATE}")})
    found = findings(store)
    assert "Date it" not in [fix.label for fix in found["one.md"].fixes]
    (dating,) = (fix for fix in found["two.md"].fixes if fix.label == "Date it")
    assert dating.intent.sentences == (STATE,)
