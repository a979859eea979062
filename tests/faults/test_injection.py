"""Injecting a fault, and proving its symptom."""

import pytest

from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.fault import Disruption
from pytest_diagbench.faults.injection import injected
from tests.support.cases import ENGINES, blocked_case_files, make_case
from tests.support.episodes import broken

HOLD = blocked_case_files("postgres")["case.yaml"]["fault"][0]


@pytest.mark.parametrize(
    ("engine", "step", "message"),
    [
        ("postgres", {"sql": "SELECT nope"}, "ERROR 42703"),
        ("mysql", {"sql": "SELECT nope", "session": "s"}, "ERROR 1054"),
        ("postgres", {"sql": "-- nothing"}, "`sql` holds no statement"),
        ("postgres", {"shell": "exit 4"}, "exited with status 4"),
        ("postgres", {"sql": "SELECT 1", "session": "s", "then": "block"}, "never waited for a lock"),
        ("postgres", {"sql": "SELECT 1", "session": "s", "then": "run"}, "never kept running"),
    ],
)
def test_a_step_that_fails_is_named(bench, tmp_path, engine, step, message):
    case = make_case(tmp_path, blocked_case_files(engine, fault=[HOLD, step]))
    expected = pytest.raises(CaseError, match=rf"case.yaml: fault\[1\]: .*{message}")
    with bench.server(case) as server, expected, injected(server, case):
        pass


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"fault": [{"sql": "SELECT 1"}]}, "expected `blocked`, but the workload ran to its end"),
        ({"symptom": {"kind": "error", "code": "40001"}}, "expected `error 40001`, but the workload stopped"),
        ({"fault": [{"sql": "SELECT 1"}], "symptom": {"kind": "slow"}}, "work should be 8x healthy or more"),
        ({"symptom": {"kind": "down"}}, "expected `down`"),
    ],
)
def test_a_symptom_that_does_not_show_is_an_error(bench, tmp_path, spec, message):
    case = make_case(tmp_path, blocked_case_files("postgres", **spec))
    expected = pytest.raises(CaseError, match=f"case.yaml: symptom: the fault doesn't show: {message}")
    with expected, broken(bench, case):
        pass


@pytest.mark.parametrize("engine", ENGINES)
def test_releasing_a_fault_lets_no_waiting_copy_through(bench, tmp_path, engine):
    waiters = {"session": "w", "sql": "DELETE FROM seats WHERE id = 1", "then": "block", "copies": 3}
    case = make_case(tmp_path, blocked_case_files(engine, fault=[HOLD, waiters]))
    with bench.server(case) as server:
        with injected(server, case) as fault:
            assert (
                server.query(server.engine.telemetry.load_metrics_sql).rows[0][0] == 6
            )  # with two bystanders
            assert fault.disruption() == Disruption(restarted=False, sessions=())
        with server.session("app") as session:
            assert session.run("SELECT count(*) FROM seats").rows == ((3,),)
