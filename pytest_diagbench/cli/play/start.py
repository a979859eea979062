"""`diagbench play start`: choosing the episodes, and starting their host."""

import argparse
import pickle
import random
import secrets
import subprocess
import sys
import tempfile
from pathlib import Path

from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.variants import parse_seeds, variant
from pytest_diagbench.cli.play.client import remark
from pytest_diagbench.cli.play.plays import Play, forget_old_plays
from pytest_diagbench.cli.play.sealed import SealedEpisodes
from pytest_diagbench.cli.play.series import SeriesPlan
from pytest_diagbench.cli.run.served_run import ServedRun, declare_serving, require_free, require_seconds
from pytest_diagbench.errors import UsageError
from pytest_diagbench.folder_lock import lock_folder
from pytest_diagbench.results.reports.text import printable
from pytest_diagbench.results.store.run_folder import new_run_id
from pytest_diagbench.training.choice import distinct_cases

IDLE_SECONDS = 3600.0
_LOCK = ".starting"


def declare_start(parser: argparse.ArgumentParser) -> None:
    """Add the action's options to `parser`."""
    add = parser.add_argument
    add("cases", metavar="PATH", nargs="*", help="folders or case names (default: the corpus)")
    add("--seeds", "--seed", "--diag-seeds", default="0", help="variants, such as 3 or 0-4 (default: 0)")
    add("--count", metavar="N", type=int, help="play only N of these, drawn at random")
    add(
        "--blind",
        action=argparse.BooleanOptionalAction,
        help="shuffle, and show no name or verdict until the end (default: unless there is one episode to "
        "choose from)",
    )
    add("-o", "--out", metavar="DIR", type=Path, help="the run's folder (default: reports/<run id>)")
    add(
        "--idle",
        metavar="SECONDS",
        type=float,
        default=IDLE_SECONDS,
        help="end the play after this long with no command (default: %(default)g)",
    )
    declare_serving(parser, "play")


def start(options: argparse.Namespace) -> Play:
    """Reserve the run's folder, and leave a host behind that is setting the first episode up."""
    served = ServedRun.of(options, ("play", "start"), "a player has a shell on the harness's host")
    require_seconds("--idle", options.idle)
    out = require_free(options.out or Path("reports", new_run_id()))
    seeds = parse_seeds(options.seeds)
    cases = distinct_cases(options.cases)
    for case in cases:
        served.require_gradable(case)
    pool = [(case, seed) for case in cases for seed in seeds]
    is_blind = len(pool) > 1 if options.blind is None else options.blind
    episodes = tuple((variant(case, seed), seed) for case, seed in draw(pool, options.count, is_blind))
    forget_old_plays()
    play, listener = Play.create(out, secrets.token_hex(3))
    with listener:
        try:
            with lock_folder(out, _LOCK, writer="play"):
                manifest = served.reserve(out, seeds, planned=len(episodes)).manifest
                (out / _LOCK).unlink()
        except UsageError:
            play.forget()
            raise
        SealedEpisodes(play).begin(manifest)
        _start_host(SeriesPlan(play, served, episodes, is_blind, options.idle), listener.fileno())
    remark(printable(f"play {play.id} has begun, and is stored in {out}"))
    return play


def draw(pool: list[tuple[Case, int]], count: int | None, is_blind: bool) -> list[tuple[Case, int]]:
    """Return `count` of the episodes, or all. In a blind series their order can't be told from the pool's."""
    if count is not None and not 1 <= count <= len(pool):
        raise UsageError(f"--count must be from 1 to {len(pool)}, the episodes to choose from, not {count}")
    places = random.SystemRandom().sample(range(len(pool)), count or len(pool))
    return [pool[place] for place in (places if is_blind else sorted(places))]


def _start_host(plan: SeriesPlan, listener: int) -> None:
    """The plan goes in a file with no name, since a process list shows arguments and variables."""
    with tempfile.TemporaryFile() as file, plan.play.log.open("wb") as log:
        pickle.dump(plan, file)
        file.seek(0)
        # In a session of its own, since a terminal agent may kill a command's process group.
        subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.host", str(listener)],
            stdin=file,
            stdout=log,
            stderr=log,
            pass_fds=[listener],
            start_new_session=True,
        )
