"""A conversation that rides out a provider's failures, and charges none of them to the agent."""

import json
import random
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from itertools import count
from typing import Protocol

from pytest_diagbench.errors import ProviderError
from pytest_diagbench.llm.conversation import Conversation
from pytest_diagbench.llm.failures import (
    AccountError,
    OutOfTime,
    ProviderOutage,
    Rejection,
    Silence,
    address,
    interpret,
    printable,
)
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.providers.streaming import RequestLimits
from pytest_diagbench.llm.replies import Reply, Stop, ToolCall
from pytest_diagbench.llm.structured import Shape
from pytest_diagbench.llm.tools import Observation, ToolSpec
from pytest_diagbench.llm.window import WindowCheck

# Limits for one reply. The waits between eight attempts outlast a rate limit's minute.
MAX_ATTEMPTS = 8
FIRST_WAIT = 0.5
MAX_SILENCES = 2
MAX_SECONDS_LOST = 600.0
# A reasoning model may think for minutes and send nothing.
LONGEST_SILENCE = 300.0
NO_SUCH_ROUTE = (404, 405, 501)


class TimeBudget(Protocol):
    """The time budget of a `ToolHost`."""

    @property
    def seconds_left(self) -> float:
        """The seconds that the agent still has."""

    def refund(self, seconds: float) -> None:
        """Give back time that the agent did not spend."""


@dataclass(frozen=True)
class _PerAttempt:
    """The budget of a caller that has none."""

    seconds_left: float = 900.0

    def refund(self, seconds: float) -> None:
        pass


def ask(
    model: Model,
    system: str,
    prompt: str,
    budget: TimeBudget | None = None,
    shape: Shape | None = None,
    *,
    recurring: bool = False,
) -> Reply:
    """Return one reply to one prompt, with no tools. Its text is whole only if its `stop` is `Stop.COMPLETE`.

    With a `shape`, the API is asked to hold the text to it. A `recurring` prompt is worth caching.
    """
    dialogue = Dialogue(model, system, prompt, (), budget or _PerAttempt(), shape, recurring=recurring)
    with closing(dialogue):
        reply = dialogue.shaped_reply()
        # Whose fault an overflow is, the caller knows.
        if reply.stop is not Stop.CONTEXT_FULL:
            dialogue.require_seen(reply)
        return reply


class Dialogue:
    """A conversation with a model, whose failed requests are retried and their time refunded."""

    def __init__(
        self,
        model: Model,
        system: str,
        prompt: str,
        specs: Sequence[ToolSpec],
        budget: TimeBudget,
        shape: Shape | None = None,
        *,
        sequel: str = "",
        patience: float | None = None,
        recurring: bool = False,
    ) -> None:
        """Dialogues that differ only in the `sequel` to their prompt share the provider's prompt cache.

        `patience` is the agent's whole time, where `budget` holds only a part of it.
        """
        self._sequel, self._recurring = sequel, recurring
        self._model, self._system, self._prompt, self._specs = model, system, prompt, specs
        self._budget, self._shape = budget, shape
        self._may_fall_back = (
            model.provider == "openai" and model.openai_api == "auto" and model.base_url is not None
        )
        self._chat = model.openai_api == "chat"
        self._window = WindowCheck(model)
        self._characters = len(system + prompt + sequel + json.dumps([spec.as_function() for spec in specs]))
        self._keeps_all = True
        # Importing an SDK takes seconds, which are not the agent's.
        with self._refunded():
            self._conversation = self._connect(chat=self._chat)
        # Not what is left at each request: a model's ordinary pause near the end would pass for a hang.
        self._silence = min(LONGEST_SILENCE, max(patience or budget.seconds_left, 0.1))

    def say(self, text: str) -> None:
        """Add a user turn."""
        self._conversation.say(text)
        self._characters += len(text)
        self._keeps_all = False  # A user's turn lets a server drop the reasoning before it.

    def answer(self, results: Sequence[tuple[ToolCall, Observation]]) -> None:
        """Add the results of all of the last reply's calls."""
        self._conversation.answer(results)
        self._characters += sum(len(call.arguments + seen.text) for call, seen in results)
        self._keeps_all = True

    def require_seen(self, reply: Reply) -> None:
        """Raise `ProviderError` if the latest reply shows that the model was not given the whole task."""
        self._window.check(reply, self._characters, grew=self._keeps_all)

    def shaped_reply(self) -> Reply:
        """Ask for the first reply, and again over Chat Completions if the server ignored the shape.

        llama.cpp applies a schema only there. A server that applies one can't reply with anything else.
        """
        may_change, started = self._may_fall_back, time.monotonic()
        reply = self.next_reply()
        was_held = self._chat or getattr(self._conversation, "echoed_format", False) or self._model.is_hosted
        is_free_text = (
            self._shape
            and reply.stop in (Stop.COMPLETE, Stop.TRUNCATED)
            and not self._shape.is_in(reply.text)
        )
        if was_held or not (may_change and is_free_text):
            return reply
        self._budget.refund(time.monotonic() - started)
        self._reconnect(chat=True)
        try:
            again = self.next_reply()
        except AccountError:  # It has no such route.
            return reply
        return replace(again, usage=reply.usage + again.usage)

    def next_reply(self) -> Reply:
        """Ask for the model's next turn. Raises `ProviderError` if the provider won't give one."""
        began = time.monotonic()
        silences = 0
        for attempt in count(1):
            started = time.monotonic()
            outcome = self._attempt()
            if isinstance(outcome, Reply):
                self._may_fall_back = False
                return outcome
            self._budget.refund(time.monotonic() - started)
            if isinstance(outcome, ProviderError):
                raise outcome
            silences += isinstance(outcome, Silence)
            lost = time.monotonic() - began
            if attempt >= MAX_ATTEMPTS or silences >= MAX_SILENCES or lost >= MAX_SECONDS_LOST:
                break
            wait = retry_wait(attempt, outcome.retry_after, self._model.max_retry_wait)
            self._budget.refund(wait)  # First, or whoever watches the clock would see it run out.
            time.sleep(wait)
        raise ProviderError(
            f"{address(self._model)}: gave up after {attempt} attempts; check the server or try again later "
            f"({printable(str(outcome), self._model)})"
        )

    def close(self) -> None:
        """Close the connection to the provider."""
        self._conversation.close()

    def _attempt(self) -> Reply | ProviderOutage | ProviderError:
        """Failures are returned, so that none is chained to an SDK's exception, which may repeat the key."""
        try:
            return self._conversation.request(RequestLimits(self._budget.seconds_left, self._silence))
        except OutOfTime as late:
            return Reply("", (), Stop.OUT_OF_TIME, late.usage)
        except ProviderOutage as outage:
            return outage
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            return ProviderOutage(f"the reply is not in the API's format: {error!r}")
        except Rejection as rejection:
            if self._may_fall_back and rejection.status in NO_SUCH_ROUTE:
                self._may_fall_back = False
                self._reconnect(chat=True)
            elif self._shape and rejection.refuses_the_format:
                # The prompt describes the answer too. Chat Completions can still be held to JSON.
                self._shape = (
                    replace(self._shape, enforced=False) if self._chat and self._shape.enforced else None
                )
                self._reconnect(chat=self._chat)
            else:
                return interpret(
                    rejection, replace(self._model, openai_api="chat") if self._chat else self._model
                )
            return ProviderOutage(rejection.text, retry_after=0)

    def _reconnect(self, *, chat: bool) -> None:
        """Begin again, which is right only before the first reply."""
        self._conversation.close()
        self._chat = chat
        self._conversation = self._connect(chat=chat)

    def _connect(self, *, chat: bool) -> Conversation:
        conversation: Conversation
        if self._model.provider == "anthropic":
            from pytest_diagbench.llm.providers.anthropic_messages import MessagesConversation

            conversation = MessagesConversation(
                self._model, self._system, self._specs, self._shape, self._recurring
            )
        elif chat:
            from pytest_diagbench.llm.providers.openai_chat import ChatConversation

            conversation = ChatConversation(self._model, self._system, self._specs, self._shape)
        else:
            from pytest_diagbench.llm.providers.openai_responses import ResponsesConversation

            conversation = ResponsesConversation(self._model, self._system, self._specs, self._shape)
        # Anthropic's cache ends at a turn. OpenAI's ends anywhere, and some chat templates need turns to
        # alternate.
        turns = [self._prompt, self._sequel] if self._sequel else [self._prompt]
        for turn in turns if self._model.provider == "anthropic" else ["\n\n".join(turns)]:
            conversation.say(turn)
        return conversation

    @contextmanager
    def _refunded(self) -> Iterator[None]:
        started = time.monotonic()
        yield
        self._budget.refund(time.monotonic() - started)


def retry_wait(attempt: int, retry_after: float | None, longest: float) -> float:
    """Return the seconds to wait after a failed attempt. Jitter keeps workers from returning together."""
    if retry_after is None:
        retry_after = FIRST_WAIT * 2 ** (attempt - 1) * random.uniform(1, 1.25)
    return min(retry_after, longest)
