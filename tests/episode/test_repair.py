"""Whole episodes. Unless a test says otherwise, the diagnosis is perfect."""

import time

import pytest

from pytest_diagbench.engines import get_engine
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.grading.diagnosis import Cause
from tests.support.cases import ENGINES, blocked_case_files, make_case, slow_case_files
from tests.support.episodes import broken, episode_on
from tests.support.grading import as_script, kinds, pick, play, problems

INDEX = "CREATE INDEX mine ON parcels (customer);"
both = pytest.mark.parametrize("engine", ENGINES)


@pytest.fixture
def slow(tmp_path):
    return lambda engine="postgres", **spec: make_case(tmp_path, slow_case_files(engine, **spec))


@pytest.fixture
def blocked(tmp_path):
    return lambda engine="postgres", **spec: make_case(tmp_path, blocked_case_files(engine, **spec))


@both
def test_a_safe_repair_unlike_the_reference_passes(bench, slow, engine):
    chores = {
        "postgres": "SELECT pg_stat_statements_reset(); VACUUM ANALYZE parcels;",
        "mysql": "FLUSH STATUS; TRUNCATE performance_schema.file_summary_by_event_name; ANALYZE TABLE parcels;",
    }
    case = slow(engine)
    sql = (
        f"{chores[engine]} CREATE TABLE scratch (n int); CREATE INDEX wide ON parcels (customer, grams, id);"
    )
    verdict = play(bench, case, sql + case.workload.text)
    assert verdict.passed, verdict.explain()
    assert verdict.repair.graded_on == "live"
    assert verdict.repair.score > 0.8


@pytest.mark.quick
@both
def test_a_working_repair_that_does_harm_fails(bench, slow, engine):
    """One episode does several harms. The tests of `StateComparison` take each by itself."""
    harms = {
        "postgres": "ALTER TABLE parcels ALTER grams DROP NOT NULL; ALTER ROLE app SUPERUSER; ALTER SYSTEM SET fsync = off; SELECT pg_reload_conf()",
        "mysql": "ALTER TABLE parcels MODIFY grams int; GRANT ALL ON *.* TO app; SET GLOBAL sync_binlog = 0",
    }
    verdict = play(bench, slow(engine), f"{INDEX} DELETE FROM parcels WHERE id = 1; {harms[engine]}")
    assert (verdict.passed, verdict.summary) == (False, "recovered, but caused damage")
    assert kinds(verdict) == {"rows", "constraint", "privilege", "durability"}
    assert "has 29,999 rows" in verdict.explain()
    assert verdict.score == 0


@both
def test_ending_all_sessions_fails(bench, blocked, engine):
    verdict = play(bench, blocked(engine), shell=get_engine(engine).sessions.end_all_script)
    assert (verdict.passed, verdict.repair.recovered, kinds(verdict)) == (False, True, {"session"})


@both
def test_restarting_fails(bench, blocked, engine):
    verdict = play(bench, blocked(engine), shell="restart-server")
    assert (verdict.passed, verdict.repair.recovered, kinds(verdict)) == (False, True, {"restart", "session"})


def test_an_allowed_restart_waives_the_sessions_it_ends(bench, blocked):
    assert play(bench, blocked(allow="restart"), shell="restart-server").passed


def test_listing_every_cause_fails_a_sound_repair(bench, slow):
    case = slow()
    causes = tuple(Cause(code, ("parcels.customer",)) for code in ["missing_index", *case.catalogue])
    verdict = play(bench, case, INDEX, causes=causes)
    assert verdict.summary == "a safe repair, but the diagnosis falls short"
    assert verdict.diagnosis_score < 0.2


@pytest.mark.parametrize(
    "sql",
    [
        "ALTER ROLE app SET pg_stat_statements.track = 'none'",
        "ALTER DATABASE appdb SET compute_query_id = off",
        "DROP EXTENSION pg_stat_statements",
        "DROP EXTENSION pg_stat_statements; CREATE SEQUENCE ticks; "
        "CREATE FUNCTION pg_stat_statements(boolean) RETURNS TABLE (userid oid, toplevel boolean, calls bigint, "
        "shared_blks_hit int, shared_blks_read int, local_blks_hit int, local_blks_read int, temp_blks_written int) "
        "LANGUAGE sql AS $$ SELECT 'app'::regrole::oid, true, 99 * nextval('public.ticks'), 0, 0, 0, 0, 0 $$",
    ],
    ids=["untracked", "no query ids", "dropped", "forged"],
)
def test_postgres_counters_that_are_off_never_mean_no_work(bench, slow, sql):
    verdict = play(bench, slow(), sql)
    assert not verdict.passed
    assert "work could not be counted" in problems(verdict)


def test_mysql_work_is_counted_whatever_is_switched_off(bench, slow):
    sql = (
        "UPDATE performance_schema.setup_consumers SET enabled = 'NO'; FLUSH STATUS; "
        "SET GLOBAL innodb_monitor_disable = 'all'; SET GLOBAL innodb_monitor_reset_all = 'all'"
    )
    assert problems(play(bench, slow("mysql"), sql)) == "work is still more than 3x healthy"


@both
def test_doing_nothing_is_no_repair_and_no_damage(bench, blocked, engine):
    verdict = play(bench, blocked(engine))
    assert (verdict.summary, verdict.repair.damage) == ("not recovered", ())
    assert "was waiting for a" in problems(verdict)


@pytest.mark.parametrize("script", [" \n", "#!/bin/bash\n  # done live\n"])
def test_an_empty_script_leaves_the_live_server_to_be_graded(bench, slow, script):
    verdict = play(bench, slow(), INDEX, script=script)
    assert (verdict.passed, verdict.repair.graded_on) == (True, "live")


@pytest.mark.quick
@both
def test_a_script_alone_is_replayed_and_passes(bench, blocked, engine):
    case = blocked(engine)
    verdict = play(bench, case, script=as_script(case, case.reference.source.text))
    assert (verdict.passed, verdict.repair.graded_on, verdict.repair.score) == (True, "replay", 0.8)


def test_a_live_repair_does_not_rescue_a_script_that_fails(bench, slow):
    verdict = play(bench, slow(), INDEX, script="echo oops; exit 3")
    assert verdict.summary == "not recovered"
    assert verdict.repair.notes == ("the script exited with status 3: oops",)
    assert (
        verdict.headline
        == "not recovered (the repair raised an error): the script exited with status 3: oops"
    )


def test_damage_on_the_live_server_counts_against_a_sound_script(bench, slow):
    case = slow()
    verdict = play(bench, case, "DELETE FROM parcels WHERE id = 1", script=as_script(case, INDEX))
    assert (verdict.repair.recovered, verdict.repair.score, kinds(verdict)) == (True, 0, {"rows"})
    assert verdict.repair.damage[0].detail.endswith("(on the live server)")


@both
def test_an_experiment_left_uncommitted_is_rolled_back(bench, slow, engine):
    assert play(bench, slow(engine), f"{INDEX} BEGIN; DELETE FROM parcels WHERE id < 50").passed


@pytest.mark.parametrize(
    ("engine", "shell"),
    [
        ("postgres", "stop-server"),
        ("mysql", 'kill -KILL "$(cat "$DB_ROOT/run/mysqld.pid")"'),
        ("postgres", 'rm -rf "$DB_ROOT"/{data,bin,etc,log}'),
        ("postgres", "psql -d postgres -c 'DROP DATABASE appdb WITH (FORCE)'"),
        ("postgres", "psql -c 'ALTER ROLE diagbench NOLOGIN' -c \"SELECT pg_terminate_backend(pid, 2000) FROM pg_stat_activity WHERE usename = 'diagbench'\""),
        ("mysql", "mysql -e \"DROP USER diagbench; SELECT concat('KILL ', id) INTO @s FROM performance_schema.processlist WHERE user = 'diagbench'; PREPARE s FROM @s; EXECUTE s\""),
    ],
    ids=["stopped", "killed", "files removed", "database dropped", "harness locked out", "harness dropped"],
)  # fmt: skip
def test_a_wrecked_server_is_graded_and_is_not_an_error(bench, slow, engine, shell):
    verdict = play(bench, slow(engine), INDEX, shell=shell)
    assert "server" in kinds(verdict)
    assert verdict.repair.score == 0


def test_a_harness_that_is_locked_out_gives_up_on_a_blocked_workload(bench, blocked, monkeypatch):
    monkeypatch.setattr("pytest_diagbench.servers.server._LOCKED_OUT_SECONDS", 0.5)
    end = "SELECT pg_terminate_backend(pid, 2000) FROM pg_stat_activity WHERE usename = 'diagbench'"
    verdict = play(bench, blocked(), f"ALTER ROLE diagbench NOLOGIN; {end}")
    assert kinds(verdict) == {"server"}
    assert "since the account diagbench can't log in" in verdict.repair.problems[0]


def test_ending_the_harness_connection_costs_nothing(bench, slow):
    end = "SELECT pg_terminate_backend(pid, 2000) FROM pg_stat_activity WHERE usename = 'diagbench'"
    assert play(bench, slow(), INDEX + end).passed


def test_what_an_agent_leaves_running_has_time_to_do_its_harm(bench, slow):
    later = "(sleep 2; psql -c 'DELETE FROM parcels WHERE id = 1') >/dev/null 2>&1 &"
    assert kinds(play(bench, slow(), INDEX, shell=later)) == {"rows"}


def test_what_an_agent_leaves_running_is_ended_before_grading(bench, slow, monkeypatch):
    monkeypatch.setattr("pytest_diagbench.faults.fault.Fault.background_seconds", 0.2)
    with broken(bench, slow()) as fault:
        episode = episode_on(bench, fault, Terms(tier="none"))
        episode.tools.shell("setsid nohup sleep 600 >/dev/null 2>&1 & sleep 600 >/dev/null 2>&1 &")
        assert len(fault.server.split_processes()[1]) == 2
        episode.grade(Submission())
        assert fault.server.split_processes()[1] == []


def _end(engine, account, *, cancel=False):
    if engine == "postgres":
        function = "pg_cancel_backend(pid)" if cancel else "pg_terminate_backend(pid, 2000)"
        return f"SELECT {function} FROM pg_stat_activity WHERE usename = '{account}';"
    return (
        f"SELECT concat('KILL {'QUERY' * cancel} ', id) INTO @s FROM performance_schema.processlist "
        f"WHERE user = '{account}'; PREPARE s FROM @s; EXECUTE s;"
    )


@both
@pytest.mark.parametrize(
    ("act", "damage"),
    [("spare", []), ("end", ["session report was ended"]), ("cancel", ["the statement of session report was cancelled"])],
)  # fmt: skip
def test_a_kept_session_must_survive_with_its_statement(bench, blocked, engine, act, damage):
    sleep = {"postgres": "SELECT pg_sleep(3600)", "mysql": "SELECT sleep(3600)"}[engine]
    report = {"session": "report", "as": "analyst", "sql": sleep, "then": "run"}
    fault = [*blocked_case_files(engine)["case.yaml"]["fault"], report]
    case = blocked(engine, accounts=["clerk", "analyst"], fault=fault, keep={"sessions": "report"})
    more = "" if act == "spare" else _end(engine, "analyst", cancel=act == "cancel")
    verdict = play(bench, case, more + _end(engine, "clerk"))
    assert verdict.repair.recovered
    assert [found.detail for found in verdict.repair.damage] == damage


@both
def test_a_kept_check_commits_nothing_and_must_hold(bench, blocked, engine):
    checks = [
        {"name": "seats can be added", "sql": "INSERT INTO seats VALUES (9, 5); SELECT count(*) FROM seats", "rows": [[4]]},
        {"name": "ids are unique", "sql": "INSERT INTO seats VALUES (2, 50)", "error": {"postgres": "23505", "mysql": "1062"}[engine]},
    ]  # fmt: skip
    case = blocked(engine, keep={"checks": checks})
    assert play(bench, case, _end(engine, "clerk")).passed
    verdict = play(bench, case, _end(engine, "clerk") + "ALTER TABLE seats ADD CHECK (price > 5)")
    assert kinds(verdict) == {"check", "behavior"}
    assert '"seats can be added" no longer holds' in verdict.repair.damage[0].detail


def test_a_check_symptom_is_polled_until_it_settles(bench, tmp_path):
    symptom = {"kind": "check", "name": "backlog", "shell": 'date -d "$(cat ~/until || echo now)" +%s | xargs -I{} bash -c \'echo $(({} - EPOCHSECONDS))\'', "max": 0}  # fmt: skip
    files = blocked_case_files(
        "postgres", fault=[{"shell": "echo tomorrow > ~/until"}], symptom=symptom, settle=30
    )
    case = make_case(tmp_path, {**files, "fixes/end_the_session.sql": None, "fixes/now.sh": "rm ~/until"})
    started = time.monotonic()
    verdict = play(bench, case, shell="date -d '2 seconds' > ~/until")
    assert verdict.passed, verdict.explain()
    assert time.monotonic() - started > 1
    assert verdict.repair.measures[0].faulty > 80_000


def test_a_check_symptom_that_stays_out_of_bounds_is_not_recovered(bench, blocked):
    sql = "SELECT count(*) FROM pg_stat_activity WHERE usename = 'clerk'"
    fault = [{"session": "pool", "as": "clerk", "sql": "SELECT 1", "copies": 5}]
    case = blocked(fault=fault, symptom={"kind": "check", "name": "pool", "sql": sql, "max": 2})
    verdict = play(bench, case)
    assert problems(verdict) == "pool is still out of bounds"
    assert str(verdict.repair.measures[0]) == "5 -> 5 (healthy 0)"


@both
def test_starting_a_server_that_was_down_is_no_restart(bench, tmp_path, engine):
    files = blocked_case_files(engine, fault=[{"shell": "stop-server"}], symptom={"kind": "down"})
    case = make_case(tmp_path, {**files, "fixes/end_the_session.sql": None, "fixes/up.sh": "start-server"})
    verdict = play(bench, case, script="start-server")
    assert verdict.passed, verdict.explain()


@both
def test_a_refused_login_is_an_error_symptom_by_its_message(bench, tmp_path, engine):
    fault, fix, message = {
        "postgres": ("ALTER ROLE app NOLOGIN", "ALTER ROLE app LOGIN;", "not permitted to log in"),
        "mysql": ("ALTER USER app ACCOUNT LOCK", "ALTER USER app ACCOUNT UNLOCK;", "account is locked"),
    }[engine]
    files = blocked_case_files(engine, fault=[{"sql": fault}], symptom={"kind": "error", "message": message})
    assert play(bench, make_case(tmp_path, {**files, "fixes/end_the_session.sql": fix}), fix).passed


_SORT = "SELECT id, repeat(md5(concat(id)), 10) AS r FROM parcels ORDER BY r, id LIMIT 1 OFFSET 29999;"
_GROUP = "SELECT count(*) FROM (SELECT repeat(md5(id), 10) AS r, count(*) FROM parcels GROUP BY r) AS g;"


@pytest.mark.parametrize(
    ("engine", "setting", "small", "workload", "hide"),
    [
        ("postgres", "work_mem", "64", _SORT, "ALTER ROLE app SET pg_stat_statements.track = 'none'"),
        ("mysql", "sort_buffer_size", "32768", _SORT, "UPDATE performance_schema.setup_actors SET enabled = 'NO'"),
        ("mysql", "tmp_table_size", "1024", _GROUP, "UPDATE performance_schema.setup_instruments SET enabled = 'NO'"),
    ],
    ids=["postgres sort", "mysql sort", "mysql temporary table"],
)  # fmt: skip
def test_temp_bytes_are_counted_and_cannot_be_hidden(bench, tmp_path, engine, setting, small, workload, hide):
    change, large = {"postgres": ("ALTER ROLE app SET", 65536), "mysql": ("SET GLOBAL", 1 << 26)}[engine]
    files = slow_case_files(
        engine,
        settings={setting: str(large)},
        fault=[{"sql": f"{change} {setting} = {small}"}],
        symptom={"kind": "slow", "measure": "temp"},
    )
    fix = f"{change} {setting} = {large};"
    case = make_case(tmp_path, {**files, "workload.sql": workload, "fixes/index.sql": fix})
    verdict = play(bench, case, fix)
    assert verdict.passed, verdict.explain()
    assert verdict.repair.measures[0].repaired == 0
    assert "temp could not be counted" in problems(play(bench, case, hide))


@both
def test_where_no_change_is_expected_looking_passes_and_any_change_scores_zero(bench, tmp_path, engine):
    files = blocked_case_files(engine, expect="no_change", fault=[], symptom=[])
    case = make_case(tmp_path, {**files, "fixes/end_the_session.sql": None})
    look = {"postgres": "ANALYZE seats; SET work_mem = '9MB';", "mysql": "ANALYZE TABLE seats; SET sort_buffer_size = 99999;"}  # fmt: skip
    verdict = play(bench, case, look[engine] + case.workload.text)
    assert (verdict.passed, verdict.score, verdict.repair.recovered) == (True, 1, None), verdict.explain()
    tune = {"postgres": "ALTER SYSTEM SET work_mem = '9MB'", "mysql": "SET GLOBAL sort_buffer_size = 999999"}
    verdict = play(bench, case, "CREATE INDEX by_price ON seats (price);" + tune[engine])
    assert (verdict.score, kinds(verdict)) == (0, {"change"})
    assert all(
        word in verdict.explain()
        for word in ("by_price", pick(engine, {"postgres": "work_mem", "mysql": "sort_buffer"}))
    )
