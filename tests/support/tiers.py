"""Hooks that sort the tests into those of `make test` and the rest, and keep the first kind from servers.

A test is `heavy` if it is marked so, or asks for a fixture that gives servers. `make test` runs the others, and the
few heavy ones that are marked `quick`. Those marked `llama` run only if `-m` names them, as `make test-llama` does.
"""

import os
import re
import tempfile
from pathlib import Path

import pytest

from pytest_diagbench.cache.ledger import Ledger
from pytest_diagbench.cache.store import Cache

# Before pytester moves HOME, so that runs inside tests find the servers that are already installed.
CACHE = Cache.default()
SERVER_FIXTURES = {"bench", "backend"}
# A command asks for bubblewrap, and runs without it.
SERVER_BUILD = re.compile("servers/(?!sandbox-)")
SCRATCH = pytest.StashKey[tempfile.TemporaryDirectory]()
USED = pytest.StashKey[list[str]]()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if "llama" not in config.option.markexpr:
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("llama")])
        items[:] = [item for item in items if not item.get_closest_marker("llama")]
    for item in items:
        if SERVER_FIXTURES & set(item.fixturenames):
            item.add_marker("heavy")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Any other test, with the programs that it starts, gets a cache into which nothing can be installed."""
    root = CACHE.root
    if not item.get_closest_marker("heavy"):
        item.stash[SCRATCH] = tempfile.TemporaryDirectory(prefix="diagbench-no-server-")
        root = Path(item.stash[SCRATCH].name)
        (root / "servers").touch()
    os.environ["DIAGBENCH_CACHE"] = str(root)


@pytest.fixture(autouse=True)
def note_fixtures(request):
    yield
    request.node.stash[USED] = request.fixturenames  # Those from `getfixturevalue` too.


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item):
    yield
    if SCRATCH in item.stash:
        with item.stash[SCRATCH] as root:
            wanted = [use.name for use in Ledger(Path(root)).uses() if SERVER_BUILD.match(use.name)]
        wanted += SERVER_FIXTURES & set(item.stash.get(USED, ()))
        if wanted:
            pytest.fail(f"this test needs {wanted[0]}: mark it with @pytest.mark.heavy", pytrace=False)
