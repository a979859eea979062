import re

import pytest

from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.tools.toolbox import tool_specs
from tests.support.cases import blocked_case_files, make_case, slow_case_files


@pytest.mark.parametrize("replica", [True, False])
def test_the_brief_tells_of_a_replica_only_where_there_is_one(tmp_path, replica):
    case = make_case(tmp_path, blocked_case_files("mysql", replica=replica))
    prompt = Brief.of(case, "repair", {}, Limits()).prompt
    assert ("`on-replica mysql`" in prompt, "`admin@replica`" in prompt) == (replica, replica)


@pytest.mark.parametrize(
    ("task", "telemetry"), [("repair", {"server.log": ""}), ("repair", {}), ("rca", {"server.log": ""})]
)
def test_the_brief_leads_with_the_task_and_lists_the_tools_and_fields(tmp_path, task, telemetry):
    prompt = Brief.of(make_case(tmp_path, slow_case_files("postgres")), task, telemetry, Limits()).prompt
    assert prompt.startswith("# Your task\n\nFind the root cause")
    offered = tool_specs(live=task == "repair", telemetry=bool(telemetry))
    listed = prompt.partition("# Tools")[2].partition("# What you submit")[0]
    assert re.findall(r"`(\w+)`", listed) == [spec.name for spec in offered]
    assert not [field for field in offered[-1].parameters["properties"] if f"`{field}`" not in prompt]


@pytest.mark.parametrize(
    ("engine", "symptom", "bar"),
    [
        (
            "postgres",
            {"kind": "slow"},
            "work, counted in buffers, is at most 3 times what it was when healthy, plus 50.",
        ),
        ("mysql", {"kind": "blocked"}, "work, counted in page reads, is at most 3 times"),
        (
            "mysql",
            {"kind": "slow", "measure": "temp"},
            "in bytes, is at most 3 times what it was when healthy, plus 1,048,576.",
        ),
    ],
)
def test_the_brief_names_the_measure_and_the_bar(tmp_path, engine, symptom, bar):
    case = make_case(tmp_path, slow_case_files(engine, symptom=symptom))
    assert bar in Brief.of(case, "repair", {}, Limits()).prompt
