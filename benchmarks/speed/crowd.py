"""Many episodes at once, whose agents mostly wait: their verdicts, and the memory that each takes."""

import json
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil

from benchmarks.speed.common import SPREAD, Figure, folders, pytest
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.host import EPISODE_BYTES

WORKERS = 32
WAIT_SECONDS = 60
REPEATS = 5
"""So that each worker has a next episode, and with it a spare server."""
PROGRAMS = {"postgres": "postgres", "mysql": "mysqld"}


def _verdicts(folder: Path) -> list[tuple[object, ...]]:
    episodes = json.loads((folder / "evaluation_result.json").read_bytes())["episodes"]
    return [
        (one["case"], one["agent"], one["status"], one["passed"], round(one["score"] or 0, 2), one["damage"])
        for one in episodes
    ]


def _workers_with_a_server(program: str) -> int:
    def has_one(worker: psutil.Process) -> bool:
        return any(one.pid in running for one in worker.children(recursive=True))

    running = {one.pid for one in psutil.process_iter(["name"]) if one.info["name"] == program}
    try:
        return sum(has_one(worker) for run in psutil.Process().children() for worker in run.children())
    except psutil.Error:
        return 0


def measure(bench: Bench) -> Iterator[Figure]:
    for engine in SPREAD:
        usual = (
            *folders(engine),
            "--agent=noop",
            f"--diag-backend={bench.backend.name}",
            "--diag-fail-under=0",
        )
        crowd = (f"-n{WORKERS}", f"--diag-repeat={REPEATS}", f"--diag-agent-option=wait={WAIT_SECONDS}")
        with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as thread:
            pytest(Path(scratch), *usual, "--diag-out=alone")
            free, at_once, started = [psutil.virtual_memory().available], 0, time.monotonic()
            run = thread.submit(pytest, Path(scratch), *usual, *crowd, "--diag-out=crowd")
            while not run.done():
                free.append(psutil.virtual_memory().available)
                if at_once < WORKERS:
                    at_once = max(at_once, _workers_with_a_server(PROGRAMS[engine]))
                time.sleep(2)
            run.result()
            alone, together = _verdicts(Path(scratch, "alone")), _verdicts(Path(scratch, "crowd"))
        print(f"{engine}: {len(together)} episodes in {time.monotonic() - started:.0f} s")
        print(*(others := [one for one in together if one not in alone]), sep="\n")
        yield Figure(f"{engine}: episodes at once", at_once, least=WORKERS)
        yield Figure(f"{engine}: verdicts that differ from one at a time", len(others), most=0)
        each = (free[0] - min(free)) / WORKERS / 2**20
        yield Figure(f"{engine}: MiB of the host's memory for each", each, most=EPISODE_BYTES / 2**20)
