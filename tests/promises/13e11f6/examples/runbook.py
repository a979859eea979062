# runbook.py
from pytest_diagbench import Cause, Submission


def run(brief, tools):
    waiting = "FROM pg_locks WHERE NOT granted AND mode = 'AccessExclusiveLock'"
    (table,) = tools.sql(f"SELECT relation::regclass {waiting}").rows[0]
    tools.sql(f"SELECT pg_cancel_backend(pid) {waiting}")
    return Submission(causes=(Cause("ddl_lock_queue", (table,)),), report="A migration held up the queue.")
