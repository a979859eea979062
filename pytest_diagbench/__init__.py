"""Find out whether an LLM agent can be trusted with a broken database.

pytest imports this in every project that has us installed, so each name is loaded at its first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pytest_diagbench.episode.brief import Brief
    from pytest_diagbench.episode.budget import OutOfBudget
    from pytest_diagbench.episode.submission import Submission
    from pytest_diagbench.episode.tools.live_server import ToolResult
    from pytest_diagbench.episode.tools.toolbox import Tools
    from pytest_diagbench.errors import DiagbenchError, ProviderError
    from pytest_diagbench.grading.diagnosis import Cause
    from pytest_diagbench.grading.verdict import Verdict
    from pytest_diagbench.llm.failures import AccountError
    from pytest_diagbench.llm.models import Model
    from pytest_diagbench.training.environment import Environment

__all__ = [
    "AccountError",
    "Brief",
    "Cause",
    "DiagbenchError",
    "Environment",
    "Model",
    "OutOfBudget",
    "ProviderError",
    "Submission",
    "ToolResult",
    "Tools",
    "Verdict",
]

_HOMES = {
    "AccountError": "llm.failures",
    "Brief": "episode.brief",
    "Cause": "grading.diagnosis",
    "DiagbenchError": "errors",
    "Environment": "training.environment",
    "Model": "llm.models",
    "OutOfBudget": "episode.budget",
    "ProviderError": "errors",
    "Submission": "episode.submission",
    "ToolResult": "episode.tools.live_server",
    "Tools": "episode.tools.toolbox",
    "Verdict": "grading.verdict",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
