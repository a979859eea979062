"""Agents on an outage: what they are told, and what is kept from them."""

import json
import shlex
import sys
import tempfile

import pytest

from pytest_diagbench.agents.builtin.react import react
from pytest_diagbench.agents.external.answers import AnswerSearch
from pytest_diagbench.agents.mcp.client_agent import specs_ahead
from pytest_diagbench.agents.registry import find_agent
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.episode.telemetry.summarize import reduce_telemetry
from pytest_diagbench.llm.models import Model
from tests.support.cases import write_files
from tests.support.endpoint import Call, Endpoint, in_order
from tests.support.episodes import events_of
from tests.support.judging import levels
from tests.support.outages import CAUSES, MEND_BALANCES, MEND_INDEX, bank_files, make_outage

TICKET = "Another balance is wrong."
CLAIMS = [{"code": cause["code"], "objects": cause["objects"]} for cause in CAUSES]
# It stops only once the ticket has come, however its pauses are counted.
AWAIT_THE_TICKET = """
import os, pathlib, time, psycopg
with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as connection:
    while not (tickets := pathlib.Path(os.environ["DIAGBENCH_TICKETS"]).read_text()):
        time.sleep(0.6)
        connection.execute("SELECT 1")
print(tickets, end="")
"""


@pytest.fixture
def outage(tmp_path):
    many = {f"ops/migrations/{n // 100}/{n}.sql": "SELECT 1;" for n in range(520)}
    events = [{"step": 1, "ticket": TICKET, "do": [{"traffic": 5}]}]
    return make_outage(tmp_path / "cases", "postgres", many, events=events)


def test_a_model_is_offered_the_tools_of_an_outage_and_the_judge_is_told_of_one(bench, outage):
    submit = Call(
        "submit", {"causes": CLAIMS, "report": "Two.", "sql": MEND_INDEX + MEND_BALANCES["postgres"]}
    )
    with Endpoint(in_order(submit, submit)) as endpoint, Endpoint(lambda request: levels()) as judge:
        terms = Terms("none", judge=Model("openai", "j", judge.url))
        with Episode(bench, outage, terms) as episode:
            verdict = episode.run(react(Model("openai", "m", endpoint.url)))
    first, second = endpoint.requests
    assert "You have 60 tool calls and 3600 seconds" in first.prompt
    assert "`ops/runbooks/money.md`" in first.prompt and "`ops/services/web.sql`" in first.prompt
    assert "fresh" not in json.dumps(first.body["tools"]) + first.prompt.partition("# Cause codes")[0]
    assert list(specs_ahead(outage, terms))[1:] == episode.tools.specs
    assert second.results[-1].text.endswith(f"[new ticket] {TICKET}")
    assert episode.tools.tickets == (TICKET,)
    assert verdict.passed and "service  0 requests lost" in verdict.explain()
    assert TICKET in judge.requests[0].prompt.partition("# Ground truth")[0]
    assert "INSERT INTO deposits" not in judge.requests[0].prompt.partition("# Ground truth")[0]


def test_a_command_gets_new_tickets_and_finds_neither_the_invariants_nor_the_journal(
    bench, outage, tmp_path, monkeypatch
):
    if not bench.backend.isolated:
        pytest.skip("bubblewrap can't run here")
    here, temp = write_files(tmp_path / "project", {"agent.py": AWAIT_THE_TICKET}), tmp_path / "temp"
    temp.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(temp))
    line = (
        f"{shlex.quote(sys.executable)} agent.py; grep -rls 'no deposit is [m]ade up\\|\"acknowledge[d]\"' ..; "
        'cat "$DIAGBENCH_TELEMETRY/ops/migrations/0/0.sql"'
    )
    with Episode(bench, outage, Terms("none")) as episode:
        episode.open().agent(find_agent(f"cmd:{line}", here).build(outage, None))
    assert events_of(episode.transcript, "output")[-1]["text"] == f"{TICKET}\nSELECT 1;"


def test_an_application_is_found_anywhere_and_another_programs_settings_are_left(tmp_path):
    files = {
        name.replace("applications/bank", "old/copy"): text for name, text in bank_files("mysql").items()
    }
    write_files(tmp_path, files | {"agent/resources/application.yaml": {"services": {"port": 80}}})
    search = AnswerSearch()
    search.add(tmp_path)
    assert search.found == {tmp_path / "old/copy"}


def test_the_teams_rules_stay_whole_among_many_long_files():
    rules = {"ops/runbooks/money.md": "".join(f"Rule {'x' * n}\n" for n in range(100))}
    rest = {f"ops/logs/{n}.log": "".join(f"request {m}\n" for m in range(300)) for n in range(40)}
    excerpts = reduce_telemetry(rest | rules, 12_000)
    assert excerpts["ops/runbooks/money.md"].text == rules["ops/runbooks/money.md"]
    assert sum(len(one.text) for one in excerpts.values()) <= 12_000
