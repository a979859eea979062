"""The command lines that the release's docs print still work.

Most of the `pytest` lines name the whole corpus and a hosted model, so they run as dry runs.
"""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from tests.promises.release import EXAMPLES, command, diagbench, printed_commands, read_json
from tests.promises.scripted import model_and_judge
from tests.support.endpoint import Endpoint, HttpError

# test_examples.py runs these pages' lines.
IN_EXAMPLES = printed_commands("own-agents.md", "training.md")
# These need other machines, Docker, the coding agents, or DiagDBench's archives. test_names.py has their options.
NOT_RUN = ("--tx=", "=docker", "diagbench doctor", "=codex", "=claude-code", "diagbench import")
# Proofs are slow, so only `check -v` is run.
NOT_RUN += ("check my_cases", "check --seeds")
LINES = [
    line
    for line in dict.fromkeys(printed_commands())
    if line not in IN_EXAMPLES and not any(part in line for part in NOT_RUN)
]
NO_SERVER = ("report", "compare", "merge", "regrade", "new", "definitions")
MAKERS = ("synth", "reproduce", "revise")


def lines_of(*commands):
    return [line for line in LINES if line.split()[1] in commands]


@pytest.fixture
def project(stored, monkeypatch):
    """The current folder, with all that the lines name."""
    copies = {
        "runs/main": ["reports/branch"],
        "runs/baseline": ["reports/main"],
        "runs/oneshot": ["reports/RUN"],
        "my_cases": ["hard", "revised"],
        "imported": ["made"],
    }
    for source, targets in copies.items():
        for target in targets:
            shutil.copytree(stored / source, stored / target)
    for name in ("baseline", "judged", "main", "oneshot"):
        shutil.rmtree(stored / "runs" / name)
    shutil.copy(EXAMPLES / "mine.yaml", stored)
    shutil.copytree(Path(__file__).parents[2] / "benchmarks", stored / "benchmarks")
    (stored / "my_package").mkdir()
    shutil.copy(EXAMPLES / "runbook.py", stored / "my_package/agent.py")
    (stored / "outages.csv").write_text("title,symptom\nOutage,Every checkout hung.\n")
    (stored / "reviews").mkdir()
    (stored / "reviews/held_seats.md").write_text("Shorten the ticket.")
    monkeypatch.chdir(stored)
    return stored


@pytest.fixture
def endpoint(monkeypatch):
    """Both providers, on a loopback port."""
    with Endpoint(model_and_judge) as endpoint:
        for provider in ("OPENAI", "ANTHROPIC"):
            monkeypatch.setenv(f"{provider}_BASE_URL", endpoint.url)
        monkeypatch.setenv("OPENAI_API_KEY", "scripted")
        yield endpoint


def test_every_line_has_a_test():
    tested = lines_of(*NO_SERVER, *MAKERS, "shell", "capture", "check", "filter")
    assert {line for line in LINES if line.startswith("diagbench")} == set(tested)


@pytest.mark.parametrize("line", [line for line in LINES if line.startswith("pytest")])
def test_a_run_is_planned(line, project, endpoint, pytester, monkeypatch):
    # A corpus that loads quickly, with a case that fits each of the lines' -k and -m.
    (project / "hard").rename(project / "incidents")
    sample = project / "samples/lock_unlike_mysql"
    shutil.copytree(project / "my_cases/datasets", sample.parent / "datasets")
    (project / "incidents/held_seats").rename(sample)
    with (sample / "case.yaml").open("a") as file:
        file.write("smoke: true\nfamily: flush_wait\n")
    if "--diag-max-cost" in line:
        line += " --model=openai/scripted --diag-prices=prices.yaml"
    if "--diag-out" in line:
        shutil.rmtree(project / "reports")
    monkeypatch.chdir(project)
    if "--diag-baseline" in line:
        # The changelog's step for a baseline of an earlier scoring version, on the part that needs no server.
        result_file = project / "reports/main/evaluation_result.json"
        run = read_json(result_file)
        run["episodes"] = [episode for episode in run["episodes"] if episode["task"] == "rca"]
        result_file.write_text(json.dumps(run | {"manifest": run["manifest"] | {"planned": 1}}))
        (project / "reports/main").rename(project / "reports/old")
        assert diagbench("diagbench regrade reports/old -o reports/main") == 0
    if "=anthropic/" in line:
        monkeypatch.setenv("ANTHROPIC_API_KEY", "scripted")
    result = pytester.runpytest_inprocess(*shlex.split(line)[1:], "--diag-dry-run")
    assert result.ret == 0
    result.stdout.re_match_lines([r"episodes: [1-9]"])


def test_the_ini_settings_and_the_prices_are_read(project):
    for name in ("pytest.ini", "prices.yaml"):
        shutil.copy(EXAMPLES / name, project)
    model = "--model=openai/my-finetune --diag-base-url=http://localhost:8000/v1 --diag-prices=prices.yaml"
    plan = command(
        f"pytest my_cases/held_seats --agent=react {model} --diag-max-cost=1 --diag-dry-run", project
    )
    assert "episodes: 2, of at most 30 steps" in plan
    assert "3/12" in plan


def test_the_mapping_is_read(project):
    fields = {
        "summary": "Outage",
        "description": "Every checkout hung.",
        "labels": ["Locks"],
        "database": "Aurora",
        "kind": "Hang",
        "environment": "Live",
        "priority": {"name": "High"},
        "comment": {"comments": [{"body": "A lock was held."}]},
    }
    (project / "issues.json").write_text(json.dumps({"issues": [{"fields": fields}]}))
    sent = command(
        f"diagbench reproduce issues.json --mapping {shlex.quote(str(EXAMPLES / 'mapping.yaml'))} --dry-run -o out",
        project,
    )
    assert "Every checkout hung." in sent
    assert "A lock was held." in sent


@pytest.mark.heavy
@pytest.mark.parametrize("line", lines_of(*NO_SERVER))
def test_a_command_succeeds(line, project, endpoint):
    assert diagbench(line.replace("runs/*", "runs/shard-1 runs/shard-2")) == 0


@pytest.mark.heavy
@pytest.mark.parametrize("line", lines_of("shell", "capture", "check", "filter"))
def test_a_command_that_needs_cases_succeeds(line, project, endpoint):
    # The smallest case stands in for the user's, since a proof takes a dozen servers for a repair.
    shutil.rmtree(project / "my_cases/held_seats")
    shutil.rmtree(project / "hard")
    (project / "my_cases/frozen_desk").rename(project / "my_cases/orders_freeze")
    output = command(line, project, input="SELECT 6 * 7;")
    assert {"shell": "42", "capture": "evidence", "check": "orders_freeze", "filter": "postgres_7"}[
        line.split()[1]
    ] in output


@pytest.mark.heavy
@pytest.mark.parametrize("line", lines_of(*MAKERS))
def test_a_maker_of_cases_gets_as_far_as_the_model(line, project, endpoint):
    shutil.rmtree(project / shlex.split(line)[-1])
    endpoint.script = lambda request: HttpError(401)
    command(line, project, status=1)
    assert "submit" in endpoint.requests[0].tools
