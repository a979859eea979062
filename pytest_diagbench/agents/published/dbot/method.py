"""The stages in order: assignment, each expert's search, cross-review, the report and the script."""

from collections.abc import Mapping, Sequence

from pydantic import Field

from pytest_diagbench.agents.published.conclusion import LONGEST_QUOTE, closing_forms, conclude
from pytest_diagbench.agents.published.dbot.experts import ExpertChoice, assign, experts
from pytest_diagbench.agents.published.dbot.instruments import InstrumentSet
from pytest_diagbench.agents.published.dbot.search import ExpertFinding, Reflection, Search, Share, Vote
from pytest_diagbench.agents.published.inspection import Inspector
from pytest_diagbench.agents.published.metric_rules import anomalies, captured_samples
from pytest_diagbench.agents.published.stages import Form, Stage, StageRunner, quoted
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.prompts import render

# The shares of the episode's time that are left to what follows.
_AFTER_SEARCH = 0.4
_AFTER_REVIEW = 0.3


class Review(Form):
    """Review the other experts' findings."""

    tool = "review"
    advice: str = Field(
        description="What is wrong or unproven, what is cause and what consequence, which repair is unsafe, "
        "and what you would now change in your own finding."
    )


def dbot(model: Model) -> Agent:
    """Return an agent that follows the D-Bot method with `model`."""

    def agent(brief: Brief, tools: Tools) -> Submission:
        inspector = Inspector(brief, tools)
        instruments = InstrumentSet(brief, tools, inspector)
        alert = dict(brief.telemetry)
        if not alert and brief.task != "rca" and not tools.budget.exhausted:
            alert = dict([next(inspector.snapshot())])
        abnormal = list(anomalies(captured_samples(brief.telemetry)))
        # The opening is sent with every request, and the experts can read what it leaves out.
        evidence = quoted(alert, brief.limits.telemetry // 3)
        opening = render(
            __package__, "opening.md", brief=brief, evidence=evidence, abnormal=abnormal, experts=experts()
        )
        forms = [
            ExpertChoice,
            *instruments.forms,
            ExpertFinding,
            Reflection,
            Vote,
            Review,
            *closing_forms(brief),
        ]
        stages = StageRunner(model, brief, tools, render(__package__, "system.md"), opening, forms)
        stages.begin()

        findings = _investigate(stages, instruments, assign(stages, abnormal, _AFTER_SEARCH))
        seen = {f"{n}: {call[:200]}": seen.text for n, (call, seen) in enumerate(instruments.seen.items(), 1)}
        evidence = render(__package__, "seen.md", seen=quoted(seen, brief.limits.telemetry // 3))
        reviews = _cross_review(stages, findings, evidence)
        prompt = render(__package__, "report.md", evidence=evidence, findings=findings, reviews=reviews)
        draft = next((finding for finding in findings.values() if finding.causes), None)
        return conclude(stages, prompt, evidence, draft)

    return agent


def _investigate(
    stages: StageRunner, instruments: InstrumentSet, names: Sequence[str]
) -> dict[str, ExpertFinding]:
    """Run each expert's search, with an equal part of the steps and time that the earlier ones left."""
    findings = {}
    for done, name in enumerate(names):
        waiting = len(names) - done
        spare = stages.seconds_for(_AFTER_SEARCH) / stages.brief.limits.seconds
        share = Share(
            leave=stages.tools.steps_left * (waiting - 1) // waiting,
            keep=_AFTER_SEARCH + spare * (waiting - 1) / waiting,
        )
        if finding := Search(stages, instruments, name, share).run():
            findings[name] = finding
    return findings


def _cross_review(
    stages: StageRunner, findings: Mapping[str, ExpertFinding], evidence: str
) -> dict[str, str]:
    reviews = {}
    for name in findings if len(findings) > 1 else ():
        prompt = render(
            __package__, "review.md", name=name, expert=experts()[name], findings=findings, evidence=evidence
        )
        if review := stages.run(Stage("review", Review, prompt, name, _AFTER_REVIEW)).answer:
            reviews[name] = review.advice[:LONGEST_QUOTE]
    return reviews
