"""Steps that act on the server's host: a torn page, a full disk, and the operating system's limits."""

import shlex

from pytest_diagbench.cases.schema import Corruption, Filling, OsLimits
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.errors import CaseError
from pytest_diagbench.servers.server import Server

_SECTOR_BYTES = 512


def corrupt(server: Server, target: Corruption) -> None:
    """Zero a page's last sector, as a torn write would. The server is stopped for it, and keeps no copy."""
    engine = server.engine
    name = f"index {target.index} of table {target.table}" if target.index else f"table {target.table}"
    storage = engine.data_files.locate(server.query, target.table, target.index)
    if storage is None:
        raise CaseError(f"there is no {name} with a file of its own")
    server.require("stop-server", "stop")
    pages = engine.data_files.pages(server.output, storage)
    if target.page >= len(pages):
        raise CaseError(f"{name} has no page {target.page}: it has {len(pages)}, counted from 0")
    sector = (pages[target.page] + 1) * storage.page_bytes // _SECTOR_BYTES - 1
    tear = f'dd if=/dev/zero of="$DB_ROOT/data/{storage.file}" bs={_SECTOR_BYTES} seek={sector} count=1'
    server.require(
        f"set -e\n{engine.data_files.drop_page_copies_script}\n{tear} conv=notrunc", "damage a page of"
    )
    if target.start and (done := server.shell("start-server")).status != 0:
        raise CaseError(f"the server won't start again; `start: false` leaves it down\n{done.output.strip()}")


def fill(server: Server, filling: Filling) -> None:
    """Append to the file until the file system refuses."""
    file = f'"$DB_ROOT/{filling.file}"'
    source = f"yes -- {shlex.quote(filling.line)}" if filling.line else "cat /dev/zero"
    done = server.shell(f'mkdir -p "$(dirname {file})" && {source} >> {file}')
    if "No space left on device" not in done.output:
        raise CaseError(f"{filling.file} didn't fill its disk: {done.output.strip()[-500:]}")
    if filling.unlink:
        server.require(f"rm {file}", "remove a file of")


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
