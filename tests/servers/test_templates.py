import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_diagbench.cache.store import Cache
from pytest_diagbench.errors import CaseError
from pytest_diagbench.servers.templates import Templates
from tests.support.cases import ENGINES, blocked_case_files, make_case


def test_racing_workers_build_a_template_once(bench, tmp_path):
    files = blocked_case_files("postgres")
    case = make_case(tmp_path / "seat", files | {"setup.sql": f"-- {uuid.uuid4()}\n{files['setup.sql']}"})
    notices = []
    with ThreadPoolExecutor(4) as pool:
        workers = [Templates(bench.backend, Cache.default(), notices.append) for _ in range(4)]
        (archive,) = set(pool.map(lambda templates: templates.template(case), workers))
    archive.unlink()
    assert [notice for notice in notices if "template" in notice] == ["building the template of seat (once)"]


def test_a_template_is_named_by_its_content_alone(bench, tmp_path):
    def key(name, files):
        return bench.templates.key(make_case(tmp_path / name, files))

    files = blocked_case_files("postgres")
    assert key("a", files) == key("b", blocked_case_files("postgres", ticket="Other words."))
    others = [
        files | {"setup.sql": "SELECT 1;"},
        blocked_case_files("postgres", settings={"work_mem": "1MB"}),
        blocked_case_files("postgres", accounts=["clerk", "auditor"]),
    ]
    assert len({key("a", files), *(key(f"other{n}", other) for n, other in enumerate(others))}) == 4


@pytest.mark.parametrize("engine", ENGINES)
def test_an_error_in_the_set_up_names_its_line_and_caches_nothing(bench, tmp_path, engine):
    setup = "CREATE TABLE t (n int);\n\nINSERT INTO nowhere VALUES (1);\n"
    case = make_case(tmp_path / "seat", blocked_case_files(engine) | {"setup.sql": setup})
    with pytest.raises(CaseError, match=r"seat/setup\.sql:3: .*nowhere"):
        bench.templates.template(case)
    left = (Cache.default().root / "templates").glob(f"*{bench.templates.key(case)}*")
    assert [path.suffix for path in left] in ([], [".lock"])


@pytest.mark.parametrize("engine", ENGINES)
def test_a_setting_that_the_server_refuses_is_named(bench, tmp_path, engine):
    case = make_case(tmp_path / "seat", blocked_case_files(engine, settings={"no_such_knob": 1}))
    with pytest.raises(CaseError, match=r"(?s)case\.yaml: settings: .*no_such_knob"):
        bench.templates.template(case)


@pytest.mark.parametrize(
    ("engine", "setup", "change", "show", "expected"),
    [
        (
            "postgres",
            "CREATE TABLE t (word text);\nCOPY t FROM stdin;\nsemi;colon\n\\.\nVACUUM t;\n",
            "ALTER SYSTEM SET max_connections = 41",
            "SELECT word, current_setting('max_connections')::int FROM t",
            "semi;colon",
        ),
        (
            "mysql",
            "CREATE TABLE t (word text);\nDELIMITER //\nCREATE PROCEDURE p() BEGIN INSERT INTO t VALUES ('🐘'); END//\nDELIMITER ;\nCALL p();\n",
            "SET PERSIST_ONLY max_connections = 41",
            "SELECT word, @@max_connections FROM t",
            "🐘",
        ),
    ],
    ids=ENGINES,
)
def test_dumps_load_and_a_cases_settings_can_be_changed_for_good(
    bench, tmp_path, engine, setup, change, show, expected
):
    files = blocked_case_files(engine, settings={"max_connections": 40}) | {"setup.sql": setup}
    with bench.server(make_case(tmp_path / "dump", files)) as server:
        with server.connect() as session:
            assert session.run(show).rows == ((expected, 40),)
            session.run(change)
        server.shell("restart-server")
        with server.connect() as session:
            assert session.run(show).rows == ((expected, 41),)
