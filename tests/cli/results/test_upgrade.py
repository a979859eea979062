"""Bringing the runs of scoring version 1 up to date, as the changelog says."""

import json
import shutil
from pathlib import Path

import pytest

from pytest_diagbench.cli.main import main
from pytest_diagbench.grading.verdict import SCORING_VERSION
from tests.promises.release import RELEASE, command
from tests.support.runs import episodes_of, read_run

CAREFUL = "my_cases --agent=oncall:careful --tier=partial"


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASE / "stored", tmp_path / "stored"))
    return Path.cwd()


def version_of(folder):
    return read_run(Path(folder))["manifest"]["scoring_version"]


@pytest.mark.heavy
def test_an_old_run_gates_nothing_and_is_not_resumed_until_it_is_regraded_with_its_cases(
    stored, bench, pytester, monkeypatch
):
    if not bench.backend.isolated:
        pytest.skip("a stored script is replayed only in a sandbox")
    monkeypatch.chdir(stored)
    for option in ("--diag-baseline=runs/baseline", "--diag-resume --diag-out=runs/baseline"):
        refused = pytester.runpytest_inprocess(*f"{CAREFUL} {option} --diag-dry-run".split())
        assert refused.ret == pytest.ExitCode.USAGE_ERROR
        refused.stderr.fnmatch_lines(["*scoring version is 1*diagbench regrade*"])

    shutil.copytree("my_cases", "../as_they_were")
    case = Path("my_cases/held_seats/case.yaml")
    case.write_text(case.read_text().replace("Nobody", "No one"))
    assert main(["regrade", "runs/main", "-o", "refused"]) == 1
    assert (
        "give --cases the case as it was"
        in episodes_of(Path("refused"))["held_seats-oncall:careful-partial"]["reason"]
    )
    assert main(["regrade", "refused", "-o", "new", "--cases=../as_they_were"]) == 0
    scores = {name: episode["score"] for name, episode in episodes_of(Path("new")).items() if "seats" in name}
    assert (version_of("new"), list(scores.values())) == (SCORING_VERSION, [0.86, 0, 0])
    assert (
        "inspected under scoring version 1"
        in next(Path("new").glob("held_seats*/score_detail.json")).read_text()
    )
    command(f"pytest {CAREFUL} --diag-baseline=new --diag-dry-run", stored)


def test_a_diagnosis_is_brought_up_to_date_and_a_live_repair_beside_it_is_refused(capsys):
    result = Path("runs/baseline/evaluation_result.json")
    (detail,) = Path("runs/baseline").glob("held_seats*/score_detail.json")
    for path in (result, detail):
        path.write_text(path.read_text().replace('"replay"', '"live"'))
    assert main(["regrade", "runs/baseline", "-o", "new"]) == 1
    assert "1 of 2 episodes had no script" in capsys.readouterr().out
    diagnosis, repair = episodes_of(Path("new")).values()
    assert (version_of("new"), diagnosis["score"], repair["score"]) == (SCORING_VERSION, 0.8, None)
    assert "graded on the live server. Run it again" in repair["reason"]


def test_a_run_whose_repairs_are_all_carried_over_keeps_its_version_and_says_so(capsys):
    assert main(["regrade", "runs/main", "-o", "new", "--no-replay"]) == 0
    assert "NOT UP TO DATE" in capsys.readouterr().out
    assert version_of("new") == 1
    main(["export", "new"])
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["reward"] == 0.24
