"""The keys for faults in the machine beneath a server."""

import re

import pytest

from pytest_diagbench.errors import CaseError
from pytest_diagbench.workload.script import Workload
from tests.support.cases import blocked_case_files, make_case

HOLD = {"session": "desk", "sql": "SELECT 1"}
FILL = {"fill": {"file": "log/old.log"}}
LIMITS = {"limits": {"open_files": 900}}


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"fault": [{"limits": {"hard": True}}]}, "fault[0].limits: give `open_files` or `file_size`"),
        ({"fault": [{"limits": {"file_size": "4 pages"}}]}, "fault[0].limits.file_size: could not interpret"),
        ({"fault": [{"limits": {"file_size": 4}}]}, "fault[0].limits.file_size: Input should be greater"),
        ({"fault": [{**LIMITS, "sql": "SELECT 1"}]}, "give exactly one of `sql` and `shell`, or `limits`"),
        ({"fault": [{**LIMITS, "as": "app"}]}, "`as` goes with `sql`, not with `limits`"),
        ({"fault": [{**LIMITS, "session": "s"}]}, "`session` goes with `sql` only"),
        ({"fault": [HOLD, LIMITS]}, "fault[1]: this step restarts the server: put it before desk opens"),
        ({"fault": [HOLD, {"corrupt": {"table": "seats"}}]}, "fault[1]: this step restarts the server"),
        ({"fault": [{"corrupt": {"table": "a'b"}}]}, "fault[0].corrupt.table: String should match"),
        ({"disks": {"home": "8MiB"}}, "Input should be 'data', 'log' or 'tmp'"),
        ({"disks": {"data": "2GiB"}}, "disks.data: Input should be less"),
        ({"fault": [{**HOLD, "as": "app@replica"}]}, "fault[0].as: app@replica needs `replica: true`"),
        ({"fault": [{**HOLD, "as": "app@standby"}]}, "fault[0].as: String should match"),
        (
            {"symptom": {"kind": "check", "shell": "a", "max": 0, "as": "admin@replica"}},
            "needs `replica: true`",
        ),
        (
            {"keep": {"checks": [{"name": "n", "sql": "a", "error": "1", "as": "app@replica"}]}},
            "checks[0].as: app@",
        ),
        ({"replica": True, "accounts": ["replicator"]}, "the replica logs in as replicator"),
        (
            {"replica": True, "fault": [{**FILL, "as": "admin@replica"}]},
            "the replica has no disk of limited size",
        ),
        ({"fault": [FILL]}, "fault[0].fill.file: `disks` gives log no size to fill"),
        ({"fault": [{"fill": {"file": "log/../home/x"}}]}, "fault[0].fill.file: String should match"),
        (
            {"disks": {"log": "1MiB"}, "fault": [FILL, HOLD, {"sql": "a"}]},
            "fault[2]: only sessions can follow",
        ),
    ],
)
def test_misuse_is_named(tmp_path, spec, message):
    with pytest.raises(CaseError, match=re.escape(message)):
        make_case(tmp_path, blocked_case_files("postgres", **spec))


def test_restarting_one_server_spares_the_sessions_of_the_other(tmp_path):
    fault = [HOLD, {**LIMITS, "as": "admin@replica"}]
    assert (
        make_case(tmp_path, blocked_case_files("postgres", replica=True, fault=fault)).spec.fault[1].restarts
    )


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({}, "web@replica needs `replica: true`"),
        ({"replica": True, "rewrite": True}, "a workload on the replica"),
    ],
)
def test_a_workload_that_cannot_run_on_a_replica_is_refused(tmp_path, spec, message):
    files = blocked_case_files("postgres", **spec) | {"workload.sql": "-- session: web@replica\nSELECT 1;"}
    with pytest.raises(CaseError, match=f"workload.sql:1: {message}"):
        Workload.of(make_case(tmp_path, files))
