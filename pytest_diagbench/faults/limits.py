"""Putting a server under the operating system's limits."""

import shlex

from pytest_diagbench.cases.schema import OsLimits
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.errors import CaseError
from pytest_diagbench.servers.server import Server


def impose_limits(server: Server, limits: OsLimits) -> None:
    """Restart the server under `limits`. They are written down, so that another restart doesn't lift them."""
    values = {"-n": limits.open_files, "-f": limits.file_size and limits.file_size // 1024}
    command = "ulimit" if limits.hard else "ulimit -S"
    lines = "".join(f"{command} {flag} {value}\n" for flag, value in values.items() if value)
    # start-server would go on without a limit that is refused, so each is tried here first.
    done = server.shell(
        f'set -e\n({lines})\nprintf %s {shlex.quote(lines)} >> "$DB_ROOT/{Layout.LIMITS}"\nrestart-server'
    )
    if done.status != 0:
        raise CaseError(f"the server can't start under these limits:\n{done.output.strip()[-2000:]}")
