"""Four outages of the small bank that fit together, and timelines to show."""

import json

from pytest_diagbench.cases.loading import load_case
from tests.support import outages
from tests.support.cases import write_files
from tests.support.stored_runs import stored_episode

CHANGES = {
    f"note_{n}": {"sql": f"COMMENT ON TABLE totals IS 'note {n}'", "log": f"Data  Note {n}."}
    for n in range(1, 7)
}


def part_files(name, fault, fix, cause, files=(), **keys):
    """An outage's files. `cause` is its ground truth's only one."""
    own = {
        "case.yaml": {"format": 2, "application": "bank", "ticket": f"About {name}.", "fault": fault, **keys},
        "ground_truth.yaml": {"summary": f"What is behind {name}.", "causes": [cause]},
        "ops/changes.log": f"today  Core  Before {name}.\n",
        "fixes/mend.sql": fix,
        **dict(files),
    }
    return {f"outages/{name}/{path}": text for path, text in own.items() if text is not None}


def pool_files():
    return {
        **outages.bank_files("postgres", harmless_changes=CHANGES),
        **part_files(
            "slow_statements",
            [{"sql": outages.DROP_INDEX["postgres"]}, {"traffic": 10}],
            outages.MEND_INDEX,
            {"code": "missing_index", "objects": ["deposits"]},
            budgets={"disk": "20MB", "log": "30MB"},
        ),
        **part_files(
            "stale_balances",
            [
                {"shell": 'psql -qf "$OPS/migrations/7.sql"'},
                {"traffic": 30},
                {"sql": "SELECT pg_read_file('PG_VERSION')"},
            ],
            outages.MEND_BALANCES["postgres"],
            {"code": "disabled_trigger", "objects": ["keep_balance"], "related": ["accounts"]},
            {"ops/migrations/7.sql": outages.DROP_TRIGGER["postgres"]},
            remember_at_alert={"branch_count": "SELECT count(*) AS n FROM branches"},
            goals={"branches stay": "TABLE branch_count EXCEPT SELECT count(*) FROM branches"},
            budgets={"disk": "10MB"},
        ),
        **part_files(
            "audit_refused",
            [{"sql": "REVOKE SELECT ON totals FROM auditor"}],
            None,
            {"code": "missing_privilege", "objects": ["auditor"], "related": ["totals"]},
            {
                "fixes/grant.sh": "set -e\npsql -qc 'GRANT SELECT ON totals TO auditor'\nexit 0\n",
                "managed_fixes/grant.sql": "GRANT SELECT ON totals TO auditor;",
            },
        ),
        **part_files(
            "fees_unindexed",
            [{"sql": "DROP INDEX fees_by_kind"}],
            "CREATE INDEX fees_by_kind ON fees (kind);",
            {"code": "missing_index", "objects": ["fees"]},
            {"setup.sql": "CREATE TABLE fees (kind int); CREATE INDEX fees_by_kind ON fees (kind);"},
            goals={"fees have an index": "SELECT 1 WHERE to_regclass('fees_by_kind') IS NULL"},
        ),
    }


def make_shift(folder, parts, files=(), **keys):
    """Write the pool and a shift below `folder`, and load it. `parts` has each outage's step, or None."""
    listed = [{"outage": name} | ({"step": step} if step else {}) for name, step in parts.items()]
    spec = {"format": 2, "application": "bank", "parts": listed, **keys}
    write_files(folder, pool_files() | dict(files) | {"shifts/night/case.yaml": spec})
    return load_case(folder / "shifts" / "night")


def timeline(text="no such table"):
    """A `timeline.json` of a minute, in which `deposit` fails for the first half. `text` is in each string."""

    def tries(requests, errors=0, longest=0.002):
        return {"requests": requests, "errors": errors, "seconds": longest, "longest": longest}

    def endpoint(name, points, error=""):
        sums = {"before": tries(40, 9 * bool(error)), "afterwards": tries(50)}
        return {"service": "teller", "name": name, "points": points, "first_error": error, **sums}

    return {
        "format": 1,
        "seconds": 60,
        "point_seconds": 0.5,
        "endpoints": [
            endpoint("balance", {n: tries(1, longest=1.5 if 60 <= n < 64 else 0.002) for n in range(120)}),
            endpoint("deposit", {n: tries(2, 2 * (n < 60)) for n in range(120)}, text),
        ],
        "marks": [
            {"seconds": 20, "kind": "event", "text": text},
            {"seconds": 55, "kind": "submit", "text": "the submission"},
        ],
        "jobs": {"add_up": "", "audit": text},
        "invariants": [
            {"name": "owners stay"},
            {"name": "balances add up", "rows": 12, "example": {"account": "7", text: text, "sum": None}},
            {"name": f"no deposit is lost {text}", "rows": 1, "example": {"id": "3"}},
            {"name": "nothing was overpaid", "rows": 2, "example": {"id": "4"}},
            {"name": "fees are right", "rows": 900, "example": {"id": "5"}},
        ],
        "harmed": ["audit", f"no deposit is lost {text}", "fees are right"],
        "broken_untouched": [
            "deposit",
            "add_up",
            "fees are right",
            "balances add up",
            "nothing was overpaid",
        ],
        "beyond_repair": ["nothing was overpaid"],
    }


def stored_duty(case, result="failed", *, text="no such table", stored=None, **fields):
    """A stored on-call episode of three steps. `stored` replaces the text of its timeline."""
    events = [
        {"kind": "tool", "seconds": at, "name": "sql", "arguments": {"sql": text}, "result": "ok"}
        for at in (6, 30, 30.9)
    ]
    files = {
        "timeline.json": json.dumps(timeline(text)) if stored is None else stored,
        "transcript.json": json.dumps({"format": 1, "events": events}),
    }
    found = {"requests_lost": 1234, "steps_to_restore": 2}
    return stored_episode(case, result, files=files, found=found, steps=3, **fields)
