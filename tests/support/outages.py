"""A small bank on either engine, and outages in it."""

from pytest_diagbench.cases.loading import load_case
from tests.support.cases import write_files

_TABLES = """
CREATE TABLE accounts (id int PRIMARY KEY, owner varchar(40) NOT NULL, branch int NOT NULL, balance bigint NOT NULL DEFAULT 0);
CREATE TABLE deposits (id {serial} PRIMARY KEY, token varchar(40) NOT NULL UNIQUE, account int NOT NULL, cents int NOT NULL, CONSTRAINT positive CHECK (cents > 0));
CREATE TABLE refunds (id {serial} PRIMARY KEY, account int NOT NULL, cents int NOT NULL, is_paid boolean NOT NULL DEFAULT false);
CREATE TABLE totals (branch int PRIMARY KEY, cents bigint NOT NULL);
CREATE TABLE branches (id int PRIMARY KEY, name varchar(40) NOT NULL);
INSERT INTO accounts SELECT n, concat('owner ', n), n % 10, 0 FROM {numbers} WHERE n <= 100;
INSERT INTO branches SELECT n, concat('branch ', n) FROM {numbers} WHERE n <= 10;
INSERT INTO deposits (token, account, cents) SELECT concat('old-', n, repeat('-', 25)), 1 + n % 4000, 100 FROM {numbers} ORDER BY n;
UPDATE accounts SET balance = (SELECT sum(cents) FROM deposits WHERE account = accounts.id);
CREATE INDEX deposits_by_account ON deposits (account, id);
CREATE VIEW statements AS SELECT id, account, cents FROM deposits;
"""
KEEP_BALANCE = {
    "postgres": "CREATE TRIGGER keep_balance AFTER INSERT ON deposits FOR EACH ROW EXECUTE FUNCTION add_deposit();",
    "mysql": "CREATE TRIGGER keep_balance AFTER INSERT ON deposits FOR EACH ROW UPDATE accounts SET balance = balance + NEW.cents WHERE id = NEW.account;",
}
_SETUP = {
    "postgres": _TABLES.format(serial="serial", numbers="generate_series(1, 40000) AS n")
    + "CREATE FUNCTION add_deposit() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN UPDATE accounts SET balance = balance + NEW.cents WHERE id = NEW.account; RETURN NULL; END $$;\n"
    + KEEP_BALANCE["postgres"]
    + "\nGRANT SELECT ON totals TO auditor;\nVACUUM ANALYZE;\n",
    "mysql": _TABLES.format(
        serial="int AUTO_INCREMENT",
        numbers="(WITH RECURSIVE d (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM d WHERE i < 199) SELECT 1 + a.i + 200 * b.i AS n FROM d a, d b) AS s",
    )
    + KEEP_BALANCE["mysql"]
    + "\nGRANT SELECT ON totals TO auditor;\nANALYZE TABLE accounts, deposits;\n",
}
RECOUNT = "UPDATE accounts SET balance = (SELECT sum(cents) FROM deposits WHERE account = accounts.id);"
MEND_BALANCES = {
    "postgres": f"BEGIN; {KEEP_BALANCE['postgres']} {RECOUNT} COMMIT;",
    "mysql": f"LOCK TABLES deposits WRITE, accounts WRITE; {KEEP_BALANCE['mysql']} {RECOUNT} UNLOCK TABLES;",
}
DROP_TRIGGER = {"postgres": "DROP TRIGGER keep_balance ON deposits", "mysql": "DROP TRIGGER keep_balance"}
DROP_INDEX = {
    "postgres": "DROP INDEX deposits_by_account",
    "mysql": "DROP INDEX deposits_by_account ON deposits",
}
MEND_INDEX = "CREATE INDEX deposits_by_account ON deposits (account, id);"
CAUSES = [
    {"code": "disabled_trigger", "objects": ["keep_balance"], "related": ["accounts"]},
    {"code": "missing_index", "objects": ["deposits"]},
]


def bank(engine, **keys):
    """`application.yaml`. `keys` replace its own."""
    sent = "(data->>'cents')::int" if engine == "postgres" else "data->>'$.cents'"
    return {
        "format": 1,
        "engine": engine,
        "accounts": ["batch"],
        "restricted_accounts": ["auditor"],
        "services": {
            "teller": {
                "deposit": {
                    "per_second": 5,
                    "params": {"account": [1, 100], "cents": [1, 500]},
                    "logged": True,
                    "sql": "INSERT INTO deposits (token, account, cents) VALUES (:token, :account, :cents)",
                }
            },
            "web": {
                "statement": {
                    "per_second": 0.5,
                    "params": {"account": [101, 4000]},
                    "sql": "SELECT count(*), sum(cents) FROM statements WHERE account = :account",
                },
                "balance": {
                    "per_second": 3,
                    "params": {"account": [1, 100]},
                    "sql": "SELECT owner, balance FROM accounts WHERE id = :account",
                },
            },
            "payer": {
                "pay_refunds": {
                    "per_second": 0.5,
                    "sends": True,
                    "sql": "SELECT id, cents FROM refunds WHERE NOT is_paid FOR UPDATE; UPDATE refunds SET is_paid = true WHERE NOT is_paid",
                }
            },
        },
        "jobs": {
            "add_up": {
                "as": "batch",
                "sql": "DELETE FROM totals; INSERT INTO totals SELECT branch, sum(balance) FROM accounts GROUP BY branch",
            },
            "audit": {"as": "auditor", "sql": "SELECT count(*) FROM totals"},
        },
        "remember_healthy": {"first_owners": "SELECT id, owner FROM accounts"},
        "remember_at_alert": {"recent": "SELECT id, token, cents FROM deposits WHERE id > 39900"},
        "invariants": {
            "every deposit is stored": "SELECT token FROM acknowledged WHERE endpoint = 'deposit' EXCEPT SELECT token FROM deposits",
            "no deposit is made up": "SELECT token FROM deposits WHERE id > 40000 EXCEPT SELECT token FROM acknowledged",
            "deposits are never edited": "SELECT * FROM recent EXCEPT SELECT id, token, cents FROM deposits",
            "owners stay": "SELECT * FROM first_owners EXCEPT SELECT id, owner FROM accounts",
            "balances equal the deposits": "SELECT account, sum(cents) FROM deposits WHERE account <= 100 GROUP BY account EXCEPT SELECT id, balance FROM accounts",
            "no refund is over 1000": f"SELECT data FROM sent WHERE {sent} > 1000",
        },
        **keys,
    }


def bank_files(engine, **keys):
    """The application, relative to the folder above its cases."""
    return {
        "applications/bank/application.yaml": bank(engine, **keys),
        "applications/bank/setup.sql": _SETUP[engine],
        "applications/bank/ops/runbooks/money.md": "A balance is the sum of its deposits. No refund is over 1000.\n",
        "applications/bank/ops/changes.log": "-9 days  Web  New statements page.\n-1 day  Web  New logo.\n",
    }


def outage_files(engine, **keys):
    """A release has lost a trigger and an index. `keys` replace those of case.yaml."""
    return {
        "case.yaml": {
            "format": 2,
            "application": "bank",
            "ticket": "Statements are slow, and a balance looks wrong.",
            "fault": [
                {"traffic": 40},
                {"sql": f"{DROP_TRIGGER[engine]}; {DROP_INDEX[engine]}"},
                {"traffic": 60},
                {"job": "add_up"},
            ],
            **keys,
        },
        "ground_truth.yaml": {"summary": "A release lost a trigger and an index.", "causes": CAUSES},
        "ops/changes.log": "-3 days  Core  Release 12.\n",
        "fixes/mend.sql": f"{MEND_INDEX}\n{MEND_BALANCES[engine]}\n",
        "wrong_fixes/index_only.sql": MEND_INDEX,
    }


def make_outage(folder, engine, files=None, application=None, name="bad_release", **keys):
    """Write the bank and one outage below `folder`, and load it. `files` replace the case's own."""
    write_files(folder, bank_files(engine, **application or {}))
    return load_case(write_files(folder / "outages" / name, outage_files(engine, **keys) | (files or {})))
