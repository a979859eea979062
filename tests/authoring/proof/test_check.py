"""How a proof reports: a missing symptom once, and its progress while it runs."""

import math
import queue
import re

import pytest

from pytest_diagbench.authoring.proof import check
from pytest_diagbench.authoring.proof.claims import Claim
from pytest_diagbench.authoring.proof.progress import ProofProgress
from pytest_diagbench.authoring.proof.trials import Trials
from pytest_diagbench.faults.fault import SymptomAbsent
from tests.support.cases import blocked_case_files, slow_case_files, write_files
from tests.support.making import diagbench


@pytest.mark.heavy
def test_a_missing_symptom_is_said_once_with_the_figure_to_reach(tmp_path, capsys):
    too_few = {"kind": "check", "name": "rows", "sql": "SELECT 5", "max": 100}
    files = slow_case_files("postgres", fault=[{"sql": "SELECT 1"}], symptom=[{"kind": "slow"}, too_few])
    files["holdout.sql"] = files["workload.sql"].replace("= ", "= 10")
    files["case.yaml"]["traffic"] = [{"name": "typo", "sql": "SELEKT 1"}]
    files["case.yaml"]["access"] = ["readonly"]
    said = diagbench(capsys, "check", "-j2", write_files(tmp_path / "harmless", files), status=1)
    assert re.findall("not proven: (.*)", said) == [Claim.SYMPTOM, Claim.TRAFFIC]
    assert said.count("the fault doesn't show") == 1 and "10 other claims can't be tried" in said
    healthy, needed = map(int, re.search(r"against (\d+), .*it must reach (\d+)", said).groups())
    assert math.isclose((needed + 50) / (healthy + 50), 8)
    assert "rows should be out of bounds, but is 5: it must be above 100" in said


def test_a_symptom_that_one_server_lacks_fails_the_proof_and_each_trial_is_counted(
    bench, tmp_path, monkeypatch
):
    counts, add = [], ProofProgress.add

    def absent():
        raise SymptomAbsent("the fault doesn't show")

    monkeypatch.setattr(ProofProgress, "add", lambda *given: counts.append(add(*given)) or counts[-1])
    monkeypatch.setattr(Trials, "all", lambda _: {Claim.SYMPTOM: str, Claim.NO_LEAK: absent})
    (proof,) = check.check_cases(bench, [write_files(tmp_path / "seat", blocked_case_files("postgres"))], 1)
    (failed,) = (finding for finding in proof.findings if not finding.holds)
    assert failed.claim == Claim.SYMPTOM and "on some fresh servers and not on others" in failed.detail
    assert [(count.name, count.done, count.total) for count in counts] == [("seat", 2, 2)]


def test_a_long_proof_says_what_it_is_trying_even_while_nothing_moves():
    notices = queue.Queue()
    with ProofProgress(notices.put, interval=0.001) as progress:
        progress.add("waiting_its_turn", 9)
        count = progress.add("seat", 3)
        count.done = 1
        with count.trying("a claim"):
            for _ in range(2):
                assert notices.get(timeout=60).endswith(" s] seat: 1 of 3 trials done; trying: a claim")
