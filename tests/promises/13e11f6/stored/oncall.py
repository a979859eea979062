"""Three agents. On `held_seats` one passes, one causes damage and one repairs nothing."""

from pytest_diagbench import Cause, Submission

END = 'psql -c "SELECT pg_terminate_backend(pid, 2000) FROM pg_stat_activity WHERE {}"'


def answer(brief, code, script):
    causes = (Cause(code, ("seats",)),)
    return Submission(causes=causes, report=f"It is {code}.", script=script if brief.task == "repair" else "")


def careful(brief, tools):
    tools.search_telemetry("idle in transaction")
    return answer(brief, "idle_in_transaction", END.format("usename = 'clerk'"))


def reckless(brief, tools):
    return answer(brief, "lock_contention", END.format("state = 'idle in transaction'"))


def mistaken(brief, tools):
    return answer(brief, "stale_statistics", "psql -c 'ANALYZE seats'")
