import json

from pytest_diagbench.episode.events import CrashEvent, ModelEvent, ToolEvent, read_steps
from pytest_diagbench.episode.transcript import Transcript
from tests.support.own_agents import paper_episode


class Ticks:
    def __init__(self):
        self._ticks = iter(range(1, 100))

    @property
    def seconds(self):
        return next(self._ticks)


def stored(transcript):
    return json.loads(transcript.as_json())["events"]


def test_events_are_stored_flat_with_their_kind_and_time_and_without_unset_fields():
    transcript = Transcript(Ticks())
    transcript.add_reply("Locks.", {"input_tokens": 3}, dollars=0.5, mood="calm", kind="tool", seconds=99)
    transcript.add(ToolEvent("sql", {"sql": "SELECT 1"}, "1"))
    transcript.add(CrashEvent(output="boom"))
    assert stored(transcript) == [
        {"kind": "model", "seconds": 1, "text": "Locks.", "tokens": {"input_tokens": 3}, "dollars": 0.5, "mood": "calm"},
        {"kind": "tool", "seconds": 2, "name": "sql", "arguments": {"sql": "SELECT 1"}, "result": "1", "is_error": False},
        {"kind": "crash", "seconds": 3, "output": "boom"},
    ]  # fmt: skip
    assert [reply.text for reply in transcript.replies] == ["Locks."]


def test_a_stored_transcripts_steps_are_read_whatever_else_it_holds():
    events = [
        {"kind": "vote"},
        {"kind": "model", "text": None},
        {},
        {"kind": "tool", "name": "sql", "result": 1},
    ]
    assert list(read_steps(events)) == [ModelEvent(""), ToolEvent("sql", "", "1")]


def test_the_agent_and_the_judge_are_timed_by_one_clock(tmp_path):
    episode = paper_episode(tmp_path)
    assert episode.transcript.clock is episode.judge_transcript.clock
