"""From a live run and its episodes to their stored form."""

import platform
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

from pytest_diagbench.cases.builds import DEFAULTS
from pytest_diagbench.cases.case import Case
from pytest_diagbench.episode.budget import ChosenLimits, Limits, limits_for
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.grading.verdict import SCORING_VERSION
from pytest_diagbench.results.store.record import (
    EpisodeRecord,
    Manifest,
    ScoreDetail,
    Seconds,
    case_fields,
    effort_fields,
    grading_options,
    grounds_of,
    score_fields,
    unscored_fields,
)
from pytest_diagbench.results.store.run_folder import new_run_id, now


def new_manifest(terms: Terms, options: Mapping[str, Any], **fields: Any) -> Manifest:
    """Return the manifest of a run that starts now. `options` are those that `terms` doesn't hold."""
    return Manifest(
        run=new_run_id(),
        started=now(),
        versions={
            **{name: version(name) for name in ("pytest-diagbench", "pytest")},
            "python": platform.python_version(),
            **{name: build.release for name, build in DEFAULTS.items()},
        },
        scoring_version=SCORING_VERSION,
        options={
            **options,
            "task": terms.task,
            **_limit_options(terms.limits),
            "min_score": terms.min_score,
            "telemetry_budget": terms.limits.telemetry,
            **grading_options(terms.judge),
        },
        **fields,
    )


def _limit_options(chosen: ChosenLimits | Limits) -> dict[str, float]:
    """The usual value stands for each case's own. So one that was asked for is stored for outages too."""
    limits = limits_for(None, chosen)
    options = {"max_steps": limits.steps, "timeout": limits.seconds}
    if chosen.steps == Limits.steps:
        options["outage_max_steps"] = limits.steps
    if chosen.seconds == Limits.seconds:
        options["outage_timeout"] = limits.seconds
    return options


def detail_of(
    case: Case | None, terms: Terms, episode: Episode | None, seconds: float, fields: Mapping[str, Any]
) -> ScoreDetail:
    """Return an episode's stored form, with as much as there is after an error.

    `fields` are those of the record that no other argument holds.
    """
    verdict = episode.verdict if episode else None
    agent_seconds = episode.agent_seconds if episode else 0.0
    record = EpisodeRecord(
        tier=terms.tier,
        server_version=case.build.release if case else None,
        seconds=Seconds(harness=round(seconds - agent_seconds, 3), agent=round(agent_seconds, 3)),
        **(case_fields(case, terms.task) if case else {}),
        **(effort_fields(episode) if episode else {}),
        **(score_fields(verdict) if verdict else unscored_fields(episode) if episode else {}),
        **fields,
    )
    return ScoreDetail(
        episode=record,
        ticket=case.spec.ticket if case else None,
        ground_truth=case.truth.model_dump(mode="json") if case else None,
        verdict=verdict,
        grounds=grounds_of(episode.attempt) if episode and episode.attempt else None,
    )
