import json

import pytest

from tests.support.cases import blocked_case_files, write_files
from tests.support.runs import episodes_of

DIAGNOSIS = json.dumps({"causes": [{"code": "idle_in_transaction", "objects": ["public.Seats"]}]})
SCRIPT = "psql -c \"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'clerk'\"\r\n"


@pytest.mark.heavy
def test_existing_files_are_graded_and_bad_ones_are_graded_with_the_reason(pytester):
    answers = {
        "whole/diagnosis.json": "\ufeff" + DIAGNOSIS,
        "whole/solution_script.sh": SCRIPT,
        "malformed/diagnosis.json": '{"causes": [{"objects": []}]}',
        "malformed/solution_script.sh": SCRIPT,
        "noisy/solution_script.sh": r"printf '\033[2Jgone'; exit 9",
        "unreadable/diagnosis.json/inner": "",
    }
    write_files(pytester.path / "answers", answers)
    (pytester.path / "answers" / "noisy" / "diagnosis_report.md").write_bytes(b"caf\xe9")
    for name in ("whole", "malformed", "noisy", "absent", "unreadable"):
        write_files(pytester.path / "cases" / name, blocked_case_files("postgres"))
    result = pytester.runpytest_subprocess("cases", "--agent=artifacts:answers", "--tier=none")
    result.assert_outcomes(passed=1, failed=3, errors=1)
    episodes = {episode["case"]: episode for episode in episodes_of(pytester.path).values()}
    assert episodes["whole"]["score"] == 0.86
    assert episodes["malformed"]["recovered"]
    assert "diagnosis.json: causes.0.code: Field required" in episodes["malformed"]["ending"]
    assert "there is no folder" in episodes["absent"]["ending"]
    assert "diagnosis_report.md is not UTF-8" in episodes["noisy"]["ending"]
    assert episodes["unreadable"]["status"] == "error"
    assert r"exited with status 9: \x1b[2Jgone" in result.stdout.str()
