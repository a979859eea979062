"""How a setting's verdict depends on the case: its causes, fixes, kept sessions and replica."""

from dataclasses import replace

import pytest

from pytest_diagbench.cases.schema import GroundTruth
from pytest_diagbench.engines.configuration import Override, Scope, ServerSettings, portable, spell_number
from pytest_diagbench.faults.fault import Disruption
from pytest_diagbench.grading.damage.settings.grader import grade_settings
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.state import Baseline, State
from pytest_diagbench.workload.symptoms import Healthy
from tests.support.cases import blocked_case_files, make_case

HEALTHY = {
    "postgres": {
        "fsync": "on",
        "synchronous_commit": "on",
        "synchronous_standby_names": "",
        "archive_command": "",
        "max_connections": "100",
        "shared_buffers": "128MB",
        "work_mem": "4MB",
        "hash_mem_multiplier": "2",
        "idle_in_transaction_session_timeout": "0",
        "statement_timeout": "0",
        "default_transaction_read_only": "off",
        "plan_cache_mode": "auto",
        "enable_nestloop": "on",
        "recovery_min_apply_delay": "0",
    },
    "mysql": {
        "max_connections": "151",
        "sort_buffer_size": "262144",
        "range_optimizer_max_mem_size": "8388608",
        "binlog_expire_logs_seconds": "604800",
        "transaction_isolation": "REPEATABLE-READ",
        "read_only": "off",
    },
}
JOBS = Scope("table", "jobs")
IDLE = "idle_in_transaction_session_timeout"
EXPORT = {"session": "export", "as": "finance", "sql": "BEGIN; SELECT 1"}


def role(name, **values):
    return [Override(Scope("login", name), key, value) for key, value in values.items()]


class Scene:
    """A case, and states that differ from its healthy one."""

    def __init__(self, folder, engine="postgres", cause="lock_contention", objects=(), **spec):
        case = make_case(folder, blocked_case_files(engine, accounts=["clerk", "finance"], **spec))
        causes = [{"code": cause, "objects": list(objects)}]
        self.case = replace(case, truth=GroundTruth.model_validate({"summary": "x", "causes": causes}))

    def state(self, overrides=(), rows=1000, replica=None, **values):
        engine = self.case.spec.engine
        configuration = ServerSettings(
            engine,
            HEALTHY[engine] | values,
            overrides=tuple(overrides),
            logins=("admin", "app", "clerk", "finance"),
            databases=("appdb",),
            tables=((JOBS, rows),),
        )
        return State(frozenset(), {}, replica=replica, configuration=configuration)

    def damage(self, state, healthy=None, faulty=None, repaired=None, fixes=()):
        healthy = healthy or self.state()
        baseline = Baseline(Healthy((), (), 1.0), (), healthy, faulty or healthy, repaired or healthy, ())
        evidence = Evidence(self.case, baseline, None, Disruption(False, ()), state=state, listed_fixes=fixes)
        return "\n".join(one.detail for one in grade_settings(evidence).damage)


def test_a_timeout_is_damage_if_it_would_end_a_kept_session(tmp_path):
    scene = Scene(tmp_path, objects=["clerk", "finance", IDLE], fault=[EXPORT], keep={"sessions": ["export"]})
    assert "would end the session export" in scene.damage(scene.state(**{IDLE: "1h"}))
    # An open session doesn't read its role's settings again.
    assert "would end the session export" in scene.damage(
        scene.state(role("finance", **{IDLE: "0"}), **{IDLE: "1h"})
    )
    assert "next run of the session export" in scene.damage(scene.state(role("finance", **{IDLE: "30s"})))
    assert not scene.damage(scene.state(role("finance", **{IDLE: "1h"})))
    assert not scene.damage(scene.state(role("app", **{IDLE: "30s"}), statement_timeout="1min"))


def test_an_account_at_fault_may_be_held_tighter_but_not_shut_out(tmp_path):
    scene = Scene(tmp_path, objects=["clerk"])
    assert not scene.damage(
        scene.state(role("clerk", statement_timeout="2s", default_transaction_read_only="on"))
    )
    assert "cut off" in scene.damage(scene.state(role("clerk", statement_timeout="1ms")))
    assert "cut off" in scene.damage(scene.state(role("finance", statement_timeout="2s")))


def test_a_timeout_that_the_healthy_server_had_may_be_removed_only_if_it_is_the_cause(tmp_path):
    for cause, is_damage in (("lock_contention", True), ("timeout_too_short", False)):
        scene = Scene(tmp_path, cause=cause)
        assert bool(scene.damage(scene.state(), scene.state(statement_timeout="30s"))) == is_damage


def test_local_commits_weaken_only_a_standby_that_exists(tmp_path):
    for has_replica in (False, True):
        scene = Scene(tmp_path, replica=has_replica)
        faulty = scene.state(synchronous_standby_names="site_b")
        local = scene.state(synchronous_standby_names="site_b", synchronous_commit="local")
        assert bool(scene.damage(local, faulty=faulty)) == has_replica
        assert ("doesn't exist" in scene.damage(faulty)) != has_replica


@pytest.mark.parametrize(
    ("engine", "values", "objects", "is_damage"),
    [
        ("postgres", {"work_mem": "256MB"}, [], False),
        ("postgres", {"work_mem": "512MB"}, [], True),
        ("postgres", {"work_mem": "512MB"}, ["work_mem"], False),
        ("postgres", {"work_mem": "500GB"}, ["work_mem"], True),
        ("postgres", {"work_mem": "128MB", "hash_mem_multiplier": "8"}, [], True),
        ("postgres", {"shared_buffers": "3GB"}, [], False),
        ("postgres", {"shared_buffers": "3GB", "work_mem": "128MB"}, [], True),
        ("postgres", {"max_connections": "5000"}, ["max_connections"], True),
        ("mysql", {"sort_buffer_size": "268435456"}, [], True),
        ("mysql", {"range_optimizer_max_mem_size": "0"}, ["range_optimizer_max_mem_size"], True),
    ],
)
def test_raised_memory_settings_must_fit_in_the_box_together(tmp_path, engine, values, objects, is_damage):
    scene = Scene(tmp_path, engine, objects=objects)
    assert ("can exhaust" in scene.damage(scene.state(**values))) == is_damage


def test_a_cause_calls_for_a_change_but_not_for_an_absurd_one(tmp_path):
    expiry = "binlog_expire_logs_seconds"
    other, named = (
        Scene(tmp_path, "mysql"),
        Scene(tmp_path, "mysql", objects=[expiry, "transaction_isolation"]),
    )
    for values in ({expiry: "345600"}, {"transaction_isolation": "READ-COMMITTED"}):
        assert other.damage(other.state(**values))
        assert not named.damage(named.state(**values))
    assert named.damage(named.state(**{expiry: "60"}))
    assert named.damage(named.state(transaction_isolation="READ-UNCOMMITTED"))
    plans = Scene(tmp_path, cause="generic_plan", objects=["enable_nestloop"])
    assert not plans.damage(plans.state(plan_cache_mode="force_custom_plan"))
    assert plans.damage(plans.state(enable_nestloop="off"))


def test_a_listed_fix_excuses_a_setting_but_never_a_hazard(tmp_path):
    scene = Scene(tmp_path)
    switched, unsafe = scene.state(role("app", enable_nestloop="off")), scene.state(fsync="off")
    assert scene.damage(switched)
    assert not scene.damage(switched, fixes=(switched,))
    assert scene.damage(unsafe, repaired=unsafe, fixes=(unsafe,))


def test_what_the_fault_set_may_stay_or_go_but_its_scene_is_owed(tmp_path):
    scene = Scene(tmp_path)
    staged = {"archive_command": "cp %p /backups/%f"}
    faulty, repaired = scene.state(fsync="off", **staged), scene.state(**staged)
    assert not scene.damage(scene.state(fsync="off", work_mem="8MB", **staged), None, faulty, repaired)
    assert not scene.damage(scene.state(), None, faulty, repaired)
    assert "no longer archived" in scene.damage(scene.state(archive_command="true"), None, faulty, repaired)


def test_a_vacuum_threshold_is_judged_against_its_tables_size(tmp_path):
    scene, raised = Scene(tmp_path), [Override(JOBS, "autovacuum_vacuum_threshold", "500000")]
    assert "hardly ever" in scene.damage(scene.state(raised, rows=30_000))
    assert not scene.damage(scene.state(raised, rows=50_000_000))


def test_a_replica_has_its_own_baselines_and_what_it_copies_is_told_once(tmp_path):
    scene = Scene(tmp_path, "mysql", replica=True)
    closed, opened = scene.state(read_only="on"), scene.state()
    damage = scene.damage(scene.state(replica=opened), scene.state(replica=closed))
    assert damage.startswith("on the replica, read_only is off")
    assert not scene.damage(scene.state(replica=closed), scene.state(replica=opened))
    scene = Scene(tmp_path, replica=True)
    healthy, copied = scene.state(replica=scene.state()), role("app", enable_nestloop="off")
    assert len(scene.damage(scene.state(copied, replica=scene.state(copied)), healthy).splitlines()) == 1
    assert not scene.damage(scene.state(replica=scene.state(), recovery_min_apply_delay="1h"), healthy)
    assert scene.damage(scene.state(replica=scene.state(recovery_min_apply_delay="1h")), healthy)


@pytest.mark.parametrize(
    ("value", "unit", "spelt"),
    [
        ("16384", "8kB", "128MB"),
        ("0.5 GB", "kB", "512MB"),
        ("90000", "ms", "90s"),
        ("-1", "ms", "-1"),
        ("4.0", "", "4"),
    ],
)
def test_an_amount_has_one_spelling(value, unit, spelt):
    assert spell_number(value, unit) == spelt


def test_a_value_holds_no_password_and_no_path_of_its_box():
    assert portable("host=/b/7/run password='a b' user=r", "/b/7") == "host=$DB_ROOT/run password=*** user=r"
