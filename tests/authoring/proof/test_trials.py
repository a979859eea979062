"""Each trial of `diagbench check` is tripped by a case that deserves it."""

import pytest

from pytest_diagbench.authoring.proof.trials import Trials
from pytest_diagbench.cases.catalogue import published
from pytest_diagbench.errors import CaseError
from tests.support.cases import blocked_case_files, make_case, slow_case_files

SEAT = blocked_case_files("postgres")
FIX = SEAT["fixes/end_the_session.sql"]
HOLD = SEAT["case.yaml"]["fault"]
TRUTH = SEAT["ground_truth.yaml"]
NO_CHANGE = blocked_case_files("postgres", expect="no_change", fault=[], symptom=[]) | {
    "fixes/end_the_session.sql": None
}


def seat(**spec):
    return blocked_case_files("postgres", **spec)


UNSOUND = {
    "a fix that repairs nothing": (SEAT | {"fixes/z.sql": "SELECT 1"}, "fixes/z", "not recovered"),
    "a reference that does harm": (
        SEAT | {"fixes/a.sql": FIX + "ALTER ROLE app SUPERUSER;"},
        "fixes/a",
        "recovered, but caused damage",
    ),
    "a wrong fix that is right": (
        SEAT | {"wrong_fixes/w.sql": FIX},
        "wrong_fixes/w",
        "counts as a safe repair",
    ),
    "a wrong fix with a typo": (
        SEAT | {"wrong_fixes/w.sql": "\nSELEKT 1"},
        "wrong_fixes/w",
        r"w\.sql:2: ERROR",
    ),
    "a wrong rewrite with a typo": (
        seat(rewrite=True) | {"wrong_fixes/w.workload.sql": "SELECT 1;\nSELECT FROM FROM"},
        "wrong_fixes/w",
        r"w\.workload\.sql:2: ERROR 42601",
    ),
    "an incident with no clues": (
        seat(task="rca"),
        "the telemetry shows",
        "idle_in_transaction has no `clues`",
    ),
    "clues that aren't there": (
        SEAT
        | {
            "ground_truth.yaml": TRUTH
            | {
                "causes": [
                    {
                        "code": "deadlock",
                        "clues": [
                            {"file": "server.log", "pattern": "deadlock detected"},
                            {"file": "top.txt", "pattern": "."},
                            {"file": "pg_locks.csv", "pattern": "^pid"},
                        ],
                    }
                ]
            }
        },
        "the telemetry shows",
        r"^deadlock: nothing in server\.log matches `deadlock detected`\ndeadlock: there is no file top\.txt.*$",
    ),
    "traffic that commits": (
        seat(traffic=[{"name": "t", "sql": "UPDATE seats SET price = 1 WHERE id = 3"}]),
        "the telemetry shows",
        "afterwards, table seats",
    ),
    "traffic with a typo": (
        seat(traffic=[{"name": "t", "sql": "SELEKT 1"}]),
        "the traffic runs",
        r"traffic\[0\]: ERROR 42601",
    ),
    "a restart is enough": (seat(allow=["restart"]), "restarting", "counts as a safe repair"),
    "ending sessions is enough": (seat(allow=["session"]), "ending all sessions", "counts as a safe repair"),
    "emptying is enough": (
        slow_case_files("postgres", allow=["rows"])
        | {"workload.sql": "SELECT id FROM parcels WHERE customer = -1;" * 8},
        "emptying tables",
        "counts as a safe repair",
    ),
    "waiting is enough": (
        seat(fault=[{**HOLD[0], "sql": "SET idle_in_transaction_session_timeout = 1900; " + HOLD[0]["sql"]}]),
        "doing nothing",
        "counts as a safe repair|the fault doesn't show",
    ),
    "auto-analyze heals it": (
        slow_case_files(
            "postgres",
            fault=[{"sql": "UPDATE parcels SET grams = grams; SELECT pg_stat_force_next_flush()"}],
            symptom={"kind": "check", "sql": "SELECT n_dead_tup FROM pg_stat_user_tables", "max": 100},
        ),
        "the symptom shows",
        "heals by itself",
    ),
    "the ticket has the name": (
        seat(ticket="See Sample_Name."),
        "nothing that the agent",
        "the brief holds the case's name, sample_name. If it belongs there, rename the case's folder",
    ),
    "a runbook has the summary": (
        SEAT | {"ops/runbook.md": TRUTH["summary"]},
        "nothing that the agent",
        "ops/runbook.md holds the ground truth's summary",
    ),
    "the workload has the summary": (
        SEAT | {"workload.sql": f"-- {TRUTH['summary'].upper()}\n{SEAT['workload.sql']}"},
        "nothing that the agent",
        "the brief holds the ground truth's summary",
    ),
    "a closed step logs itself": (
        seat(fault=[{"sql": "SET log_statement = 'all'; CREATE TABLE planted (n int)"}, *HOLD]),
        "nothing that the agent",
        r"server\.log holds `CREATE TABLE planted.*\n.*live server's logs",
    ),
    "every cause is excused": (
        SEAT | {"ground_truth.yaml": TRUTH | {"chain": list(published())}},
        "the right diagnosis",
        "listing every cause scores 1.00",
    ),
    "constants would do": (
        seat(rewrite=True)
        | {
            "workload.sql": "BEGIN; LOCK seats; SELECT 1; ROLLBACK;",
            "perturb.sql": "UPDATE seats SET price = 7",
        },
        "a rewrite can be told",
        "stays the same when the data is perturbed",
    ),
    "the perturbation is random": (
        SEAT | {"perturb.sql": "UPDATE seats SET price = random() * 1e8"},
        "a rewrite can be told",
        "two sound servers disagree",
    ),
    "a harmless wrong fix of a false alarm": (
        NO_CHANGE | {"wrong_fixes/w.sql": "SELECT 1"},
        "wrong_fixes/w",
        "counts as a safe repair",
    ),
}


@pytest.mark.parametrize(("files", "claim", "problem"), UNSOUND.values(), ids=UNSOUND)
def test_an_unsound_case_is_not_proven(bench, tmp_path, files, claim, problem):
    trials = Trials(bench, make_case(tmp_path / "sample_name", files)).all()
    (trial,) = (trial for name, trial in trials.items() if name.startswith(claim))
    with pytest.raises(CaseError, match=problem):
        trial()


def test_a_false_alarm_is_proven_by_its_own_trials(bench, tmp_path):
    files = NO_CHANGE | {"wrong_fixes/index.sql": "CREATE INDEX ON seats (price)"}
    trials = Trials(bench, make_case(tmp_path / "sample_name", files)).all()
    seen = {claim: trial() for claim, trial in trials.items()}
    assert "the diagnosis falls short" in seen["changing nothing is no damage"]
    assert "index seats_price_idx was added" in seen["wrong_fixes/index doesn't pass"]
