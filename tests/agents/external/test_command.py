"""`cmd:COMMAND`."""

import json
import shlex
import socketserver
import subprocess
import sys
import threading
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest

from pytest_diagbench import AccountError, Model, ProviderError
from pytest_diagbench.agents.external.output_limit import KEPT
from pytest_diagbench.agents.registry import find_agent
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.telemetry.cache import Capture
from pytest_diagbench.errors import HarnessError, UsageError
from pytest_diagbench.servers.agent_port import AgentPort
from tests.support.cases import ENGINES, blocked_case_files, make_case
from tests.support.episodes import episode_on, events_of
from tests.support.own_agents import CAUSES, is_gone, live_episode, paper_episode, pids_in, use_up_the_time
from tests.support.waiting import eventually

ANSWER = json.dumps({"causes": CAUSES})
SUBMIT = f"echo '{ANSWER}' > \"$DIAGBENCH_SUBMISSION\""
# One each that is known only by its session, by its variable and by its parent.
BREED = (
    "(env -i sleep 600 & echo $! > orphan); (setsid sleep 600 & echo $! > daemon); env -i setsid sleep 600 & "
    "echo $$ $! $(cat orphan daemon) > pids"
)
REPAIR = f"""
import json, os, sys
to = json.load(sys.stdin)["database"]
if to["url"].startswith("mysql"):
    import pymysql
    cursor = pymysql.connect(host=to["host"], port=to["port"], user=to["user"], password=to["password"], database=to["name"]).cursor()
    cursor.execute("SELECT id FROM performance_schema.processlist WHERE user = 'clerk'")
    cursor.execute("KILL %s", cursor.fetchone())
else:
    import psycopg
    cursor = psycopg.connect(os.environ["DATABASE_URL"]).cursor()
    cursor.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'clerk'")
cursor.execute("DELETE FROM seats")
open(os.environ["DIAGBENCH_SUBMISSION"], "w").write({ANSWER!r})
print(os.getpid(), file=open("pids", "w"), flush=True)
cursor.execute("SELECT sleep(600)" if to["url"].startswith("mysql") else "SELECT pg_sleep(600)")
"""


@pytest.fixture
def episode(tmp_path):
    return paper_episode(tmp_path)


@pytest.fixture
def agent(tmp_path):
    return lambda line, model=None: find_agent(f"cmd:{line}", tmp_path).build(None, model)


def test_the_notes_of_a_case_are_in_a_folder_of_the_telemetry(agent, tmp_path):
    case = make_case(tmp_path / "seat", blocked_case_files("postgres") | {"ops/desks.md": "Two desks."})
    episode = episode_on(None, Capture(case, {"ops/desks.md": "Two desks."}), Terms("partial", "rca"))
    episode.run(agent(f'cat "$DIAGBENCH_TELEMETRY/ops/desks.md"; {SUBMIT}'))
    assert events_of(episode.transcript)[-1]["text"] == "Two desks."


@pytest.fixture
def _unconfined(monkeypatch):
    """For tests that go by process ids, which in the sandbox are not the host's."""
    monkeypatch.setenv("DIAGBENCH_UNCONFINED", "1")


def once_it_has_begun(folder, act):
    threading.Thread(
        target=lambda: eventually(lambda: pids_in(folder / "pids")) and act(), daemon=True
    ).start()


def test_a_command_gets_the_brief_and_its_model_and_nothing_that_is_not_its_own(
    episode, agent, tmp_path, monkeypatch
):
    for name in ("DATABASE_URL", "PGHOST", "MYSQL_HOST", "JUDGE_API_KEY", "OURS"):
        monkeypatch.setenv(name, "inherited")
    model = Model("anthropic", "b", "http://models.invalid/v1", "key-from-a-dotenv-file")
    line = f'cat > brief.json; env > env.txt; cat "$DIAGBENCH_TELEMETRY/server.log"; {SUBMIT}'
    assert episode.run(agent(line, model)).score == 1
    assert episode.transcript.ending is None
    assert events_of(episode.transcript)[-1]["text"] == "a line of evidence\n"
    brief = json.loads((tmp_path / "brief.json").read_text())
    assert (brief["format"], brief["task"], brief["database"]) == (1, "rca", None)
    relay = brief["model"].pop("base_url")
    assert (brief["model"], relay[:17]) == ({"provider": "anthropic", "name": "b"}, "http://127.0.0.1:")
    assert brief["prompt"] == episode.files()["prompt.md"]
    assert brief["telemetry"] == {"server.log": "a line of evidence\n"}
    env = (tmp_path / "env.txt").read_text().splitlines()
    assert [line for line in env if line.endswith("=inherited") or "CURRENT_TEST" in line] == [
        "OURS=inherited"
    ]
    assert {
        "DIAGBENCH_MODEL=anthropic/b",
        f"ANTHROPIC_BASE_URL={relay}",
    } <= set(env)
    (key,) = [line for line in env if line.startswith("ANTHROPIC_API_KEY=")]
    assert model.api_key not in key


@pytest.mark.parametrize("engine", ENGINES)
def test_a_command_that_hangs_in_a_transaction_is_graded_on_what_it_committed(bench, agent, tmp_path, engine):
    (tmp_path / "repair.py").write_text(REPAIR)
    with live_episode(bench, tmp_path, engine, seconds=120) as (episode, _):
        once_it_has_begun(tmp_path, lambda: use_up_the_time(episode.tools))
        verdict = episode.run(agent(f"{shlex.quote(sys.executable)} repair.py"))
    assert verdict.passed, (verdict.explain(), events_of(episode.transcript))
    assert episode.transcript.ending == "out of time, and was stopped"


@pytest.mark.usefixtures("_unconfined")
def test_a_command_that_hangs_is_killed_with_its_children(episode, agent, tmp_path):
    once_it_has_begun(tmp_path, lambda: use_up_the_time(episode.tools))
    assert episode.run(agent(f"trap '' TERM; {SUBMIT}; {BREED}; exec >&- 2>&-; wait")).score == 1
    assert episode.transcript.ending == "out of time, and was stopped"
    assert list(map(is_gone, pids_in(tmp_path / "pids"))) == [True] * 4


@pytest.mark.usefixtures("_unconfined")
def test_what_a_command_leaves_running_is_killed_and_not_waited_for(episode, agent, tmp_path):
    assert episode.run(agent(f"{SUBMIT}; sleep 600 & echo $! > pids")).score == 1
    assert list(map(is_gone, pids_in(tmp_path / "pids"))) == [True]


def test_a_halt_stops_a_command_and_gives_no_score(episode, agent, tmp_path):
    once_it_has_begun(tmp_path, lambda: episode.tools.budget.halt(HarnessError("the dollars are spent")))
    with pytest.raises(HarnessError, match="dollars are spent"):
        episode.run(agent("echo $$ > pids; sleep 600"))


def test_a_halt_that_its_own_usage_causes_leaves_the_score(episode, agent, tmp_path):
    episode.transcript.on_reply = lambda event: episode.tools.budget.halt(HarnessError("spent"))
    (tmp_path / "answer").write_text(json.dumps({"causes": CAUSES, "usage": {"dollars": 9}}))
    assert episode.run(agent('cp answer "$DIAGBENCH_SUBMISSION"')).score == 1


@pytest.mark.usefixtures("_unconfined")
def test_an_agents_processes_end_when_ours_is_killed(tmp_path):
    (tmp_path / "breeder.py").write_text(
        "import subprocess\ndef run(brief, tools): subprocess.run('sleep 600 & echo $$ $! > function; wait', shell=True)"
    )
    harness = (
        "import pathlib, sys, threading\n"
        "from pytest_diagbench.agents.registry import find_agent\n"
        "from tests.support.own_agents import paper_episode\n"
        "from tests.support.waiting import eventually\n"
        "here = pathlib.Path.cwd()\n"
        "run = lambda name: paper_episode(here).run(find_agent(name, here).build(None, None))\n"
        "threading.Thread(target=run, args=[sys.argv[1]]).start()\n"
        "eventually((here / 'pids').exists)\n"
        "run('breeder:run')\n"
    )
    root = str(Path(__file__).parents[3])
    command = [
        sys.executable,
        "-c",
        f"import sys; sys.path.append({root!r})\n{harness}",
        f"cmd:{BREED}; wait",
    ]
    with subprocess.Popen(command, cwd=tmp_path) as process:
        try:
            pids = [
                pid for name in ("pids", "function") for pid in eventually(partial(pids_in, tmp_path / name))
            ]
            assert list(map(is_gone, pids)) == [False] * 6
        finally:
            process.kill()
    eventually(lambda: all(map(is_gone, pids)))


def test_a_flood_is_stopped_and_its_ends_are_kept(episode, agent):
    assert episode.run(agent(f"{SUBMIT}; echo first; yes flood")).score == 1
    assert episode.transcript.ending == "flooded its output, and was stopped"
    output = events_of(episode.transcript)[-1]["text"]
    assert output.startswith("first\nflood")
    assert "bytes left out" in output
    assert len(output) < KEPT + 100


@pytest.mark.parametrize(
    ("line", "score", "ending"),
    [
        (f"{SUBMIT}; echo broken >&2; exit 3", 1, "the command exited with status 3: broken"),
        (f"{SUBMIT}; no-such-program", 1, "the command exited with status 127"),
        ("kill -KILL $$", 0, "the command was killed by signal 9; the submission was not written"),
        ("true", 0, "the submission was not written to $DIAGBENCH_SUBMISSION"),
        ('echo "{" > "$DIAGBENCH_SUBMISSION"', 0, "the submission is not valid JSON"),
        (r"""printf 'caf\351' > "$DIAGBENCH_SUBMISSION" """, 0, "the submission is not UTF-8 text"),
        ('mkfifo "$DIAGBENCH_SUBMISSION"', 0, "the submission is not a regular file"),
        ('truncate -s 17M "$DIAGBENCH_SUBMISSION"', 0, "the submission is larger than 16 MB"),
    ],
    ids=range(8),
)
def test_a_commands_failure_is_graded_with_the_reason(episode, agent, line, score, ending):
    assert episode.run(agent(line)).score == score
    assert episode.transcript.ending.startswith(ending)


@pytest.mark.parametrize(
    ("key", "error"), [("provider_error", ProviderError), ("account_error", AccountError)]
)
def test_a_command_can_say_that_its_provider_failed(episode, agent, key, error):
    with pytest.raises(ProviderError, match="no luck") as raised:
        episode.run(agent(f"""echo '{{"{key}": "no luck"}}' > "$DIAGBENCH_SUBMISSION"; exit 1"""))
    assert raised.type is error


@pytest.mark.parametrize("line", ["cd . && no-such-program", "A=1 no-such-program"])
def test_a_program_that_only_the_shell_finds_missing_is_an_error(episode, agent, line):
    with pytest.raises(UsageError, match=r"a program is missing or can't be run: .*no-such-program"):
        episode.run(agent(line))


def test_a_command_that_our_fault_keeps_from_the_server_gets_no_score(bench, agent, tmp_path, monkeypatch):
    def gone(port):
        raise HarnessError("the server's container is gone")

    monkeypatch.setattr(AgentPort, "_dial", gone)
    line = shlex.join([sys.executable, "-c", "import psycopg; psycopg.connect()"])
    with (
        live_episode(bench, tmp_path) as (episode, _),
        pytest.raises(HarnessError, match="container is gone"),
    ):
        episode.run(agent(line))


def test_a_command_that_has_touched_the_server_is_graded_whatever_its_status(bench, agent, tmp_path):
    code = "import psycopg; psycopg.connect(autocommit=True).execute('DELETE FROM seats WHERE id = 3')"
    with live_episode(bench, tmp_path) as (episode, _):
        verdict = episode.run(agent(f"{shlex.join([sys.executable, '-c', code])}; no-such-program"))
    assert [damage.kind for damage in verdict.repair.damage] == ["rows"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (" ", "names no command"),
        ("echo 'open", "the shell can't read this"),
        ("no-such-program --name 'a b'", "there is no command no-such-program on the PATH"),
        ("./absent", "there is no file"),
        ("./plain.sh", "is not executable; run chmod"),
        ("plain.sh", "write ./plain.sh"),
        ("bash absent.sh", "there is no file"),
        ('bash "my agnet.sh"', "there is no file .*my agnet.sh"),
        ('A=1 bash ~/no-such-agent.sh "$A"', "there is no file"),
    ],
)
def test_a_command_that_cannot_run_is_refused_at_once(tmp_path, line, message):
    (tmp_path / "plain.sh").touch()
    with pytest.raises(UsageError, match=message):
        find_agent(f"cmd:{line}", tmp_path)


@pytest.mark.parametrize(
    "line",
    [
        "./my\\ agent",
        "PATH=. 'my agent'",
        "(./my*)",
        "sh -c './my*'",
        "sh 'my agent'",
        "f() { ./my*; }; f",
        "sh my$(: \\')' agent'",
    ],
)
def test_a_relative_command_is_found_from_where_pytest_began(episode, agent, tmp_path, line):
    (tmp_path / "my agent").write_text(f"#!/bin/sh\n{SUBMIT}\n")
    (tmp_path / "my agent").chmod(0o755)
    assert episode.run(agent(line)).score == 1


@pytest.mark.parametrize(
    ("owner", "name", "error", "message"),
    [
        (subprocess, "Popen", OSError("no more processes"), "could not run the agent's command"),
        (socketserver.TCPServer, "server_bind", OSError("no more ports"), "could not open a port"),
    ],
    ids=["process", "port"],
)
def test_a_host_that_has_run_out_gives_no_score(
    bench, agent, tmp_path, monkeypatch, owner, name, error, message
):
    built = agent("true")
    with live_episode(bench, tmp_path) as (episode, _), monkeypatch.context() as patch:
        patch.setattr(owner, name, Mock(side_effect=error))
        with pytest.raises(HarnessError, match=message):
            episode.run(built)
