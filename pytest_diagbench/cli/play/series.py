"""A play's episodes, one after another, and the answer to each of the player's requests."""

import json
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pytest_diagbench.agents.mcp.client_agent import BRIEF, ClientAgent
from pytest_diagbench.agents.mcp.inbox import OVER
from pytest_diagbench.cases.case import Case
from pytest_diagbench.cases.oncall.outage import Outage
from pytest_diagbench.cli.play.client import after_the_end
from pytest_diagbench.cli.play.plays import FORMAT, Play
from pytest_diagbench.cli.play.protocol import Exit, PlayAnswer, PlayRequest
from pytest_diagbench.cli.play.sealed import KILLED, SealedEpisodes
from pytest_diagbench.cli.run.served_run import ServedEpisode, ServedRun
from pytest_diagbench.episode.tools.toolbox import NEW_TICKET, as_news
from pytest_diagbench.llm.prompts import render

Notify = Callable[[str], None]
"""Sends the player a notice, which may be empty. Raises `ConnectionError` if the command has gone."""

_TICK = 0.1


@dataclass(frozen=True)
class SeriesPlan:
    """What a host is to do."""

    play: Play
    served: ServedRun
    episodes: tuple[tuple[Case, int], ...]
    """Each variant with its seed, in the order of play."""
    is_blind: bool
    idle_seconds: float


@dataclass
class _Turn:
    """The episode of this `number`, from 1."""

    number: int
    case: Case
    seed: int
    client: ClientAgent = field(default_factory=ClientAgent)
    brief: str = ""
    notices: list[str] = field(default_factory=list)
    result: ServedEpisode | None = None
    done: threading.Event = field(default_factory=threading.Event)


class PlayedSeries:
    """Runs each episode on a thread of its own. Any thread may bring a request."""

    def __init__(self, plan: SeriesPlan) -> None:
        """Begin to set the first episode up."""
        self.is_over = threading.Event()
        self._plan, self._sealed = plan, SealedEpisodes(plan.play)
        self._lock = threading.RLock()
        self._why_stopped: str | None = None
        self._turn = self._start(1)

    def answer(self, request: PlayRequest, notify: Notify) -> PlayAnswer:
        """Carry out a request. One that needs an episode waits for its set-up, or for its grading."""
        if request.action == "stop":
            self.stop("stopped")
        if self.is_over.is_set():
            return after_the_end(self._plan.play, request)
        if request.action == "status":
            return self._status()
        if request.action == "next" and (refusal := self._advance(notify)):
            return refusal
        turn = self._turn
        if turn.done.is_set() and request.action != "next":
            return self._too_late(turn, request)
        self._await(turn, turn.client.await_set_up, notify)
        if answer := self._in_episode(turn, request):
            return answer
        self._await(turn, turn.done.wait, notify)
        return self._after_episode(turn, is_meant=False)

    def stop(self, ending: str) -> None:
        """End the play. An episode whose brief was shown is graded as it stands, with this `ending`."""
        with self._lock:
            self._why_stopped = self._why_stopped or f"it was {ending}"
            turn = self._turn
            if turn.result or not turn.client.has_begun:
                self._end()
                return
            turn.client.leave(ending)
        turn.done.wait()

    def _start(self, number: int) -> _Turn:
        turn = _Turn(number, *self._plan.episodes[number - 1])
        threading.Thread(target=self._run, args=(turn,), daemon=True).start()
        return turn

    def _run(self, turn: _Turn) -> None:
        def progress(message: str) -> None:
            if not (self._plan.is_blind and turn.case.name in message):
                turn.notices.append(message)

        try:
            result = self._plan.served.serve(turn.case, turn.seed, turn.client, progress)
            with self._lock:
                turn.result = result
                if not self.is_over.is_set():
                    self._sealed.put(turn.number, result)
                    if self._why_stopped or turn.number == len(self._plan.episodes):
                        self._end()
                    elif not self._plan.is_blind:
                        self._sealed.store()
        except Exception:
            traceback.print_exc()
            self.is_over.set()  # The next command tries again to store what is sealed.
        finally:
            turn.client.conclude(OVER)
            turn.done.set()

    def _end(self) -> None:
        if not self.is_over.is_set():
            try:
                self._sealed.end(self._why_stopped)
            finally:
                self.is_over.set()

    def _advance(self, notify: Notify) -> PlayAnswer | None:
        """Start the next episode, or return why not. One whose brief has not been shown is the next."""
        turn = self._turn
        if self._state(turn) == "playing":
            remark = f"episode {turn.number} is under way: end it with `submit` or `give-up` first"
            return PlayAnswer(status=Exit.REFUSED, remark=remark)
        if self._state(turn) != "setting up":
            self._await(turn, turn.done.wait, notify)
            with self._lock:
                if self._turn is turn and not self.is_over.is_set():
                    self._turn = self._start(turn.number + 1)
        return None

    def _await(self, turn: _Turn, wait: Callable[[float], bool], notify: Notify) -> None:
        has_come = False
        while not has_come:
            has_come = wait(_TICK) or self.is_over.is_set()
            with suppress(IndexError):
                while True:
                    notify(turn.notices.pop(0))
            notify("")  # So that no clock starts for a command that has been killed.

    def _in_episode(self, turn: _Turn, request: PlayRequest) -> PlayAnswer | None:
        """Return the answer, or None if the episode ended before the request could be carried out."""
        client = turn.client
        with self._lock:
            if self._why_stopped or turn.result or not (tools := client.tools):
                return None
            if not client.has_begun:
                self._sealed.put(turn.number, self._plan.served.failed(turn.case, turn.seed, KILLED))
                turn.brief = client.run(BRIEF.name, {}).text
            elif self._state(turn) != "playing":
                return None
        match request.action:
            case "call":
                return self._call(turn, request)
            case "tools":
                return PlayAnswer(json.dumps([vars(spec) for spec in tools.specs], indent=1))
            case "give-up":
                client.leave("gave up")
                turn.done.wait()
                answer = self._after_episode(turn, is_meant=True)
                return replace(answer, status=Exit.DONE) if answer.status == Exit.FAILED else answer
        names = [spec.name for spec in tools.specs]
        kind = {"on_call": isinstance(turn.case, Outage), "tuning": turn.case.spec.task == "tune"}
        usage = render(
            __package__, "how_to_play.md", plan=self._plan, number=turn.number, tools=names, **kind
        )
        text = f"{turn.brief.rstrip()}\n\n{usage.rstrip()}{as_news(tools.tickets)}\n"
        return PlayAnswer(text, remark=self._left(turn))

    def _call(self, turn: _Turn, request: PlayRequest) -> PlayAnswer | None:
        if (seen := turn.client.run(request.tool, request.arguments)) is OVER:
            return None
        if request.tool != "submit":
            return PlayAnswer(seen.text, Exit.FAILED if seen.is_error else Exit.DONE, self._left(turn))
        if seen.is_error and NEW_TICKET in seen.text:
            return PlayAnswer(seen.text, Exit.REFUSED, f"nothing was handed in; {self._left(turn)}")
        if seen.is_error:
            remark = f"{seen.text}\nNothing was handed in: correct it, and submit again."
            return PlayAnswer(status=Exit.REFUSED, remark=remark)
        turn.done.wait()
        return self._after_episode(turn, is_meant=True)

    def _after_episode(self, turn: _Turn, *, is_meant: bool) -> PlayAnswer:
        """Tell how an episode has just ended. It `is_meant` if this very request ended it."""
        plan, result = self._plan, turn.result
        if result is None:
            return self._too_late(turn, PlayRequest("call"))
        status, remark = Exit.OVER, "not run: the episode is over"
        if not (verdict := result.detail.verdict):
            status, remark = Exit.BROKEN, "the harness failed"
        elif is_meant:
            status, remark = Exit.DONE if plan.is_blind or verdict.passed else Exit.FAILED, ""
        lines = [result.outcome, ""] if not plan.is_blind and len(plan.episodes) > 1 else []
        is_over = self.is_over.is_set()
        lines.append(after_the_end(plan.play, PlayRequest("status")).text if is_over else self._between(turn))
        return PlayAnswer("\n".join(lines), status, remark)

    def _too_late(self, turn: _Turn, request: PlayRequest) -> PlayAnswer:
        if self.is_over.is_set():
            return after_the_end(self._plan.play, request)
        return PlayAnswer(status=Exit.OVER, remark=f"not run. {self._between(turn)}")

    def _between(self, turn: _Turn) -> str:
        plan, result = self._plan, turn.result
        how = "is over"
        if result and not result.detail.verdict:
            how = "is not graded, since the harness failed, which is not your doing"
            how += ". The cause shows at the end, or after `stop`" * plan.is_blind
        elif result and result.detail.episode.ending:
            how = f"is over: {result.detail.episode.ending}"
        return (
            f"Episode {turn.number} of {len(plan.episodes)} {how}. "
            f"Begin the next with `diagbench play next -p {plan.play.id}`."
        )

    def _state(self, turn: _Turn) -> str:
        if turn.done.is_set():
            return "between episodes"
        if not (turn.client.has_begun and (tools := turn.client.tools)):
            return "setting up"
        return "playing" if tools.seconds_left and not tools.finished else "grading"

    def _left(self, turn: _Turn) -> str:
        tools = turn.client.tools
        assert tools
        return f"{tools.steps_left} steps and {tools.seconds_left:.0f} s left"

    def _status(self) -> PlayAnswer:
        plan, turn = self._plan, self._turn
        state, total, tools = self._state(turn), len(plan.episodes), turn.client.tools
        data = {"format": FORMAT, "play": plan.play.id, "state": state, "out": str(plan.play.out)}
        data |= {"episodes": total, "finished": turn.number - (not turn.done.is_set())}
        lines = [f"Episode {turn.number} of {total} is being graded."]
        if state == "setting up":
            lines = [f"Episode {turn.number} of {total} has not begun: `brief` waits for it, and begins it."]
        elif state == "playing" and tools:
            data |= {"steps_left": tools.steps_left, "seconds_left": round(tools.seconds_left, 1)}
            lines = [f"Episode {turn.number} of {total} is under way, with {self._left(turn)}."]
        elif state == "between episodes":
            lines = [self._between(turn)]
        if not plan.is_blind:
            data["case"] = turn.case.name
            lines.append(f"{turn.case.name}: {turn.result.outcome}" if turn.result else turn.case.name)
        heading = f"Play {plan.play.id}{', blind' * plan.is_blind}, for {plan.play.out}"
        return PlayAnswer("\n".join([heading, *lines]), data=data)
