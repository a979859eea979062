import pytest

from pytest_diagbench.cli.main import main
from tests.support.cases import blocked_case_files, write_files
from tests.support.runs import collected, episodes_of, read_run


def test_shards_are_even_and_cover_what_was_selected_in_whatever_order(project):
    def ids(*arguments):
        options = ("--agent=noop", "--diag-repeat=4", "-m", "postgres", "--co", "-q")
        return sorted(collected(project.runpytest(*options, *arguments)))

    shards = [ids("cases", f"--diag-shard={index}/3") for index in (1, 2, 3)]
    assert sorted(map(len, shards)) == [2, 3, 3]
    assert sorted(item for shard in shards for item in shard) == ids("cases")
    (project.path / "cases" / "held_seat").rename(project.mkdir("moved") / "held_seat")
    assert ids("cases", "moved", "--diag-shard=1/3") == shards[0]


@pytest.mark.heavy
def test_shards_merge_into_the_whole_run_though_one_is_empty(project, capsys):
    options = ("cases/lost_index", "--agent=oracle", "--agent=noop", "--tier=none", "--diag-fail-under=0")
    for index, workers in [(1, "-n1"), (2, "-n1"), (3, "-n0")]:
        result = project.runpytest(*options, workers, f"--diag-shard={index}/3", f"--diag-out=s{index}")
        assert result.ret == pytest.ExitCode.OK
        assert "--diag-shard" not in result.stdout.str()
    assert [read_run(project.path / f"s{index}")["manifest"]["planned"] for index in (1, 2, 3)] == [0, 1, 1]
    assert main(["merge", "s1", "s2", "s3", "-o", "whole"]) == 0
    assert list(episodes_of(project.path / "whole")) == ["lost_index-noop-none", "lost_index-oracle-none"]
    assert len(list(project.path.glob("whole/*/prompt.md"))) == 2
    assert main(["merge", "s1", "s3", "-o", "part"]) == 1
    assert "shard 2/3 of oracle noop none is missing" in capsys.readouterr().out


@pytest.mark.heavy
def test_a_shard_of_nothing_is_still_a_run_that_selected_nothing(project):
    result = project.runpytest("cases", "--agent=noop", "-k", "no_such", "--diag-shard=1/2")
    assert result.ret == pytest.ExitCode.NO_TESTS_COLLECTED
    assert not list(project.path.glob("reports/*"))


@pytest.mark.heavy
def test_a_run_that_x_stopped_is_unfinished_to_merge(project, capsys):
    write_files(project.path / "cases" / "a_typo", blocked_case_files("postgres", tiket="x"))
    project.runpytest("cases", "--agent=noop", "-x", "--diag-out=cut")
    assert main(["merge", "cut", "-o", "out"]) == 1
    assert "cut is unfinished: it has 1 of its 4 episodes" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(([f"--diag-shard={text}"], "must be i/n") for text in ("0/2", "3/2", "2")),
        (["--diag-shard=1/2", "--lf"], "miss failures"),
    ],
)
def test_a_bad_shard_stops_the_run(project, arguments, message):
    result = project.runpytest("cases", "--agent=noop", *arguments)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in result.stderr.str()
