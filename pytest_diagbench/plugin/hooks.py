"""The hooks that a conftest or another plugin may implement."""

from collections.abc import Callable, Mapping

import pytest


@pytest.hookspec
def pytest_diagbench_agents(config: pytest.Config) -> Mapping[str, Callable[..., object] | str] | None:
    """Return names for `--agent`, each with its function or its `module:callable`.

    It is called as pytest is configured, so only plugins and the initial conftest files are asked.
    """
