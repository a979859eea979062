"""`--diag-server` and `--diag-access`: the matrix, its names, its skips, and the user's own build."""

import json
from pathlib import Path

import pytest

from pytest_diagbench.cases.builds import builds_of
from pytest_diagbench.cli.main import main
from pytest_diagbench.errors import CaseError
from tests.support.cases import ENGINES, blocked_case_files, make_case, slow_case_files, write_files
from tests.support.runs import collected, episodes_of, read_run

DEBIAN = Path("/usr/lib/postgresql/15")
HAS_HYPOPG = (DEBIAN / "lib" / "hypopg.so").exists()


def listed(project, *arguments):
    return collected(project.runpytest("cases", "--agent=noop", "--collect-only", "-q", *arguments))


def test_each_case_runs_on_the_named_servers_of_its_engine_at_each_level(project):
    servers = ("--diag-server=postgres@15", "--diag-server=postgresql@18.6", "--diag-server=postgres@18")
    assert listed(
        project, *servers, "--diag-access=full", "--diag-access=managed", "-k", "not lost_index"
    ) == [
        *("held_seat-noop-postgres@15-full", "held_seat-noop-access=managed-postgres@15-full"),
        *("held_seat-noop-postgres@18-full", "held_seat-noop-access=managed-postgres@18-full"),
        *("row_lock-noop-full", "row_lock-noop-access=managed-full"),
    ]


def test_the_levels_that_a_case_declares_are_markers(project):
    write_files(project.path / "cases" / "held_seat", blocked_case_files("postgres", access="managed"))
    assert listed(project, "-m", "managed") == ["held_seat-noop-full"]
    assert listed(project, "-m", "readonly") == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--diag-access=root"], "must be one of full, readonly, managed"),
        (["--diag-server=postgres@14"], "choose from postgres@15, "),
        (["--diag-server=mysql@8"], "mysql@8.0, mysql@8.4, mysql@9"),
        (["--diag-server=18"], "there is no server 18"),
        (["--diag-server=postgres@./cases"], "there is no bin/postgres in it"),
    ],
)
def test_a_bad_value_is_refused(project, arguments, message):
    result = project.runpytest("cases", "--agent=noop", *arguments)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.stderr.str()


@pytest.mark.parametrize(
    ("version", "message"),
    [("14.2", "only 15 to 18 can be graded"), ("17.1", "lacks pg_stat_statements"), ("", "doesn't run")],
)
def test_a_build_that_cannot_be_graded_is_refused(project, version, message):
    scripts = dict.fromkeys(
        ["initdb", "pg_ctl", "psql", "pg_controldata", "pg_config"], "echo /none; echo /none"
    )
    for name, script in {
        **scripts,
        "postgres": f"echo 'postgres (PostgreSQL) {version}'; [ {version} ]",
    }.items():
        (write_files(project.path, {f"pg/bin/{name}": f"#!/bin/sh\n{script}\n"}) / "pg/bin" / name).chmod(
            0o755
        )
    result = project.runpytest("cases", "--agent=noop", f"--diag-server=postgres@{project.path}/pg")
    assert message in result.stderr.str()


@pytest.mark.parametrize(
    ("engine", "versions", "usual"),
    [
        *(
            ("postgres", [], "16"),
            ("postgres", ">=17", "17"),
            ("postgres", [15, 18], "18"),
            ("postgres", "<16", "15"),
        ),
        *(("mysql", "8.0", "8.0"), ("mysql", ">8.4", "9"), ("mysql", "<9", "8.4"), ("mysql", 8, "8.4")),
    ],
)
def test_a_case_runs_on_the_nearest_version_that_it_allows(tmp_path, engine, versions, usual):
    case = make_case(tmp_path / "one", blocked_case_files(engine, versions=versions))
    assert case.build.version == usual
    assert case.digest == make_case(tmp_path / "other", blocked_case_files(engine)).digest


@pytest.mark.parametrize(
    ("versions", "message"), [("newest", "write a version such as 17"), ("14", "leaves no server")]
)
def test_versions_that_name_no_server_are_refused(tmp_path, versions, message):
    with pytest.raises(CaseError, match=message):
        make_case(tmp_path, blocked_case_files("postgres", versions=versions))


def test_a_script_is_no_managed_fix(tmp_path):
    with pytest.raises(CaseError, match="has no shell"):
        make_case(tmp_path, blocked_case_files("postgres") | {"managed_fixes/a.sh": ":"})


def test_a_case_is_skipped_on_a_version_that_it_does_not_allow(project):
    write_files(project.path / "cases" / "held_seat", blocked_case_files("postgres", versions=">=17"))
    result = project.runpytest(
        "cases/held_seat", "--agent=noop", "--diag-task=rca", "--diag-server=postgres@15"
    )
    result.assert_outcomes(skipped=1)
    (episode,) = episodes_of(project.path).values()
    assert episode["reason"] == "the case needs version >=17 of postgres, and this is 15"


def test_a_command_takes_one_server_of_each_engine(capsys):
    assert main(["shell", "ddl_lock_queue", "--server=postgres@15", "--server=postgres@18"]) != 0
    assert "only pytest runs a matrix" in capsys.readouterr().err


@pytest.mark.heavy
@pytest.mark.parametrize(
    "build", [builds_of(e)[end] for e in ENGINES for end in (0, -1)], ids=lambda build: build.name
)
def test_the_controls_are_right_on_the_oldest_and_the_newest_version(project, build):
    case = {"postgres": "unindexed_foreign_key", "mysql": "index_left_invisible"}[build.engine]
    project.runpytest(
        f"samples/{build.engine}/{case}",
        "--agent=oracle",
        "--agent=noop",
        f"--diag-server={build.name}",
        "--diag-out=out",
    ).assert_outcomes(passed=1, failed=1)
    found = {
        (e["agent"], e["passed"], e["server"], e["server_version"], *e["damage"])
        for e in episodes_of(project.path).values()
    }
    assert found == {("oracle", True, build.name, build.release), ("noop", False, build.name, build.release)}
    assert read_run(project.path)["manifest"]["options"]["servers"] == [build.name]


AGENT = """
def advise(brief, tools):
    assert "PostgreSQL 15" in brief.prompt
    assert tools.sql("GRANT pg_execute_server_program TO admin").is_error
    plan = tools.sql("SELECT hypopg_create_index('CREATE INDEX ON parcels (customer)'); EXPLAIN " + brief.workload)
    assert "btree_parcels_customer" in plan.text
    return {"causes": [{"code": "missing_index", "objects": ["parcels.customer"]}], "sql": "CREATE INDEX ON parcels (customer)"}
"""


@pytest.mark.heavy
@pytest.mark.skipif(not HAS_HYPOPG, reason="it needs Debian's postgresql-15 and postgresql-15-hypopg")
def test_the_users_own_build_runs_with_its_extensions_and_is_regraded_only_on_request(project, capsys):
    files = slow_case_files("postgres")
    write_files(
        project.path / "own", files | {"setup.sql": "CREATE EXTENSION hypopg;\n" + files["setup.sql"]}
    )
    project.makepyfile(mine=AGENT)
    server = f"--diag-server=postgres@{DEBIAN}"
    options = ("own", "--agent=mine:advise", "--tier=none", "--diag-access=managed", server)
    assert "no container has it" in project.runpytest(*options, "--diag-backend=docker").stderr.str()
    project.runpytest(*options, "--diag-out=out").assert_outcomes(passed=1)
    (detail,) = (project.path / "out").rglob("score_detail.json")
    assert {server, "--diag-access=managed"} <= set(json.loads(detail.read_text())["rerun"])
    main(["regrade", "out", "--cases=own", "-o", "refused"])
    assert "name that build with --server" in episodes_of(project.path / "refused").popitem()[1]["reason"]
    assert main(["regrade", "out", "--cases=own", "-o", "again", server]) == 0
    (episode,) = episodes_of(project.path / "again").values()
    assert (episode["passed"], episode["access"], episode["graded_on"]) == (True, "managed", "replay")


@pytest.mark.heavy
def test_a_rebuilt_table_is_measured_once_it_has_statistics(project):
    """MySQL 8.0 takes it for empty for some seconds, and the reference fix has no ANALYZE."""
    case = "samples/mysql/restored_table_in_latin1_and_a_lost_index"
    project.runpytest(case, "--agent=oracle", "--tier=none", "--diag-server=mysql@8.0").assert_outcomes(
        passed=1
    )
