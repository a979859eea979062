"""The limits on what a transcript keeps of a driver's statements."""

import json

from pytest_diagbench.engines.wire import SeenStatement
from pytest_diagbench.episode.tools import statement_log
from pytest_diagbench.episode.transcript import Transcript


def test_a_runaway_loop_keeps_its_first_and_last_statements(monkeypatch):
    monkeypatch.setattr(statement_log, "MOST_STATEMENTS", 2)
    monkeypatch.setattr(statement_log, "LAST_STATEMENTS", 2)
    log = statement_log.StatementLog(transcript := Transcript())
    _silent, sink = log.new_sink(), log.new_sink("@replica")
    for number in range(9):
        sink(SeenStatement("admin", f"SELECT {number}", (float("nan"), "x" * 9000)))
    log.close()
    events = json.loads(transcript.as_json())["events"]
    assert [(e["sql"][-1], e.get("left_out")) for e in events] == [
        ("0", None),
        ("1", None),
        ("7", 5),
        ("8", None),
    ]
    assert {(e["connection"], e["account"], e["parameters"][0]) for e in events} == {
        (1, "admin@replica", "nan")
    }
    assert len(events[0]["parameters"][1]) < 2100
