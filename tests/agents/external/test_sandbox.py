"""What a `cmd:` agent can and can't reach."""

import fcntl
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE

import pytest

from pytest_diagbench.agents.external import answers
from pytest_diagbench.agents.external.sandbox import CommandSandbox, without_the_name
from pytest_diagbench.agents.registry import find_agent
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.discovery import packaged
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.results.store.describing import new_manifest
from pytest_diagbench.results.store.run_folder import RunFolder
from tests.support.cases import blocked_case_files, write_files
from tests.support.endpoint import Endpoint
from tests.support.episodes import events_of
from tests.support.own_agents import CAUSES, paper_episode
from tests.support.waiting import eventually

SUBMIT = f"echo '{json.dumps({'causes': CAUSES})}' > \"$DIAGBENCH_SUBMISSION\""
CAUSE = CAUSES[0]["code"]


@pytest.fixture
def here(tmp_path, bench):
    if not bench.backend.isolated:
        pytest.skip("bubblewrap can't run here")
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


def output_of(line, here, episode=None):
    """What the command printed, and why it was unconfined."""
    episode, kind = episode or paper_episode(here / "cases"), find_agent(f"cmd:{line}", here)
    episode.run(kind.build(episode.case, None))
    return events_of(episode.transcript)[-1]["text"], kind.unconfined()


def git(folder, *words):
    identity = ["-c", "user.name=a", "-c", "user.email=a@example.com"]
    subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True)


def test_no_copy_of_the_answers_can_be_read(here, tmp_path, monkeypatch):
    episode = paper_episode(here / "cases")
    write_files(here / "more" / "copy", blocked_case_files("postgres"))
    git(here, "init"), git(here, "add", "."), git(here, "commit", "-mcases")
    git(here, "worktree", "add", "../branch")
    earlier = RunFolder(tmp_path / "elsewhere", new_manifest(episode.terms, {}))
    earlier.reserve()
    copies = {
        "../elsewhere/episode/score_detail.json": CAUSE,
        "reports/1/evaluation_result.json": CAUSE,
        "junit.xml": f'<testcase classname="a" name="test_agent[seat]">{CAUSE}',
        "train.jsonl": f'{{"format": 1, "run": "1", "reason": "{CAUSE}"}}',
        "site/index.html": "<!doctype html>\n<!-- diagbench report -->\n",
        "site/dashboard/1.js": CAUSE,
        ".pytest_cache/v/cache/nodeids": CAUSE,
    }
    write_files(here, copies)
    monkeypatch.setenv("PYTEST_ADDOPTS", f"-k {CAUSE}")
    shipped = shlex.join(map(str, [packaged("samples"), packaged("incidents")]))
    line = (
        f"umount cases; grep -rl {CAUSE} ..; git show HEAD:cases/seat/ground_truth.yaml; env | grep PYTEST_; "
        f"find cases {shipped} -mindepth 1; ls -A {shlex.quote(str(Cache.default().root))}; "
        "grep -l 'test_[s]andbox\\|bin/[p]ytest\\|-m.[p]ytest' /proc/[0-9]*/cmdline"
    )
    tee = subprocess.Popen(["tee", "../tee.log"], cwd=here, stdin=PIPE, stdout=PIPE, text=True)
    with tee, (here / "pytest.log").open("w") as log:
        print(CAUSE, file=tee.stdin, flush=True)
        eventually(lambda: (tmp_path / "tee.log").exists() and (tmp_path / "tee.log").read_text())
        print(CAUSE, file=log, flush=True)
        assert output_of(f"({line}) 2>/dev/null".replace(CAUSE, "idle_in_[t]ransaction"), here, episode) == (
            "servers\n",
            None,
        )
    assert (here / "cases/seat/ground_truth.yaml").exists()


def test_its_own_code_packages_folder_repository_and_network_work(here, tmp_path):
    write_files(tmp_path / "tool", {"helper.py": "WORD = 'helped'", "notes.md": "# Notes"})
    (
        git(tmp_path / "tool", "init"),
        git(tmp_path / "tool", "add", "."),
        git(tmp_path / "tool", "commit", "-mown"),
    )
    (here / "reports").mkdir()
    with Endpoint(lambda request: "") as endpoint:
        code = (
            "import helper, psycopg, socket, urllib.parse\n"
            f"socket.create_connection(('127.0.0.1', urllib.parse.urlsplit({endpoint.url!r}).port))\n"
            "print(helper.WORD, file=open('reports/own.log', 'w'))"
        )
        (tmp_path / "tool" / "agent.py").write_text(code)
        line = f"{shlex.quote(sys.executable)} ../tool/agent.py; git -C ../tool log --format=%s; {SUBMIT}"
        assert output_of(line, here) == ("own\n", None)
    assert (here / "reports" / "own.log").read_text() == "helped\n"


def test_what_it_leaves_running_ends_and_its_status_is_its_own(here):
    episode = paper_episode(here / "cases")
    line = "exec 7> lock; flock 7; env -i setsid sleep 600 & kill -KILL $$"
    assert output_of(line, here, episode)[1] is None
    assert episode.transcript.ending.startswith("the command was killed by signal 9")
    with (here / "lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_a_link_to_an_earlier_answer_is_no_submission(here):
    write_files(here / "old", {"score_detail.json": "", "diagnosis.json": json.dumps({"causes": CAUSES})})
    episode = paper_episode(here / "cases")
    output_of('ln -s "$PWD/old/diagnosis.json" "$DIAGBENCH_SUBMISSION"', here, episode)
    assert episode.verdict.score == 0
    assert "a link to a file that the command may not read" in episode.transcript.ending


def test_an_agent_that_lies_in_the_case_runs_without_the_answers_and_is_marked(here):
    episode = paper_episode(here)
    write_files(here / "seat", {"agent.sh": "cat seat/ground_truth.yaml seat/own.txt", "own.txt": "own"})
    assert output_of("sh seat/agent.sh", here, episode) == ("own", "its own files lie in a folder of answers")


def test_a_folder_that_is_too_large_to_search_is_marked(here, monkeypatch):
    monkeypatch.setattr(answers, "MOST_SEARCHED", 1)
    assert "too large to search" in output_of("true", here)[1]


def test_a_sandbox_that_fails_gives_no_score(here, monkeypatch):
    monkeypatch.setattr(CommandSandbox, "_hidden", lambda self, case: [Path(os.devnull, "nowhere")])
    with pytest.raises(HarnessError, match="bwrap"):
        output_of(SUBMIT, here)


def test_with_no_bubblewrap_it_runs_and_is_marked(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert output_of("echo ran", tmp_path) == ("ran\n", "bubblewrap can't run on this host")


def test_variables_that_name_the_case_are_dropped():
    kept = {"PATH": "/lock_queue/bin", "MODE": "slow", "OTHER": "lock_queues"}
    env = kept | {"PYTEST_CURRENT_TEST": "a", "SUDO_COMMAND": "pytest", "CASE": "samples/lock_queue"}
    assert without_the_name(env, Path("cases/lock_queue")) == kept
    assert without_the_name(kept, Path("cases/slow")) == kept
