"""`oneshot`: one prompt that holds the telemetry, and one structured answer."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from pytest_diagbench.agents.kind import with_instructions
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.events import SystemEvent
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.episode.submission import (
    OBJECTS_HELP,
    OUTCOME_HELP,
    OUTCOMES,
    ObjectNames,
    Submission,
    as_causes,
    outcome_in,
)
from pytest_diagbench.episode.telemetry.summarize import reduce_telemetry
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.errors import ProviderError, Unsupported
from pytest_diagbench.grading.diagnosis import Cause
from pytest_diagbench.llm.dialogue import ask
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.prompts import fence_for, render
from pytest_diagbench.llm.replies import Stop
from pytest_diagbench.llm.structured import Lenient, Shape, Unusable, read_answer, strict_schema

# OpenAI limits the total length of a longer enum.
_LONGEST_ENUM = 250


class _Claim(Lenient):
    code: str
    objects: ObjectNames = Field(default=[])


class _Diagnosis(Lenient):
    # First, so that the model has argued before it names the causes.
    report: str = ""
    causes: Annotated[list[_Claim], BeforeValidator(as_causes)]


class _Repair(_Diagnosis):
    script: str = ""
    workload: str = ""
    outcome: str = Field(default="", json_schema_extra={"enum": [*OUTCOMES]})


class _ManagedRepair(_Diagnosis):
    sql: str = ""
    workload: str = ""
    outcome: str = Field(default="", json_schema_extra={"enum": [*OUTCOMES]})


class _Tuning(Lenient):
    report: str = ""
    script: str


class _ManagedTuning(Lenient):
    report: str = ""
    sql: str


def oneshot(model: Model) -> Agent:
    """Return an agent that asks `model` once, and submits its answer."""
    prompt = render(__package__, "oneshot.md")

    def agent(brief: Brief, tools: Tools) -> Submission | None:
        if brief.task != "rca" and brief.on_call and brief.on_call.tickets_until:
            raise Unsupported(
                "tickets come in while the agent works, and one that answers once would miss them"
            )
        transcript, system = tools.transcript, with_instructions(prompt, brief)
        form = _form(brief)
        transcript.prompt = _question(brief)
        transcript.add(SystemEvent(system))
        reply = ask(model, system, transcript.prompt, tools, _shape(form, brief))
        # The prompt's length is our choice, and not something that the model used up.
        if reply.stop is Stop.CONTEXT_FULL and not reply.usage.output_tokens:
            raise ProviderError(
                f"the prompt is too long for {model}; lower --diag-telemetry-budget ({reply.text})"
            )
        transcript.response = reply.text
        transcript.record(reply)
        try:
            answer = read_answer(reply, form, amid_prose=True)
        except Unusable as reason:
            transcript.ending = str(reason)
            return None
        if not isinstance(answer, _Diagnosis):
            return Submission(**answer.model_dump())
        causes = tuple(Cause(claim.code, tuple(claim.objects)) for claim in answer.causes)
        if not isinstance(answer, _Repair | _ManagedRepair):
            return Submission(causes, answer.report)
        repair = answer.model_dump(include={"script", "sql", "workload"})
        return Submission(causes, answer.report, outcome=outcome_in(answer.outcome), **repair)

    return agent


def _form(brief: Brief) -> type[Lenient]:
    if brief.task == "tune":
        return _ManagedTuning if brief.access == "managed" else _Tuning
    return _Diagnosis if brief.task == "rca" else _ManagedRepair if brief.access == "managed" else _Repair


def _question(brief: Brief) -> str:
    excerpts = reduce_telemetry(brief.telemetry, brief.limits.telemetry)
    fence = fence_for(*(excerpt.text for excerpt in excerpts.values()))
    helps = {"objects_help": OBJECTS_HELP, "outcome_help": OUTCOME_HELP}
    return render(__package__, "oneshot_question.md", brief=brief, excerpts=excerpts, fence=fence, **helps)


def _shape(form: type[Lenient], brief: Brief) -> Shape:
    schema = strict_schema(form)
    if brief.task == "tune":
        return Shape("tuning", schema)
    # An agent with tools is told of a code that the catalogue lacks. This one is kept from writing it.
    if len(brief.catalogue) <= _LONGEST_ENUM:
        schema["properties"]["causes"]["items"]["properties"]["code"]["enum"] = list(brief.catalogue)
    return Shape("diagnosis", schema)
