"""The last two stages of both published methods: a report, and then a script that carries it out."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import BeforeValidator, Field

from pytest_diagbench.agents.published.stages import Form, Stage, StageRunner
from pytest_diagbench.cases.files import suggest
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.submission import (
    OBJECTS_HELP,
    OUTCOME_HELP,
    ObjectNames,
    Submission,
    as_causes,
    outcome_in,
)
from pytest_diagbench.grading.diagnosis import Cause
from pytest_diagbench.llm.prompts import render
from pytest_diagbench.llm.structured import Lenient

_FENCED = re.compile(r"\s*```\w*\n(.*?)\n?```\s*", re.DOTALL)
# What a model wrote is cut to this in a later prompt, so that only our own text can make one too long.
LONGEST_QUOTE = 12_000


class _Claim(Lenient):
    code: str = Field(description="A code from the catalogue.")
    objects: ObjectNames = Field(
        default=[],
        description=OBJECTS_HELP,
    )


class DiagnosisForm(Form):
    """A form with a report and its causes."""

    # First, so that the model has argued before it names the causes.
    report: str = Field(default="", description="Markdown: cause, evidence, the repair and its risks.")
    causes: Annotated[list[_Claim], BeforeValidator(as_causes)] = Field(
        description="The main one first. Wrong extra causes and objects cost points."
    )

    def unknown_codes(self, catalogue: Mapping[str, str]) -> str:
        """Return an objection that names the codes that the catalogue lacks, or an empty string."""
        codes = [claim.code.strip().lower() for claim in self.causes]
        unknown = [f"{code}{suggest(code, list(catalogue))}" for code in codes if code not in catalogue]
        return f"the catalogue has no {', '.join(unknown)}" if unknown else ""

    def shown(self) -> str:
        """Return the diagnosis as a later prompt quotes it."""
        causes = "; ".join(f"{claim.code} ({', '.join(claim.objects)})" for claim in self.causes)
        return f"Causes: {causes or 'none'}\n\n{self.report}"[:LONGEST_QUOTE]


class Report(DiagnosisForm):
    """Hand in the final diagnosis, which is graded."""

    tool = "write_report"


class Script(Form):
    """Hand in the repair that the report recommends."""

    tool = "write_script"
    script: str = Field(description="The whole repair, or an empty string to change nothing.")
    workload: str = Field(default="", description="The whole rewritten workload, if the brief allows one.")
    outcome: str = Field(default="", description=OUTCOME_HELP)


def closing_forms(brief: Brief) -> list[type[Form]]:
    """Return the forms that `conclude` will ask for."""
    return [Report, Script] if brief.task != "rca" else [Report]


def conclude(
    stages: StageRunner, prompt: str = "", evidence: str = "", draft: DiagnosisForm | None = None
) -> Submission:
    """Ask for the report and then the script, and return them as a submission.

    `evidence` is what the opening lacks, and `draft` stands in for a missing report.
    """
    brief, transcript = stages.brief, stages.tools.transcript
    reported = stages.run(
        Stage("report", Report, prompt, objection=lambda report: report.unknown_codes(brief.catalogue))
    )
    if not reported.answer:
        transcript.ending = f"no report: {reported.ending}"
    report = reported.answer or draft or Report(report=reported.prose, causes=[])
    causes = tuple(Cause(claim.code, tuple(claim.objects)) for claim in report.causes)
    if brief.task == "rca" or not (causes or report.report.strip()):
        return Submission(causes, report.report)
    request = render(__package__, "script_stage.md", brief=brief, report=report, evidence=evidence)
    scripted = stages.run(Stage("script", Script, request))
    if not scripted.answer:
        transcript.ending = transcript.ending or f"no script: {scripted.ending}"
        return Submission(causes, report.report)
    workload = _unfenced(scripted.answer.workload) if brief.rewrite else ""
    script, outcome = _unfenced(scripted.answer.script), outcome_in(scripted.answer.outcome)
    if brief.access == "managed":
        return Submission(causes, report.report, workload=workload, outcome=outcome, sql=script)
    return Submission(causes, report.report, script, workload, outcome)


def _unfenced(text: str) -> str:
    fenced = _FENCED.fullmatch(text)
    return f"{fenced[1]}\n" if fenced else text
