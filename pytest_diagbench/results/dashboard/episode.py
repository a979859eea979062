"""An episode's own view."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pytest_diagbench.episode.submission import (
    DIAGNOSIS_FILE,
    REPORT_FILE,
    SCRIPT_FILE,
    SQL_FILE,
    WORKLOAD_FILE,
)
from pytest_diagbench.episode.telemetry.capture import TELEMETRY_FOLDER
from pytest_diagbench.episode.transcript import TRANSCRIPT_FILE
from pytest_diagbench.errors import UsageError
from pytest_diagbench.grading.judge.judgement import TOP_LEVEL
from pytest_diagbench.grading.oncall.timeline import TIMELINE_FILE
from pytest_diagbench.grading.verdict import Repair
from pytest_diagbench.progress import Progress
from pytest_diagbench.results.dashboard.grading import cost_ratios, diagnosis_of, judges_deductions
from pytest_diagbench.results.dashboard.leaderboard import Contender
from pytest_diagbench.results.dashboard.on_call import duty_of
from pytest_diagbench.results.dashboard.parts import Parts
from pytest_diagbench.results.dashboard.rendering import render
from pytest_diagbench.results.dashboard.telemetry import table_of, timeline
from pytest_diagbench.results.dashboard.transcript import ShownEvent, events_of
from pytest_diagbench.results.stats.trust import is_watched
from pytest_diagbench.results.store.reading import read_episode
from pytest_diagbench.results.store.record import EpisodeRecord, ScoreDetail
from pytest_diagbench.results.store.rerun import rebuilt_command, shell_line


@dataclass(frozen=True)
class ShownEpisode:
    """The name of an episode's part, and the texts beyond its record by which it can be found."""

    part: str
    ticket: str | None
    searched: Sequence[str]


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
    events = events_of(files.get(TRANSCRIPT_FILE), record.steps)
    duty, duty_trouble = duty_of(files.get(TIMELINE_FILE), record, events or ())
    # A file that could not be understood stays among the others, which are shown as they are.
    read = {DIAGNOSIS_FILE: diagnosis.claims, TRANSCRIPT_FILE: events, TIMELINE_FILE: duty}
    for name, understood in read.items():
        if understood is not None:
            files.pop(name, None)
    verdict = detail.verdict
    # When the judge fails there is no verdict, and what execution found is still worth seeing.
    repair = verdict.repair if verdict else detail.grounds.repair if detail.grounds else None
    html = render(
        "episode.html",
        contender=contender,
        episode=record,
        trouble=trouble,
        ticket=detail.ticket,
        verdict=verdict,
        repair=repair,
        ratios=cost_ratios(repair) if repair else [],
        watched=is_watched(run.record.manifest),
        top_level=TOP_LEVEL,
        judged=judges_deductions(verdict.judgement) if verdict and verdict.judgement else [],
        diagnosis=diagnosis,
        events=events,
        duty=duty,
        duty_trouble=duty_trouble,
        is_transcript_damaged=TRANSCRIPT_FILE in files,
        rerun=shell_line(detail.rerun or rebuilt_command(record, run.record.manifest)),
        is_rebuilt=not detail.rerun,
        report=files.pop(REPORT_FILE, ""),
        script="\n".join(files.pop(name) for name in (SCRIPT_FILE, SQL_FILE) if name in files),
        workload=files.pop(WORKLOAD_FILE, ""),
        timeline=timeline(telemetry.get("metrics.csv", "")),
        telemetry_part=_add_files(telemetry, parts),
        files_part=_add_files(files, parts),
    )
    claims = [" ".join([claim.code, *claim.objects]) for claim in diagnosis.claims or ()]
    return ShownEpisode(parts.add(html), detail.ticket, [*_troubles(repair, events or ()), *claims])


def _troubles(repair: Repair | None, events: Sequence[ShownEvent]) -> Iterator[str]:
    """Yield the texts that may hold an error: of the grading, the script, a tool or the agent's program."""
    if repair:
        yield from (*repair.problems, *repair.notes)
        yield from (f"{check.name} {check.found}" for check in repair.checks if not check.held)
        yield from [repair.script.output] if repair.script else []
    for event in events:
        if event.failed or event.kind == "output":
            yield from (text for _, text in (*event.facts, *event.blocks))


def _add_files(files: Mapping[str, str], parts: Parts) -> str | None:
    """A part of their own, which the episodes that saw one capture or one prompt share."""
    shown = [(name, text, table_of(text) if name.endswith(".csv") else None) for name, text in files.items()]
    return parts.add(render("files.html", files=shown)) if files else None
