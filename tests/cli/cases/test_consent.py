"""Nothing of a user's goes to another host unasked. No job runs here, so nothing can be sent whatever happens."""

import json
import os
import sys
from types import SimpleNamespace

import pytest

from pytest_diagbench.authoring.synthesis.base_database import BaseDatabase
from pytest_diagbench.authoring.synthesis.batch import Batch
from pytest_diagbench.cli.cases import batch_options
from tests.support.making import diagbench

ELSEWHERE = "--base-url=http://models.invalid/v1"
REPRODUCE = ("reproduce", "outages.json", "--engine=postgres", "-o", "made", "--model=openai/a")


@pytest.fixture(autouse=True)
def started(tmp_path, monkeypatch):
    """The names of the jobs that would have run."""
    names = []
    monkeypatch.setattr(Batch, "run", lambda self, jobs: names.extend(job.name for job in jobs) or ())
    backend = SimpleNamespace(name="local", isolated=True)
    monkeypatch.setattr(batch_options, "choose_backend", lambda *args, **options: backend)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "outages.json").write_text(json.dumps([{"symptom": "Ana Li rang from +1 415 555 0132."}]))
    return names


@pytest.mark.parametrize(
    ("options", "env", "destination"),
    [
        ([ELSEWHERE], {}, "models.invalid"),
        (["--base-url=http://127.0.0.1.invalid/v1"], {}, "127.0.0.1.invalid"),
        ([], {"OPENAI_API_KEY": "made-up"}, "the provider of openai/a"),
        ([], {"OPENAI_BASE_URL": "http://models.invalid/v1"}, "models.invalid"),
        (
            ["--base-url=http://localhost:1/v1"],
            {"http_proxy": "proxy.invalid:3128"},
            "the proxy proxy.invalid",
        ),
    ],
)
def test_with_no_terminal_it_is_refused(capsys, monkeypatch, started, options, env, destination):
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    output = diagbench(capsys, *REPRODUCE, *options, status=2)
    assert f"nothing was sent: the records would go to {destination}," in output
    assert "--yes" in output and not started


@pytest.mark.parametrize(
    "options",
    [
        [ELSEWHERE, "--yes"],
        *([f"--base-url=http://{host}:1/v1"] for host in ("localhost", "127.0.0.1", "[::1]")),
    ],
)
def test_the_flag_or_loopback_needs_no_question(capsys, started, options):
    diagbench(capsys, *REPRODUCE, *options)
    assert len(started) == 1


@pytest.mark.parametrize(("answer", "status"), [("y", 0), ("", 2), ("no", 2)])
def test_a_user_sees_all_that_would_go_and_decides(capsys, monkeypatch, started, answer, status):
    dry_run, asked = diagbench(capsys, *REPRODUCE, "--dry-run"), []

    def ask(question):
        asked.append((capsys.readouterr().out, question, list(started)))
        return answer

    monkeypatch.setattr("builtins.input", ask)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    diagbench(capsys, *REPRODUCE, ELSEWHERE, status=status)
    ((shown, question, before),) = asked
    assert shown.strip() == dry_run.strip() and "Ana Li rang from <PHONE_1>." in shown
    assert "models.invalid" in question and not before
    assert len(started) == (answer == "y")


def test_a_dump_for_synth_is_held_back_too(capsys, monkeypatch, tmp_path, started):
    monkeypatch.setattr(BaseDatabase, "describe", lambda self, bench: "people (name text)")
    (tmp_path / "dump.sql").write_text("CREATE TABLE people (name text);")
    synth = ("synth", "concurrency", "--engine=postgres", "-o", "made", "--model=openai/a", ELSEWHERE)
    assert "the rows of dump.sql would go" in diagbench(capsys, *synth, "--schema=dump.sql", status=2)
    assert not started
    diagbench(capsys, *synth, "--schema=dump.sql", "--yes")
    diagbench(capsys, *synth, "--dataset=shop")
    assert len(started) == 2
