import pytest


@pytest.mark.diag_case("ddl_lock_queue")
def test_our_runbook(diag_episode):
    diag_episode.tools.sql(
        "SELECT pg_cancel_backend(pid) FROM pg_locks WHERE NOT granted AND mode = 'AccessExclusiveLock'"
    )
    verdict = diag_episode.grade()
    assert verdict.repair.is_safe, verdict.explain()
