"""The hashes that a server makes by default are checked in tests/grading/access."""

import pytest

from pytest_diagbench.engines.passwords import is_hash_of

MD5_OF_POSTGRES = "md53175bce1d3201d16594cebf9d7eb3f9d"


@pytest.mark.parametrize(
    ("stored", "user", "expected"),
    [(MD5_OF_POSTGRES, "postgres", True), (MD5_OF_POSTGRES, "app", False), ("", "postgres", False)],
)
def test_an_md5_hash_is_salted_with_the_user(stored, user, expected):
    assert is_hash_of(stored, user, "postgres") == expected
