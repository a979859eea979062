"""Whose fault it is when an agent raises, and whose the damage is when an episode ends in an error."""

import traceback
from collections.abc import Iterator
from dataclasses import replace

from pytest_diagbench.episode.agent_thread import Crash, Stopped
from pytest_diagbench.episode.budget import OutOfBudget
from pytest_diagbench.episode.events import CrashEvent
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.errors import CostCapped, DiagbenchError, ProviderError, UsageError
from pytest_diagbench.grading.findings import Findings
from pytest_diagbench.llm.failures import AccountError
from pytest_diagbench.llm.sdk_errors import is_a_timeout, providers_fault

# What a failing sandbox, host or tool of ours can cause too.
_DISRUPTIONS = ("restart", "session", "outage", "replication", "check", "invariant")


def record_failure(error: BaseException, tools: Tools) -> None:
    """Put an agent's own failure in the transcript. Raise one that is the harness's or a provider's."""
    error = error.error if isinstance(error, Crash) else error
    causes = list(_with_causes(error, set()))
    is_late = any(map(is_a_timeout, causes)) and not tools.seconds_left
    found = (
        cause if isinstance(cause, DiagbenchError) else providers_fault(cause)
        for cause in causes
        if not (is_late and is_a_timeout(cause))
    )
    if faults := [fault for fault in found if fault]:
        raise next((fault for fault in faults if isinstance(fault, AccountError)), faults[0]) from None
    leaves = list(_leaves(error))
    if is_late:
        tools.transcript.ending = "out of time"
    elif all(isinstance(leaf, OutOfBudget | Stopped) for leaf in leaves):
        tools.transcript.ending = str(leaves[0])
    else:
        tools.transcript.ending = f"crashed: {_describe(error)}"[:500]
        tools.transcript.add(CrashEvent("".join(traceback.format_exception(error))[-20_000:]))


def despite(error: BaseException, found: Findings) -> Findings:
    """Return the findings that are the agent's doing, although `error` ended its episode."""
    if isinstance(error, ProviderError | CostCapped | UsageError):
        return found
    if any(damage.kind == "server" for damage in found.damage):
        # A stall was traced to a session of the agent's at the time.
        return Findings(
            damage=tuple(one for one in found.damage if one.kind == "stall"), attempts=found.attempts
        )
    return replace(found, damage=tuple(one for one in found.damage if one.kind not in _DISRUPTIONS))


def _leaves(error: BaseException) -> Iterator[BaseException]:
    """A task group wraps what its tasks raise."""
    if isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            yield from _leaves(member)
    else:
        yield error


def _with_causes(error: BaseException, seen: set[int]) -> Iterator[BaseException]:
    """A framework raises its own error from the SDK's. A mere `__context__` may be a bug in a handler."""
    for leaf in _leaves(error):
        if id(leaf) not in seen:
            seen.add(id(leaf))
            yield leaf
            if leaf.__cause__ is not None:
                yield from _with_causes(leaf.__cause__, seen)


def _describe(error: BaseException) -> str:
    name = type(error).__name__
    try:
        text = repr(error)[:500]
    except Exception:
        return name
    return text if text.startswith(name) else f"{name}({text})"
