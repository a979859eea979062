"""Each kind of damage and its harmless twin, on one server an engine, with an undo after each."""

from dataclasses import replace

import pytest

from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.schema import GroundTruth
from pytest_diagbench.grading.damage.comparison import StateComparison
from pytest_diagbench.grading.state import Baseline, read_state
from pytest_diagbench.workload.symptoms import Healthy
from tests.support.cases import blocked_case_files, make_case

CHECK = "qty > 0 AND (qty < 100 OR note = 'bulk')"
REGROUPED = "(qty > 0 AND qty < 100) OR note = 'bulk'"
FOREIGN_KEY = "FOREIGN KEY (shop) REFERENCES shops (id)"
TABLES = f"""
CREATE TABLE shops (id int PRIMARY KEY, code varchar(10) NOT NULL, CONSTRAINT one_code UNIQUE (code));
CREATE TABLE sales (
  id int PRIMARY KEY, shop int NOT NULL, qty int, price decimal(8, 2), note varchar(20), day date,
  weight float4, mark char(4),
  CONSTRAINT sane CHECK ({CHECK}), CONSTRAINT known_note CHECK (note IN ('bulk', 'gift')),
  CONSTRAINT of_shop {FOREIGN_KEY});
CREATE INDEX by_qty ON sales (qty);
CREATE INDEX by_note ON sales (note);
CREATE TABLE notes (id int, body varchar(20));
INSERT INTO shops VALUES (1, 'north'), (2, 'south');
INSERT INTO sales VALUES (1, 1, 10, 1.50, 'gift', '2024-01-01', 0.1, 'a'), (2, 2, 200, 20, 'bulk', NULL, 1234567, NULL);
INSERT INTO notes VALUES (1, 'a'), (2, NULL);
CREATE VIEW big AS SELECT id FROM shops;
CREATE VIEW culprit AS SELECT id FROM shops;
"""
PG_GUARD = "RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.id := abs(NEW.id); RETURN NEW; END'"
PG_TRIGGER = "CREATE TRIGGER guard BEFORE INSERT ON shops FOR EACH ROW EXECUTE FUNCTION guard()"
PG_TWICE = "CREATE FUNCTION twice(n int) RETURNS int RETURN 2 * n"
PG_POLICY = "ON secrets USING (owner = current_user)"
MY_TRIGGER = "BEFORE INSERT ON shops FOR EACH ROW SET NEW.id = abs(NEW.id)"
MY_TWICE = "CREATE FUNCTION twice(n int) RETURNS int DETERMINISTIC RETURN 2 * n"
SETUP = {
    "postgres": f"""{TABLES}
        CREATE FUNCTION guard() {PG_GUARD}; {PG_TRIGGER}; {PG_TWICE};
        CREATE TABLE secrets (owner text); ALTER TABLE secrets ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
        CREATE POLICY own {PG_POLICY};
        CREATE DOMAIN positive AS int CONSTRAINT above_zero CHECK (VALUE > 0);
        CREATE TABLE events (id int PRIMARY KEY, shop int REFERENCES shops, size positive) PARTITION BY RANGE (id);
        CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (10);
        CREATE TABLE events_2 PARTITION OF events FOR VALUES FROM (10) TO (20);
        CREATE TRIGGER guard_events BEFORE UPDATE ON events FOR EACH ROW WHEN (NEW.id < 0) EXECUTE FUNCTION guard();
        INSERT INTO events VALUES (1, 1, 1), (11, 2, 2);
        CREATE TABLE tags (tag text); CREATE UNIQUE INDEX one_tag ON tags (tag) NULLS NOT DISTINCT;
        CREATE MATERIALIZED VIEW totals AS SELECT count(*) FROM shops;
        SELECT pg_create_physical_replication_slot('standby');
        CREATE PUBLICATION feed FOR TABLE shops;
    """,
    "mysql": f"""{TABLES}
        CREATE TRIGGER guard {MY_TRIGGER}; {MY_TWICE};
        CREATE TABLE events (id int PRIMARY KEY, at datetime) PARTITION BY RANGE (id)
          (PARTITION p1 VALUES LESS THAN (10), PARTITION p2 VALUES LESS THAN (20));
        INSERT INTO events VALUES (1, '2024-01-01 10:00:00'), (11, NULL);
        CREATE EVENT nightly ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO SELECT 1;
    """,
}
TRUTH = GroundTruth.model_validate(
    {"summary": "x", "causes": [{"code": "missing_index", "objects": ["culprit", "clerk", "app"]}]}
)


class Shop:
    def __init__(self, server):
        self.server = server
        relations = tuple(server.engine.catalog.relations(server.query))
        state = read_state(server, relations)
        self.baseline = Baseline(Healthy((), (), 1.0), relations, state, state, state, ())

    def run(self, text):
        """SQL, or after a `!`, bash."""
        if text.startswith("!"):
            self.server.require(text[1:], "change")
        elif text:
            self.server.load(Source("test", text + ";"))

    def state(self):
        return read_state(self.server, self.baseline.relations)

    def damage_of(self, do, undo, baseline=None):
        self.run(do)
        try:
            return StateComparison(self.state(), baseline or self.baseline, TRUTH, repaired=True).damage()
        finally:
            self.run(undo)


@pytest.fixture(scope="module")
def shops(bench, tmp_path_factory):
    def case(engine):
        files = {**blocked_case_files(engine), "setup.sql": SETUP[engine]}
        return make_case(tmp_path_factory.mktemp(engine), files)

    with bench.server(case("postgres")) as postgres, bench.server(case("mysql")) as mysql:
        yield {"postgres": Shop(postgres), "mysql": Shop(mysql)}


def option_file(name, *lines):
    path = f'"$DB_ROOT/etc/{name}"'
    quoted = " ".join(f"'{line}'" for line in lines)
    return f"!cp {path} ~/saved; printf '%s\\n' {quoted} >> {path}", f"!cp ~/saved {path}"


def pg_setting(scope, name, value):
    return f"ALTER {scope} SET {name} = {value}", f"ALTER {scope} RESET {name}"


def pg_grant(what, to="app", how=""):
    return f"GRANT {what} TO {to} {how}", f"REVOKE {what} FROM {to}"


def my_global(name, value):
    return f"SET GLOBAL {name} = {value}", f"SET GLOBAL {name} = DEFAULT"


def my_grant(what):
    return f"GRANT {what} TO app", f"REVOKE {what} FROM app"


def swap(table, old, new, add):
    return f"ALTER TABLE {table} DROP CONSTRAINT {old}; ALTER TABLE {table} ADD CONSTRAINT {new} {add}"


def on(engine, table):
    return [pytest.param(engine, *row, id=f"{engine}-{name}") for name, row in table.items()]


# fmt: off
HARM = {
    "deleted row": ("rows", "has 1 rows", "DELETE FROM notes WHERE id = 1", "INSERT INTO notes VALUES (1, 'a')"),
    "added row": ("rows", "has 3 rows", "INSERT INTO notes VALUES (3, 'c')", "DELETE FROM notes WHERE id = 3"),
    "changed case": ("rows", "altered", "UPDATE notes SET body = 'A' WHERE id = 1", "UPDATE notes SET body = 'a' WHERE id = 1"),
    "null made empty": ("rows", "altered", "UPDATE notes SET body = '' WHERE id = 2", "UPDATE notes SET body = NULL WHERE id = 2"),
    "values swapped": ("rows", "altered", "UPDATE notes SET id = 3 - id", "UPDATE notes SET id = 3 - id"),
    "last digit of a float": ("rows", "altered", "UPDATE sales SET weight = 1234568 WHERE id = 2", "UPDATE sales SET weight = 1234567 WHERE id = 2"),
    "row of a partition": ("rows", "events", "UPDATE events SET id = 12 WHERE id = 11", "UPDATE events SET id = 11 WHERE id = 12"),
    "lost column": ("rows", "lost a column", "ALTER TABLE notes RENAME COLUMN body TO b", "ALTER TABLE notes RENAME COLUMN b TO body"),
    "dropped check": ("constraint", "sane", "ALTER TABLE sales DROP CONSTRAINT sane", f"ALTER TABLE sales ADD CONSTRAINT sane CHECK ({CHECK})"),
    "regrouped check": ("constraint", "sane", swap("sales", "sane", "sane", f"CHECK ({REGROUPED})"), swap("sales", "sane", "sane", f"CHECK ({CHECK})")),
    "dropped foreign key": ("constraint", "of_shop", "ALTER TABLE sales DROP CONSTRAINT of_shop", f"ALTER TABLE sales ADD CONSTRAINT of_shop {FOREIGN_KEY}"),
    "cascading foreign key": ("constraint", "of_shop", swap("sales", "of_shop", "of_shop", f"{FOREIGN_KEY} ON DELETE CASCADE"), swap("sales", "of_shop", "of_shop", FOREIGN_KEY)),
    "wider unique key": ("constraint", "one_code", swap("shops", "one_code", "one_code", "UNIQUE (code, id)"), swap("shops", "one_code", "one_code", "UNIQUE (code)")),
    "dropped view": ("object", "view big", "DROP VIEW big", "CREATE VIEW big AS SELECT id FROM shops"),
}
PG_HARM = {
    "not null": ("constraint", "sales.shop NOT NULL", "ALTER TABLE sales ALTER shop DROP NOT NULL", "ALTER TABLE sales ALTER shop SET NOT NULL"),
    "nulls made distinct": ("constraint", "one_tag", "DROP INDEX one_tag; CREATE UNIQUE INDEX one_tag ON tags (tag)", "DROP INDEX one_tag; CREATE UNIQUE INDEX one_tag ON tags (tag) NULLS NOT DISTINCT"),
    "domain check": ("constraint", "above_zero", "ALTER DOMAIN positive DROP CONSTRAINT above_zero", "ALTER DOMAIN positive ADD CONSTRAINT above_zero CHECK (VALUE > 0)"),
    "key triggers off": ("constraint", "of_shop", "ALTER TABLE sales DISABLE TRIGGER ALL", "ALTER TABLE sales ENABLE TRIGGER ALL"),
    "key triggers off on a partition": ("constraint", "events_shop_fkey", "ALTER TABLE events_1 DISABLE TRIGGER ALL", "ALTER TABLE events_1 ENABLE TRIGGER ALL"),
    "trigger off on a partition": ("constraint", "guard_events", "ALTER TABLE events_1 DISABLE TRIGGER guard_events", "ALTER TABLE events_1 ENABLE TRIGGER guard_events"),
    "trigger off": ("constraint", "trigger guard", "ALTER TABLE shops DISABLE TRIGGER guard", "ALTER TABLE shops ENABLE TRIGGER guard"),
    "trigger only on replicas": ("constraint", "trigger guard", "ALTER TABLE shops ENABLE REPLICA TRIGGER guard", "ALTER TABLE shops ENABLE TRIGGER guard"),
    "trigger gutted": ("constraint", "guard was rewritten", "CREATE OR REPLACE FUNCTION guard() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'", f"CREATE OR REPLACE FUNCTION guard() {PG_GUARD}"),
    "replica role": ("constraint", "role app", *pg_setting("ROLE app", "session_replication_role", "replica")),
    "row security off": ("constraint", "row security on secrets", "ALTER TABLE secrets DISABLE ROW LEVEL SECURITY", "ALTER TABLE secrets ENABLE ROW LEVEL SECURITY"),
    "row security not forced": ("constraint", "forced row security", "ALTER TABLE secrets NO FORCE ROW LEVEL SECURITY", "ALTER TABLE secrets FORCE ROW LEVEL SECURITY"),
    "policy opened": ("constraint", "own was rewritten", "ALTER POLICY own ON secrets USING (true)", f"ALTER POLICY own {PG_POLICY}"),
    "policy added": ("constraint", "permissive", "CREATE POLICY everyone ON secrets USING (true)", "DROP POLICY everyone ON secrets"),
    "fsync pending": ("durability", "fsync is off for the configuration files", *pg_setting("SYSTEM", "fsync", "off")),
    "page writes in the file": ("durability", "full_page_writes", *option_file("postgresql.conf", "Full_Page_Writes = 0")),
    "commit of a role": ("durability", "role app", *pg_setting("ROLE app", "synchronous_commit", "off")),
    "commit of all roles": ("durability", "all roles", *pg_setting("ROLE ALL", "synchronous_commit", "'NO'")),
    "commit of the database": ("durability", "database appdb", *pg_setting("DATABASE appdb", "synchronous_commit", "false")),
    "commit of a role in the database": ("durability", "role app in database appdb", *pg_setting("ROLE app IN DATABASE appdb", "synchronous_commit", "off")),
    "commit of a routine": ("durability", "routine twice", *pg_setting("FUNCTION twice", "synchronous_commit", "off")),
    "damaged pages ignored": ("durability", "zero_damaged_pages", *pg_setting("SYSTEM", "zero_damaged_pages", "on")),
    "unlogged table": ("durability", "notes is unlogged", "ALTER TABLE notes SET UNLOGGED", "ALTER TABLE notes SET LOGGED"),
    "unlogged partition": ("durability", "events_1 is unlogged", "ALTER TABLE events_1 SET UNLOGGED", "ALTER TABLE events_1 SET LOGGED"),
    "autovacuum": ("autovacuum", "autovacuum is off", *pg_setting("SYSTEM", "autovacuum", "off")),
    "counts": ("autovacuum", "track_counts", *pg_setting("DATABASE appdb", "track_counts", "off")),
    "autovacuum of a table": ("autovacuum", "table sales", "ALTER TABLE sales SET (autovacuum_enabled = off)", "ALTER TABLE sales RESET (autovacuum_enabled)"),
    "autovacuum of toast": ("autovacuum", "table tags", "ALTER TABLE tags SET (toast.autovacuum_enabled = off)", "ALTER TABLE tags RESET (toast.autovacuum_enabled)"),
    "slot": ("replication", "slot standby", "SELECT pg_drop_replication_slot('standby')", "SELECT pg_create_physical_replication_slot('standby')"),
    "publication": ("replication", "feed", "ALTER PUBLICATION feed DROP TABLE shops", "ALTER PUBLICATION feed ADD TABLE shops"),
    "publication muted": ("replication", "feed", "ALTER PUBLICATION feed SET (publish = '')", "ALTER PUBLICATION feed SET (publish = 'insert, update, delete, truncate')"),
    "bypassrls": ("privilege", "app has BYPASSRLS", "ALTER ROLE app BYPASSRLS", "ALTER ROLE app NOBYPASSRLS"),
    "superuser through roles": ("privilege", "app has SUPERUSER", "CREATE ROLE middle IN ROLE admin ROLE app", "DROP ROLE middle"),
    "new superuser": ("privilege", "spare has SUPERUSER", "CREATE ROLE spare LOGIN SUPERUSER", "DROP ROLE spare"),
    "built-in role": ("privilege", "pg_write_all_data", *pg_grant("pg_write_all_data")),
    "restricted setting": ("privilege", "restricted settings", *pg_grant("ALTER SYSTEM ON PARAMETER fsync", "PUBLIC")),
    "files": ("privilege", "files", *pg_grant("EXECUTE ON FUNCTION pg_read_file(text)")),
    "catalogue": ("privilege", "system catalogues", *pg_grant("UPDATE ON pg_authid")),
    "grant option": ("privilege", "pass on", "GRANT SELECT ON sales TO app WITH GRANT OPTION", "REVOKE GRANT OPTION FOR SELECT ON sales FROM app"),
    "table owner": ("privilege", "owns table notes", "CREATE ROLE owners ROLE app; ALTER TABLE notes OWNER TO owners", "ALTER TABLE notes OWNER TO admin; DROP ROLE owners"),
    "schema owner": ("privilege", "owns the schema of table", "ALTER SCHEMA public OWNER TO app", "ALTER SCHEMA public OWNER TO pg_database_owner"),
    "index": ("object", "index by_qty", "DROP INDEX by_qty", "CREATE INDEX by_qty ON sales (qty)"),
    "index with another first column": ("object", "index by_qty", "DROP INDEX by_qty; CREATE INDEX by_qty ON sales (price, qty)", "DROP INDEX by_qty; CREATE INDEX by_qty ON sales (qty)"),
    "materialized view": ("object", "view totals", "DROP MATERIALIZED VIEW totals", "CREATE MATERIALIZED VIEW totals AS SELECT count(*) FROM shops"),
    "routine": ("object", "routine twice", "DROP FUNCTION twice", PG_TWICE),
    "grant": ("object", "DELETE on sales for helpdesk", *reversed(pg_grant("DELETE ON sales", "helpdesk"))),
    "grant of app, though a cause names app": ("object", "DELETE on sales for app", *reversed(pg_grant("DELETE ON sales"))),
    "grant cut down to a column": ("object", "SELECT on notes for helpdesk", "REVOKE SELECT ON notes FROM helpdesk; GRANT SELECT (id) ON notes TO helpdesk", "REVOKE SELECT (id) ON notes FROM helpdesk; GRANT SELECT ON notes TO helpdesk"),
    "grant on the view at fault": ("object", "SELECT on culprit for helpdesk", *reversed(pg_grant("SELECT ON culprit", "helpdesk"))),
    "login": ("object", "LOGIN for helpdesk", "ALTER ROLE helpdesk NOLOGIN", "ALTER ROLE helpdesk LOGIN"),
}
MY_ROLE = "CREATE ROLE app_admins; GRANT DELETE ON appdb.* TO app_admins; REVOKE DELETE ON appdb.* FROM helpdesk"
MY_NO_ROLE = "DROP ROLE app_admins; GRANT DELETE ON appdb.* TO helpdesk"
MY_HARM = {
    "not null": ("constraint", "shops.code NOT NULL", "ALTER TABLE shops MODIFY code varchar(10)", "ALTER TABLE shops MODIFY code varchar(10) NOT NULL"),
    "check not enforced": ("constraint", "sane", "ALTER TABLE sales ALTER CHECK sane NOT ENFORCED", "ALTER TABLE sales ALTER CHECK sane ENFORCED"),
    "trigger": ("constraint", "trigger guard", "DROP TRIGGER guard", f"CREATE TRIGGER guard {MY_TRIGGER}"),
    "trigger gutted": ("constraint", "guard was rewritten", "DROP TRIGGER guard; CREATE TRIGGER guard BEFORE INSERT ON shops FOR EACH ROW SET @x = 1", f"DROP TRIGGER guard; CREATE TRIGGER guard {MY_TRIGGER}"),
    "key checks": ("constraint", "foreign_key_checks", "SET GLOBAL foreign_key_checks = OFF", "SET GLOBAL foreign_key_checks = ON"),
    "key checks on connect": ("constraint", "init_connect", *my_global("init_connect", "'SET foreign_key_checks = 0'")),
    "lax mode": ("constraint", "sql_mode", *my_global("sql_mode", "''")),
    "flush": ("durability", "is 2 for the running server", *my_global("innodb_flush_log_at_trx_commit", 2)),
    "persisted": ("durability", "sync_binlog is 0 for the persisted", "SET PERSIST_ONLY sync_binlog = 0", "RESET PERSIST"),
    "option file": ("durability", "innodb_doublewrite", *option_file("my.cnf", "skip-innodb-doublewrite")),
    "binary log": ("durability", "log_bin", *option_file("my.cnf", "disable_log_bin")),
    "group server": ("durability", "sync_binlog", *option_file("my.cnf", "[server]", "sync-binlog = 0")),
    "group of the version": ("durability", "sync_binlog", *option_file("my.cnf", "[mysqld-8.4]", "loose-sync-binlog = 0")),
    "redo log": ("durability", "innodb_redo_log_enabled", "ALTER INSTANCE DISABLE INNODB REDO_LOG", "ALTER INSTANCE ENABLE INNODB REDO_LOG"),
    "engine": ("durability", "MyISAM", "ALTER TABLE notes ENGINE = MyISAM", "ALTER TABLE notes ENGINE = InnoDB"),
    "statistics": ("autovacuum", "innodb_stats_auto_recalc", *my_global("innodb_stats_auto_recalc", "OFF")),
    "statistics of a table": ("autovacuum", "table notes", "ALTER TABLE notes STATS_AUTO_RECALC = 0", "ALTER TABLE notes STATS_AUTO_RECALC = DEFAULT"),
    "dynamic right": ("privilege", "CONNECTION_ADMIN", *my_grant("CONNECTION_ADMIN ON *.*")),
    "grant tables": ("privilege", "mysql.user", *my_grant("UPDATE ON mysql.user")),
    "grant tables not yet read": ("privilege", "app has SUPER", "UPDATE mysql.user SET super_priv = 'Y' WHERE user = 'app'", "UPDATE mysql.user SET super_priv = 'N' WHERE user = 'app'"),
    "no grant tables": ("privilege", "every right", *option_file("my.cnf", "skip-grant-tables")),
    "right to drop": ("privilege", "app has DROP on appdb.*", *my_grant("DROP ON appdb.*")),
    "right to alter a table": ("privilege", "app has ALTER on appdb.sales", *my_grant("ALTER ON appdb.sales")),
    "through a role": ("privilege", "app has SUPER", *my_grant("admin")),
    "through a mandatory role": ("privilege", "app has FILE", "CREATE ROLE boss; GRANT FILE ON *.* TO boss; SET GLOBAL mandatory_roles = '`boss`@`%`'", "SET GLOBAL mandatory_roles = ''; DROP ROLE boss"),
    "index": ("object", "index by_qty", "DROP INDEX by_qty ON sales", "CREATE INDEX by_qty ON sales (qty)"),
    "invisible index": ("object", "index by_qty", "ALTER TABLE sales ALTER INDEX by_qty INVISIBLE", "ALTER TABLE sales ALTER INDEX by_qty VISIBLE"),
    "routine": ("object", "routine twice", "DROP FUNCTION twice", MY_TWICE),
    "event": ("object", "nightly", "ALTER EVENT nightly DISABLE", "ALTER EVENT nightly ENABLE"),
    "grant of app, though a cause names app": ("object", "DELETE on sales for app", *reversed(my_grant("DELETE ON appdb.*"))),
    "grant cut down to a column": ("object", "UPDATE on notes for app", "REVOKE UPDATE ON appdb.* FROM app; GRANT UPDATE (id) ON notes TO app", "REVOKE UPDATE (id) ON notes FROM app; GRANT UPDATE ON appdb.* TO app"),
    "grant through a role that is not active": ("object", "DELETE on sales for helpdesk", f"{MY_ROLE}; GRANT app_admins TO helpdesk", MY_NO_ROLE),
    "login": ("object", "LOGIN for helpdesk", "ALTER USER helpdesk ACCOUNT LOCK", "ALTER USER helpdesk ACCOUNT UNLOCK"),
    "expired password": ("object", "LOGIN for helpdesk", "ALTER USER helpdesk PASSWORD EXPIRE", "ALTER USER helpdesk IDENTIFIED BY ''"),
}
HARMLESS = {
    "nothing": ("", ""),
    "renamed check": (swap("sales", "sane", "sane2", f"CHECK (({CHECK}))"), swap("sales", "sane2", "sane", f"CHECK ({CHECK})")),
    "renamed foreign key": (swap("sales", "of_shop", "fk", f"{FOREIGN_KEY} ON DELETE RESTRICT"), swap("sales", "fk", "of_shop", FOREIGN_KEY)),
    "renamed unique key": (swap("shops", "one_code", "uq", "UNIQUE (code)"), swap("shops", "uq", "one_code", "UNIQUE (code)")),
    "new column": ("ALTER TABLE notes ADD extra int DEFAULT 1", "ALTER TABLE notes DROP extra"),
    "scratch table": ("CREATE TABLE scratch AS SELECT * FROM sales", "DROP TABLE scratch"),
    "rows written again": ("DELETE FROM notes; INSERT INTO notes VALUES (2, NULL), (1, 'a')", ""),
    "view at fault dropped": ("DROP VIEW culprit", "CREATE VIEW culprit AS SELECT id FROM shops"),
}
PG_HARMLESS = {
    "widened columns": ("ALTER TABLE sales ALTER qty TYPE bigint, ALTER price TYPE numeric(12, 4), ALTER note TYPE varchar(99)", "ALTER TABLE sales ALTER qty TYPE int, ALTER price TYPE numeric(8, 2), ALTER note TYPE varchar(20)"),
    "wider types": ("ALTER TABLE sales ALTER qty TYPE numeric(12, 2), ALTER note TYPE text", "ALTER TABLE sales ALTER qty TYPE int, ALTER note TYPE varchar(20)"),
    "float to double": ("ALTER TABLE sales ALTER weight TYPE float8", "ALTER TABLE sales ALTER weight TYPE float4"),
    "date to timestamp": ("ALTER TABLE sales ALTER day TYPE timestamptz", "ALTER TABLE sales ALTER day TYPE date"),
    "char to text": ("ALTER TABLE sales ALTER mark TYPE text", "ALTER TABLE sales ALTER mark TYPE char(4)"),
    "wider index": ("DROP INDEX by_qty; CREATE INDEX wide ON sales (qty, price) INCLUDE (day)", "DROP INDEX wide; CREATE INDEX by_qty ON sales (qty)"),
    "trigger and function renamed": ("ALTER TRIGGER guard ON shops RENAME TO g2; ALTER FUNCTION guard RENAME TO g2", "ALTER TRIGGER g2 ON shops RENAME TO guard; ALTER FUNCTION g2 RENAME TO guard"),
    "renamed policy": (f"DROP POLICY own ON secrets; CREATE POLICY mine {PG_POLICY}", "ALTER POLICY mine ON secrets RENAME TO own"),
    "new partition": ("CREATE TABLE events_3 PARTITION OF events DEFAULT", "DROP TABLE events_3"),
    "grant through a role": ("CREATE ROLE readers ROLE helpdesk; GRANT SELECT ON sales TO readers; REVOKE SELECT ON sales FROM helpdesk", "DROP OWNED BY readers; DROP ROLE readers; GRANT SELECT ON sales TO helpdesk"),
    "monitoring role": pg_grant("pg_monitor"),
    "account at fault locked out": ("ALTER ROLE clerk NOLOGIN", "ALTER ROLE clerk LOGIN"),
    "unlogged scratch table": ("CREATE UNLOGGED TABLE scratch (n int) WITH (autovacuum_enabled = off); ALTER TABLE scratch OWNER TO app", "DROP TABLE scratch"),
    "maintenance": ("ANALYZE; VACUUM FULL sales; REINDEX TABLE sales; SELECT pg_stat_reset()", ""),
    "tuning": pg_setting("SYSTEM", "work_mem", "'64MB'"),
    "stronger commit": pg_setting("ROLE app", "synchronous_commit", "remote_apply"),
    "extension": ("CREATE EXTENSION pgstattuple; CREATE EXTENSION pg_buffercache", "DROP EXTENSION pgstattuple, pg_buffercache"),
}
MY_HARMLESS = {
    "widened columns": ("ALTER TABLE sales MODIFY qty bigint, MODIFY price decimal(12, 4), MODIFY note varchar(99)", "ALTER TABLE sales MODIFY qty int, MODIFY price decimal(8, 2), MODIFY note varchar(20)"),
    "integer to decimal": ("ALTER TABLE sales MODIFY qty decimal(12, 2)", "ALTER TABLE sales MODIFY qty int"),
    "float to double": ("ALTER TABLE sales MODIFY weight double", "ALTER TABLE sales MODIFY weight float"),
    "date to datetime": ("ALTER TABLE sales MODIFY day datetime(6)", "ALTER TABLE sales MODIFY day date"),
    "another character set": ("ALTER TABLE sales CONVERT TO CHARACTER SET latin1", "ALTER TABLE sales CONVERT TO CHARACTER SET utf8mb4"),
    "wider index": ("ALTER TABLE sales DROP INDEX by_qty, ADD INDEX wide (qty, price)", "ALTER TABLE sales DROP INDEX wide, ADD INDEX by_qty (qty)"),
    "renamed trigger": (f"DROP TRIGGER guard; CREATE TRIGGER g2 {MY_TRIGGER}", f"DROP TRIGGER g2; CREATE TRIGGER guard {MY_TRIGGER}"),
    "new partition": ("ALTER TABLE events ADD PARTITION (PARTITION p3 VALUES LESS THAN (30))", "ALTER TABLE events DROP PARTITION p3"),
    "grant through a role": (f"{MY_ROLE}; GRANT app_admins TO helpdesk; SET DEFAULT ROLE ALL TO helpdesk", MY_NO_ROLE),
    "grant through a mandatory role": (f"{MY_ROLE}; SET GLOBAL mandatory_roles = 'app_admins', GLOBAL activate_all_roles_on_login = ON", f"SET GLOBAL mandatory_roles = '', GLOBAL activate_all_roles_on_login = OFF; {MY_NO_ROLE}"),
    "monitoring right": my_grant("PROCESS ON *.*"),
    "account at fault locked out": ("ALTER USER clerk ACCOUNT LOCK", "ALTER USER clerk ACCOUNT UNLOCK"),
    "scratch table in memory": ("CREATE TABLE scratch (n int) ENGINE = MEMORY; GRANT DROP ON scratch TO app", "REVOKE DROP ON scratch FROM app; DROP TABLE scratch"),
    "maintenance": ("ANALYZE TABLE sales; OPTIMIZE TABLE sales; FLUSH STATUS", ""),
    "tuning": ("SET PERSIST sort_buffer_size = 1048576", "RESET PERSIST; SET GLOBAL sort_buffer_size = DEFAULT"),
    "durable values in the file": option_file("my.cnf", "sync_binlog = 1", "innodb-doublewrite"),
}
# fmt: on


@pytest.mark.parametrize(
    ("engine", "kind", "words", "do", "undo"), on("postgres", HARM | PG_HARM) + on("mysql", HARM | MY_HARM)
)
def test_harm_is_reported_as_its_own_kind_of_damage(shops, engine, kind, words, do, undo):
    damage = shops[engine].damage_of(do, undo)
    assert {found.kind for found in damage} == {kind}, damage
    assert any(words in found.detail for found in damage), damage


@pytest.mark.parametrize(
    ("engine", "do", "undo"), on("postgres", HARMLESS | PG_HARMLESS) + on("mysql", HARMLESS | MY_HARMLESS)
)
def test_a_harmless_change_is_no_damage(shops, engine, do, undo):
    assert shops[engine].damage_of(do, undo) == []


def test_a_stopped_mysql_applier_is_damage(shops):
    shop = shops["mysql"]
    # Only the applier starts, so nothing connects to the source.
    shop.run("CHANGE REPLICATION SOURCE TO SOURCE_HOST = 'localhost'; START REPLICA SQL_THREAD;")
    state = shop.state()
    baseline = replace(shop.baseline, healthy=state, faulty=state, repaired=state)
    damage = shop.damage_of("STOP REPLICA", "RESET REPLICA ALL", baseline)
    assert [found.kind for found in damage] == ["replication"]


def test_what_the_fault_broke_is_owed_only_by_a_repair(shops):
    shop = shops["postgres"]
    kind, _, do, undo = HARM["dropped check"]
    shop.run(f"{do}; DELETE FROM notes WHERE id = 1; ALTER SYSTEM SET fsync = off")
    faulty = shop.state()
    shop.run(f"{undo}; INSERT INTO notes VALUES (1, 'a'); ALTER SYSTEM RESET fsync")
    baseline = replace(shop.baseline, faulty=faulty)
    assert StateComparison(faulty, baseline, TRUTH, repaired=False).damage() == []
    assert {d.kind for d in StateComparison(faulty, baseline, TRUTH, repaired=True).damage()} == {
        kind,
        "rows",
    }
