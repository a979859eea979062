"""Prefetching. Showing and pruning are tested in tests/cache."""

import os
import shutil
import sys

import pytest

from pytest_diagbench.backends.local.backend import install_tools
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.progress import silent
from tests.support.cases import blocked_case_files, write_files
from tests.support.commands import DIAGBENCH, run


def test_after_a_prefetch_a_run_needs_no_network(tmp_path, bench):
    if bench.backend.name != "local":
        pytest.skip("this test takes the network away with the local backend's sandbox")
    offline = [install_tools(Cache.default(), silent) / "bin" / "bwrap"]
    offline += ["--dev-bind", "/", "/", "--unshare-net"]
    write_files(tmp_path / "cases" / "held_seat", blocked_case_files("postgres"))
    write_files(tmp_path / "cases" / "typo", blocked_case_files("postgres", tiket="x"))
    place = {"cwd": tmp_path, "env": os.environ | {"DIAGBENCH_CACHE": str(tmp_path / "cache")}}
    prefetch = (*DIAGBENCH, "cache", "prefetch", "--backend=local")

    assert "needs the network" in run(*offline, *prefetch, "cases", status=1, **place).stderr
    run(*prefetch, "cases/held_seat", "--servers-only", **place)
    assert not (tmp_path / "cache" / "templates").exists()
    done = run(*prefetch, "cases", status=1, **place)
    assert "1 of 2 cases can run offline" in done.stdout
    assert "tiket: unknown key" in done.stderr

    run(*DIAGBENCH, "cache", "prune", "--all", "downloads", **place)
    assert not any((tmp_path / "cache" / "downloads").iterdir())
    arguments = ("cases/held_seat", "--agent=oracle", "--tier=none", "--diag-backend=local", "-v")
    assert "(once)" not in run(*offline, sys.executable, "-m", "pytest", *arguments, **place).stderr
    shutil.rmtree(tmp_path / "cache")
