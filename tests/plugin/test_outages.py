"""Outages as items: their markers and their limits."""

import pytest

from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.budget import ChosenLimits
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.results.store.describing import new_manifest
from tests.support.outages import make_outage
from tests.support.shifts import make_shift


@pytest.fixture
def mixed(project):
    make_outage(project.path / "cases", "postgres", smoke=True)
    make_outage(project.path / "cases", "postgres", name="long_night", limits={"steps": 90})
    return project


@pytest.mark.parametrize(
    ("markers", "cases"),
    [
        ("oncall", ["bad_release", "long_night"]),
        ("smoke", ["held_seat"]),
        ("postgres and repair and not oncall or oncall_smoke", ["bad_release", "held_seat"]),
    ],
)
def test_outages_have_a_marker_and_a_quick_set_of_their_own(mixed, markers, cases):
    result = mixed.runpytest("cases", "--agent=noop", "--co", "-q", "--strict-markers", "-m", markers)
    assert sorted(line.partition("[")[2] for line in result.outlines if "::" in line) == [
        f"{case}-noop-full]" for case in cases
    ]


@pytest.mark.parametrize(
    ("options", "plan"),
    [
        ([], "3 of at most 20 steps and 900 s; 1 of at most 60 steps and 3600 s; 1 of at most 90 steps*"),
        (["--diag-max-steps=20"], "3 of at most 20 steps and 900 s; 2 of at most 20 steps and 3600 s"),
        (["-o", "diag_max_steps=70", "--diag-timeout=900"], "of at most 70 steps and 900 s"),
    ],
)
def test_each_case_has_its_own_limits_unless_the_user_sets_them(mixed, options, plan):
    result = mixed.runpytest("cases", "--agent=noop", "--diag-dry-run", *options)
    result.stdout.fnmatch_lines([f"episodes: 5, {plan}"])


def test_a_run_that_holds_outages_to_the_usual_limits_is_stored_as_another_run():
    own, held = (new_manifest(Terms(limits=ChosenLimits(steps)), {}).options for steps in (None, 20))
    assert (own["max_steps"], own["timeout"]) == (20, 900)
    assert held == own | {"outage_max_steps": 20}


@pytest.mark.parametrize("has_namesake", [False, True])
def test_a_remote_worker_is_sent_what_its_case_builds_on(pytester, tmp_path_factory, has_namesake):
    case, far = make_shift(pytester.path / "team", {"slow_statements": None}), tmp_path_factory.mktemp("far")
    sent = [case.folder.parent, *([pytester.mkdir("applications")] if has_namesake else [])]
    options = ("--agent=noop", "-m", "not oncall", "-d", f"--tx=popen//chdir={far}")
    result = pytester.runpytest(case.folder, *options, *(f"--rsyncdir={folder}" for folder in sent))
    assert ("a worker can't be sent both" in result.stderr.str()) is has_namesake
    assert has_namesake or load_case(far / "shifts/night").digest == case.digest
