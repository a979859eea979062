"""Whole runs, as a user starts them."""

import json
import shlex
from xml.etree import ElementTree

import pytest

from tests.support.cases import blocked_case_files, write_files
from tests.support.runs import episodes_of, read_run

QUICK = ("cases/held_seat", "--tier=none")


@pytest.mark.heavy
def test_a_run_writes_its_result_and_a_folder_for_each_episode(project):
    result = project.runpytest_subprocess(
        "cases", "-m", "postgres", "--agent=oracle", "--agent=noop", "-n2", "--junitxml=j.xml"
    )
    result.assert_outcomes(passed=2, failed=2)
    result.stdout.re_match_lines(
        [
            r"pass +lost_index +oracle full +10\.0/10",
            r"noop +full +0/2 0% \[0, 66\] +0 +0 +0/1",
            r"oracle +full +2/2 ",
        ]
    )
    result.stdout.fnmatch_lines(
        [
            "not recovered (wrong diagnosis): no cause was named",
            "  problem  *waiting for a*lock*",
            "  causes *",
            "  score *",
            "  rerun *",
        ],
        consecutive=True,
    )
    assert len(ElementTree.parse(project.path / "j.xml").findall(".//failure")) == 2

    (page,) = (line.removeprefix("dashboard: ") for line in result.outlines if line.startswith("dashboard: "))
    assert "oracle" in (project.path / page).read_text()

    run = read_run(project.path)
    assert (run["format"], run["summary"]["pass_rate"], run["summary"]["safe_repair_rate"]) == (1, 0.5, 0.5)
    assert sorted(run["manifest"]["cases"]) == ["held_seat", "lost_index"]
    assert run["manifest"]["finished"]
    episode = episodes_of(project.path)["held_seat-oracle-full"]
    expected = {
        "case": "held_seat",
        "engine": "postgres",
        "task": "repair",
        "agent": "oracle",
        "model": None,
        "tier": "full",
        "seed": 0,
        "repeat": 0,
        "status": "scored",
        "passed": True,
        "score": 0.86,
        "diagnosis_score": 1,
        "recovery_score": 0.8,
        "recovered": True,
        "damage": [],
        "graded_on": "replay",
    }
    assert episode.items() >= expected.items()
    assert episode["seconds"]["harness"] > 0
    (folder,) = project.path.glob(f"reports/*/{episode['folder']}")
    assert json.loads((folder / "score_detail.json").read_text())["episode"] == episode
    assert "pg_terminate_backend" in (folder / "solution_script.sh").read_text()
    assert "Booking a seat hangs." in (folder / "prompt.md").read_text()
    assert "clerk" in (folder / "telemetry" / "pg_stat_activity.csv").read_text()


@pytest.mark.heavy
def test_the_last_line_of_a_failure_reruns_exactly_that_item_and_so_does_lf(project):
    options = (*QUICK, "--agent=oracle", "--agent=noop", "--diag-task=rca", "--diag-max-steps=7")
    result = project.runpytest(*options)
    assert list(episodes_of(project.path)) == ["held_seat-noop-none", "held_seat-oracle-none"]
    project.runpytest(*options, "--lf", "--diag-out=last").assert_outcomes(failed=1)
    rerun = next(shlex.split(line)[2:] for line in result.outlines if line.startswith("  rerun"))
    project.runpytest(*rerun, "--diag-out=again")
    assert list(episodes_of(project.path / "again")) == ["held_seat-noop-none"]
    assert read_run(project.path / "again")["manifest"]["options"]["max_steps"] == 7


@pytest.mark.heavy
def test_bad_cases_are_errors_that_name_their_files_and_stop_no_others(project):
    good = blocked_case_files("postgres")
    write_files(project.path / "bad" / "typo", blocked_case_files("postgres", tiket="x"))
    write_files(project.path / "bad" / "no_spec", good | {"case.yaml": None})
    write_files(project.path / "bad" / "no_table", good | {"setup.sql": "\nSELECT * FROM nowhere;"})
    write_files(
        project.path / "bad" / "no_symptom", blocked_case_files("postgres", fault=[{"sql": "SELECT 1"}])
    )
    write_files(project.path / "bad" / "held_seat", good)
    result = project.runpytest(*QUICK, "bad", "--agent=oracle", "--diag-fail-under=0")
    result.assert_outcomes(passed=1, errors=5)
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines_random(
        [
            "*typo/case.yaml:*: tiket: unknown key",
            "*no_spec/case.yaml: this file is missing",
            "*no_table/setup.sql:2: ERROR*",
            "*no_symptom/case.yaml: symptom: the fault doesn't show*",
            "*named held_seat already*",
        ]
    )
    run = read_run(project.path)
    assert [episode["score"] for episode in run["episodes"] if episode["status"] == "error"] == [None] * 5
    assert (run["summary"]["errors"], run["summary"]["scored"], run["summary"]["mean_score"]) == (5, 1, 0.86)
    assert len({episode["folder"] for episode in run["episodes"]}) == 6


@pytest.mark.heavy
@pytest.mark.parametrize(("rate", "status"), [("0.5", 0), ("0.51", 1)])
def test_fail_under_gates_on_the_pass_rate_in_place_of_every_item(project, rate, status):
    result = project.runpytest(
        *QUICK, "--agent=oracle", "--agent=noop", "--diag-task=rca", f"--diag-fail-under={rate}"
    )
    result.assert_outcomes(passed=1, failed=1)
    assert result.ret == status


@pytest.mark.heavy
def test_fail_under_does_not_excuse_a_projects_own_failing_test(project):
    project.makepyfile(test_mine="def test_mine(): assert 1 == 2")
    result = project.runpytest(
        *QUICK, "test_mine.py", "--agent=oracle", "--diag-task=rca", "--diag-fail-under=0"
    )
    assert result.ret == pytest.ExitCode.TESTS_FAILED


@pytest.mark.heavy
def test_skips_are_recorded_and_a_gate_is_not_met_by_them(project):
    project.makeconftest(
        "import pytest\ndef pytest_itemcollected(item): item.add_marker(pytest.mark.skip('not today'))"
    )
    result = project.runpytest(*QUICK, "--agent=oracle", "--diag-fail-under=0")
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    assert "nothing was scored" in result.stdout.str()
    assert (
        episodes_of(project.path)["held_seat-oracle-none"].items()
        >= {"status": "skipped", "reason": "not today"}.items()
    )


@pytest.mark.heavy
def test_min_score_raises_the_bar(project):
    result = project.runpytest(*QUICK, "--agent=oracle", "--diag-min-score=0.9")
    result.assert_outcomes(failed=1)
    assert "0.86 of 0.90 needed" in result.stdout.str()


@pytest.mark.heavy
def test_a_folder_that_holds_a_run_is_never_overwritten(project):
    write_files(project.path, {"out/evaluation_result.json": "precious"})
    result = project.runpytest(*QUICK, "--agent=noop", "--diag-out=out")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert "holds a run already" in result.stderr.str()
    assert (project.path / "out" / "evaluation_result.json").read_text() == "precious"


@pytest.mark.heavy
def test_a_page_of_the_users_is_left_alone_and_the_run_stands(project):
    write_files(project.path, {"out/index.html": "precious"})
    result = project.runpytest("cases/lost_index", "--agent=oracle", "--diag-out=out")
    assert (result.ret, (project.path / "out" / "index.html").read_text()) == (0, "precious")
    assert "dashboard: not written" in result.stdout.str()


@pytest.mark.heavy
def test_a_run_that_selects_nothing_leaves_nothing(project):
    result = project.runpytest(*QUICK, "--agent=noop", "-k", "nothing_has_this_name", "--diag-out=out")
    assert result.ret == pytest.ExitCode.NO_TESTS_COLLECTED
    assert not (project.path / "out").exists()


@pytest.mark.heavy
def test_the_fixtures_serve_a_users_own_tests(project):
    project.makepyfile(
        """
        import pytest

        pytestmark = pytest.mark.diag_case("cases/held_seat")

        def test_server(diag_server):
            with diag_server.connect("app") as session:
                assert session.run("UPDATE seats SET price = 1 WHERE id = 1").status == "UPDATE 1"

        def test_episode(diag_episode):
            diag_episode.tools.sql("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'clerk'")
            assert diag_episode.grade().repair.is_safe

        def test_without_an_agent(diag_verdict):
            raise AssertionError
        """,
        test_unmarked="def test_it(diag_server): raise AssertionError",
    )
    result = project.runpytest("--tier=none", "--strict-markers")
    result.assert_outcomes(passed=2, errors=2)
    result.stdout.fnmatch_lines(["*define a `diag_agent` fixture*", "*name a case for this test*"])


@pytest.mark.heavy
def test_a_python_agent_is_stopped_when_its_child_floods_pytests_capture(project):
    project.makepyfile(
        loud="import os\ndef run(brief, tools): os.system('yes | head -c 70000000; exec sleep 600')"
    )
    result = project.runpytest_subprocess("cases/lost_index", "--agent=loud:run", "--diag-timeout=60")
    assert read_run(project.path)["episodes"][0]["ending"] == "flooded its output, and was stopped"
    assert len(result.stdout.str()) < 1_000_000
