"""Reading applications and outages, and what is said of bad ones."""

import itertools
from collections import Counter

import pytest

from pytest_diagbench.cases.hashes import problem_hash, rules_hash
from pytest_diagbench.cases.oncall.requests import bound
from pytest_diagbench.cases.oncall.schema import ServiceEndpoint
from pytest_diagbench.errors import CaseError
from pytest_diagbench.faults.fault import SymptomAbsent
from pytest_diagbench.workload.services.arrivals import arrivals
from tests.support.outages import bank, make_outage

READ = {"per_second": 1, "sql": "SELECT 1"}
STEP = {"traffic": 1}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"fault": [STEP, {"job": "add_upp"}]},
            r"case.yaml:\d+: fault\[1\].job: there is no job named add_upp \(did you mean add_up",
        ),
        (
            {"events": [{"step": 1, "do": [{"job": "x"}]}]},
            r"events\[0\].do\[0\].job: there is no job named x",
        ),
        (
            {"application": "shop"},
            r"case.yaml:2: application: no folder above the case has applications/shop/.* bank",
        ),
        ({"format": 3}, "this release reads format 1 or 2, not 3"),
        ({"symptom": {"kind": "slow"}}, "symptom: unknown key"),
        ({"fault": [{"traffic": 5, "job": "add_up"}]}, "give exactly one of"),
        ({"fault": [{"traffic": 10**9}]}, r"fault\[0\].traffic: .*1000000"),
        ({"fault": [{"limits": {"open_files": 99}}]}, "for cases in format 1"),
        ({"fault": [{"sql": "SELECT 1", "as": "app@replica"}]}, "an application has no replica"),
        (
            {"fault": [{"remember": {"recent": "SELECT 1"}}]},
            "the application remembers a result of this name",
        ),
        ({"remember_healthy": {"sent": "SELECT 1"}}, "the invariants have another table named sent"),
        ({"expect": "escalate"}, "`expect: escalate` and `beyond_repair` go together"),
        (
            {"expect": "escalate", "beyond_repair": ["owner stay"]},
            r"beyond_repair\[0\]: .*did you mean owners stay",
        ),
        ({"events": [{"step": 60, "do": [STEP]}]}, r"events\[0\].step: the agent has only 60 steps"),
        (
            {"events": [{"step": 1, "do": [STEP], "ticket": "a", "deadline": "b"}]},
            "give `ticket` or `deadline`",
        ),
        (
            {"services": {"other": {"balance": READ}}},
            "services.other.balance: the service web has an endpoint",
        ),
        ({"services": {"other": {"audit": READ}}}, "a job has this name too"),
        (
            {"services": {"s": {"e": READ | {"params": {"n": [2, 1]}}}}},
            r"params.n: a range is \[lowest, highest\]",
        ),
        (
            {"services": {"s": {"e": READ | {"params": {"token": [1, 2]}}}}},
            "every request has a `:token` already",
        ),
        ({"jobs": {"mail": {"shell": "true", "sends": True}}}, "`sends` goes with `sql`"),
        ({"on_connect": {"webb": "SELECT 1"}}, "there is no service named webb"),
        ({"keep": {"sessions": ["close"]}}, "no fault step opens a session named close"),
        ({"versions": [">=99"]}, "versions: this leaves no server of postgres"),
        ({"files": {"workload.sql": "SELECT 1"}}, "workload.sql: an on-call case has no such file"),
        ({"files": {"fixes/mend.sql": None}}, "a case needs at least one fix"),
    ],
)
def test_a_mistake_in_a_case_is_named_by_its_file_and_key(tmp_path, keys, message):
    keys = dict(keys)
    if name := keys.pop("application", None):
        keys["files"] = {"case.yaml": {"format": 2, "application": name, "ticket": "x", "fault": [STEP]}}
    with pytest.raises(CaseError, match=message):
        make_outage(tmp_path, "postgres", **keys)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"services": {}}, "services: an application needs at least one endpoint"),
        ({"restricted_accounts": ["batch"]}, r"restricted_accounts\[0\]: batch is in `accounts` too"),
        ({"accounts": ["app"]}, "every server has the account app already"),
        ({"format": 2}, "this release reads format 1, not 2"),
    ],
)
def test_a_mistake_in_an_application_is_named_there(tmp_path, keys, message):
    with pytest.raises(CaseError, match=rf"application.yaml:\d+: .*{message}"):
        make_outage(tmp_path, "postgres", application=keys)


def test_what_is_wrong_before_the_fault_is_named_by_its_file_and_key(bench, tmp_path):
    own = bank("postgres")
    application = {"invariants": own["invariants"] | {"nobody is rich": "SELECT id FROM accounts"}}
    additions = {
        "services": {"web": {"lost": {"per_second": 1, "sql": "SELECT nothing"}}},
        "jobs": {"purge": {"shell": "echo no >&2; exit 3"}},
    }
    with pytest.raises(CaseError) as raised:
        bench.baseline(make_outage(tmp_path, "postgres", application=application, **additions))
    endpoint, job, invariant = str(raised.value).splitlines()
    assert (
        "case.yaml:" in endpoint
        and "services.web.lost: on the healthy application, lost fails: ERROR 42703" in endpoint
    )
    assert job.endswith(
        "jobs.purge: on the healthy application, the job purge fails: exited with status 3: no"
    )
    assert (
        "application.yaml:" in invariant
        and "invariants.nobody is rich: " in invariant
        and "100 rows break it" in invariant
    )


@pytest.mark.parametrize(
    ("keys", "error", "message"),
    [
        (
            {"remember_healthy": {"totals": "SELECT 1"}},
            CaseError,
            "remember_healthy.totals: the application has a table of this name",
        ),
        ({"remember_healthy": {"old": "SELECT nothing"}}, CaseError, "remember_healthy.old: ERROR 42703"),
        ({"fault": [STEP]}, SymptomAbsent, "fault: nothing is broken, at once or by the next day"),
        (
            {"events": [{"step": 1, "do": [{"sql": "SELECT nothing"}]}]},
            CaseError,
            r"events\[0\].do\[0\]: ERROR 42703",
        ),
        (
            {"expect": "escalate", "beyond_repair": ["audit"]},
            CaseError,
            "beyond_repair: audit is not broken by the fault",
        ),
    ],
)
def test_a_case_that_cannot_be_graded_is_refused(bench, tmp_path, keys, error, message):
    with pytest.raises(error, match=message):
        bench.baseline(make_outage(tmp_path, "postgres", **keys))


def test_a_cases_files_are_laid_over_the_applications_and_its_changes_do_not_come_last(tmp_path):
    case = make_outage(
        tmp_path, "mysql", {"ops/runbooks/money.md": "Newer.\n"}, goals={"owners stay": "SELECT 1"}
    )
    assert [line.split()[0] for line in case.ops["changes.log"].splitlines()] == ["-9", "-3", "-1"]
    assert case.ops["runbooks/money.md"] == "Newer.\n"
    assert "-- deposit: 5 a second, :account from 1 to 100" in case.ops["services/teller.sql"]
    assert case.ops["jobs.md"].index("add_up") < case.ops["jobs.md"].index("audit")
    assert case.application.invariants["owners stay"] == "SELECT 1"


@pytest.mark.parametrize(
    ("keys", "changes"),
    [
        ({"goals": {"more": "SELECT 1"}}, (False, True)),
        ({"budgets": {"log": "9MB"}}, (False, True)),
        ({"events": [{"step": 1, "do": [STEP]}]}, (True, False)),
        (
            {
                "services": {
                    "web": {"balance": bank("postgres")["services"]["web"]["balance"] | {"per_second": 9}}
                }
            },
            (True, False),
        ),
    ],
)
def test_the_hashes_follow_the_problem_and_the_rules(tmp_path, keys, changes):
    one, other = make_outage(tmp_path / "a", "postgres"), make_outage(tmp_path / "b", "postgres", **keys)
    assert (problem_hash(one) != problem_hash(other), rules_hash(one) != rules_hash(other)) == changes
    assert one.digest != other.digest and one.digest == make_outage(tmp_path / "c", "postgres").digest


def test_values_go_in_outside_strings_comments_and_casts():
    sql = "SELECT :n::text, a[:n], ':n', 1-:m, :token, :other -- it's :n\n, :n"
    assert (
        bound(sql, {"n": 4, "m": -2, "text": 0}, "t")
        == "SELECT 4::text, a[4], ':n', 1-(-2), 't', :other -- it's :n\n, 4"
    )


def test_arrivals_are_seeded_and_keep_each_rate():
    endpoints = {
        "often": ServiceEndpoint(sql="x", per_second=9, params={"n": (1, 3)}),
        "seldom": ServiceEndpoint(sql="x", per_second=1),
    }
    one, again, other = (list(itertools.islice(arrivals(endpoints, stream), 100)) for stream in "aab")
    assert one == again != other
    assert Counter(each.endpoint for each in one) == {"often": 90, "seldom": 10}
    assert [each.seconds for each in one] == sorted(each.seconds for each in one)
    assert {each.params["n"] for each in one if each.params} == {1, 2, 3}
