"""Plays on real servers."""

import json
import os
import re
import shlex
import shutil
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from pytest_diagbench.cli.main import main
from tests.support.cases import blocked_case_files, write_files
from tests.support.coding_agents import KEY
from tests.support.commands import DIAGBENCH, run
from tests.support.manual import DOCS, blocks_of
from tests.support.runs import episodes_of, read_run
from tests.support.waiting import eventually

pytestmark = pytest.mark.heavy

CAUSE = ("--cause", "idle_in_transaction", "seats", "clerk")
FIX = blocked_case_files("postgres")["fixes/end_the_session.sql"]
NAMES = ("held_seat", "kept_seat", "lost_seat")


@pytest.fixture
def series(project):
    for name in NAMES[1:]:
        write_files(project / "cases" / name, blocked_case_files("postgres"))


def are_gone(processes):
    def is_gone(process):
        with suppress(psutil.NoSuchProcess):
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(is_gone, processes))


def test_an_episode_is_played_a_command_at_a_time_and_stored_as_a_run(
    play, project, hosts, monkeypatch, capsys
):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    began = play("start", "cases/held_seat", "-o", "out", "--name=dana", "--label=v2", "--max-steps=7")
    assert "Booking a seat hangs." in began.out
    assert play("brief").out == began.out
    (host,) = hosts()
    server = host.children(recursive=True)

    assert (
        "clerk"
        in run(*DIAGBENCH, "play", "sql", input="SELECT usename FROM pg_stat_activity", cwd="/").stdout
    )
    play("sql", "BEGIN; CREATE TEMP TABLE mine AS SELECT current_user", "--as=app", "--connection=one")
    assert "app" in play("sql", "TABLE mine; ROLLBACK", "--connection=one").out
    assert "does not exist" in play("sql", "TABLE nothing", status=1).out
    assert "a\tb\\x1b[2J\n" in play("shell", r"printf 'a\tb\033[2J'; exit 3", status=1).out
    assert "seats" in play("search_telemetry", "seats").out
    assert "submit" in [tool["name"] for tool in json.loads(play("tools").out)]
    assert "under way: end it" in play("next", status=2).err
    assert "did you mean idle_in_transaction" in play("submit", "--cause", "idle_transaction", status=2).err
    assert "causes: Field required" in play("submit", "--report=r", status=2).err
    status = play("status", "--json").data
    assert (status["state"], status["case"], status["steps_left"]) == ("playing", "held_seat", 1)
    assert "0 steps" in play("call", "shell", '{"command": "true"}').err
    assert "out of steps" in play("run_workload", status=1).out

    (project / "fix.sql").write_text(FIX)
    verdict = play("submit", *CAUSE, "--script-file=fix.sql", "--report=-", typed=KEY.encode()).out
    assert "held_seat: PASSED" in verdict
    assert play("status").out == verdict
    assert "is over" in play("sql", "SELECT 1", status=3).err
    eventually(lambda: are_gone([host, *server]))

    (episode,) = episodes_of(project / "out").values()
    assert [episode[key] for key in ("agent", "steps", "graded_on", "ending", "cost")] == [
        "dana",
        7,
        "replay",
        None,
        None,
    ]
    assert episode["unconfined"]
    assert (episode["label"], read_run(project / "out")["manifest"]["options"]["labels"]) == ("v2", ["v2"])
    rerun = json.loads((project / "out" / episode["folder"] / "score_detail.json").read_text())["rerun"]
    assert " ".join(rerun) == "diagbench play start cases/held_seat --name=dana --label=v2 --max-steps=7"
    assert not any(KEY in path.read_text() for path in project.glob("out/**/*.*") if path.is_file())
    for command in ("regrade out -o again --no-replay", "compare out again", "report out --format csv"):
        assert main(command.split()) == 0
    capsys.readouterr()
    assert main(["export", "out"]) == 0
    messages = json.loads(capsys.readouterr().out)["messages"]
    calls = [call["function"]["name"] for message in messages for call in message.get("tool_calls", ())]
    assert calls[:5] == ["sql", "sql", "sql", "sql", "shell"]


def test_a_blind_series_shows_nothing_until_its_end_beside_another_play(play, project, series, hosts):
    def assert_blind():
        home = Path(os.environ["XDG_STATE_HOME"])
        files = [*home.rglob("*"), *project.glob("blind/**/*")]
        shown = [play.seen, *(str(path.relative_to(project.parent)) for path in files)]
        shown += [path.read_bytes().decode("latin-1") for path in files if path.is_file()]
        for process in (host, *host.children(recursive=True)):
            with suppress(psutil.Error):
                shown += [*process.cmdline(), *(file.path for file in process.open_files())]
        assert not re.findall("|".join([*NAMES, "PASSED", "FAILED", "A desk left"]), "\n".join(shown))
        assert read_run(project / "blind")["episodes"] == []

    began = play("start", "cases", "-o", "blind", "--tier=none")
    blind = ("-p", re.search(r"play -p (\w+) sql", began.out)[1])
    (host,) = hosts()
    play("start", "cases/held_seat", "-o", "other", "--task=rca")
    play.seen = began.out + began.err
    assert "several plays" in play("sql", "SELECT 1", status=2).err

    play("run_workload", *blind)
    play(*blind, "sql", FIX)
    passing = play("submit", *blind, *CAUSE).out
    assert "Begin the next" in play("submit", *blind, *CAUSE, status=3).err
    assert play("status", *blind, "--json").data["finished"] == 1
    assert "episode 2 of 3" in play("next", *blind).out
    failing = play("submit", *blind, *CAUSE).out
    assert passing.replace("Episode 1", "Episode 2") == failing
    play("next", *blind)
    play("status", *blind)
    assert_blind()

    assert "FAILED" in play("submit", "-p", "other", "--cause", "missing_index", status=1).out
    results = play("give-up", *blind).out
    assert all(name in results for name in NAMES)
    played = play("status", *blind, "--json").data["results"]
    assert [(one["passed"], one["ending"]) for one in played] == [
        (True, None),
        (False, None),
        (False, "gave up"),
    ]
    stored = read_run(project / "blind")
    assert stored["manifest"]["finished"]
    assert sorted(episode["case"] for episode in stored["episodes"]) == list(NAMES)


def test_an_abandoned_episode_is_graded_and_its_server_ends_by_itself(project, series, hosts, play):
    # The command's request is waiting before the host has started, so no idle time comes before the brief.
    play("start", "cases", "-o", "out", "--tier=none", "--idle=1")
    processes = [one for host in hosts() for one in (host, *host.children(recursive=True))]
    eventually(lambda: play("status", "--json").data["state"] == "over" and are_gone(processes), 120)
    (episode,) = episodes_of(project / "out").values()
    assert (episode["status"], episode["ending"]) == ("scored", "abandoned")
    assert "1 of its 3 episodes were played" in play("status").out


def test_what_was_finished_outlasts_a_killed_host_and_a_deleted_folder(play, project, series, hosts):
    play("start", "cases", "-o", "out", "--task=rca")
    play("submit", *CAUSE)
    play("next")
    (host,) = hosts()
    host.kill()
    host.wait()
    assert "killed" in play("list").out
    result = project / "out/evaluation_result.json"
    result.write_text(re.sub(r'"run": "', '"run": "x', result.read_text()))
    assert "holds another run" in play("status", status=2).err
    shutil.rmtree(result.parent)
    assert "process was killed" in play("brief", status=3).err
    assert sorted((one["status"], one["passed"]) for one in episodes_of(project / "out").values()) == [
        ("error", False),
        ("scored", True),
    ]


def test_a_series_outlasts_a_harness_fault_and_the_end_of_an_episodes_time(play, project, series):
    write_files(
        project / "cases/held_seat", blocked_case_files("postgres", fault=[{"sql": "SELECT nonsense"}])
    )
    began = play("start", "cases", "-o", "out", "--no-blind", "--task=rca", "--timeout=0.001", status=4)
    assert "nonsense" in began.out
    assert "Booking a seat hangs." in play("next").out
    eventually(lambda: play("status", "--json").data["state"] == "between episodes")
    assert "is over: out of time" in play("submit", *CAUSE, status=3).err
    assert len(episodes_of(project / "out")) == 2
    assert "2 of its 3 episodes were played" in play("stop").out
    assert [one["score"] for one in episodes_of(project / "out").values()] == [None, 0]


def test_the_guides_first_example_passes(play):
    for line in blocks_of(DOCS / "guides/play.md", "sh")[0].splitlines():
        said = play(*shlex.split(line, comments=True)[2:])
    assert "PASSED" in said.out
