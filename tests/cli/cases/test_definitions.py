import pytest

from pytest_diagbench.cases.schema import CATEGORIES
from pytest_diagbench.cli.main import main


@pytest.fixture
def listed(capsys):
    def listed(*arguments):
        assert main(["definitions", *map(str, arguments)]) == 0
        return [line.split()[0] for line in capsys.readouterr().out.splitlines()[1:]]

    return listed


def test_it_lists_ours_and_then_the_users_for_an_engine(listed, tmp_path):
    mine = tmp_path / "mine.yaml"
    mine.write_text("format: 1\ndefinitions: [{name: a, category: cpu, description: A., engines: mysql}]")
    assert listed("--definitions", mine) == [*CATEGORIES, "a"]
    assert listed("--definitions", mine, "--engine=postgres") == list(CATEGORIES)


def test_it_shows_a_composite_with_the_playbook_of_one_engine(capsys):
    assert main(["definitions", "mvcc+statistics", "--engine=mysql"]) == 0
    shown = capsys.readouterr().out
    assert shown.startswith("mvcc_and_statistics\n  categories  mvcc, statistics\n")
    assert "engine: mysql" in shown and "engine: postgres" not in shown


def test_it_lists_the_compatible_composites_of_those_named(listed, capsys):
    assert listed("--parts=2", "statistics", "query_plan", "cpu") == ["statistics+cpu", "query_plan+cpu"]
    assert listed("--parts=2", "--engine=mysql", "integrity", "mvcc", "memory") == [
        "integrity+memory",
        "mvcc+memory",
    ]
    assert main(["definitions", "--parts=2", "statistics", "query_plan"]) == 0
    assert "none are compatible" in capsys.readouterr().out


@pytest.mark.heavy
def test_it_expands_on_each_engine(listed):
    assert listed("connectivity", "--expand=1") == ["connectivity_53300", "connectivity_1040"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["statistics+query_plan"], "can't be one case"), (["cpu+mvcc", "--parts=2"], "write cpu mvcc")],
)
def test_a_refusal_is_a_usage_error(capsys, arguments, message):
    assert main(["definitions", *arguments]) == 2
    assert message in capsys.readouterr().err
