import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from pytest_diagbench.backends.install import _inventory, install, prefix_for
from pytest_diagbench.cache.prune import entries, prune, size_of
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cli.main import main
from pytest_diagbench.progress import silent
from tests.support.cases import write_files

USER = """
import sys
from pathlib import Path
from pytest_diagbench.backends.install import install, prefix_for
from pytest_diagbench.progress import silent
from pytest_diagbench.cache.store import Cache

for name in sys.argv[2:]:
    Cache(Path(sys.argv[1])).file(name, lambda path: path.write_bytes(b"x" * 1_000_000))
print(flush=True)
sys.stdin.read()
"""
NAMES = ["baselines/b.json", "novel/entry", "templates/new.tar", "templates/old.tar"]


@contextmanager
def live_run(cache, *names):
    command = [sys.executable, "-c", USER, cache.root, *names]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline()
        yield process


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DIAGBENCH_CACHE", str(tmp_path / "cache"))
    with live_run(Cache.default(), *NAMES):
        pass
    os.utime(tmp_path / "cache/.diagbench/used/templates/old.tar", (0, 0))
    (tmp_path / "cache/.diagbench/used/baselines/b.json").write_text("0.0.1")
    return Cache.default()


def left(cache):
    return [name for name in NAMES if (cache.root / name).exists()]


def test_each_folder_is_shown_with_its_size(cache, capsys):
    assert main(["cache"]) == 0
    assert [line.split()[:4] for line in capsys.readouterr().out.splitlines()[2:]] == [
        ["baselines", "1", "1.0", "MB"],
        ["novel", "1", "1.0", "MB"],
        ["templates", "2", "2.0", "MB"],
        ["total", "4", "4.0", "MB"],
    ]
    assert main(["cache", "show", "-v"]) == 0
    assert "templates/old.tar" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "removed"),
    [
        (["--older-than=30"], ["templates/old.tar"]),
        (["--stale"], ["baselines/b.json"]),
        (["--stale", "--older-than=30"], ["baselines/b.json", "templates/old.tar"]),
        (["--all", "novel"], ["novel/entry"]),
        (["--all"], NAMES),
        (["--all", "--dry-run"], []),
    ],
)
def test_prune_removes_what_was_asked_for(cache, arguments, removed):
    assert main(["cache", "prune", *arguments]) == 0
    assert left(cache) == [name for name in NAMES if name not in removed]
    assert not list(cache.root.glob(".diagbench/trash/*"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "say what to prune"),
        (["--older-than=nan"], "0 or more days"),
        (["--all", ".."], "nothing of ours"),
    ],
)
def test_a_vague_or_bad_request_prunes_nothing(cache, capsys, arguments, message):
    assert main(["cache", "prune", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert left(cache) == NAMES


def test_using_an_entry_makes_it_young_and_leaves_its_own_time_alone(cache):
    written = (cache.root / "templates/old.tar").stat().st_mtime_ns
    with live_run(cache, *NAMES):
        pass
    assert main(["cache", "prune", "--stale", "--older-than=1"]) == 0
    assert left(cache) == NAMES
    assert (cache.root / "templates/old.tar").stat().st_mtime_ns == written


def test_what_a_live_run_uses_is_kept_until_it_is_killed(cache, capsys):
    with live_run(cache, "templates/old.tar") as process:
        main(["cache", "prune", "--all"])
        assert left(cache) == ["templates/old.tar"]
        assert "kept 1 that a live run uses" in capsys.readouterr().out
        process.kill()
    main(["cache", "prune", "--all"])
    assert left(cache) == []


def test_half_built_entries_are_stale(cache):
    with live_run(cache, "servers/half"):
        pass
    (cache.root / "servers/half").unlink()
    write_files(cache.root, {"servers/half/bin/postgres": ""})
    (cache.root / "novel/entry").rename(cache.root / "novel/entry.partial")
    assert [e.name for e in entries(cache) if e.stale] == ["baselines/b.json", "novel/entry", "servers/half"]
    prune(cache, lambda entry: entry.stale)
    assert not (cache.root / "servers/half").exists()
    assert not (cache.root / "novel/entry.partial").exists()


def test_other_peoples_files_are_never_pruned(cache, tmp_path):
    theirs = {
        "cache/templates/letter.tar": "1",
        "cache/Pipfile": "2",
        "cache/Pipfile.lock": "3",
        "far/file": "4",
    }
    write_files(tmp_path, theirs)
    (cache.root / "novel/entry").unlink()
    (cache.root / "novel/entry").symlink_to(tmp_path / "far")
    main(["cache", "prune", "--all"])
    assert {name: (tmp_path / name).read_text() for name in theirs} == theirs


def test_a_cache_that_cannot_be_pruned_names_the_remedy(cache, capsys):
    (cache.root / ".diagbench/trash").touch()
    assert main(["cache", "prune", "--all"]) == 1
    assert "as the cache's owner" in capsys.readouterr().err


def test_a_cache_that_was_never_used_is_not_created(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("DIAGBENCH_CACHE", str(tmp_path / "none"))
    assert main(["cache"]) == main(["cache", "prune", "--all"]) == 0
    assert "holds nothing of ours" in capsys.readouterr().out
    assert not (tmp_path / "none").exists()


def test_a_hard_link_counts_once(tmp_path):
    (tmp_path / "a").write_bytes(b"x" * 100_000)
    (tmp_path / "b").hardlink_to(tmp_path / "a")
    assert size_of([tmp_path / "a", tmp_path / "b"]) == size_of([tmp_path / "a"]) > 0


def test_a_server_that_was_installed_earlier_is_kept_once_a_run_asks_for_it(cache):
    prefix = prefix_for(cache, "server", ["package"])
    write_files(prefix, {".complete": str(prefix), "bin/server": "", "lib/library": ""})
    write_files(prefix, {"conda-meta/inventory": _inventory(prefix)})
    install(cache, "server", ["package"], silent)
    assert [entry.paths for entry in prune(cache, lambda entry: True).in_use] == [(prefix,)]
