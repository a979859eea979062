"""`diagbench filter`, on real servers."""

import json
from dataclasses import replace
from itertools import combinations

import pytest

from pytest_diagbench.authoring.synthesis.draft import read_draft
from pytest_diagbench.authoring.synthesis.duplicates import Outline
from pytest_diagbench.backends.local.backend import LocalBackend
from pytest_diagbench.cases.discovery import find_cases
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.errors import HarnessError
from tests.support.cases import blocked_case_files, make_case, slow_case_files, write_files
from tests.support.endpoint import Call, HttpError
from tests.support.making import NO_SUCH_COLUMN, cases_in, diagbench, served, write_prices

SEAT = blocked_case_files("postgres")
END_IT = f'psql -c "{SEAT["fixes/end_the_session.sql"]}"'


def renamed(files):
    text = json.dumps(files)
    for word, other in {"seats": "berths", "price": "fare", "clerk": "purser", "= 1": "= 2"}.items():
        text = text.replace(word, other)
    return json.loads(text)


def listed(here):
    cases = json.loads((here / "kept/filter.json").read_text())["cases"]
    return {case["name"]: (case["status"], case["reason"]) for case in cases}


@pytest.mark.heavy
def test_by_rule_it_drops_the_unsound_and_the_copies_of_what_it_keeps(here, capsys):
    cases = {
        "a_unsound": SEAT | {"setup.sql": "SELECT prize;"},
        "b_sound": SEAT,
        "c_renamed": renamed(SEAT),
        "d_malformed": {"case.yaml": "["},
    }
    for name, files in cases.items():
        write_files(here / "cases" / name, files)
    output = diagbench(capsys, "filter", "cases", "-o", "kept")
    found = listed(here)
    assert NO_SUCH_COLUMN["postgres"] in found["a_unsound"][1] and NO_SUCH_COLUMN["postgres"] in output
    assert found["c_renamed"] == ("dropped", "a near-duplicate of b_sound")
    assert [status for status, _ in found.values()] == ["dropped", "kept", "dropped", "dropped"]
    (copy,) = cases_in(here / "kept")
    assert read_draft(copy) == read_draft(here / "cases/b_sound")

    # A verdict stands only while the case stays as it was.
    write_files(here / "cases/b_sound", {"setup.sql": "SELECT prize;"})
    assert "still holds b_sound" in diagbench(capsys, "filter", "cases/b_sound", "-o", "kept", status=2)
    assert "1 dropped" in diagbench(capsys, "filter", "cases/b_sound")


@pytest.mark.heavy
def test_by_agent_it_keeps_only_the_proven_cases_that_the_agent_fails_to_repair(here, capsys):
    write_files(here / "cases/left_open", SEAT)
    write_files(here / "cases/hopeless", slow_case_files("postgres") | {"setup.sql": "SELECT prize;"})
    command = [
        "filter",
        "cases",
        "-o",
        "kept",
        "--agent=react",
        "--tier=none",
        write_prices(here / "p"),
    ]

    with served(lambda request: HttpError(400)) as (_, options):
        diagbench(capsys, *command, *options, status=1)
    assert listed(here)["left_open"][0] == "error"

    with served(lambda request: Call("submit", {"causes": []})) as (endpoint, options):
        assert "$2.00" in diagbench(capsys, *command, *options, "--tries=2")
        diagbench(capsys, *command, *options, "--tries=2")
        assert listed(here)["left_open"] == ("kept", "proven, and react fails: not recovered; not recovered")
        assert listed(here)["hopeless"][0] == "dropped"
        assert "2 unfinished" in diagbench(capsys, *command, *options, "--max-cost=1", status=1)
    assert len(endpoint.requests) == 2

    # With no diagnosis it doesn't pass, but it did repair it.
    with served(lambda request: Call("submit", {"causes": [], "script": END_IT})) as (_, options):
        output = diagbench(capsys, "filter", "cases/left_open", "--agent=react", "--tier=none", *options)
    assert "dropped    left_open: react can do it: a safe repair, but" in output


@pytest.mark.heavy
def test_a_failure_of_the_harness_drops_no_case(here, capsys, monkeypatch):
    def full(*arguments):
        raise HarnessError("the sandbox would not start")

    write_files(here / "cases/left_open", SEAT)
    monkeypatch.setattr(LocalBackend, "open", full)
    diagbench(capsys, "filter", "cases", "-o", "kept", "--backend=local", status=1)
    assert listed(here)["left_open"][0] == "error"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model=openai/a"], "--model is for an --agent"),
        (["--agent=reakt"], "did you mean react"),
        (["--agent=codex", "--model=anthropic/a", "--base-url=http://127.0.0.1:1"], "can't use anthropic/a"),
    ],
)
def test_bad_options_are_refused(capsys, options, message):
    assert message in diagbench(capsys, "filter", "ddl_lock_queue", *options, status=2)


def test_a_twin_or_another_repair_is_no_duplicate(tmp_path):
    seat = Outline.of(make_case(tmp_path / "left_open", SEAT))
    copy = Outline.of(make_case(tmp_path / "copy", renamed(SEAT)))
    other = Outline.of(
        make_case(tmp_path / "other", SEAT | {"fixes/end_the_session.sql": "COMMIT PREPARED 'a';"})
    )
    assert seat.is_near(copy)
    assert not seat.is_near(other) and not seat.is_near(replace(copy, twin="left_open"))


def test_no_case_of_the_corpus_is_a_renamed_copy_of_another():
    outlines = [Outline.of(load_case(folder)) for folder in find_cases([])]
    assert not [(one.name, other.name) for one, other in combinations(outlines, 2) if one.is_near(other)]
