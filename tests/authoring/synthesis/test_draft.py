"""Drafts of cases whose set-up is a dump."""

import filecmp
import os
import tracemalloc

import pytest

from pytest_diagbench.authoring.synthesis.draft import read_draft, shown
from pytest_diagbench.authoring.synthesis.output_dir import WORK, OutputDir
from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.errors import UsageError


def test_a_large_dump_is_copied_compared_and_hashed_without_being_held(tmp_path):
    case, out, size = tmp_path / "cases/big", OutputDir(tmp_path / "out"), 16 << 20
    case.mkdir(parents=True)
    (out.path / WORK).mkdir(parents=True)
    (case / "setup.sql").write_bytes(b"-" * size)
    tracemalloc.start()
    try:
        before = tracemalloc.get_traced_memory()[0]
        out.copy(case)
        out.copy(case)
        hashes = [content_hash(read_draft(folder)) for folder in (case, out.path / "big")]
        assert "too large" in shown(read_draft(case))
        assert tracemalloc.get_traced_memory()[1] - before < size / 2
    finally:
        tracemalloc.stop()
    assert hashes[0] == hashes[1] and filecmp.cmp(
        case / "setup.sql", out.path / "big/setup.sql", shallow=False
    )
    os.truncate(case / "setup.sql", size - 1)
    assert content_hash(read_draft(case)) != hashes[0]
    with pytest.raises(UsageError, match="is there already"):
        out.copy(case)
