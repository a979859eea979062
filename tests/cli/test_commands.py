import subprocess
import sys

import pytest

from pytest_diagbench.cli.main import main
from tests.support.cases import ENGINES, blocked_case_files, write_files


@pytest.fixture
def diagbench(tmp_path):
    command = [sys.executable, "-m", "pytest_diagbench"]
    return lambda *arguments, typed="": subprocess.run(
        [*command, *arguments], cwd=tmp_path, input=typed, capture_output=True, text=True
    )


def test_list_shows_the_good_cases_and_names_the_bad(tmp_path, capsys):
    write_files(tmp_path / "a_typo", blocked_case_files("postgres", tiket="x"))
    write_files(tmp_path / "held_seat", blocked_case_files("postgres"))
    assert main(["list", str(tmp_path)]) == 1
    out, err = capsys.readouterr()
    assert " ".join(out.splitlines()[1].split()) == "held_seat postgres repair concurrency single blocked"
    assert "a_typo/case.yaml" in err
    assert main(["list"]) == 0
    assert "ddl_lock_queue" in capsys.readouterr().out


@pytest.mark.heavy
@pytest.mark.parametrize("engine", ENGINES)
def test_shell_gives_a_prompt_on_the_broken_server(diagbench, tmp_path, engine):
    write_files(tmp_path / "seat", blocked_case_files(engine))
    sessions = {"postgres": "SELECT usename FROM pg_stat_activity;", "mysql": "SHOW PROCESSLIST;"}[engine]
    run = diagbench("shell", "seat", typed=sessions)
    assert run.returncode == 0
    assert "Booking a seat hangs." in run.stderr
    assert "clerk" in run.stdout


@pytest.mark.heavy
def test_shell_can_leave_the_fault_out_and_says_when_the_server_is_down(diagbench, tmp_path):
    write_files(tmp_path / "seat", blocked_case_files("postgres", fault=[{"shell": "stop-server"}]))
    assert (
        " app\n" in diagbench("shell", "seat", "--healthy", "--as=app", typed="SELECT current_user;").stdout
    )
    assert "the server is not running" in diagbench("shell", "seat").stderr


def test_doctor_fails_with_the_remedy_when_nothing_can_run(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DIAGBENCH_CACHE", str(tmp_path / "file"))
    monkeypatch.chdir(tmp_path)
    assert main(["doctor"]) == 1
    said = capsys.readouterr().out
    assert "Set DIAGBENCH_CACHE" in said
    assert "set OPENAI_API_KEY or ANTHROPIC_API_KEY" in said


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["check", "nowhere"], "nowhere is neither"), (["check", "-j0"], "--jobs must be")],
)
def test_bad_arguments_get_one_line(capsys, arguments, message):
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
