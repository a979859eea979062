import pytest

from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.reports.gathering import gather
from pytest_diagbench.results.store.merging import merge
from tests.support.stored_runs import store_run


def names(groups):
    return [[run.name for run in group.runs] for group in groups]


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        ({"options": {"judge": "openai/j"}}, "option judge differs"),
        ({"options": {"min_score": 0.5}}, "option min_score differs"),
        ({"options": {"max_steps": 5}}, "option max_steps differs"),
        ({"episode": {"case_hash": "edited"}}, "case a differs"),
    ],
)
def test_runs_that_were_graded_differently_are_kept_apart(tmp_path, change, difference):
    runs = [store_run(tmp_path / "x", "a"), store_run(tmp_path / "y", "a", **change), store_run(tmp_path / "z", "a", model="openai/b")]  # fmt: skip
    groups = gather(runs)
    assert names(groups) == [["x", "z"], ["y"]]
    assert difference in groups[1].differences[0]


def test_a_run_must_match_every_run_of_its_group(tmp_path):
    edited = store_run(tmp_path / "z", "b", episode={"case_hash": "edited"})
    assert names(gather([store_run(tmp_path / "x", "a"), store_run(tmp_path / "y", "b"), edited])) == [["x", "y"], ["z"]]  # fmt: skip


def test_a_long_list_of_differences_is_cut(tmp_path):
    edited = store_run(tmp_path / "y", "abcdefghij", episode={"case_hash": "edited"})
    assert gather([store_run(tmp_path / "x", "abcdefghij"), edited])[1].differences[8:] == ["and 2 more"]


def test_folders_of_one_name_are_told_apart(tmp_path):
    runs = [store_run(tmp_path / path, "a") for path in ("main/run", "branch/run", "other")]
    assert names(gather(runs)) == [["main/run", "branch/run", "other"]]


def test_a_run_named_twice_is_refused(tmp_path):
    run = store_run(tmp_path / "x", "a")
    with pytest.raises(UsageError, match="named twice"):
        gather([run, run / ".." / "x"])


def test_a_merged_run_that_lacks_a_shard_is_incomplete(tmp_path):
    merge([store_run(tmp_path / "x", "a", shard=(1, 2, "all"))], tmp_path / "merged")
    (group,) = gather([tmp_path / "merged"])
    assert list(group.remarks()) == ["merged is incomplete: a part of it was missing or unfinished when it was merged"]  # fmt: skip
