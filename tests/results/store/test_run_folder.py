import pytest

from pytest_diagbench.results.store.record import EpisodeRecord, Manifest, ScoreDetail
from pytest_diagbench.results.store.run_folder import RunFolder
from tests.support.runs import read_run


def detail(name):
    return ScoreDetail(
        episode=EpisodeRecord(
            id=name, case=name, agent="a", model=None, tier="full", status="scored", reason="", score=0
        )
    )


@pytest.fixture
def folder(tmp_path):
    folder = RunFolder(tmp_path / "run", Manifest(run="r", started="now", versions={}, options={}))
    folder.reserve()
    return folder


def test_each_episode_is_on_disk_as_soon_as_it_ends(folder):
    for count, name in enumerate(["b", "a"], 1):
        folder.add(detail(name), {})
        run = read_run(folder.path)
        assert (len(run["episodes"]), run["manifest"]["finished"]) == (count, None)


def test_no_name_leads_out_of_the_runs_folder(folder, tmp_path):
    folder.add(detail("../../" + "x" * 500), {"telemetry/log": "text"})
    with pytest.raises(ValueError, match="outside the episode's folder"):
        folder.add(detail("a"), {"../../escaped": "text"})
    assert [path.name for path in tmp_path.iterdir()] == ["run"]
    assert [path.read_text() for path in folder.path.glob("*/telemetry/log")] == ["text"]
