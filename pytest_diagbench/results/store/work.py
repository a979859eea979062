"""Reading what an agent did and handed in from its episode's folder, and classing failures by it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from pytest_diagbench.episode.classifying import classify
from pytest_diagbench.episode.events import Event, read_steps
from pytest_diagbench.episode.submission import (
    DIAGNOSIS_FILE,
    REPORT_FILE,
    SCRIPT_FILE,
    SQL_FILE,
    WORKLOAD_FILE,
    DiagnosisFile,
    Submission,
)
from pytest_diagbench.episode.transcript import TRANSCRIPT_FILE
from pytest_diagbench.errors import HarnessError, UsageError
from pytest_diagbench.grading.failure import Failure
from pytest_diagbench.results.store.reading import read_episode
from pytest_diagbench.results.store.record import EpisodeRecord, Grounds, RunRecord


class _Transcript(BaseModel):
    events: Sequence[Mapping[str, Any]]


class _TrueCause(BaseModel):
    code: str
    also: tuple[str, ...] = ()


class _Truth(BaseModel):
    causes: tuple[_TrueCause, ...] = ()


def read_work(files: Mapping[str, str], grounds: Grounds) -> tuple[Submission, list[Event]]:
    """Return the submission and the steps that a stored episode's files hold."""
    if lost := [name for name in (*grounds.submitted, TRANSCRIPT_FILE) if name not in files]:
        raise HarnessError(f"the episode's folder has lost {', '.join(lost)}; copy the run's whole folder")
    try:
        diagnosis = DiagnosisFile.model_validate(json.loads(files[DIAGNOSIS_FILE]))
        events = _Transcript.model_validate(json.loads(files[TRANSCRIPT_FILE])).events
    except ValueError:
        raise HarnessError(
            f"the episode's {DIAGNOSIS_FILE} or {TRANSCRIPT_FILE} is damaged; copy the run again"
        ) from None
    report, script, workload, sql = (
        files[name] if name in grounds.submitted else ""
        for name in (REPORT_FILE, SCRIPT_FILE, WORKLOAD_FILE, SQL_FILE)
    )
    return Submission(diagnosis.causes, report, script, workload, diagnosis.outcome, sql), list(
        read_steps(events)
    )


def with_failures(folder: Path, run: RunRecord) -> RunRecord:
    """Return the run in `folder` with a class for each failed episode that was stored without one.

    An episode whose files are lost or damaged is left without.
    """
    episodes = tuple(
        episode.model_copy(update={"failure": _failure_of(folder, episode)})
        if episode.status == "scored" and not (episode.passed or episode.failure)
        else episode
        for episode in run.episodes
    )
    return run.model_copy(update={"episodes": episodes})


def _failure_of(folder: Path, episode: EpisodeRecord) -> Failure | None:
    try:
        detail, files = read_episode(folder, episode, nested=False)
        if not (detail.verdict and detail.grounds):
            return None
        submission, events = read_work(files, detail.grounds)
        causes = _Truth.model_validate(detail.ground_truth or {}).causes
    except (UsageError, HarnessError, ValidationError):
        return None
    main_codes = (causes[0].code, *causes[0].also) if causes else ()
    return classify(detail.verdict, submission, events, episode.ending, main_codes)
