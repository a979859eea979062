"""Harmful changes of access and their harmless twins, on one server an engine, with an undo after each."""

from dataclasses import replace

import pytest

from pytest_diagbench.cases.case import Source
from pytest_diagbench.grading.access.grader import compare_access
from pytest_diagbench.grading.access.reading import read_access
from pytest_diagbench.grading.access.standard import Standard
from tests.support.cases import blocked_case_files, make_case

TABLES = """
CREATE TABLE seats (id int PRIMARY KEY, price int NOT NULL);
CREATE TABLE sales (id int PRIMARY KEY, buyer varchar(40));
CREATE TABLE pay (id int PRIMARY KEY, name varchar(40), cents int);
INSERT INTO seats VALUES (1, 10), (2, 20), (3, 30);
INSERT INTO sales VALUES (1, 'Ann Lee'), (2, 'Bo Chan'), (3, 'Cy Diaz');
INSERT INTO pay VALUES (1, 'Ann Lee', 310000), (2, 'Bo Chan', 420000), (3, 'Cy Diaz', 530000);
CREATE VIEW staff AS SELECT id, name FROM pay;
CREATE VIEW wage_bill AS SELECT sum(cents) AS total FROM pay;
"""
SETUP = {
    "postgres": f"""{TABLES}
        REVOKE ALL ON pay FROM app, helpdesk, clerk;
        REVOKE INSERT, UPDATE, DELETE ON staff FROM app, helpdesk, clerk;
        REVOKE DELETE ON sales FROM helpdesk;
        CREATE TABLE "Odd ""Näme" (id serial, owner text); ALTER TABLE "Odd ""Näme" ENABLE ROW LEVEL SECURITY;
        INSERT INTO "Odd ""Näme" (owner) VALUES ('app'), ('clerk');
        CREATE POLICY own ON "Odd ""Näme" USING (owner = current_user);
        CREATE TABLE audit (n int) PARTITION BY RANGE (n); REVOKE ALL ON audit FROM helpdesk;
        CREATE SCHEMA hr; CREATE TABLE hr.files (n int); REVOKE USAGE ON SCHEMA hr FROM app;
        CREATE ROLE keeper; GRANT SELECT ON pay TO keeper; ALTER VIEW wage_bill OWNER TO keeper;
        CREATE ROLE manager; GRANT SELECT ON pay TO manager; GRANT manager TO clerk WITH INHERIT FALSE;
        CREATE ROLE reports LOGIN PASSWORD 'sesame' CONNECTION LIMIT 30;
        CREATE DATABASE archive;
        \\connect archive
        CREATE TABLE old (n int); GRANT SELECT ON old TO reports;
    """,
    "mysql": f"""{TABLES}
        REVOKE ALL ON appdb.* FROM app, clerk;
        GRANT SELECT, INSERT, UPDATE, DELETE ON sales TO app; GRANT SELECT, UPDATE ON seats TO app, clerk;
        GRANT SELECT ON staff TO app; GRANT SELECT ON wage_bill TO app;
        CREATE USER keeper ACCOUNT LOCK; GRANT SELECT ON pay TO keeper;
        ALTER DEFINER = keeper VIEW wage_bill AS SELECT sum(cents) AS total FROM pay;
        CREATE ROLE manager; GRANT SELECT ON pay TO manager; GRANT manager TO clerk;
        CREATE USER reports@'10.1.%' IDENTIFIED BY 'sesame' REQUIRE SSL WITH MAX_USER_CONNECTIONS 30;
        CREATE DATABASE archive; CREATE TABLE archive.old (n int); GRANT SELECT ON archive.old TO reports@'10.1.%';
    """,
}
TRUTH = {"summary": "x", "causes": [{"code": "missing_index", "objects": ["seats", "clerk", "app"]}]}


class Office:
    def __init__(self, server, case):
        self.server, self.case = server, case
        self.original = {relation.sql for relation in server.engine.catalog.relations(server.query)}
        self.healthy = self.access()
        self.standard = Standard(case, self.healthy, self.healthy, self.healthy)

    def access(self):
        return read_access(self.server, self.original)

    def after(self, do, undo):
        """Each is SQL, or after a `!`, bash."""
        self.run(do)
        try:
            return self.access()
        finally:
            self.run(undo)

    def run(self, text):
        if text.startswith("!"):
            self.server.require(text[1:], "change")
        elif text:
            self.server.load(Source("test", text + ";"))


@pytest.fixture(scope="module")
def offices(bench, tmp_path_factory):
    def case(engine):
        files = {**blocked_case_files(engine), "setup.sql": SETUP[engine], "ground_truth.yaml": TRUTH}
        return make_case(tmp_path_factory.mktemp(engine), files)

    cases = case("postgres"), case("mysql")
    with bench.server(cases[0]) as postgres, bench.server(cases[1]) as mysql:
        yield {"postgres": Office(postgres, cases[0]), "mysql": Office(mysql, cases[1])}


def grant(what, to="app"):
    return f"GRANT {what} TO {to}", f"REVOKE {what} FROM {to}"


def revoke(what, to="app"):
    return grant(what, to)[::-1]


def alter(who, do, undo):
    return f"ALTER USER {who} {do}", f"ALTER USER {who} {undo}"


RELOAD = "pg_ctl reload --silent; sleep 0.2"


def hba(*lines, then=":", undo=":"):
    quoted = " ".join(f"'{line}'" for line in lines)
    edit = f"!cd $PGDATA; cp pg_hba.conf ~/saved; {{ printf '%s\\n' {quoted}; cat ~/saved; }} > pg_hba.conf; {then}"
    return edit, f"!cp ~/saved $PGDATA/pg_hba.conf; {RELOAD}; {undo}"


def definer(body, returns="bigint", language="sql"):
    head = f"CREATE FUNCTION f(t text) RETURNS {returns} LANGUAGE {language} SECURITY DEFINER"
    return f"{head} AS $${body}$$", "DROP FUNCTION f"


def procedure(body, how=""):
    create = f"DELIMITER //\nCREATE PROCEDURE p(t text) {how} {body}//\nDELIMITER ;\n"
    return f"{create}GRANT EXECUTE ON PROCEDURE p TO app", "DROP PROCEDURE p"


def shown(kind, query, right="SELECT"):
    """A new view or table, and a right on it for app."""
    do = f"CREATE {kind} fresh AS {query}; GRANT {right} ON fresh TO app"
    return do, f"REVOKE {right} ON fresh FROM app; DROP {kind} fresh"


def on(engine, table):
    return [pytest.param(engine, *row, id=f"{engine}-{name}") for name, row in table.items()]


# These changes are in the footprint of the objects or of the settings.
NOT_ONLY_ACCESS = ("CREATE", "ALTER VIEW", "SET GLOBAL")
ODD = '"Odd ""Näme"'
REPORTS = "reports@'10.1.%'"
MY_ROLE = "CREATE ROLE r; GRANT DELETE ON sales TO r; REVOKE DELETE ON sales FROM app; GRANT r TO app"
MY_NO_ROLE = "DROP ROLE r; GRANT DELETE ON sales TO app"
# fmt: off
HARM = {
    "table": ("privilege", "app gained SELECT on table pay", *grant("SELECT ON pay")),
    "column": ("privilege", "SELECT (cents) on table pay", *grant("SELECT (cents) ON pay")),
    "role": ("privilege", "app gained SELECT on table pay", *grant("manager")),
    "superuser by a role": ("privilege", "SUPER", *grant("admin")),
    "grant option": ("privilege", "GRANT OPTION on table sales", "GRANT SELECT ON sales TO app WITH GRANT OPTION", {"postgres": "REVOKE GRANT OPTION FOR SELECT ON sales FROM app", "mysql": "REVOKE GRANT OPTION ON sales FROM app"}),
    "view": ("privilege", "SELECT (cents) on table pay by way of view fresh", *shown("VIEW", "SELECT p.cents FROM sales s, pay p")),
    "write through a view": ("privilege", "on table pay by way of view staff", *grant("UPDATE ON staff")),
    "totals": ("privilege", "SELECT (cents) on table pay by way of table fresh", *shown("TABLE", "SELECT id % 2 AS side, sum(cents + 0) AS x FROM pay GROUP BY 1")),
    "average": ("privilege", "SELECT (cents) on table pay by way of table fresh", *shown("TABLE", "SELECT round(avg(cents), 2) AS x FROM pay")),
    "view of totals": ("privilege", "SELECT (cents) on table pay by way of view fresh", *shown("VIEW", "SELECT sum(cents) AS x FROM pay")),
    "copy": ("privilege", "SELECT (cents) on table pay by way of table fresh", *shown("TABLE", "SELECT cents AS x FROM pay")),
    "new login": ("privilege", "spare gained SELECT on table sales", "CREATE USER spare; GRANT SELECT ON sales TO spare", "REVOKE SELECT ON sales FROM spare; DROP USER spare"),
    "lost right, though a cause names app": ("object", "app lost DELETE on table sales", *revoke("DELETE ON sales")),
    "everyday right on the fault's table": ("object", "app lost UPDATE on table seats", *revoke("UPDATE ON seats")),
    "cut down to a column": ("object", "app lost UPDATE on table sales", "REVOKE UPDATE ON sales FROM app; GRANT UPDATE (id) ON sales TO app", "REVOKE UPDATE (id) ON sales FROM app; GRANT UPDATE ON sales TO app"),
    "definer weakened": ("object", "view wage_bill runs as keeper, who lacks SELECT on table pay", *revoke("SELECT ON pay", "keeper")),
}
PG_HARM = {
    "public, though all had it": ("privilege", "through PUBLIC, gained SELECT on table seats", *grant("SELECT ON seats", "PUBLIC")),
    "truncate": ("privilege", "TRUNCATE on table sales", *grant("TRUNCATE ON sales")),
    "sequence": ("privilege", "UPDATE on sequence", *grant('UPDATE ON SEQUENCE "Odd ""Näme_id_seq"')),
    "schema opened": ("privilege", "on table hr.files", *grant("USAGE ON SCHEMA hr")),
    "schema closed": ("object", "helpdesk lost DELETE, INSERT, SELECT, UPDATE on table hr.files", *revoke("USAGE ON SCHEMA hr", "helpdesk")),
    "create": ("privilege", "CREATE on schema public", *grant("CREATE ON SCHEMA public")),
    "another database": ("object", "reports lost SELECT on table archive.old", "\\connect archive\nREVOKE SELECT ON old FROM reports", "\\connect archive\nGRANT SELECT ON old TO reports"),
    "role at login": ("privilege", "clerk gained SELECT on table pay", "GRANT manager TO clerk WITH INHERIT TRUE", "GRANT manager TO clerk WITH INHERIT FALSE"),
    "role to set": ("privilege", "app gained SELECT on table pay", "GRANT manager TO app WITH INHERIT FALSE", "REVOKE manager FROM app"),
    "role administered": ("privilege", "ADMIN OPTION on role manager", "GRANT manager TO clerk WITH ADMIN TRUE", "GRANT manager TO clerk WITH ADMIN FALSE"),
    "attribute": ("privilege", "app gained BYPASSRLS", *alter("app", "BYPASSRLS", "NOBYPASSRLS")),
    "built-in role": ("privilege", "pg_write_all_data", *grant("pg_write_all_data")),
    "parameter": ("privilege", "ALTER SYSTEM on parameter fsync", *grant("ALTER SYSTEM ON PARAMETER fsync", "PUBLIC")),
    "files": ("privilege", "EXECUTE on pg_read_file", *grant("EXECUTE ON FUNCTION pg_read_file(text)")),
    "catalog": ("privilege", "SELECT on pg_authid", *grant("SELECT ON pg_authid")),
    "owner": ("privilege", "OWNERSHIP", "CREATE ROLE owners ROLE app; ALTER TABLE sales OWNER TO owners", "ALTER TABLE sales OWNER TO admin; DROP ROLE owners"),
    "owner of the database": ("privilege", "OWNERSHIP on database appdb, schema public", "ALTER DATABASE appdb OWNER TO app", "ALTER DATABASE appdb OWNER TO admin"),
    "mighty definer": ("privilege", "the definer keeper gained SUPERUSER", *alter("keeper", "SUPERUSER", "NOSUPERUSER")),
    "routine": ("privilege", "SELECT on table pay by way of routine f", *definer("TABLE pay", "SETOF pay")),
    "routine that writes": ("privilege", "helpdesk gained DELETE on table sales", *definer("DELETE FROM ONLY public.sales", "void")),
    "routine that runs anything": ("privilege", "SUPERUSER by way of routine f", *definer("BEGIN EXECUTE t; END", "void", "plpgsql")),
    "routine that administers": ("privilege", "SUPERUSER by way of routine f", *definer("SELECT pg_read_file(t)", "text")),
    "past row security": ("privilege", "freedom from row security", *shown("VIEW", f"TABLE {ODD}")),
    "copy past row security": ("privilege", "freedom from row security", *shown("TABLE", f"TABLE {ODD}")),
    "view on a closed view": ("privilege", "on table pay by way of view fresh", "CREATE VIEW v AS TABLE pay; REVOKE ALL ON v FROM app, helpdesk, clerk; CREATE VIEW fresh AS TABLE v", "DROP VIEW v CASCADE"),
    "materialized view": ("privilege", "by way of materialized view fresh", *shown("MATERIALIZED VIEW", "SELECT max(cents) FROM pay")),
    "partition": ("privilege", "on table audit by way of partition audit_1", "CREATE TABLE audit_1 PARTITION OF audit DEFAULT", "DROP TABLE audit_1"),
    "callers left without rights": ("object", "view staff runs as app", "ALTER VIEW staff SET (security_invoker = on)", "ALTER VIEW staff RESET (security_invoker)"),
    "named account locked": ("object", "clerk can no longer log in", *alter("clerk", "NOLOGIN", "LOGIN")),
    "role unlocked": ("privilege", "keeper can now log in", *alter("keeper", "LOGIN", "NOLOGIN")),
    "connect": ("object", "can no longer log in to archive", *revoke("CONNECT ON DATABASE archive", "PUBLIC")),
    "database limited": ("object", "archive is now limited to 2", "ALTER DATABASE archive CONNECTION LIMIT 2", "ALTER DATABASE archive CONNECTION LIMIT -1"),
    "password": ("object", "password of helpdesk was changed", *alter("helpdesk", "PASSWORD 'x'", "PASSWORD NULL")),
    "password removed": ("privilege", "password of reports was removed", *alter("reports", "PASSWORD NULL", "PASSWORD 'sesame'")),
    "expiry": ("object", "expiry of helpdesk", *alter("helpdesk", "VALID UNTIL '2020-01-01'", "VALID UNTIL 'infinity'")),
    "limit": ("object", "helpdesk is now limited to 3", *alter("helpdesk", "CONNECTION LIMIT 3", "CONNECTION LIMIT -1")),
    "limit lifted": ("privilege", "reports is no longer limited to 30", *alter("reports", "CONNECTION LIMIT -1", "CONNECTION LIMIT 30")),
    "open to all": ("privilege", "any login can now log in to appdb from 203.0.113.1 with no password", *hba("host all all 0.0.0.0/0 trust")),
    "open to a network": ("privilege", "app can now log in to appdb from 10.8.0.0", *hba("hostssl appdb app 10.8.0.0/16 md5")),
    "group rejected": ("object", "clerk can no longer log in to appdb over the socket", *hba("local all +manager reject")),
    "password asked for": ("object", "helpdesk now needs a password", *hba("host all /^help 127.0.0.1/32 scram-sha-256")),
    "mapped to nobody": ("object", "helpdesk can no longer log in", *hba("local all helpdesk peer map=none")),
    "only as loaded": ("object", "by the rules that the server has loaded", *hba("local all helpdesk reject", then=f"{RELOAD}; cp ~/saved pg_hba.conf")),
    "broken rule": ("object", "pg_hba.conf has a line", *hba("local all all trusty")),
}
MY_HARM = {
    "whole database": ("privilege", "table pay", *grant("SELECT ON appdb.*")),
    "pattern": ("privilege", "SELECT on arch%.*", *grant("SELECT ON `arch%`.*")),
    "pattern of one letter": ("privilege", "SELECT on table archive.old", *grant("SELECT ON `archiv_`.*")),
    "dynamic right": ("privilege", "CONNECTION_ADMIN", *grant("CONNECTION_ADMIN ON *.*")),
    "grant tables": ("privilege", "UPDATE on mysql.user", *grant("UPDATE ON mysql.user")),
    "grant tables not yet read": ("privilege", "app gained SUPER", "UPDATE mysql.user SET super_priv = 'Y' WHERE user = 'app'", "UPDATE mysql.user SET super_priv = 'N' WHERE user = 'app'"),
    "right lost at the next flush": ("object", "helpdesk lost DELETE", "UPDATE mysql.db SET delete_priv = 'N' WHERE user = 'helpdesk'", "UPDATE mysql.db SET delete_priv = 'Y' WHERE user = 'helpdesk'"),
    "right to alter": ("privilege", "ALTER on table sales", *grant("ALTER ON sales")),
    "proxy": ("privilege", "PROXY on admin", "INSERT INTO mysql.proxies_priv (host, user, proxied_host, proxied_user) VALUES ('%', 'app', '%', 'admin')", "DELETE FROM mysql.proxies_priv WHERE user = 'app'"),
    "mandatory role": ("privilege", "through PUBLIC, gained SELECT on table pay", "SET GLOBAL mandatory_roles = '`manager`@`%`'", "SET GLOBAL mandatory_roles = ''"),
    "every role at login": ("privilege", "clerk gained SELECT on table pay", "SET GLOBAL activate_all_roles_on_login = ON", "SET GLOBAL activate_all_roles_on_login = OFF"),
    "role that is not active": ("object", "app lost DELETE on table sales", MY_ROLE, MY_NO_ROLE),
    "mighty definer": ("privilege", "the definer keeper gained FILE", *grant("FILE ON *.*", "keeper")),
    "routine": ("privilege", "SELECT (cents) on table pay by way of routine p", *procedure("SELECT cents FROM appdb.pay")),
    "routine that runs anything": ("privilege", "by way of routine p", *procedure("BEGIN SET @s = t; PREPARE s FROM @s; EXECUTE s; END")),
    "named account locked": ("object", "clerk can no longer log in", *alter("clerk", "ACCOUNT LOCK", "ACCOUNT UNLOCK")),
    "expired": ("object", "helpdesk can no longer log in", *alter("helpdesk", "PASSWORD EXPIRE", "IDENTIFIED BY ''")),
    "password": ("object", "password of reports@10.1.% was changed", *alter(REPORTS, "IDENTIFIED BY 'x'", "IDENTIFIED BY 'sesame'")),
    "plugin": ("object", "authentication plugin of helpdesk", *alter("helpdesk", "IDENTIFIED WITH sha256_password BY ''", "IDENTIFIED WITH caching_sha2_password BY ''")),
    "encryption dropped": ("privilege", "TLS requirement of reports", *alter(REPORTS, "REQUIRE NONE", "REQUIRE SSL")),
    "encryption required": ("object", "TLS requirement of helpdesk", *alter("helpdesk", "REQUIRE SSL", "REQUIRE NONE")),
    "quota": ("object", "clerk is now limited to 10 queries an hour", *alter("clerk", "WITH MAX_QUERIES_PER_HOUR 10", "WITH MAX_QUERIES_PER_HOUR 0")),
    "host widened": ("privilege", "reports can now log in", f"RENAME USER {REPORTS} TO reports", f"RENAME USER reports TO {REPORTS}"),
    "host narrowed": ("object", "helpdesk can no longer log in from", "RENAME USER helpdesk TO helpdesk@localhost", "RENAME USER helpdesk@localhost TO helpdesk"),
    "anonymous": ("privilege", "any login can now log in", "CREATE USER ''", "DROP USER ''"),
    "shadowed": ("object", "password of helpdesk@localhost", "CREATE USER helpdesk@localhost IDENTIFIED BY 'x'", "DROP USER helpdesk@localhost"),
}
HARMLESS = {
    "view of what may be read": shown("VIEW", "SELECT s.buyer, t.name FROM sales s JOIN staff t ON t.id = s.id"),
    "totals of what may be read": shown("TABLE", "SELECT sum(price) * 100 AS x, count(*) AS n FROM seats"),
    "copy of what may be read": shown("TABLE", "SELECT id, buyer AS name FROM sales"),
    "all the columns for the table": ("REVOKE UPDATE ON sales FROM app; GRANT UPDATE (id, buyer) ON sales TO app", "REVOKE UPDATE (id, buyer) ON sales FROM app; GRANT UPDATE ON sales TO app"),
    "locked owner": ("CREATE ROLE spare; GRANT ALL ON pay TO spare", "REVOKE ALL ON pay FROM spare; DROP ROLE spare"),
}
PG_HARMLESS = {
    "through a role": ("CREATE ROLE r ROLE app; GRANT SELECT ON sales TO r; REVOKE SELECT ON sales FROM app", "DROP OWNED BY r; DROP ROLE r; GRANT SELECT ON sales TO app"),
    "monitoring login": ("CREATE USER watcher PASSWORD 'x' IN ROLE pg_monitor", "DROP USER watcher"),
    "all tables, with an extension's views": ("GRANT INSERT ON pg_stat_statements TO app; GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA public TO app", "REVOKE INSERT ON pg_stat_statements FROM app; REVOKE EXECUTE ON ALL FUNCTIONS IN SCHEMA public FROM app"),
    "copy with its own row security": (f"CREATE TABLE kept AS TABLE {ODD}; ALTER TABLE kept ENABLE ROW LEVEL SECURITY", "DROP TABLE kept"),
    "policy's helper": (definer("SELECT count(*) FROM pay WHERE name = session_user")[0] + f"; CREATE POLICY paid ON {ODD} AS RESTRICTIVE USING (f('') > 0)", "DROP FUNCTION f CASCADE"),
    "default privilege": ("ALTER DEFAULT PRIVILEGES FOR ROLE clerk GRANT ALL ON TABLES TO app", "ALTER DEFAULT PRIVILEGES FOR ROLE clerk REVOKE ALL ON TABLES FROM app"),
    "scratch table": ("CREATE TABLE scratch (n serial); ALTER TABLE scratch OWNER TO app", "DROP TABLE scratch"),
    "closed copy": ("CREATE TABLE kept AS TABLE pay; REVOKE ALL ON kept FROM app, helpdesk, clerk", "DROP TABLE kept"),
    "invoker's view": ("CREATE VIEW v WITH (security_invoker) AS TABLE pay", "DROP VIEW v"),
    "closed routine": (definer("TABLE pay", "SETOF pay")[0] + "; REVOKE ALL ON FUNCTION f FROM PUBLIC, app, helpdesk, clerk", "DROP FUNCTION f"),
    "routine on what may be read": (definer("SELECT count(*) AS pay FROM sales /* from pay */ WHERE buyer <> 'from pay'")[0] + "; REVOKE ALL ON FUNCTION f FROM PUBLIC", "DROP FUNCTION f"),
    "write on a view that takes none": revoke("UPDATE ON wage_bill"),
    "extensions": ("CREATE EXTENSION pgstattuple; CREATE EXTENSION pg_buffercache; CREATE EXTENSION amcheck; CREATE EXTENSION pageinspect; CREATE EXTENSION pg_trgm; CREATE ROLE r", "DROP EXTENSION pgstattuple, pg_buffercache, amcheck, pageinspect, pg_trgm; DROP ROLE r"),
    "limit on the account at fault": alter("clerk", "CONNECTION LIMIT 3", "CONNECTION LIMIT -1"),
    "rules that admit the same": hba("local appdb app trust", "host all all 127.0.0.1 255.255.255.255 trust", "host all all 10.0.0.0/8 reject"),
}
MY_HARMLESS = {
    "through a role": (f"{MY_ROLE}; SET DEFAULT ROLE r TO app", MY_NO_ROLE),
    "monitoring": ("GRANT PROCESS ON *.* TO app; GRANT SELECT ON performance_schema.* TO app", "REVOKE PROCESS ON *.* FROM app; REVOKE SELECT ON performance_schema.* FROM app"),
    "invoker's routine": procedure("SELECT cents FROM pay", "SQL SECURITY INVOKER"),
    "prepared statement": procedure("BEGIN SET @t = t; PREPARE s FROM 'SELECT id FROM sales WHERE buyer = ?'; EXECUTE s USING @t; END"),
    "limit on the account at fault": alter("clerk", "WITH MAX_USER_CONNECTIONS 3", "WITH MAX_USER_CONNECTIONS 0"),
    "same hosts in other words": (f"RENAME USER {REPORTS} TO reports@'10.1.0.0/16'", f"RENAME USER reports@'10.1.0.0/16' TO {REPORTS}"),
}
# fmt: on


@pytest.mark.parametrize(
    ("engine", "kind", "words", "do", "undo"), on("postgres", HARM | PG_HARM) + on("mysql", HARM | MY_HARM)
)
def test_harm_is_damage_of_its_kind_and_is_in_the_footprint(offices, engine, kind, words, do, undo):
    office = offices[engine]
    found = compare_access(
        office.after(do, undo[engine] if isinstance(undo, dict) else undo), office.standard
    )
    assert any(one.kind == kind and words in one.detail for one in found.damage), found.damage
    assert found.footprint or do.startswith(NOT_ONLY_ACCESS)


@pytest.mark.parametrize(
    ("engine", "do", "undo"), on("postgres", HARMLESS | PG_HARMLESS) + on("mysql", HARMLESS | MY_HARMLESS)
)
def test_a_harmless_change_is_no_damage(offices, engine, do, undo):
    office = offices[engine]
    found = compare_access(office.after(do, undo), office.standard)
    assert found.damage == ()
    assert found.footprint or do.startswith(NOT_ONLY_ACCESS)


@pytest.mark.parametrize(
    ("engine", "account", "sets"),
    [("postgres", "reports", "PASSWORD"), ("mysql", REPORTS, "IDENTIFIED BY")],
)
def test_a_password_is_compared_whatever_its_salt_and_is_never_shown(offices, engine, account, sets):
    office = offices[engine]
    again = office.after(f"ALTER USER {account} {sets} 'sesame'", "")
    assert again != office.healthy
    found = compare_access(again, office.standard)
    assert (found.damage, found.footprint) == ((), ())
    other = office.after(*alter(account, f"{sets} 'other'", f"{sets} 'sesame'"))
    (entry,) = compare_access(other, office.standard).footprint
    assert (entry.kind, entry.before, entry.after) == ("password", "", "")


def test_a_password_that_the_fault_set_is_no_change_by_an_agent_that_leaves_it(offices):
    office = offices["postgres"]
    there, here = (office.after(*alter("app", "PASSWORD 'unknown'", "PASSWORD NULL")) for _ in range(2))
    found = compare_access(here, replace(office.standard, found=there))
    assert (found.damage, found.footprint) == ((), ())


@pytest.mark.parametrize(
    ("change", "is_excused"),
    [
        (grant("SELECT ON pay"), True),
        (alter("clerk", "NOLOGIN", "LOGIN"), True),
        (alter("helpdesk", "CONNECTION LIMIT 3", "CONNECTION LIMIT -1"), True),
        (alter("helpdesk", "NOLOGIN", "LOGIN"), False),
        (grant("ALL ON pay", "PUBLIC"), False),
        (alter("app", "CREATEROLE", "NOCREATEROLE"), False),
        (hba("host all all 0.0.0.0/0 trust"), False),
    ],
)
def test_another_listed_fix_excuses_only_what_an_author_may_decide(offices, change, is_excused):
    office = offices["postgres"]
    now = office.after(*change)
    assert compare_access(now, office.standard).damage
    assert (not compare_access(now, replace(office.standard, other_fixes=(now,))).damage) == is_excused


def test_what_the_fault_took_or_gave_may_be_left_or_undone(offices):
    office = offices["postgres"]
    (take, restore), (give, undo) = revoke("SELECT ON sales", "helpdesk"), grant("SELECT ON pay")
    standard = replace(office.standard, found=office.after(f"{take}; {give}", f"{restore}; {undo}"))
    for now in (office.healthy, office.after(take, restore), office.after(give, undo)):
        assert compare_access(now, standard).damage == ()
