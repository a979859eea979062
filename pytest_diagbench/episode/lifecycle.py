"""The one episode: brief an agent on a fault, let it work, and grade what it hands in."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pytest_diagbench.cases.schema import Task
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.agent_errors import record_failure
from pytest_diagbench.episode.agent_thread import OwnAgent, work
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.judging import JUDGE_FILE, Attempt, mark, require_judge
from pytest_diagbench.episode.repair import grade_repair
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.submission_parser import accept
from pytest_diagbench.episode.telemetry.cache import Capture
from pytest_diagbench.episode.telemetry.capture import TELEMETRY_FOLDER, Tier, capture
from pytest_diagbench.episode.tools.live_server import Console
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.episode.transcript import TRANSCRIPT_FILE, Transcript
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.faults.symptom import Fault
from pytest_diagbench.grading.verdict import MIN_SCORE, Verdict
from pytest_diagbench.llm.models import Model

Agent = Callable[[Brief, Tools], Submission | None]
"""It returns its submission, or hands one in through the tool `submit`."""


@dataclass(frozen=True)
class Terms:
    """The conditions of an episode. Without a `task`, the case's own is used."""

    tier: Tier = "full"
    task: Task | None = None
    limits: Limits = field(default_factory=Limits)
    min_score: float = MIN_SCORE
    judge: Model | None = None


class Episode:
    def __init__(self, bench: Bench, subject: Fault | Capture, terms: Terms) -> None:
        """The task `repair` needs a live fault. For `rca` a capture will do, and then no server is used."""
        require_judge(subject.case, terms.judge)
        self._bench = bench
        self._case = subject.case
        self._terms = terms
        task = terms.task or subject.case.spec.task
        self._fault: Fault | None = None
        self.capture_hash: str | None = None
        if isinstance(subject, Fault):
            telemetry = capture(subject, terms.tier)
            self._fault = subject if task == "repair" else None
        elif task == "rca":
            telemetry, self.capture_hash = subject.at(terms.tier), subject.digest
        else:
            raise HarnessError("a capture has no server to repair: give the episode a fault, or the task rca")
        self.brief = Brief.of(subject.case, task, telemetry, terms.limits)
        self.transcript = Transcript()
        self.tools = Tools(self.brief, Console(self._fault.server) if self._fault else None, self.transcript)
        self.submission: Submission | None = None
        self.attempt: Attempt | None = None
        """Set once all but the judge is done."""
        self.hearing = Transcript()
        """The judge's own transcript."""
        self.verdict: Verdict | None = None
        self.agent_seconds = 0.0

    def run(self, agent: Agent | OwnAgent) -> Verdict:
        """An agent's own failures are graded. Those of the harness or a provider are raised."""
        started = time.monotonic()
        returned: object = None
        try:
            returned = work(agent, self.brief, self.tools)
        except (Exception, SystemExit) as error:
            record_failure(error, self.tools)
        finally:
            self.agent_seconds = time.monotonic() - started
            self.close()
        if self.transcript.ending is not None:
            self.transcript.ending = str(self.transcript.ending)  # An agent may have put anything there.
        return self.grade(accept(returned, self.transcript))

    def grade(self, submission: Submission | Mapping[str, Any] | None = None) -> Verdict:
        """Grade `submission`, or else what came through the tool `submit`. This uses the server up."""
        if self.attempt:
            raise HarnessError("this episode has been graded already")
        self.close()
        if self.tools.budget.interruption:
            self.transcript.ending = "halted"  # To the agent it looked like the end of its time.
        if failure := self.tools.failure or self.tools.budget.interruption:
            raise failure
        self.submission = accept(submission, self.transcript) or self.tools.submission or Submission()
        try:
            repair = grade_repair(self._bench, self._fault, self.submission) if self._fault else None
        except SqlError as error:
            raise HarnessError(
                f"a server that the agent never touched failed during grading: {error}"
            ) from error
        terms, events = self._terms, self.transcript.events
        self.attempt = Attempt(
            self._case, self.submission, repair, self.brief.telemetry, events, terms.limits.telemetry
        )
        self.verdict = mark(self.attempt, terms.min_score, terms.judge, self.hearing)
        return self.verdict

    def close(self) -> None:
        self.tools.close()

    def files(self) -> dict[str, str]:
        """What is worth keeping, by relative path. After an error, as much as there is."""
        transcript = self.transcript
        files = {"prompt.md": transcript.prompt or self.brief.prompt, TRANSCRIPT_FILE: transcript.as_json()}
        if transcript.response is not None:
            files["response.txt"] = transcript.response
        if self.hearing.events:
            files[JUDGE_FILE] = self.hearing.as_json()
        files |= {TELEMETRY_FOLDER + name: text for name, text in self.brief.telemetry.items()}
        return files | (self.submission.files() if self.submission else {})
