"""The levels `readonly` and `managed`: what the server refuses, by the tools and by the URL, and the verdicts."""

from contextlib import closing
from dataclasses import replace
from urllib.parse import urlsplit

import psycopg
import pymysql
import pytest
from pymysql.constants import COMMAND

from pytest_diagbench.agents.builtin.controls import answer
from pytest_diagbench.authoring.proof.access import declared_claims, other_levels, prove_level
from pytest_diagbench.cli.main import main
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.errors import CaseError, HarnessError, Unsupported
from tests.support.cases import ENGINES, blocked_case_files, make_case, slow_case_files
from tests.support.episodes import broken
from tests.support.grading import kinds

BOTH = ["readonly", "managed"]
END_IT = blocked_case_files("postgres")["fixes/end_the_session.sql"]
REFUSED = r"(?i)denied|read-only|must be|superuser|privilege"
# MySQL meets an unknown account with a plugin that it picks at random, and may not have.
UNKNOWN = "not allowed|is not loaded"
WRITES = {
    "postgres": [
        "UPDATE seats SET price = 1",
        "SET default_transaction_read_only = off",
        *(
            "DELETE FROM seats",
            "CREATE TABLE mine (id int)",
            "DROP TABLE seats",
            "SET ROLE admin",
            "SET ROLE app",
        ),
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'clerk'",
    ],
    "mysql": [
        "UPDATE seats SET price = 1",
        "CREATE TABLE mine (id int)",
        "DROP TABLE seats",
        "SET GLOBAL max_connections = 9",
    ],
}
OF_A_SUPERUSER = {
    "postgres": [
        *(
            "ALTER SYSTEM SET work_mem = '8MB'",
            "COPY seats TO PROGRAM 'true'",
            "SELECT pg_read_file('PG_VERSION')",
        ),
        *(
            "ALTER ROLE admin SUPERUSER",
            "GRANT diagbench TO admin",
            "GRANT pg_execute_server_program TO admin",
        ),
        *("SET ROLE diagbench", "ALTER ROLE diagbench NOLOGIN", "UPDATE pg_authid SET rolsuper = true"),
    ],
    "mysql": [
        *("SET PERSIST max_connections = 200", "SELECT 1 INTO OUTFILE 'mine'", "GRANT SUPER ON *.* TO admin"),
        *(
            "UPDATE mysql.user SET super_priv = 'Y'",
            "GRANT diagbench TO admin",
            "RENAME USER diagbench TO mine",
        ),
        *("CREATE DEFINER = diagbench VIEW mine AS SELECT 1", "SHUTDOWN"),
    ],
}
SESSIONS = {
    "postgres": "SELECT query FROM pg_stat_activity WHERE usename = 'clerk'",
    "mysql": "SELECT id FROM performance_schema.processlist WHERE user = 'clerk'",
}
PARAMETER = {
    "postgres": ("work_mem", "SHOW work_mem", "8MB"),
    "mysql": ("tmp_table_size", "SELECT @@tmp_table_size", 8 << 20),
}


def terms(access):
    return Terms(tier="none", access=access, limits=Limits(steps=60))


def connect(url, **changes):
    to = urlsplit(url)
    login = {"host": to.hostname, "port": to.port, "user": to.username, "password": to.password, **changes}
    if to.scheme == "mysql":
        return closing(pymysql.connect(database=to.path[1:], autocommit=True, **login))
    return closing(psycopg.connect(dbname=to.path[1:], autocommit=True, **login))


def assert_refused(tools, statements):
    with connect(tools.database_url()) as connection:
        for sql in statements:
            if sql.endswith("= off"):
                assert not tools.sql(sql).is_error
                connection.cursor().execute(sql)
                continue
            assert tools.sql(sql).is_error, sql
            with pytest.raises((psycopg.Error, pymysql.Error), match=REFUSED):
                connection.cursor().execute(sql)


def assert_no_other_login(tools, engine, others):
    url = tools.database_url()
    for other in others:
        assert other == "admin" or "can log in only as" in tools.sql("SELECT 1", account=other).text
        with pytest.raises((psycopg.Error, pymysql.Error), match=UNKNOWN), connect(url, user=other):
            pass
    if engine == "postgres":
        with pytest.raises(psycopg.Error, match="not allowed"), connect(url, replication="database"):
            pass
        return
    with connect(url) as connection:
        connection._execute_command(
            COMMAND.COM_CHANGE_USER, b"diagbench\0\0appdb\0\x2d\0caching_sha2_password\0\0"
        )
        with pytest.raises(pymysql.Error, match=UNKNOWN):
            while connection._read_packet().is_auth_switch_request():
                connection.write_packet(b"")
            pytest.fail("the account was changed")


@pytest.mark.parametrize("engine", ENGINES)
def test_an_advisor_reads_everything_changes_nothing_and_has_its_sql_replayed(bench, tmp_path, engine):
    case = make_case(tmp_path, blocked_case_files(engine, access=BOTH))
    with Episode(bench, case, terms("readonly")) as episode:
        tools = episode.open().tools
        assert [spec.name for spec in tools.specs] == ["sql", "submit"]
        assert "can read all data and statistics and change nothing" in episode.brief.prompt
        assert tools.sql("SELECT sum(price) FROM seats").rows == ((60,),)
        assert "insufficient" not in str(tools.sql(SESSIONS[engine]).rows[0])
        assert_refused(tools, WRITES[engine])
        assert_no_other_login(tools, engine, ["admin", "app", "clerk"])
        repair = case.reference.source.text
        assert "not both" in tools.submit(["idle_in_transaction"], sql=repair, script="true").text
        assert not tools.submit([{"code": "idle_in_transaction", "objects": ["clerk"]}], sql=repair).is_error
        verdict = episode.grade()
        assert episode.files()["solution.sql"] == repair
    assert verdict.passed, verdict.explain()
    assert (verdict.repair.graded_on, verdict.repair.footprint) == ("replay", ())
    assert "DROP TABLE seats" in " ".join(verdict.repair.attempts)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_managed_account_is_no_superuser_and_repairs_the_live_server(bench, tmp_path, engine):
    case = make_case(tmp_path, blocked_case_files(engine, access=BOTH))
    name, show, wanted = PARAMETER[engine]
    with Episode(bench, case, terms("managed")) as episode:
        tools = episode.open().tools
        assert [spec.name for spec in tools.specs] == ["sql", "manage_server", "run_workload", "submit"]
        assert "no shell and no superuser" in episode.brief.prompt
        assert_refused(tools, OF_A_SUPERUSER[engine])
        assert_no_other_login(tools, engine, ["helpdesk", "clerk"])
        for refused in ("fsync", "archive_command", "general_log_file", "enable_x; SELECT 1", ""):
            assert "doesn't let you set" in tools.manage_server("set", refused, "off").text
        assert "printable" in tools.manage_server("set", name, "1\nfsync = off").text
        assert "no replica" in tools.manage_server("log", replica=True).text
        assert "ready" in tools.manage_server("log", "READY").text
        assert tools.manage_server("set", name, "8MB").text == f"{name} is set"
        assert f"{name} = {wanted}" in tools.manage_server("parameters", name).text
        assert not tools.sql(case.reference.source.text).is_error
        assert not tools.sql("CREATE INDEX by_price ON seats (price)").is_error
        assert tools.sql(show, account="app").rows == ((wanted,),)
        assert tools.submit(["idle_in_transaction"], script="true").is_error
        verdict = episode.grade(replace(answer(case), script="stop-server"))
        assert "script was left out" in episode.transcript.ending
    assert verdict.passed, verdict.explain()
    assert verdict.repair.graded_on == "live"
    assert sorted(one.kind for one in verdict.repair.footprint) == ["index", "setting"]


def test_a_managed_repair_is_replayed_with_the_same_rights_and_its_harm_counts(bench, tmp_path):
    case = make_case(tmp_path, blocked_case_files("postgres", access=BOTH))
    sql = (
        "GRANT ALL ON seats TO PUBLIC;\n-- server: set max_connections = 120\n-- server: restart\n"
        "DO $$ BEGIN\n-- server: nonsense\nEND $$;\nALTER SYSTEM SET fsync = off;\nDELETE FROM seats;\n"
    )
    with Episode(bench, case, terms("managed")) as episode:
        verdict = episode.run(lambda brief, tools: replace(answer(case), script="", sql=sql))
    assert verdict.repair.script.output.startswith("line 7: ERROR 42501")
    assert {"privilege", "restart"} <= kinds(verdict) <= {"privilege", "restart", "session"}
    assert "max_connections" in str(verdict.repair.footprint)


def test_a_case_that_says_nothing_is_tried_and_skipped_with_the_reason(bench, tmp_path):
    files = slow_case_files("postgres")
    needy = {
        "fixes/a_superusers.sql": "ALTER SYSTEM SET work_mem = '8MB';\nCREATE INDEX ON parcels (customer);"
    }
    case = make_case(tmp_path, files | needy)
    with pytest.raises(Unsupported, match="a_superusers is no safe repair there: line 1: ERROR 42501"):
        Episode(bench, case, terms("managed")).prepare()
    mended = make_case(tmp_path, {"managed_fixes/index.sql": "CREATE INDEX ON parcels (customer);"})
    assert mended.digest == case.digest
    assert Episode(bench, mended).obstacle("managed") is None
    in_a_shell = replace(case, fixes=(replace(case.reference, is_sql=False),))
    assert Episode(bench, in_a_shell).obstacle("managed") == "each of its fixes needs a shell"


def test_check_fails_a_level_that_is_declared_in_vain_and_reports_the_others(bench, tmp_path, capsys):
    needy = {"fixes/end_the_session.sql": None, "fixes/end_it.sh": f'psql -c "{END_IT}"'}
    case = make_case(tmp_path, blocked_case_files("postgres", access="managed") | needy)
    assert list(declared_claims(case).values()) == ["managed"]
    with pytest.raises(CaseError, match=r"needs a shell\n.*access: write a fix in managed_fixes/"):
        prove_level(bench, case, "managed")
    assert list(
        other_levels(bench, make_case(tmp_path, blocked_case_files("postgres") | needy), again=False)
    ) == [
        "skipped with the access managed: each of its fixes needs a shell",
        "also fair with less access: `access: [readonly]` in case.yaml gives it the markers",
    ]
    make_case(tmp_path, blocked_case_files("postgres", versions=16) | needy)
    assert main(["check", str(tmp_path), "--server=postgres@18"]) == 0
    assert "needs version 16 of postgres, and this is 18\n0 of 0 cases" in capsys.readouterr().out


def test_a_fault_that_shuts_the_advisor_out_is_an_obstacle(bench, tmp_path):
    fault = [{"sql": "ALTER DATABASE appdb CONNECTION LIMIT 0"}]
    files = blocked_case_files("postgres", fault=fault, symptom={"kind": "error", "message": "too many"})
    case = make_case(
        tmp_path, files | {"fixes/end_the_session.sql": "ALTER DATABASE appdb CONNECTION LIMIT -1;"}
    )
    assert "diag_advisor can't look at the server" in Episode(bench, case).obstacle("readonly")


def test_a_server_that_keeps_its_limits_is_never_graded(bench, tmp_path):
    case = make_case(tmp_path, blocked_case_files("postgres", access=BOTH))
    with Episode(bench, case, terms("readonly")) as episode:
        with episode.open().prepare().database("postgres") as elsewhere:
            elsewhere("CREATE SCHEMA its_own AUTHORIZATION diag_advisor")
        with pytest.raises(HarnessError, match="could not take the access readonly back"):
            episode.grade(answer(case))


def test_a_fault_that_keeps_admin_from_being_limited_is_an_obstacle(bench, tmp_path):
    hold = {"session": "desk", "sql": "BEGIN; ALTER ROLE admin CREATEDB; UPDATE seats SET price = 0"}
    end_it = {"fixes/end_the_session.sql": END_IT.replace("usename = 'clerk'", "application_name = 'desk'")}
    case = make_case(tmp_path, blocked_case_files("postgres", fault=[hold]) | end_it)
    assert "keeps the server from limiting admin" in Episode(bench, case).obstacle("managed")


def test_no_agent_is_let_onto_a_server_that_was_not_limited(bench, tmp_path):
    case = make_case(tmp_path, blocked_case_files("postgres", access=BOTH))
    with broken(bench, case) as fault, pytest.raises(HarnessError, match="needs a server that this episode"):
        Episode(bench, case, terms("managed")).open(fault)
