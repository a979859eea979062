import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from pytest_diagbench.agents.builtin.controls import oracle
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.errors import CaseError, HarnessError
from tests.support.cases import ENGINES, blocked_case_files, make_case
from tests.support.episodes import episode_on

PARTIAL = {
    "postgres": {"server.log", "pg_stat_activity.csv"},
    "mysql": {"server.log", "slow.log", "processlist.csv"},
}


@pytest.fixture
def cache(bench, tmp_path):
    """No captures, and the shared templates and baselines."""
    (tmp_path / "cache").mkdir()
    for part in ("templates", "baselines"):
        (bench.cache.root / part).mkdir(parents=True, exist_ok=True)
        (tmp_path / "cache" / part).symlink_to(bench.cache.root / part)
    return Cache(tmp_path / "cache")


@pytest.fixture
def case(tmp_path):
    return make_case(tmp_path / "seat", blocked_case_files("postgres"))


def no_backend():
    raise HarnessError("no backend")


def test_workers_that_race_take_one_capture_and_after_it_none_needs_a_backend(bench, cache, case):
    notices = []
    with ThreadPoolExecutor(4) as pool:
        benches = [Bench(bench.backend, cache, notices.append) for _ in range(4)]
        digests = set(pool.map(lambda one: Episode(one, case).capture().digest, benches))
    assert len(digests) == sum("capturing" in notice for notice in notices) == 1

    bare = Bench(no_backend, cache)
    episode = episode_on(bare, Episode(bare, case).capture(), Terms("partial", "rca"))
    assert episode.run(oracle(case)).score == 1
    assert {episode.capture_hash} == digests
    with pytest.raises(HarnessError, match="no backend"):
        Episode(bare, case, seed=1).capture()
    changed = make_case(case.folder, blocked_case_files("postgres", ticket="Another complaint."))
    with pytest.raises(HarnessError, match="no backend"):
        Episode(bare, changed).capture()


@pytest.mark.parametrize("engine", ENGINES)
def test_the_partial_tier_is_cut_from_the_full_one(bench, tmp_path, engine):
    captured = Episode(bench, make_case(tmp_path / "seat", blocked_case_files(engine))).capture()
    assert captured.at("none") == {}
    assert set(captured.at("partial")) == PARTIAL[engine]
    assert captured.at("partial").items() < captured.at("full").items()
    assert "explain.txt" in captured.at("full")


def test_a_capture_that_was_damaged_edited_or_is_of_another_format_is_never_shown(bench, cache, case):
    Episode(Bench(bench.backend, cache), case).capture()
    (path,) = (cache.root / "captures").glob("*.json")
    stored = json.loads(path.read_text())
    for text in (
        "{",
        json.dumps(stored | {"format": 2}),
        json.dumps(stored | {"files": {"server.log": "x"}}),
    ):
        path.write_text(text)
        with pytest.raises(HarnessError, match="no backend"):
            Episode(Bench(no_backend, cache), case).capture()
    assert "clerk" in Episode(Bench(bench.backend, cache), case).capture().files["pg_stat_activity.csv"]


def test_a_fault_without_its_symptom_leaves_no_capture(bench, cache, tmp_path):
    case = make_case(tmp_path / "seat", blocked_case_files("postgres", fault=[{"sql": "SELECT 1"}]))
    with pytest.raises(CaseError, match="doesn't show"):
        Episode(Bench(bench.backend, cache), case).capture()
    assert not list(cache.root.glob("captures/*.json"))


def test_a_capture_can_not_be_repaired(bench, case):
    with pytest.raises(HarnessError, match="no server to repair"):
        episode_on(bench, Episode(bench, case).capture(), Terms(task="repair"))
