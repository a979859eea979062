"""Stored runs of tuning, with made-up costs and no server."""

import json

from pytest_diagbench.episode.judging import Attempt, verdict_of
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.transcript import TRANSCRIPT_FILE, Transcript
from pytest_diagbench.grading.findings import Difference
from pytest_diagbench.grading.tuning.record import CostChange, TuningResult
from pytest_diagbench.grading.verdict import MIN_SCORE, SCORING_VERSION, Repair
from pytest_diagbench.results.store.record import Manifest, ScoreDetail, case_fields, grounds_of, score_fields
from pytest_diagbench.results.store.run_folder import RunFolder
from tests.support.records import record


def tuned(
    case, after, *, before=1000, best=100, submission=None, events=(), repair=None, version=1, **fields
):
    """An episode's detail and files. With `after=None` its cost couldn't be counted."""
    parts = (CostChange("by_amount", before - 10, (after or 10) - 10), CostChange("<b>job", 10, 10))
    result = after and TuningResult(before, after, best, parts, 1_200_000, 2_000_000, 3_400_000, version)
    found = {"recovered": bool(result), "damage": (), "requests_lost": 0, **(repair or {})}
    found["footprint"] = (Difference("index", "deposits_by_amount", "added"),)
    score = result.score if found["recovered"] and not found["damage"] else 0.0
    attempt = Attempt(
        case, submission or Submission(), Repair("live", score=score, tuning=result, **found), {}, events
    )
    verdict = verdict_of(attempt, MIN_SCORE, None, Transcript())
    known = {
        **case_fields(case, "repair"),
        "recovered": None,
        **score_fields(verdict),
        "reason": verdict.headline,
    }
    episode = record(case.name, **known | {"server_version": case.build.release} | fields)
    transcript = json.dumps({"events": [event.as_data() for event in events]})
    files = {**attempt.submission.files(), TRANSCRIPT_FILE: transcript, "prompt.md": "Make it cheaper."}
    return ScoreDetail(episode=episode, verdict=verdict, grounds=grounds_of(attempt)), files


def store_run(path, *episodes):
    """Each is what `tuned` returns, or a bare record."""
    manifest = Manifest(
        run=path.name,
        started="2026",
        versions={},
        options={"min_score": MIN_SCORE},
        scoring_version=SCORING_VERSION,
    )
    folder = RunFolder(path, manifest)
    folder.reserve()
    for one in episodes:
        folder.add(*(one if isinstance(one, tuple) else (ScoreDetail(episode=one), {})))
    folder.finish()
    return path
