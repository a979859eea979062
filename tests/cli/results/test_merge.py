import pytest

from pytest_diagbench.cli.main import main
from tests.support.stored_runs import store_run


@pytest.fixture(autouse=True)
def _runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store_run(tmp_path / "one", "a", shard=(1, 2, "ab"))
    store_run(tmp_path / "two", "b", shard=(2, 2, "ab"), episode={"passed": False})


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["one", "two"], 0, "1/2 50% "),
        (["one", "two", "--fail-under=0.5"], 0, "--fail-under=0.5 is met"),
        (["one", "two", "--fail-under=0.6"], 1, "--fail-under=0.6 FAILS: the pass rate is 50%"),
        (["one"], 1, "INCOMPLETE: shard 2/2 of react openai/a full is missing"),
        (["one", "--fail-under=0"], 1, "FAILS: the run had errors or was cut short"),
    ],
)
def test_the_summary_is_printed_and_appended(tmp_path, capsys, arguments, status, message):
    (tmp_path / "summary.md").write_text("earlier\n")
    assert main(["merge", *arguments, "-o", "out", "--markdown=summary.md"]) == status
    assert message in capsys.readouterr().out
    summary = (tmp_path / "summary.md").read_text()
    assert summary.startswith("earlier\n## diagbench")
    assert message in summary
    assert (tmp_path / "out" / "index.html").exists()


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("--fail-under=50", "must be a number from 0 to 1"),
        ("--markdown=one/evaluation_result.json", "give --markdown a file outside it"),
        ("--markdown=nowhere/summary.md", "can't write to nowhere/summary.md"),
    ],
)
def test_a_bad_option_is_a_usage_error(capsys, argument, message):
    assert main(["merge", "one", "two", "-o", "out", argument]) == 2
    assert message in capsys.readouterr().err


def test_a_run_in_which_nothing_was_scored_is_not_a_success(tmp_path, capsys):
    skips = store_run(
        tmp_path / "skips", ["a"], episode={"status": "skipped", "passed": False, "score": None}
    )
    assert main(["merge", str(skips), "-o", str(tmp_path / "merged")]) == 1
    assert "nothing was scored" in capsys.readouterr().out
    assert main(["regrade", str(skips), "--no-replay"]) == 1


def test_errors_are_not_a_success(tmp_path, capsys):
    store_run(
        tmp_path / "down",
        "b",
        shard=(2, 2, "ab"),
        episode={"status": "error", "passed": False, "score": None},
    )
    assert main(["merge", "one", "down", "-o", "out"]) == 1
    assert "1 of 2 episodes ended in an error" in capsys.readouterr().out
