import shutil

import pytest

from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.discovery import unpacked
from pytest_diagbench.errors import UsageError
from tests.support.cases import write_files


def test_each_corpus_is_unpacked_into_a_folder_of_its_own_whatever_a_kill_left(tmp_path):
    cache, folders = Cache(tmp_path / "cache"), []
    for text in ("old", "new"):
        write_files(tmp_path / "cases", {"samples/one/case.yaml": text})
        shutil.make_archive(tmp_path / "corpus", "zip", tmp_path / "cases")
        folders.append(unpacked(tmp_path / "corpus.zip", cache))
    (folders[1] / "samples/one/case.yaml").write_text("cut sh")
    folders[1].rename(f"{folders[1]}.partial")
    assert unpacked(tmp_path / "corpus.zip", cache) == folders[1]
    assert [(folder / "samples/one/case.yaml").read_text() for folder in folders] == ["old", "new"]


def test_a_damaged_archive_is_named(tmp_path):
    write_files(tmp_path, {"corpus.zip": "cut short"})
    with pytest.raises(UsageError, match="can't unpack the corpus"):
        unpacked(tmp_path / "corpus.zip", Cache(tmp_path / "cache"))
