"""Run 1,000 mixed episodes while workers, servers and pytest are killed at random, and resume each time.

Exits 1 if an episode is lost, counted twice or scored wrongly, or if a process is left. It goes on in the
folder that it is given, if that holds a part of the run. It kills only what it has started.
"""

import argparse
import json
import random
import signal
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.speed.common import SAMPLES, SPREAD, folders
from pytest_diagbench.backends.reaper import adopt_orphans

INCIDENTS = sorted(path.parent for path in (SAMPLES.parent / "incidents").glob("*/case.yaml"))[:10]
OUTAGE = SAMPLES.parent / "oncall/outages/day_and_night_change_places"
CASES = [*(folder for engine in SPREAD for folder in folders(engine)), *INCIDENTS, OUTAGE]
BATCH_SECONDS = 120
MEAN_SECONDS_BETWEEN_KILLS = 10
LAST_BATCH = 10
"""With so few episodes left, nothing more is killed."""


def episodes_in(out: Path) -> list[dict]:
    result = out / "evaluation_result.json"
    return json.loads(result.read_bytes())["episodes"] if result.exists() else []


def kill_one(run: psutil.Process, draw: random.Random, blows: Counter[str]) -> None:
    with suppress(psutil.Error, IndexError):
        if draw.random() < 0.25:
            kind, victims = "workers", run.children()
        else:
            kind = "server processes"
            victims = [one for one in run.children(recursive=True) if one.name() in ("postgres", "mysqld")]
            program = draw.choice(sorted({one.name() for one in victims}))
            victims = [one for one in victims if one.name() == program]
        draw.choice(victims).kill()
        blows[kind] += 1


def left_running() -> list[psutil.Process]:
    """Every orphan of the run has become our child."""
    deadline = time.monotonic() + 60
    while (left := psutil.Process().children(recursive=True)) and time.monotonic() < deadline:
        psutil.wait_procs(left, timeout=1)
    return left


def batch(out: Path, repeats: int, draw: random.Random | None, blows: Counter[str]) -> None:
    command = [sys.executable, "-m", "pytest", *CASES, "--agent=oracle", "--agent=noop", "--tier=none", "-q"]
    command += ["-n3", "--max-worker-restart=1000", f"--diag-repeat={repeats}", f"--diag-out={out}"]
    command += ["--diag-resume"] if (out / "manifest.json").exists() else []
    with out.with_suffix(".log").open("a") as log:
        run = psutil.Popen([*command, "--tb=no", "-rE"], stdout=log, stderr=subprocess.STDOUT)
    deadline = time.monotonic() + BATCH_SECONDS
    while draw and run.poll() is None:
        with suppress(psutil.TimeoutExpired):
            run.wait(draw.expovariate(1 / MEAN_SECONDS_BETWEEN_KILLS))
            return
        if time.monotonic() > deadline:
            run.send_signal(blow := draw.choice([signal.SIGKILL, signal.SIGTERM]))
            blows[f"pytest, by {blow.name}"] += 1
            break
        kill_one(run, draw, blows)
    run.wait()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the run's folder")
    parser.add_argument("--repeats", type=int, default=1000 // (2 * len(CASES)))
    options = parser.parse_args()
    out, planned = options.out.resolve(), 2 * len(CASES) * options.repeats
    adopt_orphans()
    draw, blows, scored, problems = random.Random(), Counter[str](), {}, []
    while len(scored) < planned and not problems:
        is_last = planned - len(scored) <= LAST_BATCH
        batch(out, options.repeats, None if is_last else draw, blows)
        problems += [f"left running: {one}" for one in left_running()]
        episodes = episodes_in(out)
        now = {one["id"]: one for one in episodes if one["status"] == "scored"}
        problems += [f"lost or run again: {name}" for name, one in scored.items() if now.get(name) != one]
        problems += [f"twice: {name}" for name, n in Counter(one["id"] for one in episodes).items() if n > 1]
        problems += [f"{planned - len(now)} are not scored"] if is_last and len(now) < planned else []
        scored = now
        print(f"{len(scored)} of {planned} scored; killed so far: {dict(blows)}", flush=True)
    for one in scored.values():
        if one["passed"] != (one["agent"] == "oracle") or one["damage"] or one["earlier_damage"]:
            problems.append(f"wrong: {one['id']}: {one['reason']} {one['earlier_damage'] or ''}")
    print(*problems, f"{len(problems)} problems", sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
