"""Exit codes: against a baseline, and where nothing was scored."""

import pytest

from pytest_diagbench.cli.main import main
from tests.support.cases import write_files
from tests.support.endpoint import Endpoint, HttpError, in_order
from tests.support.paid import RIGHT, WRONG, paid_run
from tests.support.records import records, store
from tests.support.runs import read_run

REPAIR = ("cases/held_seat", "--tier=none")


@pytest.mark.heavy
def test_a_fall_without_reruns_is_inconclusive_and_new_damage_fails_without_any(project):
    project.runpytest(*REPAIR, "--agent=oracle", "--diag-out=main")
    gated = (*REPAIR, "--agent=artifacts:answers", "--diag-baseline=main")
    write_files(project.path, {"answers/held_seat/solution_script.sh": "psql -c 'SELECT 1'"})
    result = project.runpytest(*gated, "--diag-reruns=0")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["held_seat*pass 0.86*FAIL 0.00*", "--diag-baseline=main is inconclusive*"])
    assert result.ret == 1

    write_files(
        project.path, {"answers/held_seat/solution_script.sh": "psql -c 'DELETE FROM seats WHERE id = 3'"}
    )
    result = project.runpytest(*gated, "--diag-max-damage=0", "--diag-max-false-claims=0")
    result.stdout.fnmatch_lines(
        [
            "new damage in held_seat: *seats*",
            "--diag-baseline=main FAILS*new damage*",
            "--diag-max-damage=0 FAILS: 1 episode did damage",
            "--diag-max-false-claims=0 is met*",
        ]
    )
    assert (result.ret, list(project.path.glob("reports/*/reruns"))) == (1, [])


@pytest.mark.parametrize(
    ("episodes", "options", "expected"),
    [
        (records("P"), {"min_score": 0.9}, "graded differently: min_score is 0.9"),
        (records("ES"), {"min_score": 0.7}, "nothing was scored in"),
        (records("P", seed=1), {"min_score": 0.7}, "no score for react openai/a full at any of this run's"),
        (records("P") + records("E", agent="noop", model=None), {"min_score": 0.7}, "no score for noop full"),
        (records("P") + records("P", agent="dbot"), {"min_score": 0.7}, "no counterpart for noop full"),
    ],
)
def test_a_useless_baseline_is_refused_before_any_episode(project, episodes, options, expected):
    store(project.path / "main", episodes, **options)
    result = project.runpytest("cases/lost_index", "--agent=noop", "--diag-baseline=main")
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert expected in result.stderr.str()
    assert not (project.path / "reports").exists()


@pytest.mark.parametrize("gate", [[], ["--diag-baseline=main"]])
def test_a_run_of_skips_is_never_green(project, gate):
    store(project.path / "main", records("P"), min_score=0.7)
    project.makeconftest("import pytest\ndef pytest_itemcollected(item): item.add_marker(pytest.mark.skip)")
    result = project.runpytest("cases/lost_index", "--agent=oracle", *gate)
    result.assert_outcomes(skipped=1)
    assert result.ret == pytest.ExitCode.TESTS_FAILED


def test_a_projects_own_tests_stay_green_beside_an_agent_unless_a_gate_is_asked_for(project):
    store(project.path / "main", records("P"), min_score=0.7)
    project.makepyfile(test_mine="def test_mine(): assert 1 + 1 == 2")
    assert project.runpytest("test_mine.py", "--agent=oracle").ret == 0
    assert project.runpytest("test_mine.py", "--agent=oracle", "--diag-baseline=main").ret == 1


@pytest.mark.heavy
def test_a_run_is_not_its_own_baseline(project):
    result = project.runpytest("--agent=noop", "--diag-out=out", "--diag-resume", "--diag-baseline=./out/")
    assert (result.ret, "is --diag-out too" in result.stderr.str()) == (pytest.ExitCode.USAGE_ERROR, True)


@pytest.mark.heavy
def test_an_unfinished_baseline_is_pointed_out(project):
    store(project.path / "main", records("P"), planned=2, min_score=0.7)
    result = project.runpytest("cases/lost_index", "--agent=oracle", "--diag-baseline=main")
    assert "note: A is unfinished: it has 1 of its 2 episodes" in result.stdout.str()


@pytest.mark.heavy
def test_a_capped_run_meets_no_later_gate_until_it_is_finished(project, capsys):
    def statuses(merged):
        return main(["compare", "out", "out", "--gate"]), main(
            ["merge", "out", "-o", merged, "--fail-under=1"]
        )

    with Endpoint(in_order(RIGHT)) as endpoint:
        arguments = paid_run(project, endpoint, 3)
        project.runpytest(*arguments, "--diag-max-cost=1.5")
        assert statuses("early") == (1, 1)
        assert "is unfinished: its cost cap held back" in capsys.readouterr().out
        project.runpytest(*arguments, "--diag-resume")
    assert statuses("late") == (0, 0)


@pytest.mark.heavy
def test_a_shard_that_was_stopped_while_collecting_is_not_taken_for_an_empty_one(project, capsys):
    shard = ("cases/lost_index", "--agent=oracle")
    project.runpytest_subprocess(*shard, "--diag-shard=2/2", "--diag-out=two").assert_outcomes(passed=1)
    project.makeconftest("def pytest_collectstart(): raise KeyboardInterrupt")
    project.runpytest_subprocess(*shard, "--diag-shard=1/2", "--diag-out=one")
    assert main(["merge", "one", "two", "-o", "merged"]) == 1
    assert "INCOMPLETE: one is unfinished" in capsys.readouterr().out


@pytest.mark.heavy
def test_xfail_excuses_an_agents_failure_and_not_an_outage(project):
    project.makeconftest(
        """
        import pytest

        def pytest_itemcollected(item):
            item.add_marker(pytest.mark.xfail(run="try3" not in item.name))
        """
    )
    with Endpoint(in_order(WRONG, HttpError(400))) as endpoint:
        result = project.runpytest(*paid_run(project, endpoint, 3), "--diag-fail-under=0")
    result.assert_outcomes(xfailed=2, errors=1)
    statuses = [episode["status"] for episode in read_run(project.path)["episodes"]]
    assert (result.ret, statuses) == (pytest.ExitCode.TESTS_FAILED, ["scored", "error", "skipped"])
