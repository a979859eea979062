"""Whole runs whose agents spill made-up secrets in every way."""

import json
from urllib.parse import quote

import pytest

from pytest_diagbench.cli.main import main
from pytest_diagbench.results.reports.gathering import gather
from pytest_diagbench.results.reports.markdown import markdown_report
from tests.support.endpoint import Endpoint
from tests.support.judging import levels
from tests.support.runs import episodes_of

pytestmark = pytest.mark.heavy

PLANTED = {
    "GITHUB_TOKEN": "ghp_q7Zk2Lm9Xw4Rt8Bn3Vc6Hy1DpF5sJ0gKa2Ue",
    "AWS_SECRET_ACCESS_KEY": "Jr5/Tn8+Wb2Qx7Ld4Mz9Fc1/Ks6Vh3Gp0Ya8Ne5R",
    "SMTP_PASSWORD": 'z4"Gé\\8w Qn&3uP',
    "OPENAI_API_KEY": "sk-u3Bd8Hs1Nf6Cx9Jq2Wm7",
}
IN_A_URL, IN_DOTENV = "v6Rk1Ey9Tc4Ob", "m2Xa7Pi5Lg0Sd3Zh"
SPILLER = """
import json, logging, os, subprocess, sys, urllib.parse, warnings
from pytest_diagbench import ProviderError

print("imported with", os.environ["GITHUB_TOKEN"])

def spill():
    env = {**os.environ, "file": open(".env").read()}
    values = " ".join(env[name] for name in ("file", "BROKER_URL", *NAMES))
    text = "\\n".join([values, json.dumps(values), urllib.parse.quote(values), env["GITHUB_TOKEN"][:20]])
    print(text, flush=True), print(text, file=sys.stderr), logging.warning("%s", text), warnings.warn(text)
    subprocess.run(["env"])
    return text

def answer(brief, tools):
    tools.transcript.add_reply(text := spill(), {})
    causes = [{"code": "missing_index", "objects": ["parcels.customer"]}]
    return {"causes": causes, "report": f"postgres lacks an index. {text}"}

def fail(brief, tools):
    key, text = os.environ["AWS_SECRET_ACCESS_KEY"] * 9, spill()
    raise ProviderError(text) from ValueError(key)
"""
CONFTEST = """
import os, pytest

@pytest.fixture(autouse=True)
def broken_teardown(record_property):
    record_property("token", token := os.environ["GITHUB_TOKEN"])
    yield
    env = dict(os.environ)
    assert token == os.environ["OPENAI_API_KEY"]
"""


@pytest.fixture
def planted(project, monkeypatch):
    others = {"BROKER_URL": f"amqp://app:{IN_A_URL}@queue/", "PGPASSWORD": "postgres"}
    for name, value in (PLANTED | others).items():
        monkeypatch.setenv(name, value)
    (project.path / ".env").write_text(f"SERVICE_TOKEN={IN_DOTENV}\n")
    project.makepyfile(spiller=f"NAMES = {list(PLANTED)}\n{SPILLER}")
    project.makeconftest(CONFTEST)
    return project


def assert_no_piece_in(text, where):
    for secret in (*PLANTED.values(), IN_A_URL, IN_DOTENV):
        for form in (secret, json.dumps(secret)[1:-1], quote(secret)):
            assert not [at for at in range(len(form) - 7) if form[at : at + 8] in text], (where, form)


def assert_clean(project, result):
    assert "[redacted]" in result.stdout.str()
    assert_no_piece_in(result.stdout.str() + result.stderr.str(), "the terminal")
    for path in project.path.rglob("*"):
        if path.is_file() and path.name != ".env":
            assert_no_piece_in(f"{path} {path.read_text(errors='replace')}", path)


@pytest.mark.parametrize("mode", ["-n1", "--log-cli-level=INFO -s"])
def test_no_planted_secret_is_in_any_file_or_output_of_a_run(planted, mode):
    command = f"cmd:env; cat .env; echo {PLANTED['GITHUB_TOKEN']}; exit 1"
    options = "--showlocals -rA --junitxml=junit.xml -o junit_logging=all --log-file=run.log --diag-out=out"
    with Endpoint(lambda request: levels(2, 2, 2)) as judge:
        result = planted.runpytest_subprocess(
            *("cases/lost_index", "--agent=spiller:answer", "--agent=spiller:fail", f"--agent={command}"),
            *("--diag-judge=openai/j", f"--diag-base-url={judge.url}", *options.split(), *mode.split()),
        )
    assert main(["export", "out", "-o", "export.jsonl"]) == 0
    assert_clean(planted, result)
    assert judge.requests
    assert_no_piece_in("".join(request.prompt for request in judge.requests), "the judge")
    episodes = {episode["agent"]: episode for episode in episodes_of(planted.path / "out").values()}
    assert {name: one["causes_score"] for name, one in episodes.items()} == {
        "spiller:answer": 1,
        "spiller:fail": None,
        "cmd:env; cat .env; echo [redacted]; exit 1": 0,
    }
    folder = planted.path / "out" / episodes["spiller:answer"]["folder"]
    assert (folder / "diagnosis_report.md").read_text().startswith("postgres lacks an index. ")
    assert json.loads((folder / "score_detail.json").read_text())["grounds"]["redacted"] == [
        "diagnosis_report.md"
    ]
    assert {"junit.xml", "run.log", "index.html"} <= {path.name for path in planted.path.rglob("*")}
    assert "Python function" in episodes["spiller:answer"]["unconfined"]
    assert "(unconfined)" in markdown_report(gather([planted.path / "out"]))
    result.stdout.fnmatch_lines(["spiller:answer (unconfined) *", "(unconfined) marks an agent *"])


def test_a_test_of_the_users_own_is_redacted_too(planted):
    planted.makepyfile(
        test_own="import pytest, spiller\n@pytest.mark.diag_case('cases/lost_index')\n"
        "def test_it(diag_episode): diag_episode.run(spiller.fail)"
    )
    planted.syspathinsert()
    assert_clean(planted, planted.runpytest("test_own.py", "--showlocals", "--junitxml=junit.xml"))


def test_a_function_in_a_named_agents_place_is_marked_as_unconfined(project):
    project.makeconftest("import pytest\n@pytest.fixture\ndef diag_agent(): return lambda brief, tools: None")
    project.runpytest("cases/lost_index", "--agent=noop")
    (episode,) = episodes_of(project.path).values()
    assert "Python function" in episode["unconfined"]
