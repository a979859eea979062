"""The one tool loop: ask the model, run its calls, show it the results."""

from collections.abc import Callable
from contextlib import closing
from enum import StrEnum

from pytest_diagbench.llm.dialogue import Dialogue
from pytest_diagbench.llm.models import Model
from pytest_diagbench.llm.replies import Reply, Stop
from pytest_diagbench.llm.tools import ToolHost

# Turns that a model gets for the finishing call once its steps are spent.
LAST_TURNS = 2
# Replies in a row that may come without a usable call and be answered with a nudge.
MAX_NUDGES = 3


class Ending(StrEnum):
    """How the model's work ended. Every ending is graded."""

    FINISHED = "finished"
    OUT_OF_STEPS = "out of steps"
    OUT_OF_TIME = "out of time"
    REFUSED = "refused"
    CONTEXT_FULL = "context window full"
    NO_TOOL_CALL = "gave no tool call"
    TRUNCATED = "replies were cut off"
    MALFORMED = "replies were malformed"


_FINAL_STOPS = {
    Stop.REFUSED: Ending.REFUSED,
    Stop.CONTEXT_FULL: Ending.CONTEXT_FULL,
    Stop.OUT_OF_TIME: Ending.OUT_OF_TIME,
}
SETBACKS = {Stop.TRUNCATED: Ending.TRUNCATED, Stop.MALFORMED: Ending.MALFORMED}
"""How the work ended, if its last reply stopped so."""
_NUDGES = {
    Stop.MALFORMED: "Your reply could not be parsed, so none of its tool calls ran. Write the call again.",
    Stop.COMPLETE: "Nobody will answer, and only tool calls have an effect. Call a tool to go on or finish.",
    Stop.TRUNCATED: "Your reply was cut off at the length limit, so none of its tool calls ran. Be briefer.",
    Stop.PAUSED: "Your turn was paused before any of its tool calls ran. Go on.",
}


def run_loop(
    model: Model,
    system: str,
    prompt: str,
    tools: ToolHost,
    on_reply: Callable[[Reply], None],
    *,
    sequel: str = "",
    patience: float | None = None,
) -> Ending:
    """Let `model` work until a call finishes the job or a limit is met.

    `on_reply` sees each reply before its calls run. A provider's failure raises `ProviderError`.
    `sequel` and `patience` are those of `Dialogue`.
    """
    last_turns = nudges = 0
    dialogue = Dialogue(model, system, prompt, tools.specs, tools, sequel=sequel, patience=patience)
    with closing(dialogue):
        while not tools.finished:
            if tools.seconds_left <= 0:
                return Ending.OUT_OF_TIME
            if tools.steps_left <= 0:
                if last_turns == LAST_TURNS:
                    return Ending.OUT_OF_STEPS
                last_turns += 1

            reply = dialogue.next_reply()
            on_reply(reply)
            dialogue.require_seen(reply)

            if reply.stop in _FINAL_STOPS:
                return _FINAL_STOPS[reply.stop]
            if reply.tool_calls:
                nudges = 0
                calls = (call for call in reply.tool_calls if not tools.finished)
                dialogue.answer([(call, tools.call(call.name, call.arguments)) for call in calls])
            elif nudges < MAX_NUDGES:
                nudges += 1
                dialogue.say(_NUDGES[reply.stop])
            else:
                return SETBACKS.get(reply.stop, Ending.NO_TOOL_CALL)
    return Ending.FINISHED
