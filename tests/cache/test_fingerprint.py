import shutil
from pathlib import Path

import grimp
import pytest

import pytest_diagbench
from pytest_diagbench.cache.fingerprint import EPISODE_PACKAGES, covered_files, fingerprint, strip_prose
from pytest_diagbench.cache.store import Cache

ROOT = Path(pytest_diagbench.__file__).parent
CODE = '''\
def total(rows):
    query = """
        SELECT 1  # é

    """
    return run(
        query,
        "#",
    )
'''
EXPLAINED = '''\
"""A module."""

# A comment.
def total(rows):  # Another.
    r"""Return the total.

    # Of é.
    """
    query = """
        SELECT 1  # é

    """
    'A note on the query.'  # And on the note.

    return run(
        # The first.
        query,

        "#",  # The second.
    )
'''


@pytest.fixture
def root(tmp_path):
    files = {"errors.py": "", "grading/score.py": CODE, "grading/sql/rows.sql": "", "agents/react.py": ""}
    for name, text in files.items():
        write(tmp_path / "package" / name, text)
    return tmp_path / "package"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def in_a_new_process(root, cache="cache"):
    return fingerprint.__wrapped__(Cache(root.parent / cache), ("grading",), root)


def test_it_covers_all_the_code_behind_a_baseline_or_a_capture():
    graph = grimp.build_graph(ROOT.name, cache_dir=None)
    # Backends and engines are chosen at run time, so no import leads to them.
    starts = {f"{ROOT.name}.episode.{name}" for name in ("bench", "baseline", "lifecycle")}
    for package in ("episode.telemetry", "faults", "backends", "engines"):
        starts |= graph.find_descendants(f"{ROOT.name}.{package}")
    needed = starts.union(*map(graph.find_upstream_modules, starts))
    covered = {
        ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")
        for path in covered_files(EPISODE_PACKAGES)
        if path.suffix == ".py"
    }
    assert f"{ROOT.name}.cases.sql" in needed
    assert needed - covered == set()


@pytest.mark.parametrize(
    ("file", "text", "matters"),
    [
        ("grading/score.py", CODE.replace("run", "skip"), True),
        ("grading/score.py", CODE.replace("# é", "# e"), True),
        ("grading/score.py", CODE.replace("é\n\n", "é\n"), True),
        ("grading/score.py", CODE.replace("    return", "return"), True),
        ("grading/score.py", CODE + 'f"{total([])}"\n', True),
        ("grading/score.py", CODE + '"".join(total([]))\n', True),
        ("grading/sql/rows.sql", "SELECT 2", True),
        ("grading/files/start-server", "", True),
        ("errors.py", "LIMIT = 1", True),
        ("grading/score.py", EXPLAINED, False),
        ("grading/score.py", EXPLAINED.replace("\n", "\r\n"), False),
        ("grading/__pycache__/score.pyc", "compiled", False),
        ("agents/react.py", "LIMIT = 1", False),
    ],
    ids=lambda value: "text" if "\n" in str(value) else None,
)
def test_it_changes_with_code_and_data_but_not_with_prose(root, file, text, matters):
    before = in_a_new_process(root)
    write(root / file, text)
    assert (in_a_new_process(root) != before) is matters


def test_stripping_leaves_the_code_as_it_was_written():
    assert strip_prose(EXPLAINED.encode()).decode() == CODE.rstrip()


def test_it_is_the_same_wherever_the_package_is_installed(root, tmp_path):
    assert in_a_new_process(shutil.copytree(root, tmp_path / "other/package")) == in_a_new_process(root)


def test_the_cache_remembers_it_but_may_be_damaged_or_unwritable(root, tmp_path):
    true = in_a_new_process(root)
    (memo,) = tmp_path.glob("cache/.diagbench/fingerprints/*")
    memo.write_text(memo.read_text().replace(true, "remembered"))
    assert in_a_new_process(root) == "remembered"
    memo.write_bytes(b"\xff\0")
    assert in_a_new_process(root) == true
    (tmp_path / "a-file").touch()
    assert in_a_new_process(root, cache="a-file") == true


def test_a_package_that_has_moved_is_not_passed_over(root):
    with pytest.raises(ValueError, match="no package 'proof'"):
        covered_files(("proof",), root)
