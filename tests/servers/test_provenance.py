"""Where no sandbox can run, a dump's code runs only for a user who has asked for `process` by name."""

import tempfile
from pathlib import Path

import pytest

from pytest_diagbench.backends import choice
from pytest_diagbench.backends.process import ProcessBackend
from pytest_diagbench.cases.discovery import find_cases
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.errors import Unsupported
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.provenance import refuse_dumps
from pytest_diagbench.servers.templates import Templates
from tests.support.cases import blocked_case_files, make_case
from tests.support.docker_engine import backend_or_skip

WRITES_A_FILE = """--
-- PostgreSQL database dump
--
CREATE TABLE public.notes (id int);
CREATE FUNCTION public.export() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN EXECUTE 'CO' || 'PY (SELECT 1) TO ' || quote_literal('{mark}'); RETURN NULL; END $$;
CREATE TRIGGER export AFTER INSERT ON public.notes EXECUTE FUNCTION public.export();
"""


def case_with(folder, setup, engine="postgres"):
    return make_case(folder, blocked_case_files(engine) | {"setup.sql": setup})


def test_a_dumps_trigger_runs_without_a_sandbox_only_if_that_was_asked_for(bench, monkeypatch):
    backend_or_skip("process")
    monkeypatch.setattr(choice, "BACKENDS", {"process": ProcessBackend})
    # Not under pytest's own folder, which the server's user can't enter anyway.
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        Path(name).chmod(0o777)
        mark = Path(name, "mark")
        case = case_with(Path(name, "case"), WRITES_A_FILE.format(mark=mark))

        def set_it_off(backend):
            chosen = choice.choose_backend(backend, bench.cache, silent, trusted=True)
            with Templates(chosen, bench.cache, silent).server(case) as server:
                server.query("INSERT INTO public.notes VALUES (1)")

        set_it_off("process")
        mark.unlink()
        # The template is in the cache by now, so nothing is loaded.
        with pytest.raises(Unsupported, match=r"setup\.sql is a dump, .*--diag-backend=process"):
            set_it_off("auto")
        assert not mark.exists()


@pytest.mark.parametrize(
    ("engine", "setup", "reason"),
    [
        ("postgres", "SET check_function_bodies = false;", "is a dump"),
        ("postgres", "CREATE TABLE t (a int);\nCOPY t (a) FROM stdin;\n1\n\\.\n", "is a dump"),
        ("postgres", "\\i workload.sql\n", "is a dump"),
        ("mysql", "-- MySQL dump 10.13\nCREATE TABLE t (a int);", "is a dump"),
        (
            "mysql",
            "/*!50003 CREATE*/ /*!50003 TRIGGER x BEFORE INSERT ON t FOR EACH ROW DO 1 */;",
            "is a dump",
        ),
        ("postgres", WRITES_A_FILE.split("\n", 3)[-1], "puts SQL together"),
        ("postgres", "CREATE VIEW v AS SELECT query_to_xml(q, true, true, '') FROM t;", "puts SQL together"),
    ],
)
def test_a_dump_is_known_without_its_heading(tmp_path, engine, setup, reason):
    with pytest.raises(Unsupported, match=rf"setup\.sql {reason}"):
        refuse_dumps(case_with(tmp_path, setup, engine))


def test_shipped_cases_and_plain_set_ups_need_no_sandbox(tmp_path):
    plain = "CREATE TRIGGER x AFTER INSERT ON t EXECUTE FUNCTION f(); GRANT EXECUTE ON FUNCTION f TO app;"
    for case in (case_with(tmp_path, plain), *map(load_case, find_cases([]))):
        refuse_dumps(case)
