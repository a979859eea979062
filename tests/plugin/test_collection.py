import pytest

from pytest_diagbench.cases.discovery import find_cases
from tests.support.runs import collected


def collect(project, *arguments):
    return collected(project.runpytest("--collect-only", "-q", "--strict-markers", *arguments))


def test_the_matrix_multiplies_models_only_for_agents_that_use_one(project):
    matrix = [
        "--agent=noop",
        "--agent",
        "react",
        "--model=openai/a",
        "--model=anthropic/b",
        "--tier=none",
        "--diag-tier=full",
    ]
    assert collect(project, "cases/held_seat", *matrix, "--diag-base-url=http://127.0.0.1:1") == [
        f"held_seat-{who}-{tier}"
        for who in ("noop", "react-openai/a", "react-anthropic/b")
        for tier in ("none", "full")
    ]
    assert not (project.path / "reports").exists()


def test_more_tries_leave_the_first_ones_id_alone(project):
    ids = collect(project, "cases/held_seat", "--agent=noop", "--diag-repeat=2")
    assert ids == ["held_seat-noop-full", "held_seat-noop-full-try2"]


@pytest.mark.parametrize(
    ("selection", "cases"),
    [
        (["-k", "lock and mysql"], ["row_lock"]),
        (["-k", "schema_design or our_own"], ["lost_index", "row_lock"]),
        (["-m", "smoke"], ["held_seat"]),
        (["-m", "postgres and hard and rca"], ["lost_index"]),
        (["-m", "repair and postgres", "--diag-task=repair"], ["held_seat", "lost_index"]),
    ],
)
def test_keywords_and_markers_select_cases(project, selection, cases):
    assert collect(project, "cases", "--agent=noop", *selection) == [f"{case}-noop-full" for case in cases]


@pytest.mark.parametrize("paths", [[], ["incidents"], ["samples/mysql"]])
def test_the_packaged_corpus_stands_in_where_there_are_no_such_folders(project, paths):
    project.makeini("[pytest]\ntestpaths = cases")
    expected = [f"{folder.name}-noop-full" for folder in find_cases(paths)]
    assert sorted(collect(project, "--agent=noop", *paths)) == sorted(expected)


def test_options_can_stand_in_the_ini_file_and_the_command_line_wins(project):
    project.makeini("[pytest]\ndiag_agent = noop\ndiag_tier =\n  none\n  partial\ndiag_repeat = 2")
    assert len(collect(project, "cases/held_seat")) == 4
    assert collect(project, "cases/held_seat", "--tier=full", "--diag-repeat=1") == ["held_seat-noop-full"]
