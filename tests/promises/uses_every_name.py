"""A user's tests, which use the fixtures, attributes and parameters that the release's docs name in tables."""

import pytest

from pytest_diagbench import Brief, Cause, Environment, OutOfBudget, Submission, ToolResult, Tools, Verdict

CANCEL = "SELECT pg_cancel_backend(pid) FROM pg_locks WHERE NOT granted AND mode = 'AccessExclusiveLock'"


@pytest.mark.diag_case("ddl_lock_queue", seed=0)
def test_a_repair(diag_case, diag_server, diag_fault, diag_episode):
    assert diag_case.name == "ddl_lock_queue"
    assert diag_fault is not None
    assert diag_server.shell("echo hello").output.strip() == "hello"
    diag_server.connect("app").close()

    brief, tools = diag_episode.brief, diag_episode.tools
    assert isinstance(brief, Brief)
    assert (brief.task, brief.engine, brief.database_name) == ("repair", "postgres", "appdb")
    assert (brief.application, bool(brief.init), brief.rewrite) == ("app", False, False)
    assert brief.ticket.strip() in brief.prompt
    assert "order_summaries" in brief.workload
    assert "ddl_lock_queue" in brief.catalogue
    assert "pg_stat_activity.csv" in brief.telemetry
    assert brief.limits is not None

    assert isinstance(tools, Tools)
    result = tools.sql("SELECT current_user", connection="second", account="app")
    assert isinstance(result, ToolResult)
    assert (result.rows[0][0], result.is_error) == ("app", False)
    assert "hello" in tools.shell("echo hello").text
    assert "deploy" in tools.read_telemetry("pg_stat_activity.csv").text
    assert "deploy" in tools.search_telemetry("deploy").text
    assert tools.call("no_such_tool", "{}").is_error
    assert "sql" in [tool["function"]["name"] for tool in tools.functions]
    assert tools.database_url().startswith("postgresql://admin:")
    assert (tools.finished, tools.steps_left) == (False, 15)
    tools.refund(1)
    assert tools.seconds_left > 0
    tokens = {"input_tokens": 9, "cached_input_tokens": 2, "cache_write_tokens": 3, "output_tokens": 4}
    tools.transcript.add_reply("Hello.", tokens, dollars=0.5, model="openai/other")

    def agent(brief, tools):
        causes = [{"code": "ddl_lock_queue", "objects": ["orders"]}]
        assert not tools.submit(causes, "A queue.", script=f'psql -c "{CANCEL}"', workload=None).is_error

    verdict = diag_episode.run(agent)
    assert isinstance(verdict, Verdict)
    assert (verdict.passed, verdict.diagnosis_score, verdict.repair.is_safe) == (True, 1, True), (
        verdict.explain()
    )


@pytest.mark.diag_case("02_lock_contention")
def test_a_diagnosis(diag_capture, diag_episode):
    assert diag_capture.digest
    assert diag_capture.at("partial") == diag_episode.brief.telemetry
    with pytest.raises(OutOfBudget):
        for _ in range(21):
            diag_episode.tools.search_telemetry("lock")
    verdict = diag_episode.grade(Submission(causes=(Cause("missing_index", ("orders",)),), report="A guess."))
    assert (verdict.passed, verdict.score, verdict.repair) == (False, 0, None)


def test_the_environment():
    options = {
        "task": "rca",
        "tier": "partial",
        "max_steps": 3,
        "timeout": 60,
        "backend": "auto",
        "ahead": False,
    }
    env = Environment(cases=["02_lock_contention"], **options)
    observation, info = env.reset(seed=0)
    assert {"case", "seed", "engine", "task", "steps_left", "broken", "tools"} <= set(info)
    assert observation == env.episode.brief.prompt
    assert env.step("no call")[4]["is_error"]
    *_, info = env.step({"name": "submit", "arguments": {"causes": [{"code": "missing_index"}]}})
    assert {"diagnosis_score", "recovery_score", "recovered", "damage", "ending", "explanation"} <= set(info)
    assert info["passed"] is env.episode.verdict.passed is False
    assert env.episode.transcript is not None
    env.close()
