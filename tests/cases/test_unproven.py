"""The keys of a case that has no fix and no cause codes."""

import pytest

from pytest_diagbench.cases.hashes import problem_hash
from pytest_diagbench.cases.train_eval import family_of
from pytest_diagbench.errors import CaseError
from tests.support.cases import DATABASE, blocked_case_files, make_case, unproven_case


def test_its_injector_is_part_of_the_problem(tmp_path):
    case, other = unproven_case(tmp_path), unproven_case(tmp_path, {"inject.sh": "true"})
    assert (case.reference, case.truth.causes, family_of(case)) == (None, (), "imported")
    assert case.digest != other.digest
    assert problem_hash(case) != problem_hash(other)


@pytest.mark.parametrize(
    ("files", "keys", "expected"),
    [
        ({"fixes/one.sql": "SELECT 1;"}, {}, "`unproven: true` has no fixes"),
        (
            {"ground_truth.yaml": {"summary": "A.", "causes": [{"code": "deadlock"}]}},
            {},
            "causes: .* at most 0",
        ),
        ({}, {"unproven": False}, "database: this key needs `unproven`"),
        ({}, {"database": None}, "injector: this key needs `database`"),
        ({}, {"expect": "no_change"}, "expect: this key can't go with `unproven`"),
        ({}, {"replica": True}, "replica: this key can't go with `database`"),
        ({}, {"injector": "../inject.sh"}, "injector: String should match"),
        ({}, {"database": DATABASE | {"owner": "admin"}}, "another account named admin"),
        ({}, {"database": DATABASE | {"dump": "other.sql"}}, "no folder above the case has bases/other.sql"),
    ],
)
def test_keys_that_do_not_fit_are_refused(tmp_path, files, keys, expected):
    with pytest.raises(CaseError, match=expected):
        unproven_case(tmp_path, files, **keys)


def test_an_ordinary_case_still_needs_causes(tmp_path):
    with pytest.raises(CaseError, match="causes: this key is required"):
        make_case(tmp_path, blocked_case_files("mysql") | {"ground_truth.yaml": {"summary": "A lock."}})
