import shutil
from pathlib import Path

import pytest

from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.discovery import cases_under, find_case, find_cases, packaged, unpacked
from pytest_diagbench.errors import UsageError
from tests.support.cases import write_files


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_corpus_is_found_from_any_folder_by_path_or_name():
    queue = packaged("samples") / "postgres" / "ddl_lock_queue"
    assert find_case("ddl_lock_queue") == find_case("samples/postgres/ddl_lock_queue") == queue
    assert find_cases([]) == [*find_cases(["samples", "incidents"]), *cases_under(packaged("oncall"))]


def test_a_projects_own_samples_come_before_the_packaged_ones(tmp_path):
    write_files(tmp_path, {"samples/mine/case.yaml": ""})
    assert find_cases([]) == find_cases(["samples", "samples/mine/case.yaml"]) == [Path("samples/mine")]


def test_a_case_given_as_a_dot_keeps_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(write_files(tmp_path / "mine", {"case.yaml": ""}))
    assert find_case(".").name == "mine"


@pytest.mark.parametrize(
    ("argument", "message"),
    [("nowhere", "neither a folder nor a case"), (".", "holds no case.yaml"), ("samples", "name one")],
)
def test_what_is_not_one_case_is_refused(argument, message):
    with pytest.raises(UsageError, match=message):
        find_case(argument)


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
