"""What real servers make of real dumps."""

import gzip
import tempfile
from pathlib import Path

import pytest

from pytest_diagbench.backends import landlock
from pytest_diagbench.cases.builds import builds_of
from pytest_diagbench.cases.case import Source
from pytest_diagbench.cases.dumps.splitting import PsqlSplitter
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.postgres.dump_guard import use_of_the_host
from pytest_diagbench.errors import CaseError, Unsupported
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.templates import Templates
from tests.support.cases import blocked_case_files, make_case, write_files
from tests.support.docker_engine import backend_or_skip
from tests.support.dumps import load_file

DUMPS = Path(__file__).with_name("dumps")


def dumped(bench, engine, commands, folder):
    """Make the source database on a server of `engine`, and write what each command prints to `folder`."""
    with bench.templates.empty_server(engine) as server:
        server.load(Source("source", (DUMPS / f"source.{engine.name}.sql").read_text()))
        for name, command in commands.items():
            with (folder / name).open("wb") as file:
                done = server.box.convert(command, b"", file)
            assert done.status == 0, done.output
    return {name: (folder / name).read_bytes() for name in commands}


def case_with(folder, engine, files, **spec):
    write_files(folder, blocked_case_files(engine, **spec) | {"setup.sql": None})
    for name, data in files.items():
        (folder / name).write_bytes(data)
    return load_case(folder)


@pytest.fixture(scope="module")
def pg_dumps(bench, tmp_path_factory):
    commands = {
        "plain": "pg_dump --clean --encoding LATIN1 library",
        "custom": "pg_dump --format custom library",
        "all": "pg_dumpall --clean --inserts --exclude-database appdb",
    }
    newest = get_engine("postgres", None, builds_of("postgres")[-1])
    return dumped(bench, newest, commands, tmp_path_factory.mktemp("dumps"))


@pytest.mark.parametrize(
    ("form", "name", "database"),
    [("plain", "setup.sql.gz", "appdb"), ("custom", "setup.dump", "appdb"), ("all", "setup.sql", "library")],
)
def test_the_newest_pg_dump_loads_with_sql_appended_and_the_accounts_can_use_it(
    bench, tmp_path, pg_dumps, form, name, database
):
    data = (
        pg_dumps[form]
        + "INSERT INTO readers (name) VALUES ('Noël');\nREVOKE DELETE ON readers FROM clerk;\n".encode()
    )
    case = case_with(tmp_path, "postgres", {name: gzip.compress(data) if name.endswith(".gz") else data})
    with bench.server(case) as server:
        assert server.engine.database == database
        for account in ("app", "clerk"):
            with server.connect(account) as session:
                session.run("INSERT INTO desk.loans (reader) VALUES (1)")
                names = session.run("SELECT name, desk.fines() FROM readers ORDER BY id").rows
                assert names == (("Zoë\r\n\\! a", 7), ("Noël", 7))
                rights = "SELECT has_table_privilege('readers', 'DELETE'), lo_get(4242) = 'scan'"
                assert session.run(rights).rows == ((account == "app", True),)
        facts = server.query(
            "SELECT pg_get_userbyid(relowner), reltuples, (SELECT count(*) FROM pg_roles WHERE rolsuper),"
            " EXISTS (TABLE public.pg_stat_statements) FROM pg_class WHERE relname = 'readers'"
        )
        assert facts.rows == (("Library Owner", 2, 2, True),)
    bench.templates.template(case).unlink()  # Each dump has another key after \restrict.


def test_mysqldump_of_a_whole_server_loads_with_its_definers_and_leaves_our_accounts(bench, tmp_path):
    command = "mysqldump --all-databases --routines --events --add-drop-database"
    data = dumped(bench, get_engine("mysql"), {"all": command}, tmp_path)["all"]
    gtids = b"SET @@GLOBAL.GTID_PURGED=/*!80000 '+'*/ '3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5';\n"
    files = {
        "all.sql": gtids + data,
        "setup.sql": b"source all.sql\nINSERT INTO readers VALUES (2, 'Bo', NULL);\n",
    }
    case = case_with(tmp_path / "case", "mysql", files, database="library")
    with bench.server(case) as server, server.connect("clerk") as session:
        session.run("UPDATE readers SET name = 'Al' WHERE id = 2")
        assert session.run("SELECT *, fines() FROM names").rows == (("Zoë", "00FF0D0A5C", 7), ("AL", None, 7))
        assert server.shell("mysql -Ne 'SELECT database()'").output == "library\n"
        accounts = server.query(
            "SELECT user, account_locked, select_priv FROM mysql.user WHERE user IN ('deploy', 'app')"
        )
        assert sorted(accounts.rows) == [("app", "N", "N"), ("deploy", "Y", "N")]
        for text, expected in {
            "SELECT 1;\nsystem touch x\n": r":2: `system` is not run",
            "SELECT 1; \\T x\n": r":1: `\\T` is not run",
            "-- a\n\nSELECT 1 \\! touch x\n;": ":3: Unknown command",
            "-- a\nCREATE TABLE v (\n  e vector(3)\n);": r':3: .*needs MySQL 9 or later.*`versions: ">=9"`',
        }.items():
            with pytest.raises(CaseError, match=rf"(?s)bad\.sql{expected}"):
                load_file(bench, server, write_files(tmp_path, {"bad.sql": text}) / "bad.sql")
        with pytest.raises(Unsupported, match="setting a path"):
            write_files(tmp_path, {"bad.sql": "SET GLOBAL general_log_file = 'x';"})
            load_file(bench, server, tmp_path / "bad.sql", is_sandboxed=False)
        load_file(bench, server, DUMPS / "elsewhere.mysql.sql")
        load_file(bench, server, DUMPS / "export.mariadb.sql")
        appended = server.query(
            "SELECT id, remark, sent > '2020-01-01', length(token) FROM parcels WHERE id = 2"
        )
        assert appended.rows == ((2, "it's, say, (none)", 1, 36),)
    bench.templates.template(case).unlink()


@pytest.fixture(scope="module")
def postgres(bench):
    with bench.templates.empty_server(get_engine("postgres")) as server:
        server.load(Source("table", "CREATE TABLE t (n int);"))
        yield server


def test_what_another_server_had_is_replaced_or_left_out_with_a_notice(bench, postgres):
    notices = []
    loaded = load_file(bench, postgres, DUMPS / "elsewhere.postgres.sql", progress=notices.append)
    assert (loaded.choices, loaded.sandbox_need) == (("Far-Away", "appdb"), "")
    for lacking in ("tablespace fast", "locale xx_XX", "collation yy_YY", "extension pg_graphql"):
        assert any(lacking in notice for notice in notices), notices
    with postgres.database("Far-Away") as query:
        assert query("SELECT upper(word), tablespace FROM public.words").rows == (("É", 1),)


def test_owners_may_make_their_own_objects_while_the_dump_loads_and_not_afterwards(bench, postgres):
    load_file(bench, postgres, DUMPS / "as_owners.postgres.sql", chosen="depot")
    with postgres.database("depot") as query:
        owner = "SELECT rolname, rolsuper, rolcreatedb FROM pg_class, pg_roles r WHERE r.oid = relowner"
        assert query(f"{owner} AND relname = 'crates'").rows == (("Packer", False, False),)
        assert query("SELECT count(*) FROM pg_roles WHERE rolsuper").rows == ((2,),)
    postgres.query("DROP DATABASE depot")


def test_a_dump_from_supabase_gets_the_schema_auth_with_the_users_that_its_rows_name(bench, postgres):
    notices = []
    load_file(bench, postgres, DUMPS / "supabase.postgres.sql", progress=notices.append, chosen="club")
    assert any("schema auth" in notice for notice in notices), notices
    with postgres.database("club") as query:
        assert query("SELECT count(*), auth.uid() FROM auth.users").rows == ((1, None),)
    postgres.query("DROP DATABASE club")


@pytest.mark.parametrize("is_sandboxed", [True, False])
def test_psqls_own_commands_work(bench, postgres, tmp_path, is_sandboxed):
    script = (
        "\\set rows 2\nCREATE TABLE c (n int);\nSELECT 'INSERT INTO c VALUES (1)' FROM generate_series(1, :rows) \\gexec\n"
        "SELECT count(*) = 2 AS is_two FROM c \\gset\n\\if :is_two\nINSERT INTO c VALUES (10);\n\\else\nSELECT 1 / 0;\n\\endif\n"
        "\\copy c FROM 'rows.csv' (FORMAT csv, HEADER)\n\\copy c from stdin\n1000\n\\.\n"
    )
    write_files(tmp_path, {"setup.sql": script, "rows.csv": "n\n100"})
    load_file(bench, postgres, tmp_path / "setup.sql", is_sandboxed=is_sandboxed)
    assert postgres.query("SELECT sum(n) FROM public.c").rows == ((1112,),)
    postgres.query("DROP TABLE public.c")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ALTER TABLE t OWNER TO x;\nSELECT 1,\n\n  nothing,\n  2;", r"part\.sql:4: .*nothing"),
        ("\nCOPY t FROM stdin;\n1\ntwo\n3\n\\.\nSELECT 1;", r"part\.sql:4: .*two"),
        ("\nCOPY nowhere FROM stdin;\n1\n\\.\n", r"part\.sql:2: .*nowhere"),
        (
            "INSERT INTO t VALUES (1);\nINSERT INTO t VALUES ('b');\nINSERT INTO t VALUES (3);\n",
            r"part\.sql:2: ",
        ),
        ("\\copy t from rows.csv csv\n", r"rows\.csv:2: .*two"),
        (
            "\nSELECT JSON_VALUE('1', '$');",
            r'part\.sql:2: .*needs PostgreSQL 17 or later.*`versions: ">=17"`.*postgres@17',
        ),
        (
            "CREATE TABLE g (\n  a int,\n  b int GENERATED ALWAYS AS ((a * 2))\n);",
            "needs PostgreSQL 18 or later",
        ),
        (
            "-- Dumped from database version 18.1\nSELECT new_thing();",
            r"part\.sql:2: .*dump is of PostgreSQL 18",
        ),
        ("CREATE EXTENSION postgis;", r"part\.sql:1: .*postgres@PREFIX"),
        ("-- PostgreSQL database dump\nCOPY t FROM stdin;\n1\n", r"part\.sql:2: .*cut short"),
    ],
    ids=range(10),
)
def test_an_error_names_its_own_file_and_line_and_the_version_it_needs(
    bench, postgres, tmp_path, text, expected
):
    write_files(
        tmp_path, {"setup.sql": "SELECT 1;\n\\ir part.sql\n", "part.sql": text, "rows.csv": "1\ntwo\n"}
    )
    with pytest.raises(CaseError, match=f"(?s){expected}"):
        load_file(bench, postgres, tmp_path / "setup.sql")


def test_a_case_among_several_databases_names_its_own(bench, tmp_path):
    setup = b"CREATE DATABASE a;\nCREATE DATABASE b;\n\\c a\nCREATE TABLE seats ();\n\\c b\nCREATE TABLE fines ();\n"
    with pytest.raises(CaseError, match=r"case\.yaml: database: .* a and b; .*`database: a`"):
        bench.templates.template(case_with(tmp_path, "postgres", {"setup.sql": setup}))
    with bench.server(case_with(tmp_path, "postgres", {"setup.sql": setup}, database="b")) as server:
        assert server.shell("psql -U app -Atc 'SELECT count(*) FROM fines'").output == "0\n"


def test_a_dataset_may_be_a_dump_that_makes_its_database_and_names_the_cases_accounts(bench, tmp_path):
    dataset = (
        b"CREATE DATABASE shop;\n\\c shop\nCREATE TABLE seats ();\nALTER TABLE seats OWNER TO helpdesk;\n"
    )
    (tmp_path / "datasets").mkdir()
    (tmp_path / "datasets/own.postgres.sql.gz").write_bytes(gzip.compress(dataset))
    case = case_with(
        tmp_path / "case", "postgres", {"setup.sql": b"INSERT INTO seats DEFAULT VALUES;"}, dataset="own"
    )
    with bench.server(case) as server:
        for account in ("clerk", "helpdesk"):
            with server.connect(account) as session:
                assert session.run("SELECT current_database(), count(*) FROM seats").rows == (("shop", 1),)


USES_THE_HOST = [
    *(
        "\\! id",
        "\\echo `id`",
        "\\set a 1 \\o x",
        "\\o | id",
        "SELECT 1 \\g x",
        "\\w x",
        "\\setenv a b",
        "\\cd /",
    ),
    *("\\copy t to 'x'", "\\copy t from program 'id'", "\\lo_import x", "\\getenv a HOME", "\\e"),
    *("COPY t FROM PROGRAM 'id';", "copy (select 1) to/**/'/x';", "COPY t TO :'file';", "LOAD '/x.so';"),
    *(
        "INSERT INTO t VALUES (pg_read_file('/x'));\n",
        'SELECT "lo_export"(1, $$/x$$);',
        "CREATE EXTENSION file_fdw;",
    ),
    *("DO $$ BEGIN COPY t TO PROGRAM 'id'; END $$;", "SELECT $$COPY t TO PROGRAM 'id'$$ \\gexec"),
    *(
        "ALTER SYSTEM SET archive_command = 'id';",
        "CREATE FUNCTION f() RETURNS int AS '/lib/libc.so.6', 'system' LANGUAGE c;",
    ),
]
DOES_NOT = [
    *("INSERT INTO t VALUES ('\\! pg_read_file(x)');\n", "COMMENT ON TABLE t IS 'COPY t TO PROGRAM';"),
    *(
        "COPY t FROM stdin;\n\\! id\n\\.\n",
        "\\set a 1",
        "\\timing on",
        "SELECT 1 \\gset",
        "COPY t TO STDOUT;",
    ),
]


def test_the_guard_tells_a_use_of_the_host_from_data():
    def is_caught(text):
        pieces = PsqlSplitter(iter([text.encode()]), "f")
        return any(use_of_the_host(piece) for piece in pieces if piece.kind not in ("rows", "comment"))

    assert [text for text in USES_THE_HOST + DOES_NOT if is_caught(text)] == USES_THE_HOST


def test_without_a_sandbox_no_text_reaches_the_hosts_shell_or_files(bench):
    templates = Templates(backend_or_skip("process"), bench.cache, silent)
    # Not under pytest's own folder, which the server's user can't enter anyway.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        folder = Path(name)
        folder.chmod(0o777)

        def case(setup):
            return make_case(folder / "case", blocked_case_files("postgres") | {"setup.sql": setup})

        with pytest.raises(Unsupported, match=r"setup\.sql:2: `\\! touch .*local or docker"):
            templates.template(case(f"SELECT 1;\n\\! touch {folder}/mark\n"))
        with pytest.raises(CaseError, match="restricted"):
            templates.template(case(f"SELECT chr(92) || '! touch {folder}/mark' AS hidden \\gset\n:hidden\n"))
        if landlock.make_ruleset(name, []) is not None:
            with pytest.raises(CaseError, match="Permission denied"):
                templates.template(
                    case(f"DO $$ BEGIN EXECUTE 'CO' || $a$PY (SELECT 1) TO '{folder}/mark'$a$; END $$;")
                )
        if bench.backend.isolated:
            sandboxed = case("\\! true\n")
            bench.templates.template(sandboxed)
            with pytest.raises(Unsupported, match=r"setup\.sql:1: "):
                templates.template(sandboxed)
        assert not (folder / "mark").exists()
