"""The dashboard's files."""

import errno
import re

import pytest

from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.dashboard import parts, write_dashboard
from tests.support.sites import Site
from tests.support.stored_runs import contents, store_episodes, stored_episode


@pytest.fixture
def run(tmp_path):
    return store_episodes(tmp_path / "run", [stored_episode("a"), stored_episode("b", "failed")])


def test_it_adds_a_page_and_one_folder_with_names_that_jekyll_keeps(run):
    before = contents(run)
    assert write_dashboard([run], run) == run / "index.html"
    added = {path.relative_to(run).as_posix() for path in contents(run).keys() - before.keys()}
    assert {re.sub("[0-9a-f]{20}", "X", name) for name in added} == {"index.html", "dashboard/diagbench-X.js"}
    assert before.items() <= contents(run).items()


def test_the_first_page_holds_nothing_of_an_episode_and_no_path(run):
    site = Site(write_dashboard([run], run))
    assert "Ticket of a" in site.episode().text
    assert "Ticket of a" not in site.page.source
    assert str(run) not in site.page.source


def test_episodes_share_the_telemetry_that_they_both_saw(run):
    write_dashboard([run], run)
    assert sum(b"server.log" in text for text in contents(run / "dashboard").values()) == 1


def test_an_episode_that_ran_twice_has_two_addresses(tmp_path):
    site = Site.of(tmp_path, [stored_episode("a"), stored_episode("a", "failed")])
    assert len({row["key"] for row in site.listed}) == 2


def test_writing_again_removes_only_our_own_stale_parts(run, tmp_path):
    out = tmp_path / "site"
    write_dashboard([run], out)
    (out / "dashboard" / "mine.js").write_text("mine")
    other = store_episodes(tmp_path / "other", [stored_episode("c")])
    write_dashboard([other], out)
    write_dashboard([other], tmp_path / "fresh")
    names = {path.name for path in contents(tmp_path / "fresh")}
    assert {path.name for path in contents(out)} == {*names, "mine.js"}


def test_a_full_disk_leaves_the_old_dashboard_whole(run, tmp_path, monkeypatch):
    out = tmp_path / "site"
    write_dashboard([run], out)
    before, write = contents(out), parts.write_atomically

    def fill_up(path, text):
        if "Ticket of d" in text:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(path, text)

    monkeypatch.setattr(parts, "write_atomically", fill_up)
    other = store_episodes(tmp_path / "other", [stored_episode("c"), stored_episode("d")])
    with pytest.raises(UsageError, match=r"can't write to .*site: No space left"):
        write_dashboard([other], out)
    assert before.items() <= contents(out).items()


@pytest.mark.parametrize(
    ("name", "message"), [("index.html", "not a report that diagbench wrote"), ("dashboard", "is in the dashboard's way")]
)  # fmt: skip
def test_a_file_of_the_users_is_left_alone(run, name, message):
    (run / name).write_text("<!doctype html>\n<p>mine")
    before = contents(run)
    with pytest.raises(UsageError, match=message):
        write_dashboard([run], run)
    assert contents(run) == before


@pytest.mark.parametrize("name", ["index.html", "dashboard"])
def test_a_link_is_not_followed(run, tmp_path, name):
    (tmp_path / "elsewhere").mkdir()
    (run / name).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(UsageError, match=name):
        write_dashboard([run], run)
    assert not contents(tmp_path / "elsewhere")


def test_the_folder_of_another_run_is_refused(run, tmp_path):
    with pytest.raises(UsageError, match="holds another run"):
        write_dashboard([run], store_episodes(tmp_path / "other", []))


def test_an_unfinished_run_with_no_episode_says_so(tmp_path):
    text = Site.of(tmp_path, [], finished=None, planned=4).page.text
    assert "This run is incomplete: it has 0 of its 4 episodes" in text
    assert "There are no episodes to show" in text


def test_a_run_that_was_rebuilt_says_so(run):
    (run / "evaluation_result.json").write_text("{")
    assert "This run was rebuilt from its episodes' folders" in Site(write_dashboard([run], run)).page.text


def test_an_episode_that_lost_its_files_is_shown_from_its_record(run):
    (detail,) = run.glob("a-*/score_detail.json")
    detail.write_text("{")
    notes = []
    episode = Site(write_dashboard([run], run, notify=notes.append)).episode()
    assert "Its files are missing or damaged" in episode.text
    assert "Score 0.86" in episode.text
    assert str(run) not in episode.source
    assert [f"{detail} is cut short" in note for note in notes] == [True]
