import pytest

from pytest_diagbench.backends.choice import BACKENDS, choose_backend
from pytest_diagbench.engines import NAMES, get_engine
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.llm.platforms import PLATFORMS
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.templates import Templates
from tests.support.docker_engine import backend_or_skip

# Here and not as a plugin, whose hooks would reach the cases of a run in this checkout too.
from tests.support.tiers import (  # noqa: F401
    CACHE,
    note_fixtures,
    pytest_collection_modifyitems,
    pytest_runtest_setup,
    pytest_runtest_teardown,
)

# pytester forgets the modules that a test imports, and the drivers' compiled parts can't be loaded twice.
for name in NAMES:
    get_engine(name)
NO_ENGINE = f"unix://{CACHE.root}/no-engine"


@pytest.fixture(autouse=True)
def _environment(monkeypatch, request):
    """No test can reach a hosted model with the developer's key, and only Docker's own tests use Docker."""
    if "docker" not in request.node.nodeid:
        monkeypatch.setenv("DOCKER_HOST", NO_ENGINE)
    theirs = [name for one in PLATFORMS.values() for name in (*one.key_variables, one.url_variable)]
    for name in (*theirs, "JUDGE_API_KEY", "DIAGBENCH_MACHINE_IDENTITY"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def bench():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOCKER_HOST", NO_ENGINE)
        backend = choose_backend("auto", CACHE, silent, trusted=True)
        backend.is_fallback = False  # We trust the dumps of these tests.
        return Bench(backend, CACHE)


@pytest.fixture(scope="session", params=BACKENDS)
def backend(request):
    """Each backend that can run here."""
    return backend_or_skip(request.param)


@pytest.fixture(scope="session")
def templates(backend):
    return Templates(backend, CACHE, silent)
