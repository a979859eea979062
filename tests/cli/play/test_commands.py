"""What `diagbench play` does before it has a host to ask."""

import os
import sys
from collections import Counter

import pytest

from pytest_diagbench.cli.play import command
from pytest_diagbench.cli.play.plays import Play, all_plays, find_play, forget_old_plays
from pytest_diagbench.cli.play.protocol import PlayAnswer
from pytest_diagbench.cli.play.start import draw
from pytest_diagbench.errors import UsageError
from tests.support.cases import blocked_case_files, unproven_case, write_files
from tests.support.commands import run

CAUSE = {"code": "a", "objects": ["f(x, y)", "b"]}


@pytest.fixture
def sent(monkeypatch, project):
    """The requests that would have gone to a host."""
    requests = []
    monkeypatch.setattr(command, "find_play", lambda name: None)
    monkeypatch.setattr(command, "ask", lambda play, request: requests.append(request) or PlayAnswer())
    files = {
        "crlf.sh": b"a\r\nb\r\n",
        "marked.sql": b"\xef\xbb\xbfSELECT 1",
        "wide.sql": "SELECT 'é'".encode("utf-16"),
    }
    files |= {"latin.sql": b"SELECT '\xe9'", "unmarked.sql": "SELECT 1".encode("utf-16-le"), "notes": b" \n"}
    for name, data in files.items():
        (project / name).write_bytes(data)
    return requests


@pytest.mark.parametrize(
    ("arguments", "typed", "expected"),
    [
        (["sql", "-- why\nSELECT 1", "--as", "app"], b"", {"sql": "-- why\nSELECT 1", "account": "app"}),
        (["sql", "--connection=b"], b"SELECT 2", {"sql": "SELECT 2", "connection": "b"}),
        (["sql", "-f", "marked.sql"], b"", {"sql": "SELECT 1"}),
        (["sql", "-f", "wide.sql"], b"", {"sql": "SELECT 'é'"}),
        (["shell", "-f", "crlf.sh"], b"", {"command": "a\r\nb\r\n"}),
        (["shell", "ls $HOME | wc"], b"", {"command": "ls $HOME | wc"}),
        (["shell", "--", "grep", "-f", "a b"], b"", {"command": "grep -f 'a b'"}),
        (["run-workload"], b"not for us", {}),
        (["run_workload", "-"], b"SELECT 3", {"workload": "SELECT 3"}),
        (["read_telemetry", "a.txt", "--start-line=3"], b"", {"file": "a.txt", "start_line": 3}),
        (["search-telemetry", "a|b", "--file", "c"], b"", {"text": "a|b", "file": "c"}),
        (["call", "later_tool", '{"a": 1}'], b"", {"a": 1}),
        (["submit"], b'{"causes": [], "report": "a\nb"}', {"causes": [], "report": "a\nb"}),
        (
            ["submit", '{"report": "r"}', "--cause", "a", "f(x, y)", "b"],
            b"",
            {"report": "r", "causes": [CAUSE]},
        ),
        (
            ["submit", "--script", "-", "--outcome=resolved"],
            b"true",
            {"script": "true", "outcome": "resolved"},
        ),
    ],
)
def test_text_comes_from_arguments_files_or_standard_input(play, sent, arguments, typed, expected):
    play(*arguments, typed=typed)
    assert [request.arguments for request in sent] == [expected]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sql"], "standard input is empty"),
        (["sql", "SELECT 1", "-f", "marked.sql"], "not both"),
        (["sql", "-f", "missing.sql"], "can't read missing.sql: No such file"),
        (["sql", "-f", "cases"], "can't read cases: Is a directory"),
        (["sql", "-f", "latin.sql"], "latin.sql is not UTF-8"),
        (["sql", "-f", "unmarked.sql"], "unmarked.sql is not UTF-8"),
        (["sql", os.fsdecode(b"SELECT '\xe9'")], "the argument is not UTF-8"),
        (["shell", "-f", "/dev/zero"], "larger than the limit of 4 MiB"),
        (["submit", "--script", "fxi.sh"], "write --script-file fxi.sh"),
        (["submit", "--report", "notes"], "write --report-file notes"),
        (["submit", "--script-file", "notes"], "notes is empty"),
        (["submit", "--script", "-", "--report-file", "-"], "only one part"),
        (["submit", "{causes"], "not submitted: the arguments are not valid JSON"),
        (["call", "sql", "[1]"], "must be a JSON object"),
    ],
)
def test_bad_input_is_refused_before_it_costs_a_step(play, sent, arguments, message):
    assert message in play(*arguments, status=2).err
    assert not sent


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "nowhere is neither"),
        (["cases", "--count=2"], "--count must be from 1 to 1"),
        (["cases", "--count=0"], "--count must be from 1 to 1"),
        (["cases", "--seeds=x"], "seeds are written as"),
        (["cases", "--idle=nan"], "--idle must be above 0"),
        (["cases", "--name= "], "--name must be"),
        (["cases", "-o", "taken"], "holds a run already"),
        (["cases", "twin"], "have the same name"),
        (["imported", "--task=rca"], "only a judge can grade"),
    ],
)
def test_a_start_that_is_refused_leaves_nothing_behind(play, project, arguments, message):
    write_files(project, {"taken/evaluation_result.json": "{}"})
    write_files(project / "twin/held_seat", blocked_case_files("postgres"))
    unproven_case(project / "imported")
    assert message in play("start", *arguments, status=2).err
    assert play("list").out == "there is no play\n"
    assert not (project / "reports").exists()


def test_a_home_that_cannot_be_written_is_named_with_the_remedy(play, project, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(project / "cases/held_seat/case.yaml"))
    assert "set XDG_STATE_HOME" in play("start", "cases", status=2).err


def test_only_a_blind_series_is_shuffled():
    pool = list(range(40))
    assert draw(pool, None, is_blind=False) == pool
    assert sorted(shuffled := draw(pool, None, is_blind=True)) == pool
    assert shuffled not in (pool, draw(pool, None, is_blind=True))
    assert len(Counter(draw(pool, 7, is_blind=True))) == 7


def test_a_command_goes_only_to_the_play_that_can_be_meant(project, monkeypatch):
    def end(play, listener, when):
        listener.close()
        play.ending.touch()
        os.utime(play.ending, (when, when))
        os.utime(play.folder, (when, when))

    with pytest.raises(UsageError, match="there is no play; begin one"):
        find_play(None)
    end(*Play.create(project / "long-ago", "old"), when=1)
    first, first_listener = Play.create(project / "a", "first")
    assert find_play(None) == first
    monkeypatch.chdir("cases")
    assert find_play(None) == first
    elsewhere, listener = Play.create(project / "b", "elsewhere")
    assert find_play(None) == elsewhere
    listener.close()
    monkeypatch.chdir(project)
    assert find_play(None) == first

    second, listener = Play.create(project / "c", "second")
    with listener:
        with pytest.raises(UsageError, match=r"-p ID.*\n  first  going .*\n  second  going"):
            find_play(None)
        end(first, first_listener, when=second.started + 1)
        with pytest.raises(UsageError, match="first  over"):
            find_play(None)
    monkeypatch.setenv("DIAGBENCH_PLAY", "second")
    assert [find_play(name) for name in (None, "first", "b")] == [second, first, elsewhere]
    with pytest.raises(UsageError, match="there is no play third"):
        find_play("third")
    forget_old_plays()
    assert [(play.id, play.state) for play in all_plays()] == [
        ("first", "over"),
        ("elsewhere", "killed"),
        ("second", "killed"),
    ]


def test_a_command_imports_none_of_the_harness(project):
    play, listener = Play.create(project / "out", "quick")
    listener.close()
    play.ending.write_text('{"text": "over"}')
    code = "import sys; from pytest_diagbench.cli.main import main; main(['play', 'sql', 'SELECT 1']); print(*sys.modules)"
    done = run(sys.executable, "-c", code)
    assert "not run. over" in done.stderr
    assert not set(done.stdout.split()) & {"pydantic", "yaml", "jinja2", "filelock", "pytest_diagbench.cases"}
