import json
import os
import subprocess

import pytest

from pytest_diagbench import Cause
from pytest_diagbench.agents.external.artifacts import artifacts
from tests.support.cases import blocked_case_files, write_files
from tests.support.own_agents import paper_episode
from tests.support.runs import episodes_of

DIAGNOSIS = json.dumps({"causes": [{"code": "idle_in_transaction", "objects": ["public.Seats"]}]})
SCRIPT = "psql -c \"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'clerk'\"\n"


@pytest.mark.heavy
def test_existing_files_are_graded_and_bad_ones_are_graded_with_the_reason(pytester):
    answers = {
        "whole/diagnosis.json": "\ufeff" + DIAGNOSIS,
        "whole/solution_script.sh": SCRIPT,
        "whole/notes.txt": "",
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
    result.stdout.fnmatch_lines(["pass *whole *ignored as unknown in *: notes.txt"])
    assert episodes["malformed"]["recovered"]
    assert (
        "diagnosis.json's causes was left out: causes.0.code: Field required"
        in episodes["malformed"]["ending"]
    )
    assert "there is no folder" in episodes["absent"]["ending"]
    assert "diagnosis_report.md is not UTF-8" in episodes["noisy"]["ending"]
    assert episodes["unreadable"]["status"] == "error"
    assert r"exited with status 9: \x1b[2Jgone" in result.stdout.str()


def handed_in(folder):
    episode = paper_episode(folder.parent)
    return episode.agent(artifacts(folder)), episode.transcript.ending


def test_whatever_is_not_used_is_named(tmp_path):
    causes = [{"code": "deadlock", "object": ["seats"]}, {"code": "missing_index", "objects": "seats"}]
    files = {"diagnosis.json": json.dumps({"causes": causes, "script": "true"}), "solution.sh": "true"}
    folder = write_files(tmp_path / "answer", files | {".DS_Store": "", "transcript.json": "{}"})
    with (folder / "diagnosis_report.md").open("wb") as report:
        report.truncate(3 << 30)
    os.mkfifo(folder / "optimized_verified_workload.sql")
    submission, ending = handed_in(folder)
    assert submission.causes == (Cause("deadlock"), Cause("missing_index", ("seats",)))
    assert (submission.report, submission.script) == ("", "")
    assert ending.replace(str(folder), "").split("; ") == [
        "ignored as unknown in : solution.sh (did you mean solution_script.sh?)",
        "/diagnosis_report.md was left out: it has 3,072.0 MiB, and the limit is 16 MiB",
        "/optimized_verified_workload.sql is not a regular file",
        "diagnosis.json's unknown key script was ignored",
        "diagnosis.json's unknown key object (did you mean objects?) was ignored",
    ]


@pytest.mark.parametrize(
    ("script", "said"),
    [
        (b"printf %s 'a\rb\r\nc'\n", None),
        (b"cat <<'END'\ncaf\xe9a \\n \\xe9 'it' $HOME \xc3\xa9\nEND\nexit 3\n", None),
        (b"echo one\r\necho two\r\n", "Windows line ends"),
        (b"\xef\xbb\xbfecho one\necho two\n", "byte-order mark"),
    ],
    ids=["returns", "latin-1", "crlf", "bom"],
)
def test_a_script_does_what_bash_does_with_its_file_also_once_it_is_stored(tmp_path, script, said):
    (folder := tmp_path / "answer").mkdir()
    (folder / "solution_script.sh").write_bytes(script)
    submission, ending = handed_in(folder)
    (tmp_path / "stored.sh").write_bytes(submission.script.encode())
    ours, theirs = (
        subprocess.run(["bash", path], capture_output=True)
        for path in (tmp_path / "stored.sh", folder / "solution_script.sh")
    )
    assert (ours.stdout, ours.returncode) == (theirs.stdout, theirs.returncode)
    assert said in ending if said else ending is None


def test_a_script_that_bash_would_refuse_is_left_out(tmp_path):
    (folder := tmp_path / "answer").mkdir()
    (folder / "solution_script.sh").write_text("echo one\n", encoding="utf-16")
    submission, ending = handed_in(folder)
    assert (submission.script, "is binary or UTF-16" in ending) == ("", True)
