"""What we need to know of a coding agent to run it. Every run imports this, so it is light."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pytest_diagbench.agents.mcp.access import Access
from pytest_diagbench.errors import UsageError
from pytest_diagbench.llm.models import Provider

SERVER = "diagbench"
"""The name under which a CLI knows our MCP server."""
NEVER_SECONDS = 20 * 24 * 3600
"""For a CLI's own timeouts: the clock is ours. In milliseconds this still fits a JavaScript timer."""


@dataclass(frozen=True)
class LaunchSettings:
    """What a CLI is given for one episode. It has the model's name, and never its key."""

    model: str
    max_tokens: int
    """Of one reply of an `anthropic/` model."""
    instructions: str
    provider: Access
    tools: Access
    home: Path
    env: Mapping[str, str]
    effort: str | None = None
    """The relay sets it in each request. A CLI is told too, since what else it sends may depend on it."""
    on_a_cloud: bool = False


@dataclass(frozen=True)
class Launch:
    """The command line and environment of a CLI, which reads the brief on standard input."""

    command: Sequence[str]
    env: Mapping[str, str]


@dataclass(frozen=True)
class Program:
    """A coding agent's CLI: its package, how to start it, and how to read its requests."""

    name: str
    """Of the agent, and of the extra that installs it."""
    module: str
    distribution: str
    provider: Provider
    prepare: Callable[[LaunchSettings], Launch]
    offered: Callable[[Mapping[str, Any]], Collection[str]]
    """The tools that a request to the model offers."""
    unreadable: str
    """A pattern in its last output, for when it gives up over a reply that is not in the API's format."""
    harmless: Collection[str] = ()
    """Those of the CLI's own that can't be switched off, and reach nothing but our tools."""
    breakdown: Callable[[Mapping[str, Any]], str | None] = lambda request: None
    """A failure of the CLI's own machinery, which a request shows to the model as a tool's result."""

    def require(self) -> None:
        """Raise `UsageError`, with the command that installs it, if the CLI's package is missing."""
        if find_spec(self.module) is None:
            raise UsageError(
                f"--agent={self.name} needs the package {self.distribution}: "
                f"run pip install 'path/to/pytest-diagbench[{self.name}]', or pip install {self.distribution}"
            )
