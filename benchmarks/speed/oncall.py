"""On call: an episode beside its floor, the traffic's schedule, and memory over many requests."""

import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median, quantiles

import yaml

from benchmarks.speed.common import SAMPLES, SPREAD, Figure, folders, seconds
from benchmarks.speed.episodes import ROUNDS, bare_server, episode
from pytest_diagbench.agents.builtin.controls import answer
from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.discovery import cases_under
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.schema import OutageStep
from pytest_diagbench.cases.schema import Step
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.faults.outage import OutageFault
from pytest_diagbench.grading.recovery.restart import restart
from pytest_diagbench.progress import silent
from pytest_diagbench.workload.services.sender import LIVE

OUTAGES = Path(os.environ.get("OUTAGES", SAMPLES.parent / "oncall" / "outages"))
CASES_AN_ENGINE = 5
RATE = 200
SERVICES = 4
SCHEDULE_SECONDS = float(os.environ.get("SCHEDULE_SECONDS", 30))
REQUESTS = int(os.environ.get("REQUESTS", 100_000))
_WORKERS_START_SECONDS = 5


class _TimedFault(OutageFault):
    """Adds up the time of its own SQL, without what the harness does around that."""

    own_seconds = 0.0

    def _run_step(self, step: Step, where: str) -> None:
        assert isinstance(step, OutageStep)
        journal = self.running.traffic.journal
        start = os.fstat(journal.descriptor).st_size
        taken = seconds(partial(super()._run_step, step, where))
        if step.traffic or step.job:
            # A request that has `failed` is the harness's second try.
            entries = (one for _, one in journal.read(start) if step.job or one.status != "failed")
            self.own_seconds += sum(one.seconds - one.late for one in entries)
        elif step.sql or step.shell:
            self.own_seconds += taken


def own_sql(bench: Bench, case: Outage) -> float:
    """The fault with its events, the fix, the jobs twice and the restart."""
    with bench.server(case) as server, closing(_TimedFault(server, case)) as fault:
        fault.inject()
        fault.bring(lambda event: not event.deadline)
        rest = seconds(lambda: server.shell(answer(case).script, timeout=fault.script_seconds))
        fault.bring(lambda _: True)
        fault.release()
        rest += seconds(fault.running.run_jobs) + seconds(lambda: restart(server))
        return fault.own_seconds + rest + seconds(fault.running.run_jobs)


def against_floor(bench: Bench) -> Iterator[Figure]:
    every = [case for case in map(load_case, cases_under(OUTAGES)) if isinstance(case, Outage)]
    print(f"{f'seconds on {bench.backend.name}, median of {ROUNDS}':<50}  episode    server   own SQL")
    for engine in SPREAD:
        cases = [case for case in every if case.spec.engine == engine]
        if not cases:
            sys.exit(f"{OUTAGES} has no outage on {engine}")
        ratios = []
        for case in cases[:: max(len(cases) // CASES_AN_ENGINE, 1)][:CASES_AN_ENGINE]:
            bench.baseline(case)
            rounds = [
                (
                    seconds(partial(episode, bench, case)),
                    seconds(partial(bare_server, bench, case)),
                    own_sql(bench, case),
                )
                for _ in range(ROUNDS)
            ]
            whole, *floor = map(median, zip(*rounds, strict=True))
            print(f"{f'{engine}/{case.name}':<50}", *(f"{n:9.2f}" for n in (whole, *floor)), flush=True)
            ratios.append(whole / sum(floor))
        yield Figure(f"{engine}: on-call episode / floor", median(ratios), most=2)


def write_case(folder: Path, engine: str) -> Path:
    """An application of `RATE` requests a second, half of them writes, and an outage of it."""
    each = {"per_second": RATE / SERVICES / 2, "params": {"n": [1, 100]}}
    services = {
        f"service_{n}": {
            f"scan_{n}": each | {"sql": "INSERT INTO scans VALUES (:token, :n)", "logged": True},
            f"look_{n}": each | {"sql": "SELECT is_open FROM depots WHERE id = :n"},
        }
        for n in range(SERVICES)
    }
    stored = "SELECT token FROM acknowledged WHERE endpoint LIKE 'scan%' EXCEPT SELECT token FROM scans"
    files = {
        "applications/parcels/application.yaml": {
            "format": 1,
            "engine": engine,
            "services": services,
            "jobs": {"count_scans": {"sql": "SELECT count(*) FROM scans"}},
            "invariants": {
                "scans are stored": stored,
                "depots are open": "SELECT id FROM depots WHERE is_open = 0",
            },
        },
        "applications/parcels/setup.sql": "CREATE TABLE scans (token varchar(64) PRIMARY KEY, depot int);\n"
        "CREATE TABLE depots (id int PRIMARY KEY, is_open int);\n"
        f"INSERT INTO depots VALUES {', '.join(f'({n}, 1)' for n in range(1, 101))};",
        "closed/case.yaml": {
            "format": 2,
            "application": "parcels",
            "ticket": "A depot is shown as closed.",
            "fault": [{"sql": "UPDATE depots SET is_open = 0 WHERE id = 7"}],
        },
        "closed/ground_truth.yaml": {
            "summary": "A wrong update.",
            "causes": [{"code": "mistaken_data_change"}],
        },
        "closed/fixes/open.sql": "UPDATE depots SET is_open = 1 WHERE id = 7;",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content if isinstance(content, str) else yaml.safe_dump(content))
    return folder / "closed"


@contextmanager
def another_worker(bench: Bench, folder: Path) -> Iterator[None]:
    command = [sys.executable, "-m", "pytest", "--agent=oracle", "--tier=none", "--diag-repeat=100"]
    command += [f"--diag-backend={bench.backend.name}", *map(str, folders("postgres")[:2])]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as worker:
        try:
            time.sleep(_WORKERS_START_SECONDS)
            yield
            if worker.poll() is not None:
                sys.exit(f"the other worker ended early, with status {worker.returncode}")
        finally:
            worker.terminate()


def schedule(bench: Bench, folder: Path) -> Iterator[Figure]:
    """While an agent thinks, with the bystanders and the logs at work as in any episode."""
    case = load_case(folder)
    with Episode(bench, case, Terms(tier="none")) as one:
        fault = one.open().inject()
        assert isinstance(fault, OutageFault)
        with another_worker(bench, folder.parent):
            began = time.time()
            time.sleep(SCHEDULE_SECONDS)
            ended = time.time()
        entries = (entry for entry in fault.running.traffic.journal.entries() if began <= entry.at < ended)
        late = [entry.late for entry in entries if entry.status == "acknowledged"]
    engine = case.spec.engine
    print(f"{engine}: late by {1000 * median(late):.1f} ms, and at most {1000 * max(late):.0f} ms")
    yield Figure(f"{engine}: requests a second, of {RATE}", len(late) / (ended - began), least=0.99 * RATE)
    yield Figure(
        f"{engine}: ms by which the 99th percentile is late", 1000 * quantiles(late, n=100)[-1], most=100
    )


def _peak_mb(pid: int) -> float:
    """`getrusage` would count what the process was before it became this program."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) * 1024 / 1e6


def _peaks(backend: str, folder: Path, requests: int) -> tuple[float, float]:
    """Of the harness and of the traffic's process, over a graded episode with so many requests."""
    cache, case = Cache.default(), load_case(folder)
    with Episode(
        Bench(choose_backend(backend, cache, silent, trusted=True), cache), case, Terms(tier="none")
    ) as one:
        fault = one.open().inject()
        assert isinstance(fault, OutageFault)
        with fault.running.paused():
            fault.running.traffic.forward(requests, LIVE)
        if not (verdict := one.grade(answer(case))).passed:
            raise RuntimeError(verdict.explain())
        one.files()
        return _peak_mb(os.getpid()), _peak_mb(fault.running.traffic.pid)


def memory(bench: Bench, folder: Path) -> Iterator[Figure]:
    bench.baseline(case := load_case(folder))
    peaks = []
    for requests in (REQUESTS // 10, REQUESTS):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            peaks.append(fresh.submit(_peaks, bench.backend.name, folder, requests).result())
    for who, few, many in zip(("the harness", "the traffic"), *peaks, strict=True):
        name = f"{case.spec.engine}: {who}'s peak, {REQUESTS:,} requests / {REQUESTS // 10:,}"
        print(f"{name}: {many:.0f} MB, {few:.0f} MB", flush=True)
        yield Figure(name, many / few, most=1.1)


def measure(bench: Bench) -> Iterator[Figure]:
    yield from against_floor(bench)
    for engine in SPREAD:
        with tempfile.TemporaryDirectory() as scratch:
            folder = write_case(Path(scratch), engine)
            yield from schedule(bench, folder)
            yield from memory(bench, folder)
