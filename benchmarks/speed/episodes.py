"""A graded episode beside a conventional fixture, the floor, and a reset of the training environment."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from unittest import mock

from benchmarks.speed import conventional
from benchmarks.speed.common import SPREAD, Figure, folders, seconds
from pytest_diagbench import Environment
from pytest_diagbench.agents.builtin.controls import answer, oracle
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.agent_thread import SelfTimed
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.faults.injection import injected
from pytest_diagbench.grading.recovery.restart import restart
from pytest_diagbench.workload.script import Workload, run_pass

ROUNDS = int(os.environ.get("ROUNDS", 3))
POLICY_SECONDS = 2.0
"""How long a policy takes over its episode. A model takes far longer."""
AGENT_SECONDS = 5
# These guard what was reached. docs/internals/speed.md has the aims, and why they are out of reach.
MOST_ADDED = {"postgres": 2.3, "mysql": 1.7}
MOST_OVER_FLOOR = {"postgres": 2.2, "mysql": 1.5}
FAULTS = 2
"""The live one and the replay's."""


def episode(bench: Bench, case: Case, wait: int = 0, then: Case | None = None) -> None:
    with Episode(bench, case, Terms(tier="none", agent_options={"wait": str(wait)})) as one:
        one.open().expect(then)
        verdict = one.run(SelfTimed(oracle(case)))
    if not verdict.passed:
        raise SystemExit(f"{case.name}: {verdict.explain()}")


def around_an_agent(bench: Bench, case: Case) -> float:
    """As pytest meets it: between two other episodes, with an agent that takes its time."""
    if spare := bench.expect(case):
        spare.server()
    whole = seconds(lambda: episode(bench, case, AGENT_SECONDS, then=case))
    bench.expect(None)
    return whole - AGENT_SECONDS


def servers_used(bench: Bench, case: Case) -> int:
    with mock.patch.object(bench.templates, "server", wraps=bench.templates.server) as server:
        episode(bench, case)
    return server.call_count


def one_restart(bench: Bench, case: Case) -> float:
    with bench.server(case) as server:
        server.query("SELECT 1")
        return seconds(lambda: restart(server))


def bare_server(bench: Bench, case: Case) -> None:
    with bench.server(case) as server:
        server.query("SELECT 1")


def own_sql(bench: Bench, case: Case) -> float:
    """The fault and a faulty pass on each server, then the fix and a sound pass."""
    assert case.reference
    with bench.server(case) as server:
        started = time.perf_counter()
        with injected(server, case) as fault:
            run_pass(server, Workload.of(case), patience=0)
            faulty = time.perf_counter() - started
            fix = seconds(lambda: fault.server.shell(answer(case).script))
            sound = seconds(lambda: run_pass(server, Workload.of(case, case.reference.workload)))
    return FAULTS * faulty + fix + sound


def reset(bench: Bench, ahead: bool, case: Case) -> float:
    """As a trainer meets it: the next of a group of rollouts on one case."""
    with Environment(case.folder, tier="none", backend=bench.backend.name, ahead=ahead) as environment:
        environment.reset(seed=0)
        time.sleep(POLICY_SECONDS)
        environment.step({"name": "submit", "arguments": {"causes": []}})
        return seconds(lambda: environment.reset(seed=0))


def measure(bench: Bench) -> Iterator[Figure]:
    def timed(work: Callable[..., object], first: object) -> Callable[[Case], float]:
        return lambda case: seconds(partial(work, first, case))

    ways: dict[str, Callable[[Case], float]] = {
        "episode": timed(episode, bench),
        "added": partial(around_an_agent, bench),
        "fixture": timed(conventional.in_a_box, bench.backend),
        "server": timed(bare_server, bench),
        "servers": partial(servers_used, bench),
        "restart": partial(one_restart, bench),
        "own SQL": partial(own_sql, bench),
        "reset": partial(reset, bench, False),
        "ahead": partial(reset, bench, True),
    }
    if bench.backend.name == "docker":
        ways["plain TC"] = timed(conventional.in_testcontainers, bench.cache)
    print(f"{f'seconds on {bench.backend.name}, median of {ROUNDS}':<50}", *(f"{way:>8}" for way in ways))
    for engine in SPREAD:
        rows = []
        for case in map(load_case, folders(engine)):
            bench.baseline(case)
            rounds = [{way: run(case) for way, run in ways.items()} for _ in range(ROUNDS)]
            rows.append({way: median(one[way] for one in rounds) for way in ways})
            print(f"{f'{engine}/{case.name}':<50}", *(f"{n:8.2f}" for n in rows[-1].values()), flush=True)
        print(f"{f'{engine}, median':<50}", *(f"{median(row[way] for row in rows):8.2f}" for way in ways))
        for way in ways.keys() & {"fixture", "plain TC"}:
            added = median(row["added"] / row[way] for row in rows)
            yield Figure(
                f"{engine}: added to an agent of {AGENT_SECONDS} s / {way}", added, most=MOST_ADDED[engine]
            )
        floors = (r["episode"] / (r["servers"] * r["server"] + r["restart"] + r["own SQL"]) for r in rows)
        yield Figure(f"{engine}: episode / floor", median(floors), most=MOST_OVER_FLOOR[engine])
        ahead = median(row["fixture"] / row["ahead"] for row in rows)
        yield Figure(f"{engine}: fixture / reset with ahead=True", ahead, least=10)
