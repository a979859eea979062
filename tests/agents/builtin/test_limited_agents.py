"""The agents that can't choose their tools still hand in a repair that their access allows."""

import json

import pytest

from pytest_diagbench import Environment
from pytest_diagbench.agents.builtin.oneshot import oneshot
from pytest_diagbench.agents.builtin.playbook import playbook
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.llm.models import Model
from tests.support.cases import blocked_case_files, make_case, slow_case_files
from tests.support.endpoint import Endpoint, in_order

CAUSES = [{"code": "idle_in_transaction", "objects": ["clerk"]}]


@pytest.fixture
def case(tmp_path):
    return make_case(tmp_path / "seat", blocked_case_files("postgres", access=["readonly", "managed"]))


def test_the_playbook_advises(bench, tmp_path):
    case = make_case(tmp_path, slow_case_files("postgres", access="readonly"))
    with Episode(bench, case, Terms("none", access="readonly")) as episode:
        repair = episode.run(playbook).repair
    assert (repair.is_safe, repair.graded_on, repair.attempts) == (True, "replay", ())


def test_oneshot_is_asked_for_sql_where_there_is_no_shell(bench, case):
    answer = json.dumps({"causes": CAUSES, "sql": case.reference.source.text})
    with (
        Episode(bench, case, Terms("none", access="managed")) as episode,
        Endpoint(in_order(answer)) as endpoint,
    ):
        assert episode.run(oneshot(Model("openai", "m", endpoint.url))).passed
    (request,) = endpoint.requests
    assert list(request.schema["properties"]) == ["report", "causes", "sql", "workload", "outcome"]
    assert "bash" not in request.prompt.partition("# Cause codes")[0]


@pytest.mark.heavy
def test_the_environment_picks_a_case_that_holds_with_its_access(case):
    make_case(case.folder.with_name("undeclared"), blocked_case_files("postgres"))
    with Environment(case.folder.parent, tier="none", access="managed", server="postgres@16") as env:
        for seed in (0, 1):
            env.reset(seed=seed)
            assert (env.episode.case.name, env.episode.brief.access) == ("seat", "managed")
        assert "shell" not in [tool["function"]["name"] for tool in env.tools]
