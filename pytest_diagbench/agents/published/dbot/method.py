"""The stages in order: assignment, each expert's search, cross-review, the report and the script."""

from collections.abc import Mapping, Sequence

from pydantic import Field

from pytest_diagbench.agents.published.conclusion import LONGEST_QUOTE, closing_forms, conclude
from pytest_diagbench.agents.published.dbot.experts import Assignment, assign, experts
from pytest_diagbench.agents.published.dbot.instruments import Laboratory
from pytest_diagbench.agents.published.dbot.search import Finding, Reflection, Search, Share, Vote
from pytest_diagbench.agents.published.inspection import Examiner
from pytest_diagbench.agents.published.metric_rules import anomalies, captured_samples
from pytest_diagbench.agents.published.stages import Form, Panel, Stage, quoted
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
    def agent(brief: Brief, tools: Tools) -> Submission:
        examiner = Examiner(brief, tools)
        laboratory = Laboratory(brief, tools, examiner)
        alert = dict(brief.telemetry)
        if not alert and brief.task == "repair" and not tools.budget.exhausted:
            alert = dict([next(examiner.snapshot())])
        abnormal = list(anomalies(captured_samples(brief.telemetry)))
        # The opening is sent with every request, and the experts can read what it leaves out.
        evidence = quoted(alert, brief.limits.telemetry // 3)
        opening = render(
            __package__, "opening.md", brief=brief, evidence=evidence, abnormal=abnormal, experts=experts()
        )
        forms = [Assignment, *laboratory.forms, Finding, Reflection, Vote, Review, *closing_forms(brief)]
        panel = Panel(model, brief, tools, render(__package__, "system.md"), opening, forms)
        panel.open()

        findings = _investigate(panel, laboratory, assign(panel, abnormal, _AFTER_SEARCH))
        seen = {f"{n}: {call[:200]}": seen.text for n, (call, seen) in enumerate(laboratory.seen.items(), 1)}
        evidence = render(__package__, "seen.md", seen=quoted(seen, brief.limits.telemetry // 3))
        reviews = _cross_review(panel, findings, evidence)
        prompt = render(__package__, "report.md", evidence=evidence, findings=findings, reviews=reviews)
        draft = next((finding for finding in findings.values() if finding.causes), None)
        return conclude(panel, prompt, evidence, draft)

    return agent


def _investigate(panel: Panel, laboratory: Laboratory, names: Sequence[str]) -> dict[str, Finding]:
    """The experts take turns. Each gets an equal part of the steps and time that the earlier ones left."""
    findings = {}
    for done, name in enumerate(names):
        waiting = len(names) - done
        spare = panel.seconds_for(_AFTER_SEARCH) / panel.brief.limits.seconds
        share = Share(
            leave=panel.tools.steps_left * (waiting - 1) // waiting,
            keep=_AFTER_SEARCH + spare * (waiting - 1) / waiting,
        )
        if finding := Search(panel, laboratory, name, share).run():
            findings[name] = finding
    return findings


def _cross_review(panel: Panel, findings: Mapping[str, Finding], evidence: str) -> dict[str, str]:
    reviews = {}
    for name in findings if len(findings) > 1 else ():
        prompt = render(
            __package__, "review.md", name=name, expert=experts()[name], findings=findings, evidence=evidence
        )
        if review := panel.hold(Stage("review", Review, prompt, name, _AFTER_REVIEW)).answer:
            reviews[name] = review.advice[:LONGEST_QUOTE]
    return reviews
