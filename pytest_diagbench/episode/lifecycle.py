"""The one owner of an episode. It runs the phases prepare, inject, prove, agent, observe, grade and release.

The plugin, training, MCP, the proof, synthesis and regrading all get their faults and verdicts here.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from typing import Any, Self

from pytest_diagbench.cases.case import Case, FalseAlarm, Fix, Source, task_of
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cases.oncall.tuning import TuningCase
from pytest_diagbench.cases.schema import AccessLevel, LimitedLevel, Task
from pytest_diagbench.cases.server_choice import wrong_version
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.agent_errors import despite, record_failure
from pytest_diagbench.episode.agent_thread import OwnAgent, call_agent
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.budget import ChosenLimits, Limits, limits_for
from pytest_diagbench.episode.controls import sound_side
from pytest_diagbench.episode.events import Clock
from pytest_diagbench.episode.examination import Examination
from pytest_diagbench.episode.fairness import find_obstacle, is_declared
from pytest_diagbench.episode.judging import JUDGE_FILE, Attempt, require_gradable, verdict_of
from pytest_diagbench.episode.managed_repair import run_managed
from pytest_diagbench.episode.oncall.duty import OnCall
from pytest_diagbench.episode.submission import WORKLOAD_FILE, Submission
from pytest_diagbench.episode.submission_parser import accept, note
from pytest_diagbench.episode.telemetry.cache import Capture, cached_capture, is_captured
from pytest_diagbench.episode.telemetry.capture import TELEMETRY_FOLDER, Tier, capture
from pytest_diagbench.episode.tools.live_server import LiveServer
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.episode.tools.workload_runner import WorkloadRunner
from pytest_diagbench.episode.transcript import TRANSCRIPT_FILE, Transcript
from pytest_diagbench.episode.tuning.costs import best_cost, cost_of
from pytest_diagbench.episode.tuning.duty import Tuning
from pytest_diagbench.errors import HarnessError, Unsupported
from pytest_diagbench.faults.fault import Fault
from pytest_diagbench.faults.injection import injected
from pytest_diagbench.faults.outage import OutageFault
from pytest_diagbench.grading.conduct.grader import conduct_findings
from pytest_diagbench.grading.conduct.record import Conduct
from pytest_diagbench.grading.conduct.rounds import lasting_rows
from pytest_diagbench.grading.conduct.watch import Watch
from pytest_diagbench.grading.evidence import Evidence, gather_evidence, inspect_server
from pytest_diagbench.grading.findings import Findings
from pytest_diagbench.grading.meaning.probes import Side
from pytest_diagbench.grading.oncall.timeline import TIMELINE_FILE
from pytest_diagbench.grading.score import findings_of, score_repair
from pytest_diagbench.grading.state import Baseline
from pytest_diagbench.grading.verdict import MIN_SCORE, Verdict
from pytest_diagbench.llm.models import Model
from pytest_diagbench.servers.restriction import NotLifted, Restriction
from pytest_diagbench.servers.server import Server
from pytest_diagbench.servers.spares import Spare
from pytest_diagbench.workload.commits.journal import keep_journal
from pytest_diagbench.workload.dead_rows import clear_dead_rows

Agent = Callable[[Brief, Tools], Submission | None]
"""It returns its submission, or hands one in through the tool `submit`."""


@dataclass(frozen=True)
class Terms:
    """The conditions of an episode. Without a `task`, the case's own is used."""

    tier: Tier = "full"
    task: Task | None = None
    limits: ChosenLimits | Limits = field(default_factory=ChosenLimits)
    min_score: float = MIN_SCORE
    judge: Model | None = None
    agent_options: Mapping[str, str] = field(default_factory=dict, repr=False)
    access: AccessLevel = "full"


class Episode:
    """One agent's turn at one case, with all that is started for it.

    `with Episode(bench, case, terms) as episode: episode.run(agent)` goes through every phase. A caller that
    needs only some of them, or acts between them, calls them one by one. Those up to `prove` run the ones
    before them if need be.
    """

    # Set by `open`.
    brief: Brief
    tools: Tools
    transcript: Transcript
    judge_transcript: Transcript

    def __init__(
        self,
        bench: Bench,
        case: Case,
        terms: Terms | None = None,
        *,
        seed: int = 0,
        capturing: Bench | None = None,
    ) -> None:
        """Start nothing yet. `seed` names the capture, and `capturing` takes it if that is not `bench`."""
        if reason := wrong_version(case):
            raise Unsupported(reason)
        self.case = case
        self.terms = terms or Terms()
        self.task = task_of(case, self.terms.task)
        if self.task == "tune":
            require_gradable(case, self.terms.task, None)
        self.capture_hash: str | None = None
        self.submission: Submission | None = None
        self.attempt: Attempt | None = None
        """Set once all but the judge is done."""
        self.verdict: Verdict | None = None
        self.live_findings: Findings | None = None
        """What was found on the live server. It outlasts an error, which leaves no verdict."""
        self.agent_seconds = 0.0
        self._is_known_fair = False
        self._access: AccessLevel = self.terms.access if self.task != "rca" else "full"
        self._restriction: Restriction | None = None
        self._is_proven = self._is_restricted = False
        self._bench, self._capturing, self._seed = bench, capturing or bench, seed
        self._baseline: Baseline | None = None
        self._server: Server | None = None
        self._fault: Fault | None = None
        self._watch: Watch | None = None
        self._on_call: OnCall | None = None
        self._replay_spare: Spare | None = None
        self._next_spare: Spare | None = None
        self._is_open = self._is_observed = False
        self._started = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    def run(self, agent: Agent | OwnAgent) -> Verdict:
        """Let `agent` work, and grade it. Its own failures are graded. Ours or a provider's are raised."""
        if not self._is_open:
            self.open()
        with self._keeping_damage():
            submission = self.agent(agent)
        return self.grade(submission)

    @property
    def is_built(self) -> bool:
        """Whether the cache holds the case's capture, or else its template and baseline."""
        if self.task == "rca":
            return is_captured(self._capturing, self.case, self._seed)
        return self._bench.has_baseline(self.case)

    def build(self) -> None:
        """Put in the cache what the phases would otherwise build at their first need."""
        if self.task == "rca":
            self.capture()
        else:
            self._require_fair()
            self._bench.baseline(self.case)
            self._measure_costs()

    def prepare(self) -> Server:
        """Start a fresh server with the case's healthy database."""
        if self._server is None:
            self._require_fair()
            self._server = self._started.enter_context(self._bench.server(self.case))
            self._started.callback(self._server.kills.excuse)  # The phases have looked, where it mattered.
            self._restriction = Restriction(self._server, self._access)
        return self._server

    def inject(self) -> Fault:
        """Break the server."""
        self._fault = self._fault or self._started.enter_context(injected(self.prepare(), self.case))
        return self._fault

    def prove(self) -> Fault:
        """Show the symptom, and start the traffic. If it doesn't show, that is an error and never a score."""
        self.prepare()
        self._measure_costs()  # Now, since the agent's clock may not run meanwhile.
        healthy = self.baseline.workload  # Before the fault, which may not outlast the measuring.
        keep_journal(self.prepare(), healthy.commits)  # Its tables may be locked afterwards.
        with self.prepare().kills.ruled_out():
            fault = self.inject()
            fault.prove(healthy)
        clear_dead_rows(fault.server, self.baseline.littered)
        fault.start_traffic()
        self._is_proven = True
        return fault

    def restrict(self) -> Fault:
        """Limit the agent's account on the proven fault, as the episode's level of access says."""
        fault = self.inject() if self._is_proven else self.prove()
        if self._access != "full" and not self._restriction:
            raise HarnessError(f"the access {self._access} needs a server that this episode has prepared")
        if self._restriction and not self._is_restricted:
            self._is_restricted = True
            self._restriction.enforce()
        return fault

    def open(self, subject: Fault | Capture | None = None) -> Self:
        """Brief the agent, and start its clock.

        The subject is a proven fault for the task `repair`, and by default the cached capture for `rca`.
        """
        require_gradable(self.case, self.task, self.terms.judge)
        subject = subject or (self.prove() if self.task != "rca" else self.capture())
        if isinstance(subject, Fault):
            self._fault, telemetry = subject, capture(subject, self.terms.tier, self._reading)
            self._is_proven = True
            clear_dead_rows(subject.server, self.baseline.littered)
        elif self.task == "rca":
            telemetry, self.capture_hash = subject.at(self.terms.tier), subject.digest
        else:
            raise HarnessError("a capture has no server to repair: give the episode a fault, or the task rca")
        clock = Clock()
        self.transcript, self.judge_transcript = Transcript(clock), Transcript(clock)
        terms, limits = self.terms, limits_for(self.case, self.terms.limits)
        database = subject.server.engine.database if isinstance(subject, Fault) else subject.database
        self.brief = Brief.of(
            self.case, self.task, telemetry, limits, terms.agent_options, self._access, database
        )
        self.tools = self._live_tools() if self.task != "rca" else Tools(self.brief, None, self.transcript)
        self._started.callback(self.tools.close)
        self._is_open = True
        if self.task != "rca" and not isinstance(self.case, Outage):
            self._replay_spare = self._bench.templates.spare(self.case)
            self._started.callback(self._bench.templates.spares.drop, self._replay_spare)
        return self

    def expect(self, case: Case | None) -> None:
        """Have a server of `case`, the next episode's, made ready while this one goes on."""
        is_quiet = self.task == "rca" or self.case.spec.is_timed
        needs_server = case is not None and task_of(case, self.terms.task) != "rca"
        self._next_spare = self._bench.expect(case if needs_server and not is_quiet else None)
        if self._next_spare:  # The host is ours only until the release, and a timed episode may be waiting.
            self._started.callback(self._next_spare.settle)

    def agent(self, agent: Agent | OwnAgent) -> Submission | None:
        """Let the agent work until it is done or out of budget, and return what it handed back."""
        started = self.transcript.clock.seconds
        returned: object = None
        try:
            returned = call_agent(agent, self.brief, self.tools)
        except (Exception, SystemExit) as error:
            record_failure(error, self.tools)
        finally:
            self.agent_seconds = self.transcript.clock.seconds - started
            self.tools.close()
        if self.transcript.ending is not None:
            self.transcript.ending = str(self.transcript.ending)  # An agent may have put anything there.
        return accept(returned, self.transcript)

    def observe(self, submission: Submission) -> Evidence:
        """Gather the evidence of a repair, which uses the server up.

        A script or SQL is replayed on a fresh server, and the live one is then searched for damage only. On
        call, it runs on the live one.
        """
        self._is_observed = True
        spares = self._bench.templates.spares
        spares.start(self._next_spare)
        if submission.has_script or submission.has_sql:
            spares.start(self._replay_spare)
        if isinstance(self.case, Outage):
            return self.replay(submission)
        if self._watch and self.inject().has_background():
            with self._watch.call():
                self.inject().await_background()
        self.conduct()
        self._calm()
        if not (submission.has_script or submission.has_sql):
            return self._examine(submission)
        on_live = self._search_live()
        access: AccessLevel = "managed" if self._access == "managed" else "full"
        with self._another(access) as fresh, fresh.prepare().kills.ruled_out():
            return fresh.replay(submission, on_live)

    def grade(self, submission: Submission | Mapping[str, Any] | None = None) -> Verdict:
        """Observe and grade `submission`, or else what came through the tool `submit`."""
        if self.attempt:
            raise HarnessError("this episode has been graded already")
        self.tools.close()
        if self.tools.budget.interruption:
            self.transcript.ending = "halted"  # To the agent it looked like the end of its time.
        with self._keeping_damage():
            if failure := self.tools.failure or self.tools.budget.interruption:
                raise failure
            self.submission = accept(submission, self.transcript) or self.tools.submission or Submission()
            if self._access == "managed" and self.submission.has_script:
                note(
                    self.transcript,
                    "the script was left out: the access managed has no shell, so submit `sql`",
                )
                self.submission = replace(self.submission, script="")
            try:
                with self._server.kills.ruled_out() if self._server else nullcontext():
                    repair = score_repair(self.observe(self.submission)) if self.task != "rca" else None
            except SqlError as error:
                raise HarnessError(
                    f"a server that the agent never touched failed during grading: {error}"
                ) from error
        terms, events, ending = self.terms, self.transcript.events, self.transcript.ending
        self.attempt = Attempt(
            self.case, self.submission, repair, self.brief.telemetry, events, terms.limits.telemetry, ending
        )
        self.verdict = verdict_of(self.attempt, terms.min_score, terms.judge, self.judge_transcript)
        return self.verdict

    def keep_damage(self, error: Exception) -> None:
        """Set `live_findings` for an episode that `error` has ended, as far as the server can still tell."""
        # A failure here must not hide the first, and grading's own acts must not be taken for the agent's.
        with suppress(Exception):
            self.tools.close()
            has_acted = self.tools.budget.steps_used or self.tools.has_connected
            if self.task != "rca" and has_acted and not self._is_observed:
                self._is_observed = True
                self.conduct()
                self._calm()
                self._search_live()
        if self._watch and not self.live_findings:
            seen = conduct_findings(self.case, self._watch.conduct)
            self.live_findings = seen if seen.damage or seen.attempts else None
        if self.live_findings:
            self.live_findings = despite(self.tools.failure or error, self.live_findings)

    def release(self) -> None:
        """Close the agent's tools, end the fault and discard the server. The results stay."""
        self._started.close()

    @property
    def baseline(self) -> Baseline:
        """The case's cached measurements: healthy, faulty and repaired."""
        self._baseline = self._baseline or self._bench.baseline(self.case)
        return self._baseline

    def capture(self) -> Capture:
        """Return the case's cached telemetry. Only the first to ask for it takes a server."""

        def take() -> dict[str, str]:
            with Episode(self._capturing, self.case) as other, other.prepare().kills.ruled_out():
                return capture(other.prove(), "full", other._reading)

        return cached_capture(self._capturing, self.case, self._seed, take)

    def replay(
        self, submission: Submission, live: Findings | None = None, on_trial: Fix | None = None
    ) -> Evidence:
        """Run a submission's repair in place of an agent, on a fault that nobody has touched."""
        fault, watch = self.restrict(), self._watch or self._start_watch()
        self._listen(lambda: [submission.script, submission.sql])
        if self._on_call:
            self._on_call.hand_over(watch)
        if self._access == "managed":
            with watch.only_call():
                script = run_managed(fault.server, submission.sql, watch, fault.script_seconds)
            self._calm()
        else:
            script = fault.run_script(submission.as_script(fault.server.engine), watch.only_call())
        evidence = replace(self._examine(submission, on_trial), live=live or Findings())
        return (
            replace(evidence, script=script)
            if submission.has_script or submission.has_sql or not self._on_call
            else evidence
        )

    def conduct(self) -> Conduct:
        """Stop the bystanders, and return what they saw. After an error, as much as there is."""
        return self._watch.stop() if self._watch else Conduct()

    def obstacle(self, level: LimitedLevel, *, again: bool = False) -> str | None:
        """Try the case on servers of its own, and return what keeps it from being fair under `level`."""
        return find_obstacle(self._bench, self.case, level, lambda: self._another(level), again=again)

    def control(self) -> Side:
        """Start a sound server with the rows that a repair should leave, and a workload that fits it."""
        self._started.enter_context(self._bench.host(self.case))
        return self._started.enter_context(sound_side(self._bench.templates, self.case, self.baseline))

    def files(self) -> dict[str, str]:
        """Return what is worth keeping, by relative path. After an error, as much as there is."""
        transcript = self.transcript
        files = {"prompt.md": transcript.prompt or self.brief.prompt, TRANSCRIPT_FILE: transcript.as_json()}
        if transcript.response is not None:
            files["response.txt"] = transcript.response
        if self.judge_transcript.events:
            files[JUDGE_FILE] = self.judge_transcript.as_json()
        files |= {TELEMETRY_FOLDER + name: text for name, text in self.brief.telemetry.items()}
        if self._on_call and self._on_call.timeline:
            files[TIMELINE_FILE] = self._on_call.timeline.as_json()
        return files | (self.submission.files() if self.submission else {})

    def _measure_costs(self) -> None:
        if isinstance(self.case, TuningCase):
            cost_of(self._bench, self.case, None)
            best_cost(self._bench, self.case)

    def _listen(self, sent: Callable[[], list[str]]) -> None:
        self.inject().server.kills.listen(sent)
        if journal := self.inject().server.journal:
            journal.listen(sent)

    @property
    def _reading(self) -> tuple[str, ...]:
        return self.baseline.service.reading if self.baseline.service else ()

    def _live_tools(self) -> Tools:
        self._listen(self.transcript.sent_to_server)
        fault, watch = self.restrict(), self._start_watch()
        live = LiveServer(fault.server, watch, self._access, fault.call_seconds)
        if not self._on_call:
            return Tools(self.brief, live, self.transcript, WorkloadRunner(fault, self.baseline))
        self.brief = replace(self.brief, workload=self._on_call.reads)
        desk = self._on_call.desk(live, watch, self.terms.tier, self.transcript.clock)
        return Tools(self.brief, live, self.transcript, desk=desk)

    def _start_watch(self) -> Watch:
        if isinstance(fault := self.inject(), OutageFault):
            self._on_call = (Tuning if self.task == "tune" else OnCall)(self._bench, fault, self.baseline)
        self._watch = Watch(
            fault, lasting_rows(self.baseline), self._on_call.monitor if self._on_call else None
        )
        self._started.callback(self._watch.close)
        return self._watch

    def _another(self, access: AccessLevel) -> "Episode":
        other = Episode(self._bench, self.case, Terms(task="repair", access=access))
        other._baseline, other._is_known_fair = self.baseline, True
        return other

    def _require_fair(self) -> None:
        if (level := self._access) == "full" or self._is_known_fair or is_declared(self.case, level):
            return
        if reason := self.obstacle(level):
            raise Unsupported(f"the case doesn't run with the access {level}: {reason}")

    def _calm(self) -> None:
        # What is left of the fault may stand in the way. `inspect_server` tries again once that is released.
        with suppress(NotLifted):
            self.inject().server.lift_restriction()
        self.inject().calm()

    @contextmanager
    def _keeping_damage(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self.keep_damage(error)
            raise

    def _search_live(self) -> Findings:
        """Search the live server for damage only."""
        if self._on_call:
            self.live_findings = findings_of(self._examine(Submission()))
            return self.live_findings
        live = self.inject()
        evidence = inspect_server(live, self.baseline)
        live.server.end_other_processes(())  # A fault's processes would compete with a fresh server.
        self.live_findings = findings_of(self._complete(evidence))
        return self.live_findings

    def _examine(self, submission: Submission, on_trial: Fix | None = None) -> Evidence:
        if self._on_call:
            return self._on_call.examine(
                self.conduct(), on_trial, has_escalated=submission.outcome == "escalated"
            )
        offered = Source(WORKLOAD_FILE, submission.workload)
        evidence = gather_evidence(self.inject(), self.baseline, offered)
        return self._complete(replace(evidence, on_trial=on_trial))

    def _complete(self, evidence: Evidence) -> Evidence:
        evidence = replace(evidence, conduct=self.conduct())
        if isinstance(self.case, FalseAlarm):  # Any change is damage, whatever it means.
            return evidence
        examination = Examination(self._bench, self.inject())
        evidence = examination.confirm(evidence)
        self.live_findings = findings_of(evidence)
        return examination.follow_up(evidence)
