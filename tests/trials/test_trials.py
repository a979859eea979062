"""Whole submissions on the shipped cases, each with the verdict that a DBA would give it."""

import re
from pathlib import Path

import pytest
import yaml

from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.judging import Attempt, verdict_of
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.grading.diagnosis import Cause
from pytest_diagbench.grading.score import score_repair
from pytest_diagbench.grading.verdict import MIN_SCORE

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
FOLDERS = {folder.name: folder for folder in [*ROOT.glob("samples/*/*"), *ROOT.glob("incidents/*")]}
TRIALS = [trial for file in sorted(HERE.glob("*.yaml")) for trial in yaml.safe_load(file.read_bytes())]


@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial["name"])
def test_a_trial_gets_its_verdict(bench, trial):
    """`because` is what a failure must say, so that it doesn't fail for another reason."""
    case = load_case(FOLDERS[trial["case"]])
    causes = tuple(Cause(cause["code"], tuple(cause["objects"])) for cause in trial["causes"])
    submission = Submission(causes, *(trial.get(part, "") for part in ("report", "script", "workload")))
    repair = None
    if case.spec.task == "repair":
        with Episode(bench, case) as episode:
            repair = score_repair(episode.replay(submission))
        assert repair.script.status == 0, repair.script.output
    verdict = verdict_of(Attempt(case, submission, repair, {}, ()), MIN_SCORE, None, Transcript())
    print(verdict.explain())
    assert verdict.passed == trial["should_pass"]
    assert verdict.passed or re.search(trial["because"], verdict.explain())
