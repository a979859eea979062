import pytest

from pytest_diagbench.backends.choice import BACKENDS
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import silent
from pytest_diagbench.servers.templates import Templates


@pytest.fixture(scope="session", params=BACKENDS)
def backend(request):
    backend = BACKENDS[request.param](Cache.default(), silent)
    try:
        backend.probe()
    except HarnessError as error:
        pytest.skip(f"the {request.param} backend can't run here: {str(error).splitlines()[0]}")
    return backend


@pytest.fixture(scope="session")
def templates(backend):
    return Templates(backend, Cache.default(), silent)
