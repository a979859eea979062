from contextlib import ExitStack

import pytest

from pytest_diagbench.episode.budget import Limits
from pytest_diagbench.episode.lifecycle import Terms
from tests.support.cases import ENGINES, make_case, slow_case_files
from tests.support.episodes import broken, episode_on


@pytest.fixture(scope="module", params=ENGINES)
def lost_index(request, bench, tmp_path_factory):
    """A fault that a module's tests share, so none may change its server or grade a repair on it."""
    case = make_case(tmp_path_factory.mktemp("case") / "parcels", slow_case_files(request.param))
    with broken(bench, case) as fault:
        yield fault


@pytest.fixture
def live_episode(bench, lost_index):
    with ExitStack() as stack:

        def start(**limits):
            episode = episode_on(bench, lost_index, Terms("none", "repair", Limits(**limits)))
            stack.callback(episode.release)
            return episode

        yield start
