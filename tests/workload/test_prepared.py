"""Parameters and variables, as psql and MySQL take them."""

import pytest

from pytest_diagbench.cases.sql import split
from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.grading.recovery.rewrite import forbidden_statements
from pytest_diagbench.workload.prepared import missing_values
from pytest_diagbench.workload.script import Workload, run_pass
from tests.support.cases import blocked_case_files, make_case

BOUND = r"""
SELECT $1::text, $2::text, $3::text, $4::int \bind 'it''s; \\ here' '\x41\tb' "q" 4 \g
\set seat 2
\set note 'a ''b'''
SELECT price AS p, :'note' AS note, ':seat', '1'::int FROM seats WHERE id = :seat \gset got_
\bind :got_p
SELECT $1::int + 1;
SELECT id FROM seats WHERE price > $1 ORDER BY id DESC LIMIT $2 \parse dear
\bind_named dear 10 1 \g
\close_prepared dear
SELECT $1::int \bind 7;  -- A semicolon will do.
SELECT :'got_note' \g
"""


def workload(engine, text):
    statements = tuple(split(text, get_engine(engine).dialect))
    return Workload("workload.sql", (), statements, ("",) * len(statements))


def spelled(engine, text):
    plain = workload(engine, text).spelled_out(get_engine(engine).dialect).values()
    return [one.text for one in plain if one.verb in ("SELECT", "UPDATE")]


def test_the_server_gets_what_psql_would_send(bench, tmp_path):
    with bench.server(make_case(tmp_path, blocked_case_files("postgres"))) as server:
        run = run_pass(server, workload("postgres", BOUND), keep_rows=True, count=True)
        assert [table.rows[0] for _, table in run.tables] == [
            ("it's; \\ here", "A\tb", '"q"', 4),
            (20, "a 'b'", ":seat", 1),
            (21,),
            (3,),
            (7,),
            ("a 'b'",),
        ], run.failure
        assert run.used.work is not None
        assert [result.ordered for result in run.results] == [False, False, False, True, False, False]
        refused = {
            r"SELECT $1 \bind `id` \g": "backticks are not run",
            r"SELECT $1 \bind 'open \g": "never closed",
            r"SELECT 1 \g out.txt": "takes no file",
            r"SELECT 1 \parse": "needs a name",
            r"SELECT id FROM seats \gset": "needs one row, but the statement returned 3",
            r"SELECT $1::int, $2::int \bind 1 \g": "supplies 1 parameters",
        }
        with server.session("app") as session:
            for sql, message in refused.items():
                with pytest.raises(SqlError, match=message):
                    session.run(sql)


def test_statements_are_written_out_with_their_values():
    assert spelled("postgres", BOUND)[2:5] == [
        "SELECT :'got_p'::int + 1",
        "SELECT id FROM seats WHERE price > '10' ORDER BY id DESC LIMIT 1",
        "SELECT '7'::int",
    ]
    sql = "PREPARE p (int, numeric(4, 1)) AS SELECT $2, '$1', $1; EXECUTE p (1, greatest(2, 3))"
    assert spelled("postgres", sql) == ["SELECT (greatest(2, 3)), '$1', 1"]
    sql = """
        PREPARE s FROM 'UPDATE t SET a = ?, b = ''?'' WHERE c = ?'; SET @a = 'x, y', @C := -2; EXECUTE s USING @a, @c;
        SET @c = last_insert_id(); EXECUTE S USING @a, @c
    """
    assert spelled("mysql", sql) == [f"UPDATE t SET a = 'x, y', b = '?' WHERE c = {c}" for c in ("-2", "@c")]


@pytest.mark.parametrize(
    ("engine", "sql", "advice"),
    [
        ("postgres", "SELECT a FROM t WHERE b = $1", "\\bind"),
        ("postgres", "SELECT a FROM t WHERE b = ?", "\\bind"),
        ("postgres", "SELECT a FROM t WHERE b = %(b)s", "\\bind"),
        ("mysql", "SELECT a FROM t WHERE b = ?", "EXECUTE s USING"),
        ("mysql", "SELECT a FROM t WHERE b = :b", "EXECUTE s USING"),
        ("mysql", "SELECT 'why?' FROM t", None),
        ("postgres", "SELECT a::text, $$ $1 $$ FROM t", None),
        ("postgres", r"SELECT a FROM t WHERE b = $1 \bind 1 \g", None),
    ],
)
def test_a_parameter_without_a_value_gets_advice(engine, sql, advice):
    found = missing_values(workload(engine, sql).statements[0], get_engine(engine).dialect)
    assert advice in found if advice else found is None


@pytest.mark.parametrize(
    ("original", "prepared", "is_allowed"),
    [
        ("PREPARE s FROM 'SELECT 1'; EXECUTE s", "'SELECT 2 - 1'", True),
        ("PREPARE s FROM 'SELECT 1'; EXECUTE s", "'SET sql_mode = DEFAULT'", False),
        ("PREPARE s FROM 'SELECT 1'; EXECUTE s", "@unknown", False),
        ("SELECT 1", "'SELECT 1'", False),
    ],
)
def test_a_rewrite_may_restate_what_the_original_prepares(original, prepared, is_allowed):
    sides = workload("mysql", original), workload("mysql", f"PREPARE s FROM {prepared}; EXECUTE s")
    assert (not list(forbidden_statements(get_engine("mysql"), *sides))) == is_allowed
