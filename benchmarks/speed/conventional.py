"""Providing a case's database as a fixture usually does: initialize, start, load."""

import shlex
import tempfile
from pathlib import Path

from pytest_diagbench.backends.docker.backend import ROOT
from pytest_diagbench.backends.docker.daemon import Daemon
from pytest_diagbench.backends.docker.images import SERVER_PREFIX, Images
from pytest_diagbench.backends.protocol import Backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.case import Case, Source
from pytest_diagbench.cases.schema import APP
from pytest_diagbench.engines import get_engine
from pytest_diagbench.engines.layout import Layout
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.server import Server


def _scripts(case: Case) -> list[str]:
    accounts = "".join(map(get_engine(case.spec.engine).accounts.create_sql, [APP, *case.accounts]))
    return [accounts, *(layer.text for layer in case.layers)]


def in_a_box(backend: Backend, case: Case) -> None:
    """With the data in memory, as in an episode, which is to this fixture's advantage."""
    engine = get_engine(case.spec.engine)
    with Server(engine, backend.open(engine, {})) as server:
        server.configure({})
        server.require(engine.control.initialize_script, "initialize")
        for script in _scripts(case):
            server.load(Source(case.name, script))


def in_testcontainers(cache: Cache, case: Case) -> None:
    """The same builds in a plain `DockerContainer`, with the data on the container's own disk."""
    from testcontainers.core.config import testcontainers_config
    from testcontainers.core.container import DockerContainer

    testcontainers_config.ryuk_disabled = True  # It would need a registry.
    engine = get_engine(case.spec.engine)
    layout = Layout(ROOT, (f"{SERVER_PREFIX}/bin", "/usr/bin", "/bin"), private_network=True)
    lines = ["set -e", "cd $DB_ROOT", f"mkdir -m 700 {' '.join(Layout.FOLDERS)}"]
    lines += [
        f"printf %s {shlex.quote(text)} >{path}" for path, text in engine.control.files(layout, {}).items()
    ]
    lines += ["chmod +x bin/*", engine.control.initialize_script]
    lines += [f"printf %s {shlex.quote(script)} | {engine.control.load_script}" for script in _scripts(case)]
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        Path(scratch, "provide").write_text("\n".join(lines), encoding="utf-8")
        container = DockerContainer(
            Images(Daemon(), cache, silent).ensure(engine),
            env={**layout.environment(), **engine.control.environment(layout)},
            volumes=[(scratch, "/scripts", "ro")],
            entrypoint=["sleep", "infinity"],
            network_mode="none",
            user="0",
        )
        with container:
            script = f"install -d -o db {ROOT} && setpriv --reuid db bash /scripts/provide"
            done = container.exec(["bash", "-c", script])
    if done.exit_code:
        raise SystemExit(done.output.decode(errors="replace"))
