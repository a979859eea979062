"""An episode's own view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pytest_diagbench.episode.submission import DIAGNOSIS_FILE, REPORT_FILE, SCRIPT_FILE, WORKLOAD_FILE
from pytest_diagbench.episode.telemetry.capture import TELEMETRY_FOLDER
from pytest_diagbench.episode.transcript import TRANSCRIPT_FILE
from pytest_diagbench.errors import UsageError
from pytest_diagbench.grading.judge.judgement import TOP_LEVEL
from pytest_diagbench.progress import Progress
from pytest_diagbench.results.dashboard.boards import Contender
from pytest_diagbench.results.dashboard.diagnosis import diagnosis_of
from pytest_diagbench.results.dashboard.parts import Parts
from pytest_diagbench.results.dashboard.rendering import render
from pytest_diagbench.results.dashboard.steps import steps_of
from pytest_diagbench.results.dashboard.telemetry import table_of, timeline
from pytest_diagbench.results.store.reading import read_episode
from pytest_diagbench.results.store.record import EpisodeRecord, ScoreDetail


@dataclass(frozen=True)
class ShownEpisode:
    part: str
    ticket: str | None
    claims: Sequence[str]
    """The codes and objects of the agent's diagnosis."""


def add_episode(contender: Contender, record: EpisodeRecord, parts: Parts, notify: Progress) -> ShownEpisode:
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
