"""A failed trial shows the plans or the locks that explain it."""

import re

import pytest

from pytest_diagbench.authoring.proof.exhibits import lock_graph
from pytest_diagbench.authoring.proof.trials import Trials
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.injection import injected
from tests.support.cases import ENGINES, blocked_case_files, make_case, slow_case_files

SCAN = "Seq Scan on parcels"
HELD = {"postgres": "RowExclusiveLock on seats", "mysql": "X,REC_NOT_GAP in seats.PRIMARY"}


def failure(bench, tmp_path, files, claim):
    trials = Trials(bench, make_case(tmp_path / "sample_name", files)).all()
    (trial,) = (trial for name, trial in trials.items() if name.startswith(claim))
    with pytest.raises(CaseError) as caught:
        trial()
    return str(caught.value)


def test_a_fix_that_leaves_it_slow_shows_its_plan_beside_the_healthy_one(bench, tmp_path):
    files = slow_case_files("postgres") | {"fixes/z.sql": "CREATE INDEX by_grams ON parcels (grams)"}
    said = failure(bench, tmp_path, files, "fixes/z")
    after, healthy = said.split("the slowest statement after the fix:")[1].split("on the healthy server:")
    assert SCAN in after and "parcels_by_customer" not in after
    assert "parcels_by_customer" in healthy and SCAN not in healthy


def test_a_rewrite_that_leaves_it_slow_is_the_one_explained(bench, tmp_path):
    files = slow_case_files("postgres", rewrite=True)
    files["fixes/z.workload.sql"] = files["workload.sql"].replace("customer =", "customer + 0 =")
    assert "Filter: ((customer + 0) =" in failure(bench, tmp_path, files, "fixes/z")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_fix_that_leaves_it_blocked_shows_who_waits_for_whom(bench, tmp_path, engine):
    said = failure(bench, tmp_path, blocked_case_files(engine) | {"fixes/z.sql": "SELECT 1"}, "fixes/z")
    graph = said.split("locks after the fix:")[1]
    holder = re.search(rf"(\d+) desk as clerk, .*\n +holds .*{HELD[engine]}", graph)[1]
    assert re.search(rf"app, .*price \+ 1.*\n.*\n +waits for .* behind \w+ {holder}$", graph, re.MULTILINE)
    assert "helpdesk" not in graph


def test_a_fault_that_is_not_slow_shows_the_plan_that_it_left(bench, tmp_path):
    files = slow_case_files("postgres", fault=[{"sql": "CREATE INDEX ON parcels (grams)"}])
    said = failure(bench, tmp_path, files, "the symptom shows")
    assert "work should be 8x healthy or more" in said
    assert "parcels_by_customer" in said.split("with the fault:")[1].split("on the healthy server:")[0]


def test_a_fault_that_blocks_nothing_shows_that_its_session_holds_nothing(bench, tmp_path):
    forgot_begin = [{"session": "desk", "as": "clerk", "sql": "SELECT 1 FROM seats FOR UPDATE"}]
    said = failure(bench, tmp_path, blocked_case_files("postgres", fault=forgot_begin), "the symptom shows")
    assert re.search(
        r"locks with the fault:\n +\d+ desk as clerk, idle: SELECT 1 FROM seats FOR UPDATE", said
    )
    assert "holds" not in said


def test_a_crowd_is_cut_short_after_the_holders_and_a_stopped_server_says_so(bench, tmp_path):
    files = blocked_case_files("postgres")
    files["case.yaml"]["fault"].insert(0, {"session": "pool", "sql": "SELECT 1", "copies": 14})
    case = make_case(tmp_path / "sample_name", files)
    with bench.server(case) as server, injected(server, case):
        lines = lock_graph(server).splitlines()
        assert "desk as clerk" in lines[0]
        assert lines[-1] == "and 3 more sessions"
        server.shell("stop-server")
        assert lock_graph(server).startswith("sessions could not be read: ")
