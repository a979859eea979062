import json

import pytest

from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import Limits, OutOfBudget
from pytest_diagbench.episode.tools.live_server import MAX_CONNECTIONS, LiveServer
from pytest_diagbench.episode.tools.rendering import MAX_OBSERVATION
from pytest_diagbench.episode.tools.toolbox import FREE_REFUSALS, Tools
from pytest_diagbench.episode.transcript import Transcript
from pytest_diagbench.faults.injection import injected
from tests.support.cases import ENGINES, blocked_case_files, make_case

LOG = "".join(
    f"line {number}: {'Deadlock' if number == 777 else 'all is well ' * 5}\n" for number in range(1, 1001)
)


@pytest.fixture(scope="module", params=ENGINES)
def fault(request, bench, tmp_path_factory):
    case = make_case(tmp_path_factory.mktemp("seat"), blocked_case_files(request.param))
    with bench.server(case) as server, injected(server, case) as fault:
        yield fault


@pytest.fixture
def lend(fault):
    console = LiveServer(fault.server)
    yield lambda **limits: Tools(Brief.of(fault.case, "repair", {}, Limits(**limits)), console, Transcript())
    console.close()


@pytest.fixture
def tools(lend):
    return lend()


@pytest.fixture
def desk(tmp_path):
    """The tools of an agent that has telemetry alone."""
    case = make_case(tmp_path, blocked_case_files("postgres"))
    telemetry = {"server.log": LOG, "wide.csv": "x" * 50_000}
    return lambda **limits: Tools(Brief.of(case, "rca", telemetry, Limits(**limits)), None, Transcript())


def test_a_named_connection_keeps_its_transaction_and_others_do_not_see_it(tools):
    tools.sql("BEGIN; UPDATE seats SET price = 99 WHERE id = 2", connection="mine")
    assert tools.sql("SELECT price FROM seats WHERE id = 2", connection="mine").rows == ((99,),)
    assert tools.sql("SELECT price FROM seats WHERE id = 2").text == "price\n20\n(1 row)"


def test_warnings_come_back(tools, fault):
    text = tools.sql("DROP TABLE IF EXISTS nothing_here").text
    assert {"postgres": "NOTICE: table", "mysql": "Note 1051"}[fault.case.spec.engine] in text


def test_an_error_stops_the_statements_after_it(tools):
    result = tools.sql("SELECT 5; SELECT * FROM nowhere; DELETE FROM seats WHERE id = 3")
    assert result.is_error
    assert "nowhere" in result.text
    assert "1 statement(s) after it did not run" in result.text
    assert tools.sql("SELECT count(*) FROM seats").rows == ((3,),)


def test_a_blocked_statement_is_an_observation_and_its_connection_lives_on(tools):
    result = tools.sql("UPDATE seats SET price = 1 WHERE id = 1", account="app")
    assert result.is_error
    assert "CANCELLED: the statement was waiting for a" in result.text
    assert "app" in tools.sql("SELECT current_user", connection="app").rows[0][0]


def test_a_lost_connection_is_opened_again(tools, fault):
    suicide = {"postgres": "SELECT pg_terminate_backend(pg_backend_pid())", "mysql": "KILL connection_id()"}
    said = tools.sql(suicide[fault.case.spec.engine]).text + tools.sql("SELECT 1").text
    assert "is closed" in said
    assert tools.sql("SELECT 1").rows == ((1,),)


def test_rows_and_characters_are_capped(tools):
    product = ", ".join(f"seats s{n}" for n in range(8))
    assert tools.sql(f"SELECT 1 FROM {product}").text.endswith("(6561 rows, the first 200 shown)")
    text = tools.shell("echo start; yes | head -c 100000; echo end").text
    assert len(text) < MAX_OBSERVATION + 100
    assert text.startswith("start")
    assert text.endswith("end\n[exit status 0]")


def test_connections_are_limited_and_keep_their_account(tools):
    assert "belongs to the harness" in tools.sql("SELECT 1", account="diagbench").text
    assert tools.sql("SELECT 1", account="stranger").is_error
    assert "no statement" in tools.sql("-- only a comment").text
    results = [tools.sql("SELECT 1", connection=f"c{n}") for n in range(MAX_CONNECTIONS + 1)]
    assert [result.is_error for result in results] == [False] * MAX_CONNECTIONS + [True]
    assert "is logged in as admin" in tools.sql("SELECT 1", connection="c0", account="app").text


def test_a_statement_or_command_ends_with_the_time_budget(lend, fault):
    sleep = {"postgres": "SELECT pg_sleep(600)", "mysql": "SELECT sleep(600)"}[fault.case.spec.engine]
    assert "was still running" in lend(seconds=0.3).sql(sleep).text
    tools = lend(seconds=0.3)
    assert "ended after" in tools.shell("sleep 600").text
    with pytest.raises(OutOfBudget, match="out of time"):
        tools.shell("true")


@pytest.mark.parametrize(
    "text",
    ["SELECT '\0'", "SELECT '\ud800'", "SELECT '" + "é" * 3_000_000 + "'"],
    ids=["nul", "surrogate", "huge"],
)
def test_odd_text_from_a_model_is_no_fault_of_the_harness(tools, text):
    for name, key in (("sql", "sql"), ("shell", "command")):
        assert tools.call(name, json.dumps({key: text})).text
    assert tools.call("sql", json.dumps({"sql": "SELECT 1", "account": text[:20]})).is_error
    assert tools.failure is None


def test_without_a_server_there_is_neither_sql_nor_a_shell_nor_a_script(desk):
    specs = {spec.name: spec for spec in desk().specs}
    assert list(specs) == ["read_telemetry", "search_telemetry", "submit"]
    assert list(specs["submit"].parameters["properties"]) == ["causes", "report", "outcome"]
    assert "$ref" not in json.dumps(specs["submit"].parameters)
    assert "there is no tool sql" in desk().sql("SELECT 1").text


def test_pages_of_telemetry_add_up_to_the_file(desk):
    tools, lines = desk(), []
    while len(lines) < 1000:
        *page, footer = tools.read_telemetry("server.log", len(lines) + 1).text.splitlines()
        lines += page
        assert ("go on with" in footer) == (len(lines) < 1000)
    assert lines == LOG.splitlines()
    assert "[line cut]" in tools.read_telemetry("wide.csv").text
    assert "there are server.log, wide.csv" in tools.read_telemetry("../case.yaml").text


def test_a_search_gives_lines_with_their_numbers(desk):
    assert (
        desk().search_telemetry("DEADLOCK | (unlikely").text
        == "server.log:777: line 777: Deadlock\n[1 matching lines]"
    )
    assert (
        desk()
        .search_telemetry("well", "server.log")
        .text.endswith("[999 matching lines, the first 100 shown]")
    )
    assert desk().search_telemetry("well", "other.log").is_error


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ('{"causes": [', "not valid JSON"),
        ("[]", "invalid arguments"),
        ({"causes": 7}, "causes: Input should be a valid list"),
        ({"causes": [{"code": "deadlok"}]}, "no deadlok (did you mean deadlock?)"),
        ({"causes": [], "outcome": "done"}, "'resolved', 'mitigated', 'escalated' or 'no_fault'"),
    ],
)
def test_a_malformed_submission_costs_no_step_and_can_be_put_right(desk, arguments, complaint):
    tools = desk()
    assert complaint in tools.call("submit", arguments).text
    tools.call("submit", {"causes": [{"code": "deadlock"}], "report": None})
    assert (tools.submission.causes[0].code, tools.steps_left) == ("deadlock", 20)
    assert "already submitted" in tools.call("submit", {"causes": []}).text


def test_a_loop_of_refused_submissions_runs_out_of_steps_in_the_end(desk):
    tools, calls = desk(steps=2), 0
    while tools.steps_left:
        calls += tools.call("submit", "{").is_error
    assert calls == FREE_REFUSALS + 2


def test_an_outcome_is_handed_in_with_the_causes(desk):
    tools = desk()
    tools.submit([], outcome="No fault")
    assert tools.submission.outcome == "no_fault"


def test_with_no_steps_left_only_submit_works(desk):
    tools = desk(steps=1)
    assert tools.search_telemetry("x").text.endswith("[0 steps left: call submit now]")
    assert "not run: you are out of steps" in tools.call("search_telemetry", {"text": "Deadlock"}).text
    with pytest.raises(OutOfBudget, match="out of steps"):
        tools.search_telemetry("x")
    assert tools.call("submit", {"causes": [{"code": "deadlok"}]}).text == "submitted"
