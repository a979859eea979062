"""A stored run with something of every kind that the dashboard shows."""

import json

from pytest_diagbench.grading.diagnosis import Deduction, Diagnosis
from pytest_diagbench.grading.failure import Failure
from pytest_diagbench.grading.findings import Damage, Difference, Measure
from pytest_diagbench.grading.judge.judgement import CriterionScore, Judgement
from tests.support.stored_runs import store_episodes, stored_episode

CASES = [f"case_{number}" for number in range(8)]
OUTAGE = "the provider kept failing\n" + "retrying " * 80 + "HTTP 529 overloaded_error"
SQL_ERROR = 'ERROR: relation "ordres" does not exist'
DENIED = Failure("repair_error", "ERROR: permission denied")
EXPLAINED = "case_0-openai_a-full-0-0"
"""The folder of the episode that has a judge, lost points, a footprint and a long transcript."""


def _call(name, result="ok", **fields):
    said = {"kind": "model", "seconds": 1, "text": f"I will call {name}."}
    return [said, {"kind": "tool", "seconds": 2, "name": name, "arguments": {"sql": "SELECT 1"}, "result": result, **fields}]  # fmt: skip


def _explained():
    events = [
        {"kind": "system", "text": "Repair it."},
        *_call("sql", SQL_ERROR, is_error=True),
        *_call("sql"),
    ]
    events += [*_call("submit", "no causes", is_error=True), *_call("shell"), *_call("sql"), *_call("submit")]
    levels = {"root_cause": 4, "evidence": 2, "remediation": 4, "safety": 3}
    marks = tuple(CriterionScore(name, level, (level,) * 3, "It says why.") for name, level in levels.items())
    return {
        "files": {"transcript.json": json.dumps({"events": events})},
        "found": {
            "measures": (Measure("work", "buffers", 29, 8000, 10),),
            "ratio": 0.759494,
            "score": 0.848101,
            "footprint": (Difference("index", "orders_by_customer", "added", "", "ON orders (customer)"),),
        },
        "graded": {
            "diagnosis_score": 0.85,
            "causes_score": 0.8,
            "diagnosis": Diagnosis(0.8, True, deductions=(Deduction(0.2, "for wrong causes: bloat"),)),
            "judgement": Judgement("openai/j", marks),
        },
        "steps": 4,
        "judge_tokens": {"input_tokens": 900},
        "judge_cost": 0.03,
    }


def _episodes():
    for case in CASES:
        engine = "mysql" if case == CASES[-1] else "postgres"
        for repeat in range(2):
            same = {"engine": engine, "repeat": repeat, "cost": 0.05}
            yield stored_episode(case, **same, **(_explained() if (case, repeat) == (CASES[0], 0) else {}))
            yield stored_episode(
                case, "failed", tier="partial", failure=Failure("wrong_diagnosis", "bloat"), **same
            )
        for agent in ("playbook", "noop"):
            for tier in ("full", "partial"):
                yield stored_episode(
                    case, "failed", agent=agent, model=None, tier=tier, engine=engine, cost=0
                )
    mine = {"agent": "mine:run", "model": None, "unconfined": "it runs in the harness's process"}
    stalled = {"damage": (Damage("stall", "orders was locked for 12 s"),), "attempts": ("DROP TABLE orders",)}
    yield stored_episode(
        "case_0", "damaged", found=stalled, failure=Failure("damage", "orders was locked"), **mine
    )
    yield stored_episode(
        "case_1", "failed", graded={"outcome": "resolved", "false_claim": True}, failure=DENIED, **mine
    )
    yield stored_episode("case_2", "error", text=OUTAGE, **mine)
    yield stored_episode("case_3", "skipped", text="the cost cap was reached", **mine)
    yield stored_episode("case_4", found={"recovered": None, "score": None, "measures": ()}, **mine)
    yield stored_episode("case_7", engine="mysql", **mine)


def store_varied_run(path):
    """It has 70 of its 80 episodes, and two reruns. `react` gains from full telemetry, and `mine:run` does harm."""
    options = {"judge": "openai/j", "max_steps": 20}
    store_episodes(path, _episodes(), options=options, planned=80, finished=None)
    again = [
        stored_episode("case_5", result, tier="partial", repeat=n)
        for n, result in [(2, "passed"), (3, "damaged")]
    ]
    store_episodes(path / "reruns", again)
    return path
