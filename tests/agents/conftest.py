from contextlib import ExitStack

import pytest

from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.faults.symptom import inject
from tests.support.cases import ENGINES, make_case, slow_case_files


@pytest.fixture(scope="module", params=ENGINES)
def lost_index(request, bench, tmp_path_factory):
    """A fault that a module's tests share, so none may change its server or grade a repair on it."""
    case = make_case(tmp_path_factory.mktemp("case") / "parcels", slow_case_files(request.param))
    with bench.server(case) as server, inject(server, case, bench.baseline(case)) as fault:
        yield fault


@pytest.fixture
def live_episode(bench, lost_index):
    with ExitStack() as stack:

        def start(**limits):
            episode = Episode(bench, lost_index, Terms("none", "repair", Limits(**limits)))
            stack.callback(episode.close)
            return episode

        yield start
