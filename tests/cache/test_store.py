from pathlib import Path

import pytest

from pytest_diagbench.cache.store import Cache, write_atomically
from pytest_diagbench.errors import HarnessError


def test_a_build_that_fails_leaves_no_entry_and_is_tried_again(tmp_path):
    def fail(path):
        path.write_text("half")
        raise OSError("disk full")

    cache = Cache(tmp_path)
    with pytest.raises(OSError, match="disk full"):
        cache.file("entry", fail)
    assert cache.file("entry", lambda path: path.write_text("whole")).read_text() == "whole"
    assert cache.file("entry", fail).read_text() == "whole"


def test_a_cache_that_cannot_be_written_names_the_remedy(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(HarnessError, match="Set DIAGBENCH_CACHE"):
        Cache(tmp_path / "file").file("templates/entry", print)


def test_a_write_that_fails_leaves_the_old_content_and_no_litter(tmp_path):
    (tmp_path / "result").write_text("old")
    with pytest.raises(TypeError):
        write_atomically(tmp_path / "result", None)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"result": "old"}


@pytest.mark.parametrize("damaged", ["whale", "who", "", "whole and more"])
def test_a_damaged_entry_is_built_again(tmp_path, damaged):
    cache = Cache(tmp_path)
    path = cache.file("entry", lambda path: path.write_text("whole"))
    path.write_text(damaged)
    assert cache.file("entry", lambda path: path.write_text("again")).read_text() == "again"


def test_a_full_disk_is_named_with_its_remedy(tmp_path):
    with pytest.raises(HarnessError, match=r"No space left on device\. Free some space"):
        Cache(tmp_path).file("entry", lambda path: Path("/dev/full").write_text("whole"))
