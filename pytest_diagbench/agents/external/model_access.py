"""How a user's agent reaches its model: through the relay, which its SDK finds in the usual variables."""

import os
import time
from collections.abc import Callable

from pytest_diagbench.episode.brief import Brief
from pytest_diagbench.episode.lifecycle import Agent
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.tools.toolbox import Tools
from pytest_diagbench.llm.models import KEY_VARIABLES, URL_VARIABLES, Model


def with_relay(build: Callable[[Model | None], Agent], model: Model | None) -> Agent:
    """Return the agent that `build` makes for the relay's stand-in for `model`."""
    if model is None:
        return build(None)

    def agent(brief: Brief, tools: Tools) -> Submission | None:
        started = time.monotonic()
        from pytest_diagbench.agents.relay.own_agent import run_relayed  # Slow, and not every run needs it.

        tools.refund(time.monotonic() - started)
        return run_relayed(lambda stand_in: build(stand_in)(brief, tools), model, brief, tools)

    return agent


def sdk_variables(model: Model) -> dict[str, str]:
    """Return the variables that lead the provider's SDKs to the relay, past any proxy of the user's."""
    direct = ",".join(filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), "127.0.0.1"]))
    return {
        URL_VARIABLES[model.provider]: model.base_url or "",
        KEY_VARIABLES[model.provider]: model.api_key,
        **dict.fromkeys(("no_proxy", "NO_PROXY"), "*" if direct.startswith("*,") else direct),
    }
