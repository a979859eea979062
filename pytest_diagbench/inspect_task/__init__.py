"""The cases as a task for Inspect AI, which finds it by an entry point. Only this package needs Inspect."""

from pytest_diagbench.inspect_task.solvers import episode_tools
from pytest_diagbench.inspect_task.task import diagbench

__all__ = ["diagbench", "episode_tools"]
