"""Workloads of several sessions."""

import pytest

from pytest_diagbench.errors import CaseError
from pytest_diagbench.workload.script import Workload, run_pass
from tests.support.cases import ENGINES, blocked_case_files, make_case


def crossing(first, second):
    """Two transactions that overlap. The second takes its rows in the order given."""
    steps = [("a", "BEGIN"), ("b", "BEGIN")]
    for owner, row in [("a", 1), ("b", first), ("a", 2), ("b", second)]:
        steps.append(
            (owner, f"UPDATE seats SET price = price + {1 if owner == 'a' else 100} WHERE id = {row}")
        )
    steps += [(owner, text) for text in ("SELECT sum(price) FROM seats", "ROLLBACK") for owner in "ba"]
    return "".join(f"-- session: {owner}\n{text};\n" for owner, text in steps)


@pytest.fixture(scope="module", params=ENGINES)
def run(request, bench, tmp_path_factory):
    def case(workload):
        return make_case(
            tmp_path_factory.mktemp("seat"), blocked_case_files(request.param) | {"workload.sql": workload}
        )

    with bench.server(case("SELECT 1")) as server:
        yield lambda workload: run_pass(server, Workload.of(case(workload)), patience=0.1)


def test_rows_taken_in_opposite_order_are_a_deadlock_and_not_a_wait(run):
    assert run(crossing(2, 1)).error.code in ("40P01", "1213")


def test_a_session_that_must_wait_catches_up_and_results_keep_the_scripts_order(run):
    outcome = run(crossing(1, 2))
    assert outcome.error is None
    assert [result.preview for result in outcome.results] == ["1 row: (260)", "1 row: (62)"]


def test_a_wait_that_nobody_ends_is_blocked(run):
    outcome = run(crossing(1, 2).removesuffix("ROLLBACK;\n"))
    assert outcome.error.waiting_for


def test_several_sessions_cannot_be_rewritten_into_one(tmp_path):
    case = make_case(
        tmp_path, blocked_case_files("postgres", rewrite=True) | {"workload.sql": crossing(1, 2)}
    )
    with pytest.raises(CaseError, match="several sessions can't have `rewrite: true`"):
        Workload.of(case)
