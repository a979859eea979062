"""An episode's own view, and its entry in the list of episodes."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

from pydantic import BaseModel, ValidationError

from pytest_diagbench.episode.submission import DIAGNOSIS_FILE, REPORT_FILE, SCRIPT_FILE, WORKLOAD_FILE
from pytest_diagbench.episode.telemetry.capture import TELEMETRY_FOLDER
from pytest_diagbench.episode.transcript import TRANSCRIPT_FILE
from pytest_diagbench.errors import UsageError
from pytest_diagbench.grading.judge.judgement import TOP_LEVEL
from pytest_diagbench.progress import Progress
from pytest_diagbench.results.dashboard import formatting
from pytest_diagbench.results.dashboard.leaderboard import DIMENSIONS, Contender, Leaderboard
from pytest_diagbench.results.dashboard.parts import Parts
from pytest_diagbench.results.dashboard.rendering import render
from pytest_diagbench.results.dashboard.telemetry import table_of, timeline
from pytest_diagbench.results.dashboard.transcript import steps_of
from pytest_diagbench.results.store.reading import read_episode
from pytest_diagbench.results.store.record import EpisodeRecord, ScoreDetail

_LONGEST_REASON = 200
_LONGEST_SEARCHED = 500


class ShownCause(BaseModel):
    """A cause of a ground truth or a diagnosis."""

    code: str
    objects: tuple[str, ...] = ()
    any_of: tuple[str, ...] = ()
    also: tuple[str, ...] = ()


class ShownCauses(BaseModel):
    """As much as is shown of a ground truth or a diagnosis, whichever version stored it."""

    causes: tuple[ShownCause, ...]
    summary: str = ""
    chain: tuple[str, ...] = ()


@dataclass(frozen=True)
class ShownDiagnosis:
    """An agent's ranked causes beside the ground truth's."""

    truth: ShownCauses | None
    claims: Sequence[ShownCause] | None
    """None if none were stored, or they can't be read."""

    def fate(self, cause: ShownCause) -> str:
        """Return what became of a true cause: `named`, `named in other words` or `missed`."""
        codes = {_code(claim) for claim in self.claims or ()}
        if cause.code in codes:
            return "named"
        return "named in other words" if codes.intersection(cause.also) else "missed"

    def standing(self, claim: ShownCause) -> str | None:
        """Return what a claim is worth: `right`, `accepted`, `a consequence` or `wrong`."""
        if self.truth is None or not self.truth.causes:
            return None
        if any(_code(claim) == cause.code for cause in self.truth.causes):
            return "right"
        if any(_code(claim) in cause.also for cause in self.truth.causes):
            return "accepted"
        return "a consequence" if _code(claim) in self.truth.chain else "wrong"


def diagnosis_of(truth: Mapping[str, Any] | None, submitted: str | None) -> ShownDiagnosis:
    """Read a stored ground truth and diagnosis, as far as they can be understood."""
    try:
        known = ShownCauses.model_validate(truth)
    except ValidationError:
        known = None
    try:
        return ShownDiagnosis(known, ShownCauses.model_validate(json.loads(submitted or "")).causes)
    except (ValueError, RecursionError):
        return ShownDiagnosis(known, None)


def _code(claim: ShownCause) -> str:
    return claim.code.strip().lower()


@dataclass(frozen=True)
class ShownEpisode:
    """The name of an episode's part, and the words by which it can be found."""

    part: str
    ticket: str | None
    claims: Sequence[str]
    """The codes and objects of the agent's diagnosis."""


def add_episode(contender: Contender, record: EpisodeRecord, parts: Parts, notify: Progress) -> ShownEpisode:
    """Write an episode's view as a part. If its files can't be read, it shows the record alone."""
    run, trouble = contender.run, None
    try:
        detail, files = read_episode(run.folder, record)
    except UsageError as error:
        notify(f"{record.id} is shown without its files: {error}")
        # The message holds paths of this machine, which a published page should not.
        trouble = "Its files are missing or damaged. `diagbench report` names the cause."
        detail, files = ScoreDetail(episode=record), {}
    telemetry = {
        n.removeprefix(TELEMETRY_FOLDER): files.pop(n) for n in list(files) if n.startswith(TELEMETRY_FOLDER)
    }
    diagnosis = diagnosis_of(detail.ground_truth, files.get(DIAGNOSIS_FILE))
    steps = steps_of(files.get(TRANSCRIPT_FILE))
    # A file that could not be understood stays among the others, which are shown as they are.
    for name, understood in {DIAGNOSIS_FILE: diagnosis.claims, TRANSCRIPT_FILE: steps}.items():
        if understood is not None:
            files.pop(name, None)
    html = render(
        "episode.html",
        contender=contender,
        episode=record,
        trouble=trouble,
        ticket=detail.ticket,
        verdict=detail.verdict,
        # When the judge fails there is no verdict, and what execution found is still worth seeing.
        repair=detail.verdict.repair if detail.verdict else detail.grounds and detail.grounds.repair,
        top_level=TOP_LEVEL,
        diagnosis=diagnosis,
        steps=steps,
        report=files.pop(REPORT_FILE, ""),
        script=files.pop(SCRIPT_FILE, ""),
        workload=files.pop(WORKLOAD_FILE, ""),
        timeline=timeline(telemetry.get("metrics.csv", "")),
        telemetry_part=_add_files(telemetry, parts),
        files_part=_add_files(files, parts),
    )
    claims = [word for claim in diagnosis.claims or () for word in (claim.code, *claim.objects)]
    return ShownEpisode(parts.add(html), detail.ticket, claims)


def _add_files(files: Mapping[str, str], parts: Parts) -> str | None:
    """A part of their own, which the episodes that saw one capture or one prompt share."""
    shown = [(name, text, table_of(text) if name.endswith(".csv") else None) for name, text in files.items()]
    return parts.add(render("files.html", files=shown)) if files else None


def facets(boards: Sequence[Leaderboard]) -> dict[str, list[str]]:
    """Return the choices of each filter."""
    contenders = [contender for board in boards for contender in board.contenders]
    return {
        "configuration": [contender.name for contender in contenders],
        "case": sorted({episode.case for contender in contenders for episode in contender.episodes}),
        **{by: sorted({value for board in boards for value in board.slices[by]}) for by in DIMENSIONS},
    }


def list_entry(
    board: Leaderboard, contender: Contender, episode: EpisodeRecord, shown: ShownEpisode
) -> dict[str, Any]:
    """Return what the page filters, searches and lists an episode by."""
    searched = [*shown.claims, *(damage.detail for damage in episode.all_damage), episode.ending or ""]
    searched = [*["false claim"] * episode.false_claim, *["attempts"] * bool(episode.attempts), *searched]
    return {
        "key": contender.key(episode),
        "part": shown.part,
        "group": board.group.number,
        "case": formatting.visible(episode.case),
        "configuration": formatting.visible(contender.name),
        **{by: getattr(episode, by) or "unknown" for by in DIMENSIONS},
        "variant": _variant(contender, episode),
        "result": formatting.result(episode),
        "damaged": bool(episode.all_damage),
        "score": episode.score,
        "scoreText": formatting.score(episode.score, episode.task),
        "steps": episode.steps,
        "cost": episode.cost,
        "costText": formatting.dollars(episode.cost),
        "reason": ""
        if episode.passed
        else formatting.visible(episode.reason.partition("\n")[0][:_LONGEST_REASON]),
        "more": " ".join(searched)[:_LONGEST_SEARCHED],
    }


def _variant(contender: Contender, episode: EpisodeRecord) -> str:
    return ", ".join(compress([f"seed {episode.seed}", f"try {episode.repeat + 1}"], contender.varies))
