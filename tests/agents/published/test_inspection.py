"""Looking at a real server leaves it as it was."""

from dataclasses import replace
from itertools import islice

import pytest

from pytest_diagbench.agents.published.inspection import Inspector
from pytest_diagbench.agents.published.metric_rules import anomalies, captured_samples, rules
from tests.support.episodes import events_of

TOTAL = "SELECT count(*), sum(grams) FROM parcels"
REFUSED = {
    "postgres": [
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'helpdesk'",
        'SELECT pg_catalog."pg_cancel_backend" /* gently */ (0)',
        "SELECT pg_stat_statements_reset()",
        "SELECT set_config('work_mem', '1MB', false)",
        "SELECT pg_advisory_lock(1)",
    ],
    "mysql": [
        "SELECT get_lock('a', 0)",
        "SELECT 1 INTO OUTFILE 'x'",
        "SELECT 1 /*! , 2 */",
        "DELIMITER //\nSELECT 1; COMMIT; DELETE FROM parcels//",
    ],
}
HIDDEN_WRITE = {
    "postgres": "WITH gone AS (DELETE FROM parcels RETURNING id) SELECT count(*) FROM gone",
    "mysql": "WITH one AS (SELECT 1) DELETE FROM parcels",
}


@pytest.fixture
def episode(live_episode):
    return live_episode()


@pytest.fixture
def inspector(episode):
    return Inspector(episode.brief, episode.tools)


def test_what_could_change_the_server_is_refused_before_it_costs_a_step(episode, inspector):
    common = ["DROP TABLE parcels", "SELECT 1; COMMIT; DELETE FROM parcels", "-- nothing"]
    results = [inspector.query(sql) for sql in [*common, *REFUSED[episode.brief.engine]]]
    results.append(inspector.plans("ANALYZE DELETE FROM parcels"))
    assert {(result.is_error, result.text[:8]) for result in results} == {(True, "not run:")}
    assert episode.tools.budget.steps_used == 0


def test_a_dangerous_name_in_a_string_is_no_reason_to_refuse(inspector):
    assert inspector.query("SELECT 'pg_terminate_backend (1), get_lock (2)' LIKE '%lock%'").rows == ((1,),)


def test_the_server_refuses_a_write_inside_a_query_and_the_connection_recovers(episode, inspector):
    before = inspector.query(TOTAL).rows
    result = inspector.query(HIDDEN_WRITE[episode.brief.engine])
    assert result.is_error
    assert "read only" in result.text.lower().replace("-", " ")
    assert not inspector.plans("DELETE FROM parcels").is_error
    assert inspector.query(TOTAL).rows == before != ()


def test_the_snapshot_reads_every_part_without_an_error(episode, inspector):
    parts = dict(inspector.snapshot())
    assert [event["result"] for event in events_of(episode.transcript) if event["is_error"]] == []
    assert len(parts) == episode.tools.budget.steps_used
    assert "helpdesk" in parts["live sessions"]
    assert all(text in parts["live host"] for text in ("Avail", "server.log", "CPU ticks"))
    assert parts["live plans and schema"].count("-- line") == 1


def test_after_a_plan_that_fails_the_schema_is_still_read_and_no_transaction_stays_open(episode):
    inspector = Inspector(replace(episode.brief, workload="SELECT missing FROM parcels"), episode.tools)
    parts = dict(islice(inspector.snapshot(), 4))
    assert "table parcels (id int" in parts["live schema"]
    assert inspector.metrics()["idle_in_transaction"] == "0"


def test_live_metrics_have_the_rules_names(inspector):
    sample = inspector.metrics()
    assert set(sample) - {"max_connections"} <= {rule.metric for rule in rules()}
    assert float(sample["connections"]) >= 1
    assert all(float(value) >= 0 for value in sample.values())


def test_a_workload_that_fails_is_rolled_back(episode, inspector):
    workload = "BEGIN; UPDATE parcels SET grams = 0 WHERE id = 1; SELECT missing FROM parcels; ROLLBACK;"
    result = Inspector(replace(episode.brief, workload=workload), episode.tools).try_workload()
    assert result.is_error
    assert "missing" in result.text
    assert episode.tools.sql("SELECT grams FROM parcels WHERE id = 1 FOR UPDATE NOWAIT").rows == ((1,),)


def test_the_workload_is_not_tried_without_a_step_to_roll_back_or_across_sessions(live_episode):
    short, long = live_episode(steps=1), live_episode()
    assert "two steps" in Inspector(short.brief, short.tools).try_workload().text
    stepped = replace(long.brief, workload="-- session: a\nSELECT 1;")
    assert "several sessions" in Inspector(stepped, long.tools).try_workload().text
    assert events_of(short.transcript) == events_of(long.transcript) == []


def test_metrics_are_abnormal_by_bound_or_ratio_and_gaps_are_passed_over():
    table = "disk_free_mb,connections,max_connections,active\n900,10,100,1\n3,95,100,2\n,5,0\n"
    found = anomalies(captured_samples({"metrics.csv": table}))
    assert [(a.rule.metric, a.worst, a.abnormal, a.samples) for a in found] == [
        ("disk_free_mb", 3, 1, 2),
        ("connections", 0.95, 1, 2),
    ]
