"""Grade a run's stored submissions again, into a new folder, without running the agent."""

import argparse
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

from pytest_diagbench.batch import BatchRunner
from pytest_diagbench.cases.discovery import corpus, find_cases
from pytest_diagbench.cli.model_options import declare_model_options, read_model_options
from pytest_diagbench.cli.options import chosen_builds, declare_backend, declare_server, lazy_bench
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.errors import UsageError
from pytest_diagbench.grading.verdict import MIN_SCORE, SCORING_VERSION
from pytest_diagbench.llm.cost.prices import Prices
from pytest_diagbench.llm.models import choose_judge, environment, secrets
from pytest_diagbench.results.publishing import publish
from pytest_diagbench.results.regrading import Files, Regrader, reachable_version
from pytest_diagbench.results.reports.matrix import matrix_lines
from pytest_diagbench.results.reports.text import printable, summary_lines
from pytest_diagbench.results.stats.summary import summarize
from pytest_diagbench.results.store.finding import cases_of
from pytest_diagbench.results.store.matching import unfinished
from pytest_diagbench.results.store.reading import read_episode, read_run
from pytest_diagbench.results.store.record import (
    EpisodeRecord,
    Grounds,
    Manifest,
    ScoreDetail,
    grading_options,
)
from pytest_diagbench.results.store.redaction import redacted_episode
from pytest_diagbench.results.store.rerun import with_grading
from pytest_diagbench.results.store.run_folder import RunFolder, new_run_id, now

_US = "pytest-diagbench"


def declare(parser: argparse.ArgumentParser) -> None:
    """Add the subcommand's options to `parser`."""
    add = parser.add_argument
    add("run", metavar="DIR", type=Path, help="a run's folder, which is only read")
    add("-o", "--out", metavar="DIR", type=Path, help="the new run's folder (default: beside the old one)")
    add("--judge", "--diag-judge", metavar="MODEL", help="a model that grades the reports (default: none)")
    add(
        "--base-url", "--diag-base-url", metavar="URL", action="append", default=[], help="the judge's server"
    )
    declare_model_options(parser)
    add("--prices", "--diag-prices", metavar="FILE", type=Path, help="prices, for the judge's cost")
    add("--min-score", "--diag-min-score", type=float, help="from 0 to 1 (default: the run's own)")
    add(
        "--cases",
        metavar="PATH",
        action="append",
        default=[],
        help="where the cases are. May be repeated (default: the corpus, then below this folder)",
    )
    add("--no-replay", action="store_true", help="keep the scripts' stored results, and start no server")
    add("-j", "--jobs", type=int, default=1, help="episodes at a time")
    declare_server(parser)
    declare_backend(parser)


def run(options: argparse.Namespace) -> int:
    """Regrade the run, and return 1 if it is unfinished, has an error or has no score."""
    old = read_run(options.run)
    env = environment(Path.cwd())
    if old.manifest.scoring_version > SCORING_VERSION:
        raise UsageError(
            f"{options.run} has scoring version {old.manifest.scoring_version}, and this release's is "
            f"{SCORING_VERSION}; upgrade to regrade it"
        )
    regrader = _regrader(options, old.manifest, env)
    # All is read first, so that a damaged folder is found before a judge has been paid.
    details = (read_episode(options.run, record)[0] for record in old.episodes)
    gradable = [(detail.episode, detail.grounds) for detail in details if _is_gradable(detail)]
    cases = cases_of(
        [record for record, _ in gradable],
        find_cases(options.cases) if options.cases else [*corpus(), Path.cwd()],
    )
    grounds = [one for _, one in gradable if one]
    reached = reachable_version(old.manifest.scoring_version, grounds, replays=not options.no_replay)
    regrader = replace(regrader, scoring_version=reached)
    manifest = _manifest(old.manifest, regrader)
    folder = RunFolder(_destination(options, manifest.run), manifest)
    folder.reserve()

    def regrade(record: EpisodeRecord) -> tuple[ScoreDetail, Files]:
        detail, files = read_episode(options.run, record)
        return (
            regrader.regrade(detail, files, cases[record.case]) if _is_gradable(detail) else (detail, files)
        )

    keys = secrets(env, [regrader.judge])
    with BatchRunner(options.jobs) as runner:
        results = runner.in_order(partial(regrade, record) for record in old.episodes)
        for before, graded in zip(old.episodes, results, strict=True):
            detail, files = redacted_episode(*graded, keys)
            detail = with_grading(detail, regrader.judge, regrader.min_score)
            folder.add(detail, files)
            print(_change(before, detail.episode), flush=True)
    folder.update(finished=now() if old.manifest.finished else None)
    summary = summarize(folder.episodes)
    table = matrix_lines(folder.episodes, shutil.get_terminal_size((120, 24)).columns)
    lines = ["", *table, *summary_lines(summary), "", *publish(folder.path, Path.cwd())]
    lines += _version_notes(old.manifest.scoring_version, reached, grounds)
    if gap := unfinished(old):
        lines.append(f"INCOMPLETE: {options.run} is unfinished: {gap}")
    print(printable("\n".join(lines)))
    return 1 if gap or summary.errors or not summary.scored else 0


def _version_notes(old: int, new: int, grounds: Sequence[Grounds]) -> Iterator[str]:
    if old == SCORING_VERSION:
        return
    graded_on = Counter(one.repair.graded_on for one in grounds if one.repair)
    if new == old:
        yield f"NOT UP TO DATE: the new run still has scoring version {old}, not {SCORING_VERSION}"
        if graded_on["replay"]:
            yield "  drop --no-replay to bring the scripts up to date"
    else:
        yield f"scoring version {old} -> {new}"
    if live := graded_on["live"]:
        yield (
            f"  {live} of {len(grounds)} episodes had no script and were graded on the live server, which is "
            "gone: only a new run can bring those up to date"
        )


def _is_gradable(detail: ScoreDetail) -> bool:
    """Tell whether an episode has anything to grade. One that was skipped or failed early stays as it is."""
    return detail.grounds is not None or detail.episode.status == "scored"


def _regrader(options: argparse.Namespace, old: Manifest, env: Mapping[str, str]) -> Regrader:
    min_score = old.options.get("min_score", MIN_SCORE) if options.min_score is None else options.min_score
    if not 0 <= min_score <= 1:
        raise UsageError(f"--min-score must be a number from 0 to 1, not {min_score:g}")
    if options.jobs < 1:
        raise UsageError("--jobs must be 1 or more")
    if options.base_url and not options.judge:
        raise UsageError("--base-url is the judge's server: name the judge with --judge")
    tuning = read_model_options(options)
    if any(vars(tuning).values()) and not options.judge:
        raise UsageError("--api-key-env, --request-field and --header are the judge's: name it with --judge")
    return Regrader(
        # The scripts are a model's, or came with a run from elsewhere.
        bench=None if options.no_replay else lazy_bench(options, trusted=False),
        judge=choose_judge(options.judge, options.base_url, env, options=tuning) if options.judge else None,
        min_score=min_score,
        telemetry_budget=old.options.get("telemetry_budget", Limits.telemetry),
        prices=Prices.load(options.prices),
        builds=chosen_builds(options),
    )


def _manifest(old: Manifest, regrader: Regrader) -> Manifest:
    ours = version(_US)
    grading = {"min_score": regrader.min_score} | grading_options(regrader.judge)
    watched_under = min(one.watched_under or one.scoring_version for one in (old, *old.parts))
    scoring = {"scoring_version": regrader.scoring_version, "watched_under": watched_under}
    changes = scoring | {
        "run": new_run_id(),
        "started": now(),
        "finished": None,
        "regraded_from": old.run,
        "versions": old.versions | ({} if ours == old.versions.get(_US) else {f"{_US} (regrading)": ours}),
        "options": old.options | grading,
        # A later merge takes its options from these.
        "parts": tuple(
            part.model_copy(update={"options": part.options | grading, **scoring}) for part in old.parts
        ),
    }
    return old.model_copy(update=changes)


def _destination(options: argparse.Namespace, run_id: str) -> Path:
    source: Path = options.run.resolve()
    path: Path = options.out or source.with_name(f"{source.name}-regraded-{run_id}")
    if path.resolve().is_relative_to(source):
        raise UsageError(f"{path} is inside the run that is being regraded; give -o another folder")
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise UsageError(f"{path} is not an empty folder; give -o another one")
    return path


def _change(before: EpisodeRecord, after: EpisodeRecord) -> str:
    old, new = (
        episode.status if episode.score is None else f"{episode.score:.2f}" for episode in (before, after)
    )
    return printable(f"{old:>7} -> {new:<7} {after.id}: {after.reason}")
