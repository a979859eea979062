import json
import math
import os

import pytest

from pytest_diagbench.errors import UsageError
from pytest_diagbench.results.store.reading import MOST_MB, read_episode, read_run
from pytest_diagbench.results.store.record import EpisodeRecord, Manifest, ScoreDetail
from pytest_diagbench.results.store.run_folder import RunFolder

FILES = {"prompt.md": "línea\r\n", "telemetry/server.log": "log"}


@pytest.fixture
def stored(tmp_path):
    folder = RunFolder(tmp_path / "run", Manifest(run="r", started="now", versions={}, options={}))
    folder.reserve()
    for name in "ab":
        record = EpisodeRecord(
            id=name, case=name, agent="noop", model=None, tier="full", status="scored", reason="", score=0
        )
        folder.add(ScoreDetail(episode=record, ticket="Help."), FILES)
    return folder.path


def test_what_was_written_is_read_back(stored):
    (stored / "a" / ".DS_Store").write_bytes(b"\xff")
    record = read_run(stored).episodes[0]
    assert read_episode(stored, record) == (ScoreDetail(episode=record, ticket="Help."), FILES)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]", "not written by pytest-diagbench"),
        ('{"format": 99}', "has format 99.*upgrade"),
        ('{"format": 1}', "manifest: Field required"),
    ],
)
def test_a_bad_result_file_is_named_with_its_fault(stored, text, message):
    (stored / "evaluation_result.json").write_text(text)
    with pytest.raises(UsageError, match=f"evaluation_result.json.*{message}"):
        read_run(stored)


@pytest.mark.parametrize(("name", "message"), [("a", "holds no evaluation_result"), ("z", "is not a folder")])
def test_a_folder_without_a_run_is_refused(stored, name, message):
    with pytest.raises(UsageError, match=message):
        read_run(stored / name)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        *((name, "names no folder inside") for name in (None, "..", "../run/a", "/a", "a\0")),
        ("gone", "can't read .*score_detail.json"),
        ("b", "is of 'b', and not of 'a'"),
    ],
)
def test_an_episode_must_name_its_own_folder(stored, name, message):
    record = read_run(stored).episodes[0].model_copy(update={"folder": name})
    with pytest.raises(UsageError, match=message):
        read_episode(stored, record)


@pytest.mark.parametrize("name", ["a", "a/prompt.md"])
def test_no_link_is_followed_out_of_the_run(stored, tmp_path, name):
    (stored / name).symlink_to((stored / name).rename(tmp_path / "elsewhere"))
    with pytest.raises(UsageError, match="leads outside"):
        read_episode(stored, read_run(stored).episodes[0])


@pytest.mark.parametrize("name", ["evaluation_result.json", "a/prompt.md"])
def test_a_file_beyond_the_limit_is_refused_by_name(stored, name):
    os.truncate(stored / name, (MOST_MB << 20) + 1)
    with pytest.raises(UsageError, match=f"{name} is larger than the limit of 1,024 MiB"):
        read_episode(stored, read_run(stored).episodes[0])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_that_another_tool_has_saved_reads_the_same(stored, encoding):
    run = read_run(stored)
    episode = read_episode(stored, run.episodes[0])
    for path in stored.rglob("*.json"):
        path.write_text(path.read_text(), encoding=encoding, newline="\r\n")
    assert (read_run(stored), read_episode(stored, run.episodes[0])) == (run, episode)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"score": math.nan}, "not from 0 to 1"),
        ({"judge_score": 7}, "not from 0 to 1"),
        ({"score": None}, "the status scored, and no score"),
        ({"status": "error"}, "the status error, and yet a result"),
        ({"cost": -1}, "no sum of money"),
        ({"tokens": {"input_tokens": 10**400}}, "impossible count"),
        ({"seconds": {"agent": math.inf}}, "impossible time"),
    ],
)
def test_a_record_that_no_run_writes_is_refused_in_either_file(stored, change, message):
    record = read_run(stored).episodes[0]
    index, detail = stored / "evaluation_result.json", stored / "a" / "score_detail.json"
    odd = record.model_dump() | change
    index.write_text(json.dumps(json.loads(index.read_text()) | {"episodes": [odd]}))
    detail.write_text(json.dumps({"format": 1, "episode": odd}))
    with pytest.raises(UsageError, match=f"evaluation_result.json.*episode 'a' has .*{message}"):
        read_run(stored)
    with pytest.raises(UsageError, match=f"score_detail.json.*{message}"):
        read_episode(stored, record)


@pytest.mark.parametrize("in_a_part", [False, True])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"options": {"agents": 3}}, "agents is not a list"),
        ({"options": {"min_score": "high"}}, "min_score is not a number"),
        ({"abandoned_cost": math.nan}, "impossible count or cost"),
        ({"shard": {"index": 1, "count": 0}}, "no shard 1/0"),
    ],
)
def test_a_manifest_that_no_run_writes_is_refused(stored, change, message, in_a_part):
    index = stored / "evaluation_result.json"
    run = json.loads(index.read_text())
    run["manifest"] |= {"parts": [run["manifest"] | change]} if in_a_part else change
    index.write_text(json.dumps(run))
    with pytest.raises(UsageError, match=message):
        read_run(stored)
