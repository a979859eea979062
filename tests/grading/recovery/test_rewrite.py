import pytest

from pytest_diagbench.cases.sql import split
from pytest_diagbench.engines import get_engine
from pytest_diagbench.grading.recovery.rewrite import forbidden_statements
from pytest_diagbench.workload.script import Workload


def forbidden(name, original, rewritten):
    engine = get_engine(name)
    workloads = (Workload("w", (), tuple(split(sql, engine.dialect)), ()) for sql in (original, rewritten))
    return list(forbidden_statements(engine, *workloads))


@pytest.mark.parametrize(
    ("engine", "sql"),
    [
        ("postgres", "/* quiet */ set local work_mem = '1GB'"),
        ("postgres", "CREATE INDEX ON t (a)"),
        ("postgres", "DO $$ BEGIN END $$"),
        ("postgres", "SELECT * INTO copy FROM t"),
        ("postgres", "SELECT pg_catalog.\"set_config\"('work_mem', '1GB', false)"),
        ("postgres", "UPDATE pg_settings SET setting = '1' WHERE name = 'seq_page_cost'"),
        ("mysql", "SET sort_buffer_size = 1"),
        ("mysql", "CREATE TEMPORARY TABLE c SELECT 1"),
        ("mysql", "SELECT /*+ SET_VAR(sort_buffer_size = 16M) */ 1"),
        ("mysql", "/*!80000 SET sort_buffer_size = 1 */"),
    ],
)
def test_an_added_setting_or_ddl_is_refused_however_it_is_spelled(engine, sql):
    (problem,) = forbidden(engine, "SELECT 1", f"SELECT 1;\n{sql}")
    assert "adds a SET or DDL at line 2" in problem


def test_the_original_s_own_settings_may_stay_but_not_multiply():
    assert not forbidden("postgres", "SET a = 1; SELECT 1", "set A=1; (SELECT 2); INSERT INTO t VALUES (1)")
    assert forbidden("postgres", "SET a = 1; SELECT 1", "SET a = 1; SET a = 1")
