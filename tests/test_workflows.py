import os
import sys
from pathlib import Path

import pytest
import yaml

from pytest_diagbench.backends.install import install
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.progress import silent
from tests.support.cases import blocked_case_files, write_files
from tests.support.commands import run

pytestmark = pytest.mark.heavy

CHECKOUT = Path(__file__).parents[1]
FOR_USERS = CHECKOUT / "docs" / "examples" / "benchmark.yml"


@pytest.mark.parametrize(
    "workflow", [CHECKOUT / ".github" / "workflows" / "tests.yml", FOR_USERS], ids=["ours", "users"]
)
def test_the_workflow_passes_actionlint(workflow):
    programs = install(Cache.default(), "actionlint", ("actionlint", "shellcheck"), silent) / "bin"
    run(programs / "actionlint", f"-shellcheck={programs / 'shellcheck'}", "-pyflakes=", workflow)


def test_the_commands_of_the_users_workflow_give_junit_and_a_job_summary(tmp_path, bench):
    """With the oracle in the model's place, on a corpus of one case."""
    if not bench.backend.isolated:
        pytest.skip("this host can't run the sandbox")
    jobs = yaml.safe_load(FOR_USERS.read_text())["jobs"]
    scripts = {step.get("name"): step.get("run") for job in jobs.values() for step in job["steps"]}
    write_files(tmp_path / "samples" / "held_seat", blocked_case_files("postgres"))

    def step(name, **variables):
        env = os.environ | variables | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
        run("bash", "-ec", scripts[name].replace("=react", "=oracle"), cwd=tmp_path, env=env)

    step("Fetch the servers")
    for leg, shard in enumerate(jobs["run"]["strategy"]["matrix"]["shard"]):
        step("Run", MODEL="openai/unused", SHARD=shard, LEG=str(leg))
    step("Merge", GITHUB_STEP_SUMMARY="summary.md")
    assert r"| oracle | full | 1/1 100% \[21, 100\] |" in (tmp_path / "summary.md").read_text()
    assert len(list(tmp_path.glob("results/junit/*.xml"))) == 2
