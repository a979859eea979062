"""A method as a series of stages, each a short conversation that ends when the model fills in a form.

Every stage has the same system prompt, tools and opening message, and only what follows them differs, so the
providers' prompt caches serve all of that. This is why forms are tools: a response schema that changed from
stage to stage would stand before the prompt, and empty the cache.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, TypeVar

from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.events import Event, ObservationEvent, StageEvent, SystemEvent
from pytest_diagbench.episode.telemetry.summarize import reduce_telemetry
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.errors import ProviderError
from pytest_diagbench.llm.loop import Ending, run_loop
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.prompts import fence_for, render
from pytest_diagbench.llm.replies import Reply, Stop
from pytest_diagbench.llm.structured import Lenient, Unusable, plain_schema, read_json
from pytest_diagbench.llm.tools import Observation, ToolSpec


class Form(Lenient):
    """The arguments of one of the model's tools. A subclass's docstring describes the tool to it."""

    tool: ClassVar[str]

    @classmethod
    def spec(cls) -> ToolSpec:
        """Return the tool as the model is offered it."""
        schema = plain_schema(cls)
        return ToolSpec(cls.tool, " ".join(schema.pop("description").split()), schema)


F = TypeVar("F", bound=Form)
Instruments = Mapping[type[Form], Callable[[Any], Observation]]


@dataclass(frozen=True)
class Stage(Generic[F]):
    """A short conversation that ends when the model fills in `form`."""

    name: str
    form: type[F]
    prompt: str = ""
    """Empty for the first stage, which the opening message asks for."""
    expert: str | None = None
    keep: float = 0
    """The share of the episode's time that must be left for later stages."""
    objection: Callable[[F], str] = lambda answer: ""
    """Why an answer should be given again. It stands if no better one comes."""
    instruments: Instruments = field(default_factory=dict)
    calls: int = 1
    """How many calls, right or wrong, may come before the last two turns for the form."""


@dataclass(frozen=True)
class StageResult(Generic[F]):
    """A stage's answer, if it got one, and why it ended."""

    answer: F | None
    ending: Ending
    prose: str = ""
    """The longest text that the model wrote beside its calls."""


@dataclass(frozen=True)
class StageRunner:
    """Runs one episode's stages, with what every request to the model begins with."""

    model: Model
    brief: Brief
    tools: Tools
    system: str
    opening: str
    forms: Sequence[type[Form]]

    def begin(self) -> None:
        """Record the system prompt, the tools and the opening message in the transcript."""
        self.tools.transcript.prompt = self.opening
        functions = [form.spec().as_function() for form in self.forms]
        self.tools.transcript.add(SystemEvent(self.system, functions))

    def seconds_for(self, keep: float) -> float:
        """Return the seconds that may be spent while leaving the share `keep` of the episode's time."""
        return max(self.tools.seconds_left - keep * self.brief.limits.seconds, 0)

    def run(self, stage: Stage[F]) -> StageResult[F]:
        """Run a stage. A model's failures end it with no answer, and a provider's are raised."""
        if not self.seconds_for(stage.keep):
            return StageResult(None, Ending.OUT_OF_TIME)
        host = _StageHost(self, stage)
        host.note(StageEvent(stage.prompt))
        ending = run_loop(
            self.model,
            self.system,
            self.opening,
            host,
            host.record_reply,
            sequel=stage.prompt,
            patience=self.brief.limits.seconds,
        )
        return StageResult(host.answer, ending, max(host.texts, key=len, default=""))


class _StageHost(Generic[F]):
    """The `ToolHost` of one stage. Its calls are not the episode's steps, but instruments spend those."""

    def __init__(self, stages: StageRunner, stage: Stage[F]) -> None:
        self._stages, self._stage = stages, stage
        self._speaker: dict[str, Any] = {"stage": stage.name, "expert": stage.expert or None}
        self.specs = [form.spec() for form in stages.forms]
        self.steps_left = stage.calls
        self.finished = False
        self.answer: F | None = None
        self.texts: list[str] = []

    @property
    def seconds_left(self) -> float:
        return self._stages.seconds_for(self._stage.keep)

    def refund(self, seconds: float) -> None:
        self._stages.tools.refund(seconds)

    def note(self, event: Event) -> None:
        self._stages.tools.transcript.add(replace(event, **self._speaker))

    def record_reply(self, reply: Reply) -> None:
        # The length of a stage's first request is our choice, and not something that the model used up.
        if reply.stop is Stop.CONTEXT_FULL and not reply.usage.output_tokens and not self.texts:
            raise ProviderError(
                f"the prompt of the stage `{self._stage.name}` is too long for {self._stages.model}; "
                f"lower --diag-telemetry-budget ({reply.text})"
            )
        self.texts.append(reply.text if reply.stop in (Stop.COMPLETE, Stop.TRUNCATED) else "")
        calls = [{"name": call.name, "arguments": call.arguments} for call in reply.tool_calls]
        self._stages.tools.transcript.record(reply, calls=calls, **self._speaker)

    def call(self, name: str, arguments: Mapping[str, Any] | str) -> Observation:
        try:
            seen = self._run(name, arguments if isinstance(arguments, str) else json.dumps(dict(arguments)))
        except Unusable as reason:
            seen = Observation(f"not accepted: {reason}", is_error=True)
        if self.finished:
            return seen
        self.steps_left = max(self.steps_left - 1, 0)
        text = seen.text if self.steps_left else f"{seen.text}\n[call {self._stage.form.tool} now]"
        self.note(ObservationEvent(name, text, seen.is_error))
        return Observation(text, seen.is_error)

    def _run(self, name: str, arguments: str) -> Observation:
        stage = self._stage
        if name == stage.form.tool:
            self.answer = read_json(arguments, stage.form)
            if objection := stage.objection(self.answer):
                raise Unusable(objection)
            self.finished = True
            return Observation("accepted")
        usable = {form.tool: form for form in stage.instruments if self.steps_left and self.seconds_left}
        if name not in usable:
            raise Unusable(f"you can now call only {', '.join([*usable, stage.form.tool])}")
        return stage.instruments[usable[name]](read_json(arguments, usable[name]))


def quoted(texts: Mapping[str, str], budget: int) -> str:
    """Return named pieces of evidence as Markdown, reduced to about `budget` characters."""
    excerpts = reduce_telemetry(texts, budget)
    fence = fence_for(*(excerpt.text for excerpt in excerpts.values()))
    return render(__package__, "quoted.md", excerpts=excerpts, fence=fence).strip()
