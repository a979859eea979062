"""The SQL and scripts that an engine keeps in files beside its code."""

from functools import cache
from importlib.resources import files

from pytest_diagbench.engines.layout import Layout


@cache
def resource(engine: str, name: str) -> str:
    """Return the text of a file in an engine's package."""
    return files(f"{__package__}.{engine}").joinpath(name).read_text(encoding="utf-8")


def commands(engine: str, *names: str) -> dict[str, str]:
    """Return the scripts that go into a server's `bin`, and the file of limits that they read, by path."""
    scripts = {f"bin/{name}": resource(engine, f"files/{name}") for name in names}
    return {
        **scripts,
        "bin/restart-server": "#!/usr/bin/env bash\nstop-server\nexec start-server\n",
        Layout.LIMITS: "# The server's limits, as ulimit commands. start-server runs them.\n",
    }
