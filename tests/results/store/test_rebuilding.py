"""A result file that is cut short is rebuilt, and a transcript that is cut short is named."""

import shutil

import pytest

from pytest_diagbench.cli.main import main
from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.store.matching import unfinished
from pytest_diagbench.results.store.reading import read_run
from tests.support.stored_runs import contents, store_episodes, stored_episode


@pytest.fixture
def run(tmp_path):
    episodes = [stored_episode("a"), stored_episode("b", "failed"), stored_episode("c", "error")]
    return store_episodes(tmp_path / "run", episodes, planned=3)


def cut(path, size):
    path.write_bytes(path.read_bytes()[:size])


@pytest.mark.parametrize(("size", "has_copy"), [(0, True), (40, True), (-1, True), (1500, False)])
def test_the_run_is_read_whole_and_nothing_is_written(run, size, has_copy):
    whole = read_run(run)
    cut(run / "evaluation_result.json", size)
    if not has_copy:
        (run / "manifest.json").unlink()
    before = contents(run)
    assert read_run(run) == whole.model_copy(update={"rebuilt": True})
    assert contents(run) == before


def test_without_any_manifest_it_is_refused(run):
    for name in ("evaluation_result.json", "manifest.json"):
        cut(run / name, 40)
    with pytest.raises(UsageError, match=r"evaluation_result\.json is cut short"):
        read_run(run)


def test_a_lost_or_copied_folder_does_not_pass_for_a_whole_run(run):
    cut(run / "evaluation_result.json", 0)
    shutil.rmtree(next(run.glob("b-*")))
    assert unfinished(read_run(run)) == "it has 2 of its 3 episodes"
    shutil.copytree(next(run.glob("a-*")), run / "copy")
    with pytest.raises(UsageError, match="hold the same episode"):
        read_run(run)


@pytest.mark.parametrize("kind", ["html", "markdown", "csv"])
def test_a_report_names_what_is_cut_short(run, capsys, kind):
    assert main(["report", str(run), "--format", kind]) == 0
    assert not capsys.readouterr().err
    transcripts = sorted(run.glob("*/transcript.json"))
    for path, size in zip([run / "evaluation_result.json", *transcripts], (900, 0, 60), strict=True):
        cut(path, size)
    assert main(["report", str(run), "--format", kind]) == 0
    notes = capsys.readouterr().err
    assert "rebuilt from its episodes' folders" in notes
    assert all(f"{path} is cut short" in notes for path in transcripts)
