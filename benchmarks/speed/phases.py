"""Where an episode's time goes."""

import cProfile
import inspect
import time
from collections.abc import Callable, Iterable
from typing import Any

from benchmarks.speed.common import SPREAD, Figure, folders
from benchmarks.speed.episodes import episode
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.grading.meaning.equivalence import compare_meaning
from pytest_diagbench.grading.recovery.measurement import measure_recovery
from pytest_diagbench.grading.state import read_state
from pytest_diagbench.servers.templates import Templates

PHASES: dict[str, Callable[..., Any]] = {
    "cloning, starting and stopping servers": Templates.server,
    "injecting the fault": Fault.inject,
    "proving the symptom": Fault.prove,
    "running the repair": Fault.run_script,
    "measuring recovery": measure_recovery,
    "reading rows and schema, to find damage": read_state,
    "comparing a rewrite's meaning": compare_meaning,
}


def measure(bench: Bench) -> Iterable[Figure]:
    for engine in SPREAD:
        cases = list(map(load_case, folders(engine)))
        for case in cases:
            bench.baseline(case)
        started = time.perf_counter()
        with cProfile.Profile() as profile:
            for case in cases:
                episode(bench, case)
        total = time.perf_counter() - started
        spent = {entry.code: entry.totaltime for entry in profile.getstats()}
        shares = {name: spent[inspect.unwrap(work).__code__] / total for name, work in PHASES.items()}
        for name, share in (shares | {"the rest": 1 - sum(shares.values())}).items():
            print(f"{f'{engine}: {name}':<62}{share:7.0%}")
    return ()
