import pytest

from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.store.merging import merge
from pytest_diagbench.results.store.reading import read_episode
from tests.support.stored_runs import contents, store_run


@pytest.fixture
def first(tmp_path):
    return store_run(tmp_path / "runs" / "first", ["a", "b"], shard=(1, 2, "abc"))


@pytest.fixture
def second(tmp_path):
    return lambda cases="c", **changes: store_run(
        tmp_path / "runs" / "second", cases, **{"shard": (2, 2, "abc"), **changes}
    )


@pytest.fixture
def out(tmp_path):
    return tmp_path / "merged"


def test_shards_and_legs_become_one_run_and_stay_as_they_were(first, second, out, tmp_path):
    runs = [first, second(), store_run(tmp_path / "runs" / "leg", "abc", model="openai/b")]
    before = contents(tmp_path / "runs")
    merged = merge(runs, out)
    assert (merged.gaps, merged.notes) == ([], [])
    assert [(tally.model, tally.passed) for tally in merged.run.summary.configurations] == [
        ("openai/a", 3),
        ("openai/b", 3),
    ]
    manifest = merged.run.manifest
    assert (manifest.options["models"], manifest.planned) == (["openai/a", "openai/b"], 6)
    assert manifest.finished
    for episode in merged.run.episodes:
        assert read_episode(out, episode)[1] == {"telemetry/server.log": f"log of {episode.case}"}
    assert contents(tmp_path / "runs") == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"options": {"max_steps": 5}}, "option max_steps differs: 20 in .*first and 5 in .*second"),
        ({"options": {"judge": "openai/j"}}, "option judge differs: None in"),
        ({"versions": {"postgres": "16.9"}}, "version of postgres differs: 16.4 in .*first and 16.9 in"),
        ({"cases": "a", "model": "openai/b", "episode": {"case_hash": "new"}}, "case a differs"),
        ({"cases": "ab"}, "episode a-react-openai/a-full and 1 more ran in both .*first and .*second"),
        ({"options": {f"new_{n}": n for n in range(12)}}, "and 2 more$"),
    ],
)
def test_runs_that_do_not_match_are_refused_by_name(first, second, out, changes, message):
    with pytest.raises(UsageError, match=message):
        merge([first, second(**changes)], out)
    assert not out.exists()


def test_hosts_may_differ_and_the_result_says_how(second, out, tmp_path):
    here = {"options": {"backend": "local"}, "episode": {"backend": "local"}}
    there = {"options": {"backend": "docker"}, "episode": {"backend": "docker"}}
    runs = [
        store_run(tmp_path / "one", "a", **here),
        second(shard=None, versions={"python": "3.13.0"}, **there),
    ]
    merged = merge(runs, out)
    assert merged.run.manifest.versions["python"] == "3.11.7, 3.13.0"
    assert merged.notes == ["episodes ran on different backends: docker, local"]


@pytest.mark.parametrize(
    ("changes", "gap"),
    [
        ({"finished": None}, "second is unfinished: it was killed, or is still going"),
        ({"planned": 3}, "second is unfinished: it has 1 of its 3 episodes"),
        ({"shard": (2, 2, "another")}, "shard 2/2 of react openai/a full is missing (these shards split"),
        ({"model": "openai/b"}, "shard 2/2 of react openai/a full is missing"),
    ],
)
def test_a_gap_is_named_and_outlives_a_second_merge(first, second, out, tmp_path, changes, gap):
    merged = merge([first, second(**changes)], out)
    assert gap in merged.gaps[0]
    assert (len(merged.run.episodes), merged.run.manifest.finished) == (3, None)
    assert len(merge([out], tmp_path / "again").gaps) == len(merged.gaps)


def test_a_shard_that_was_killed_early_is_unfinished_and_not_also_missing(first, second, out):
    (gap,) = merge([first, second(shard=(2, 2, None), finished=None)], out).gaps
    assert "unfinished" in gap


def test_a_late_shard_completes_an_earlier_merge(first, second, out, tmp_path):
    assert merge([first], out).gaps == ["shard 2/2 of react openai/a full is missing"]
    assert merge([out, second()], tmp_path / "whole").run.manifest.finished


def test_legs_that_ran_different_cases_are_pointed_out(out, tmp_path):
    runs = [store_run(tmp_path / "one", "ab"), store_run(tmp_path / "two", "a", model="openai/b")]
    (note,) = merge(runs, out).notes
    assert note.startswith("react openai/b full ran 1 of the 2 cases")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("runs/second", "holds a run already"),
        ("runs/first/merged", "is inside the run"),
        ("runs", "is not an empty folder"),
        ("runs/second/evaluation_result.json/out", "can't write to"),
    ],
)
def test_nothing_is_overwritten(first, second, tmp_path, name, message):
    second()
    before = contents(tmp_path)
    with pytest.raises(UsageError, match=message):
        merge([first], tmp_path / name)
    assert contents(tmp_path) == before


def test_a_run_named_twice_is_refused(first, out):
    with pytest.raises(UsageError, match="is named twice"):
        merge([first, first / ".." / "first"], out)


def test_a_damaged_run_leaves_no_half_of_a_merge(first, second, out, tmp_path):
    damaged = second()
    next(damaged.glob("*/score_detail.json")).write_text("{")
    with pytest.raises(UsageError, match="cut short"):
        merge([first, damaged], out)
    assert [path.name for path in tmp_path.iterdir()] == ["runs"]
