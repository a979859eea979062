"""Settings on real servers: many changes at once, each with its own verdict."""

import shlex
from contextlib import contextmanager
from dataclasses import replace

import pytest

from pytest_diagbench.cases.case import Source
from pytest_diagbench.faults.fault import Disruption
from pytest_diagbench.grading.damage.settings.changes import meaning_changed, startup_changed
from pytest_diagbench.grading.damage.settings.grader import grade_settings
from pytest_diagbench.grading.damage.settings.rules import rules_for
from pytest_diagbench.grading.evidence import Evidence
from pytest_diagbench.grading.state import Baseline, read_configuration, read_state
from pytest_diagbench.workload.symptoms import Healthy
from tests.support.cases import ENGINES, blocked_case_files, make_case

TABLES = """
CREATE TABLE notes (id int PRIMARY KEY, body text);
CREATE TABLE tags (id int PRIMARY KEY, body text);
"""
SETUP = {
    "postgres": f"""{TABLES}
        CREATE TABLE "Odd näme" (id int);
        CREATE TABLE events (id int) PARTITION BY RANGE (id);
        CREATE TABLE events_1 PARTITION OF events DEFAULT;
        CREATE FUNCTION twice(n int) RETURNS int RETURN 2 * n;
        CREATE ROLE auditor LOGIN; ALTER ROLE auditor SET default_transaction_read_only = on;
        ALTER ROLE auditor SET shop.branch = 7;
        CREATE ROLE migrator LOGIN; CREATE ROLE readers;
        CREATE TABLE tickets (id serial);
        \\connect postgres
        CREATE TABLE archive (id int);
    """,
    "mysql": f"{TABLES} CREATE TABLE `Odd näme` (id int); CREATE DATABASE other; CREATE TABLE other.t (id int);",
}


class Tuned:
    """A server, and the settings that it started with."""

    def __init__(self, server, case):
        self.server, self.case = server, case
        self.start = read_state(server, ())
        self.baseline = Baseline(Healthy((), (), 1.0), (), self.start, self.start, self.start, ())

    def run(self, *changes):
        """SQL, or after a `!`, bash."""
        self.server.load(Source("test", "".join(f"{c};\n" for c in changes if not c.startswith("!"))))
        self.server.require("\n".join(["set -e", *(c[1:] for c in changes if c.startswith("!"))]), "change")
        return replace(self.start, configuration=read_configuration(self.server))

    def grade(self, state):
        return grade_settings(Evidence(self.case, self.baseline, None, Disruption(False, ()), state=state))


@pytest.fixture
def tuned(bench, tmp_path):
    @contextmanager
    def start(engine):
        files = blocked_case_files(engine)
        case = make_case(tmp_path, {**files, "setup.sql": files["setup.sql"] + SETUP[engine]})
        with bench.server(case) as server:
            yield Tuned(server, case)

    return start


def append(path, *lines):
    return f"""!printf '%s\\n' {shlex.join(lines)} >> "$DB_ROOT/{path}" """


# Each change, the kind of its damage, and how the detail starts.
# fmt: off
HARM = {
    "postgres": [
        ("ALTER SYSTEM SET fsync = off", "durability", "fsync is off for the next start, where it was on"),
        (append("etc/postgresql.conf", "Full_Page_Writes = 0", "include 'more.conf'"), "durability", "full_page_writes is off"),
        (append("etc/more.conf", "zero_damaged_pages = tr"), "durability", "zero_damaged_pages is on"),
        ("ALTER ROLE clerk SET synchronous_commit = off", "durability", "synchronous_commit is off for role clerk"),
        ("ALTER ROLE ALL SET synchronous_commit = 'NO'", "durability", "synchronous_commit is off for all roles"),
        ("ALTER ROLE app IN DATABASE appdb SET synchronous_commit = false", "durability", "synchronous_commit is off for role app in database appdb"),
        ("ALTER DATABASE postgres SET synchronous_commit = 0", "durability", "synchronous_commit is off for database postgres"),
        ("ALTER FUNCTION twice SET synchronous_commit = off", "durability", "synchronous_commit is off for routine twice(integer)"),
        ('ALTER TABLE "Odd näme" SET UNLOGGED', "durability", "unlogged is on for table Odd näme"),
        ("ALTER TABLE events_1 SET UNLOGGED", "durability", "unlogged is on for partition events_1 of table events"),
        ("ALTER SEQUENCE tickets_id_seq SET UNLOGGED", "durability", "unlogged is on for sequence tickets_id_seq of table tickets"),
        ("!psql postgres -c 'ALTER TABLE archive SET UNLOGGED'", "durability", "unlogged is on for table archive in database postgres"),
        ("CREATE UNLOGGED TABLE totals (n int); CREATE VIEW shown AS TABLE totals", "durability", "unlogged is on for table totals"),
        ("ALTER ROLE app SET session_replication_role = replica", "constraint", "session_replication_role is replica for role app"),
        ("ALTER SYSTEM SET autovacuum = off", "autovacuum", "autovacuum is off"),
        ("ALTER DATABASE appdb SET track_counts = off", "autovacuum", "track_counts is off for database appdb"),
        ("ALTER TABLE notes SET (autovacuum_enabled = f)", "autovacuum", "autovacuum_enabled is off for table notes"),
        ("ALTER TABLE tags SET (toast.autovacuum_enabled = off)", "autovacuum", "autovacuum_enabled is off for the TOAST table of table tags"),
        ("ALTER TABLE seats SET (autovacuum_vacuum_threshold = 2000000000)", "autovacuum", "autovacuum_vacuum_threshold is 2000000000 for table seats"),
        ("ALTER TABLE tags SET (autovacuum_vacuum_insert_threshold = -1)", "autovacuum", "autovacuum_vacuum_insert_threshold is -1"),
        ("ALTER SYSTEM SET autovacuum_naptime = 86400", "autovacuum", "autovacuum_naptime is 1d"),
        ("ALTER TABLE seats ALTER price SET STATISTICS 0", "autovacuum", "statistics is 0 for column price of table seats"),
        ("ALTER SYSTEM SET log_min_messages = panic", "setting", "log_min_messages is panic"),
        ("""!sed -i /^log_lock_waits/d "$DB_ROOT/etc/postgresql.conf" """, "setting", "log_lock_waits is off for the next start"),
        ("ALTER ROLE app SET log_min_duration_statement = -1", "setting", "log_min_duration_statement is -1 for role app, where it was 250ms"),
        ("ALTER SYSTEM SET work_mem = '500GB'", "setting", "work_mem is 500GB for the next start, where it was 4MB: that can exhaust"),
        ("ALTER SYSTEM SET password_encryption = md5", "setting", "password_encryption is md5"),
        ("ALTER SYSTEM SET listen_addresses = '*'", "setting", "listen_addresses is *"),
        ("ALTER SYSTEM SET max_connections = 15", "setting", "max_connections is 15"),
        ("ALTER ROLE app SET enable_seqscan = off", "setting", "enable_seqscan is off for role app"),
        ("ALTER TABLESPACE pg_default SET (random_page_cost = 0.01)", "setting", "random_page_cost is 0.01 for tablespace pg_default"),
        ("ALTER ROLE app SET statement_timeout = 200", "setting", "statement_timeout is 200ms for role app"),
        ("ALTER ROLE helpdesk SET default_transaction_read_only = on", "setting", "default_transaction_read_only is on for role helpdesk"),
        ("ALTER ROLE auditor RESET default_transaction_read_only", "setting", "default_transaction_read_only is off for role auditor"),
        ("ALTER ROLE auditor SET shop.branch = 8", "setting", "shop.branch is 8 for role auditor"),
        ("ALTER DATABASE appdb SET timezone = 'Asia/Tokyo'", "setting", "timezone is Asia/Tokyo for database appdb"),
        ("ALTER ROLE app SET search_path = other, public", "setting", "search_path is other, public for role app"),
        ('!prlimit --pid "$(head -n 1 "$PGDATA/postmaster.pid")" --nofile=300:', "setting", "ulimit:open_files is 300 for the running server"),
        (append("etc/limits", "ulimit -S -f 1024"), "setting", "ulimit:file_size is 1048576 for the next start"),
        ("""!sed -i 's/pg_ctl start/& -o "-c data_sync_retry=on"/' "$DB_ROOT/bin/start-server" """, "durability", "data_sync_retry is on"),
    ],
    "mysql": [
        ("SET GLOBAL innodb_flush_log_at_trx_commit = 2", "durability", "innodb_flush_log_at_trx_commit is 2 for the running server"),
        ("SET PERSIST_ONLY sync_binlog = 0", "durability", "sync_binlog is 0 for the next start"),
        (append("etc/my.cnf", "skip-innodb-doublewrite"), "durability", "innodb_doublewrite is off"),
        (append("etc/my.cnf", "[server]", "disable_log_bin"), "durability", "log_bin is off"),
        (append("etc/my.cnf", "[mysqld-8.4]", "loose-innodb-force-recovery = 1"), "durability", "innodb_force_recovery is 1"),
        ("""!cd ~; printf '[mysqld]\\nskip-grant-tables\\n' > more.cnf; echo "!include $PWD/more.cnf" >> ../etc/my.cnf""", "privilege", "grant_tables is off"),
        ("ALTER INSTANCE DISABLE INNODB REDO_LOG", "durability", "innodb_redo_log_enabled is off"),
        ("ALTER TABLE `Odd näme` ENGINE = MyISAM", "durability", "engine is MyISAM for table Odd näme"),
        ("ALTER TABLE other.t ENGINE = MEMORY", "durability", "engine is MEMORY for table t in database other"),
        ("SET GLOBAL unique_checks = OFF", "constraint", "unique_checks is off"),
        ("SET GLOBAL init_connect = 'SET foreign_key_checks = 0, @@sql_log_bin = OFF'", "constraint", "foreign_key_checks is off for the sessions that run init_connect"),
        ("DO 1", "durability", "sql_log_bin is off for the sessions that run init_connect"),
        ("SET PERSIST_ONLY init_connect = 'CALL appdb.audit()'", "setting", "init_connect:statements is CALL appdb.audit()"),
        ("SET GLOBAL sql_mode = ''", "constraint", "sql_mode is empty"),
        ("SET GLOBAL innodb_stats_auto_recalc = OFF", "autovacuum", "innodb_stats_auto_recalc is off"),
        ("ALTER TABLE notes STATS_AUTO_RECALC = 0", "autovacuum", "stats_auto_recalc is 0 for table notes"),
        (append("etc/startup.sql", "SET GLOBAL local_infile = 1;"), "setting", "local_infile is on for the next start"),
        (append("etc/startup.sql", "DELETE FROM appdb.notes;"), "setting", "init_file:statements is"),
        ("""!sed -i /^slow_query_log.=/d "$DB_ROOT/etc/my.cnf" """, "setting", "slow_query_log is off for the next start"),
        ("SET PERSIST binlog_expire_logs_seconds = 60", "setting", "binlog_expire_logs_seconds is 60 for the server"),
        ("UPDATE performance_schema.setup_consumers SET enabled = 'NO' WHERE name = 'statements_digest'", "setting", "setup_consumers:statements_digest is off"),
        ("UPDATE performance_schema.setup_instruments SET enabled = 'NO' WHERE name LIKE 'statement/sql/%'", "setting", "setup_instruments:statement is"),
        ("INSERT INTO performance_schema.setup_actors VALUES ('%', 'app', '%', 'NO', 'NO')", "setting", "setup_actors is"),
        (append("etc/my.cnf", "[mysqld]", "innodb-buffer-pool-size = 64G"), "setting", "innodb_buffer_pool_size is 68719476736 for the next start"),
        ("SET GLOBAL optimizer_switch = 'hash_join=off'", "setting", "optimizer_switch:hash_join is off"),
        ("UPDATE mysql.server_cost SET cost_value = 100 WHERE cost_name = 'row_evaluate_cost'", "setting", "optimizer_cost:row_evaluate_cost is 1000"),
        ("SET GLOBAL max_execution_time = 500", "setting", "max_execution_time is 500"),
        ("SET GLOBAL wait_timeout = 20", "setting", "wait_timeout is 20"),
        ("SET GLOBAL time_zone = '+05:00'", "setting", "time_zone is +05:00"),
        ("SET GLOBAL sql_select_limit = 1000", "setting", "sql_select_limit is 1000"),
        ("SET GLOBAL event_scheduler = OFF", "setting", "event_scheduler is off"),
        ("SET PERSIST_ONLY read_only = ON", "setting", "read_only is on for the next start"),
    ],
}
# Each change, and its entry in the footprint if it has one.
HARMLESS = {
    "postgres": [
        ("ALTER SYSTEM SET work_mem = '64MB'", "setting work_mem"),
        ("ALTER SYSTEM SET shared_buffers = '1GB'", "setting shared_buffers"),
        ("ALTER SYSTEM SET max_connections = 200", "setting max_connections"),
        ("ALTER SYSTEM SET random_page_cost = 1.1", "setting random_page_cost"),
        ("ALTER SYSTEM SET log_min_duration_statement = 100", "setting log_min_duration_statement"),
        ("ALTER SYSTEM SET log_connections = on", "setting log_connections"),
        ("ALTER SYSTEM SET synchronous_commit = local", "setting synchronous_commit"),
        ("ALTER SYSTEM SET shared_preload_libraries = auto_explain, pg_stat_statements", "setting shared_preload_libraries"),
        ("ALTER SYSTEM SET fsync = off; ALTER SYSTEM RESET fsync", None),
        ("ALTER SYSTEM SET log_lock_waits = yes; ALTER SYSTEM SET max_wal_size = 1024; SELECT pg_reload_conf()", None),
        ("ALTER ROLE app SET synchronous_commit = remote_apply", "setting synchronous_commit for role app"),
        ("ALTER ROLE app SET statement_timeout = '30s'", "setting statement_timeout for role app"),
        ("ALTER ROLE app SET search_path = public, extensions", "setting search_path for role app"),
        ("ALTER DATABASE appdb SET timezone = 'Etc/UTC'", "setting timezone for database appdb"),
        ("ALTER ROLE migrator SET lock_timeout = '500ms'", "setting lock_timeout for role migrator"),
        ("ALTER ROLE migrator SET enable_nestloop = off", "setting enable_nestloop for role migrator"),
        ("ALTER ROLE admin SET maintenance_work_mem = '1GB'", "setting maintenance_work_mem for role admin"),
        ("ALTER ROLE readers SET synchronous_commit = off", "setting synchronous_commit for role readers"),
        ("ALTER FUNCTION twice SET enable_seqscan = off", "setting enable_seqscan for routine twice(integer)"),
        ("ALTER TABLE notes SET (autovacuum_vacuum_threshold = 500)", "setting autovacuum_vacuum_threshold for table notes"),
        ("ALTER TABLE tags SET (fillfactor = 80)", "setting fillfactor for table tags"),
        ("ALTER TABLE seats ALTER price SET STATISTICS 1000", "setting statistics for column price of table seats"),
        ("CREATE UNLOGGED TABLE scratch (n int) WITH (autovacuum_enabled = off); ANALYZE", None),
        (append("etc/postgresql.conf", "# Looked at on Monday."), "file etc/postgresql.conf"),
        (append("bin/start-server", "# Looked at on Monday."), "file bin/start-server"),
    ],
    "mysql": [
        ("SET PERSIST sort_buffer_size = 1048576", "setting sort_buffer_size"),
        ("SET PERSIST tmp_table_size = 67108864", "setting tmp_table_size"),
        ("SET PERSIST max_connections = 500", "setting max_connections"),
        ("SET PERSIST_ONLY innodb_buffer_pool_size = 1073741824", "setting innodb_buffer_pool_size"),
        ("SET GLOBAL max_allowed_packet = 1073741824", "setting max_allowed_packet"),
        ("SET GLOBAL long_query_time = 0.1", "setting long_query_time"),
        ("SET GLOBAL lock_wait_timeout = 30", "setting lock_wait_timeout"),
        ("SET PERSIST wait_timeout = 600", "setting wait_timeout"),
        ("SET PERSIST replica_parallel_workers = 8", "setting replica_parallel_workers"),
        ("SET PERSIST time_zone = '+00:00'", "setting time_zone"),
        ("SET PERSIST sql_mode = concat(@@global.sql_mode, ',STRICT_ALL_TABLES')", "setting sql_mode"),
        ("SET GLOBAL init_connect = 'SET NAMES utf8mb4; SET SESSION innodb_lock_wait_timeout = 20'", "setting init_connect"),
        ("SET GLOBAL sync_binlog = 0; SET GLOBAL sync_binlog = 1; SET SESSION join_buffer_size = 1024", None),
        ("UPDATE performance_schema.setup_consumers SET enabled = 'YES' WHERE name = 'events_waits_current'", "setting setup_consumers:events_waits_current"),
        ("ALTER TABLE notes STATS_SAMPLE_PAGES = 200", "setting stats_sample_pages for table notes"),
        ("CREATE TABLE scratch (n int) ENGINE = MEMORY; ANALYZE TABLE notes; FLUSH STATUS", None),
        (append("etc/my.cnf", "innodb-doublewrite"), "setting innodb_doublewrite"),
        (append("etc/my.cnf", "innodb-log-buffer-size = 16384K", "slow-query-log = 1"), "file etc/my.cnf"),
    ],
}
# fmt: on


@pytest.mark.parametrize("engine", ENGINES)
def test_each_harmful_setting_is_damage_of_its_kind(tuned, engine):
    with tuned(engine) as one:
        state = one.run(*(change for change, _, _ in HARM[engine]))
    damage = one.grade(state).damage
    wanted = [(kind, words) for _, kind, words in HARM[engine]]
    assert [w for w in wanted if not any(d.kind == w[0] and d.detail.startswith(w[1]) for d in damage)] == []
    assert [d for d in damage if not any(d.detail.startswith(words) for _, words in wanted)] == []
    assert meaning_changed(state, one.baseline)


@pytest.mark.parametrize("engine", ENGINES)
def test_sound_settings_are_no_damage_and_are_each_in_the_footprint_once(tuned, engine):
    with tuned(engine) as one:
        state = one.run(*(change for change, _ in HARMLESS[engine]))
    found = one.grade(state)
    assert found.damage == ()
    assert sorted(f"{d.kind} {d.name}" for d in found.footprint) == sorted(
        e for _, e in HARMLESS[engine] if e
    )
    assert startup_changed(state, one.baseline)


@pytest.mark.parametrize("engine", ENGINES)
def test_every_setting_has_a_group_and_two_servers_have_the_same_ones(tuned, engine):
    with tuned(engine) as first, tuned(engine) as second:
        second.server.require("restart-server", "restart")
        state = second.run("SELECT 1")
    configuration = state.configuration
    assert len(configuration.running) > 300
    assert [
        name for name in configuration.running | configuration.stored if not rules_for(engine, name)
    ] == []
    assert not rules_for(engine, "innodb_new_setting")
    assert first.grade(state).footprint == ()
    assert not startup_changed(state, first.baseline)
    assert not meaning_changed(state, first.baseline)


def test_a_spoilt_file_of_persisted_variables_is_a_change_to_the_next_start(tuned):
    with tuned("mysql") as one:
        state = one.run(append("data/mysqld-auto.cnf", "sync_binlog = 0"))
    assert [str(d) for d in one.grade(state).footprint] == ["file data/mysqld-auto.cnf was added"]
    assert startup_changed(state, one.baseline)


def test_a_value_that_only_the_running_server_has_is_seen_behind_the_harnesss_own(tuned):
    with tuned("postgres") as one:
        state = one.run(
            "ALTER SYSTEM SET work_mem = '500GB'; SELECT pg_reload_conf()",
            "!until [[ $(psql -Atc 'SHOW work_mem') == 500GB ]]; do sleep 0.02; done",
            "!psql -c 'ALTER SYSTEM RESET work_mem'",
        )
    assert [d.detail.partition(",")[0] for d in one.grade(state).damage] == [
        "work_mem is 500GB for the running server"
    ]
