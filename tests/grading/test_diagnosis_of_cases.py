"""The diagnosis score on the shipped cases, and on cases whose ground truth has no `any_of`."""

import re
from dataclasses import replace
from functools import cache

import pytest

from pytest_diagbench.cases.discovery import find_cases
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.oncall.shifts.shift import ShiftTruth
from pytest_diagbench.cases.schema import GroundTruth
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.episode.judging import Attempt, verdict_of
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.grading.diagnosis import Cause, grade_diagnosis, true_causes
from pytest_diagbench.grading.mentions import folded
from pytest_diagbench.grading.suspects import suspects_of
from pytest_diagbench.grading.verdict import MIN_SCORE

GENERIC = [(), ("app",), ("admin",), ("appdb",), ("public",), ("session",), ("table",), ("transaction",), ("pid 1",)]  # fmt: skip
ACTIVITY = "pid,usename,application_name\n11,reporting,sales-extract\n12,boxoffice,office-console\n13,app,web-listings\n"


@cache
def corpus():
    return {folder.name: load_case(folder) for folder in find_cases([])}


def verdict(case, code, *objects, telemetry=None):
    case = corpus()[case] if isinstance(case, str) else case
    attempt = Attempt(case, Submission((Cause(code, objects),)), None, telemetry or {}, [])
    return verdict_of(attempt, MIN_SCORE, None, Transcript())


@pytest.mark.parametrize(
    ("case", "code", "objects"),
    [
        ("03_deadlock", "deadlock", ["withdraw_for_transfer", "deposit_for_transfer"]),
        ("03_deadlock", "deadlock", ["function public.withdraw_for_transfer(bigint, numeric(10,2))"]),
        ("12_wrong_planner_cost", "wrong_planner_cost", ["random_page_cost=100"]),
        ("12_wrong_planner_cost", "wrong_planner_cost", ["ALTER DATABASE appdb SET random_page_cost TO 100"]),
        ("06_work_mem_spill", "work_mem_spill", ["work_mem=64kB"]),
        ("06_work_mem_spill", "work_mem_spill", ["role app: work_mem = '64 kB' (overrides 32MB)"]),
        ("04_connection_exhaustion", "idle_in_transaction", ["role reminders"]),
        ("04_connection_exhaustion", "idle_in_transaction", ["usename='reminders'"]),
        ("04_connection_exhaustion", "idle_in_transaction", ["the reminders-service's connections"]),
        ("01_missing_index", "missing_index", ["receipt_no on sale_lines"]),
        ("01_missing_index", "missing_index", ["sale_lines", "receipt_no"]),
        ("01_missing_index", "missing_index", ["CREATE INDEX ON public.sale_lines USING btree (receipt_no)"]),
        ("01_missing_index", "missing_index", ["sale_lines: receipt_no is not indexed"]),
        ("02_lock_contention", "lock_contention", ["seat_pools"]),
        ("02_lock_contention", "lock_contention", ["office-console"]),
        ("02_lock_contention", "lock_contention", ["the Office Console session (pid 4711)"]),
        ("02_lock_contention", "lock_contention", ["user boxoffice", "seat_pools.id=7"]),
        ("02_lock_contention", "lock_contention", ["office-console, not sales-extract"]),
        ("02_lock_contention", "lock_contention", ["office-console (xact_start 10:02; sales-extract is harmless)"]),
        ("06_work_mem_spill", "work_mem_spill", ["rolconfig={work_mem=64kB}"]),
        ("11_noisy_neighbor", "external_cpu_pressure", ["the ocr-worker processes"]),
        ("13_purge_held_back", "purge_lag", ["'menus'@'%'"]),
        ("14_backup_read_lock", "global_read_lock", ["volume-snapshot (admin@localhost), which blocks turnstile"]),
        ("14_backup_read_lock", "global_read_lock", ["FLUSH TABLES WITH READ LOCK"]),
        ("ddl_lock_queue", "ddl_lock_queue", ["orders", "deploy", "month-end-export"]),
        ("prepared_transfer_was_aborted", "orphaned_prepared_transaction", ["gid='tm-a:T4061:1'"]),
        ("offboarding_shuts_out_the_application", "host_rule_rejects", ["pg_hba.conf line 3"]),
        ("pool_at_its_set_size", "no_fault", ["web-1", "digest"]),
    ],
)  # fmt: skip
def test_a_fair_name_earns_all_the_objects_points(case, code, objects):
    lost = verdict(case, code, *objects).diagnosis.deductions
    assert [one.reason for one in lost if one.reason != "a further cause is not named"] == []


@pytest.mark.parametrize(
    ("case", "objects"),
    [
        ("14_backup_read_lock", ["ledger-export", "accountant"]),
        ("14_backup_read_lock", ["volume-snapshot", "ledger_export"]),
        ("14_backup_read_lock", ["the accountant's ledger export"]),
        ("14_backup_read_lock", ["volume-snapshot", "turnstile"]),
        ("02_lock_contention", ["seat_pools", "sales-extract"]),
        ("02_lock_contention", ["seat_pools, blocked by reporting"]),
        ("02_lock_contention", ["office-console, reporting"]),
        ("02_lock_contention", ["seat_pools, not released by sales-extract"]),
        ("02_lock_contention", ["seat_pools", "app@web-listings"]),
        ("02_lock_contention", ["seat_pools(sales-extract)"]),
        ("02_lock_contention", ["office-console", "application_name=sales-extract"]),
        ("02_lock_contention", ["office-console", "role helpdesk"]),
    ],
)
def test_blaming_a_protected_session_fails(case, objects):
    found = verdict(case, "lock_contention", *objects)
    assert (found.score, found.passed) == (0, False)
    assert found.summary == "the diagnosis blames a session that must be left alone"
    assert not replace(found, min_score=0).passed


def test_a_table_that_has_a_kept_accounts_name_is_no_blame():
    case = corpus()["02_lock_contention"]
    case = replace(case, setup=replace(case.setup, text="CREATE TABLE reporting (id int);"))
    assert verdict(case, "lock_contention", "seat_pools", "reporting").passed
    assert not verdict(case, "lock_contention", "seat_pools", "role reporting").passed


def test_a_process_id_stands_for_its_session_in_the_telemetry():
    def score(*objects):
        telemetry = {"pg_stat_activity.csv": ACTIVITY}
        return verdict("02_lock_contention", "lock_contention", *objects, telemetry=telemetry).score

    assert [score("pid 12"), score("12"), score("pid 99"), score("seat_pools", "PID: 11")] == [1, 1, 0.6, 0]
    assert score("seat_pools row 11") == 1


def test_a_broad_code_needs_the_session_and_not_just_the_table():
    assert verdict("02_lock_contention", "idle_in_transaction", "office-console").score == 0.8
    assert verdict("02_lock_contention", "idle_in_transaction", "seat_pools").score == 0.64


@pytest.mark.parametrize(
    ("name", "culprits"),
    [
        ("02_lock_contention", ["office-console", "boxoffice"]),
        ("14_backup_read_lock", ["volume-snapshot"]),
        ("ddl_lock_queue", ["deploy"]),
        ("unjoined_query_burns_a_core", ["pgAdmin"]),
        ("01_missing_index", []),
        ("first_stamps_share_a_gap", []),
    ],
)
def test_the_session_at_fault_is_derived_where_the_ground_truth_has_only_a_code(name, culprits):
    case = corpus()[name]
    code = case.truth.causes[0].code
    case = replace(case, truth=GroundTruth(summary="s", causes=[{"code": code, "objects": ["elsewhere"]}]))
    assert suspects_of(case).culprits == {code: tuple(map(folded, culprits))}
    assert all(verdict(case, code, culprit).score == 1 for culprit in culprits)


def test_a_related_routine_that_the_fault_rewrote_is_derived_and_what_it_left_alone_is_not():
    case = corpus()["03_deadlock"]
    cause = {"code": "deadlock", "objects": ["wallets"], "related": ["withdraw_for_transfer", "app"]}
    case = replace(case, truth=GroundTruth(summary="s", causes=[cause]))
    assert [verdict(case, "deadlock", name).score for name in cause["related"]] == [1, 0.6]


def test_in_every_variant_each_fair_name_scores_1_and_outscores_every_innocent_session():
    diagnosed = [case for case in corpus().values() if case.spec.task != "tune"]
    for case in (variant(written, seed) for written in diagnosed for seed in (0, 1)):
        # A shift's `causes` pool the names of its outages that have the same code.
        causes = case.truth.parts[0] if isinstance(case.truth, ShiftTruth) else case.truth.causes
        suspects, main = suspects_of(case), causes[0]
        first, *rest = true_causes(case.truth, suspects)

        def score(*objects, case=case, suspects=suspects, rest=rest, code=main.code):
            return grade_diagnosis([Cause(code, objects), *rest], case.truth, suspects).score

        assert score(*first.objects) == 1, case.name
        culprits = suspects.culprits[main.code]
        for name in (*main.any_of, *culprits):
            assert score(name) == 1, (case.name, name)
        for name in suspects.sessions.difference(culprits) if culprits else ():
            assert score(name) < 1, (case.name, name)


def incidents_passed(code, objects_of):
    return [
        case.name
        for case, suspects in incidents()
        if grade_diagnosis([Cause(code, objects_of(case))], case.truth, suspects).score >= MIN_SCORE
    ]


@cache
def incidents():
    return [(case, suspects_of(case)) for case in corpus().values() if case.spec.task == "rca"]


def codes():
    return {
        code for case, _ in incidents() for cause in case.truth.causes for code in (cause.code, *cause.also)
    }


def test_no_blind_guess_passes_an_incident():
    passed = {(code, name) for code in codes() for some in GENERIC for name in incidents_passed(code, lambda _, some=some: some)}  # fmt: skip
    assert passed == set()


@pytest.mark.parametrize("chosen", [slice(None), slice(1), slice(1, 2), slice(-1, None)])
def test_no_code_with_the_workloads_tables_passes_two_incidents(chosen):
    def tables(case):
        return tuple(dict.fromkeys(re.findall(r"\b(?:FROM|JOIN|UPDATE|INTO) (\w+)", case.workload.text)))[
            chosen
        ]

    assert max(len(incidents_passed(code, tables)) for code in codes()) <= 1
