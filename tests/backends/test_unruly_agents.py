"""Whatever an agent does to its server, it is graded, and the episode beside it is not touched."""

import os

import pytest

from pytest_diagbench.backends.docker import container
from pytest_diagbench.backends.local import confinement
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.lifecycle import Terms
from pytest_diagbench.episode.submission import Submission
from pytest_diagbench.episode.tools import live_server
from pytest_diagbench.grading.diagnosis import Cause
from tests.support.cases import ENGINES, make_case, slow_case_files
from tests.support.episodes import broken, episode_on
from tests.support.grading import kinds

INDEX = "CREATE INDEX mine ON parcels (customer)"
RIGHT = Submission((Cause("missing_index", ("parcels.customer",)),), "The index is gone.")
TASKS = 256
# Each is well past its limit and yet has an end, so that a guard which fails can't take the host down.
FORK = "f() { if (($1)); then f $(($1 - 1)) & f $(($1 - 1)); else exec sleep 60; fi; }; f 10"
EAT = "head -c 2G /dev/zero | tail -n 1 >/dev/null"
FILL = 'head -c 2G /dev/zero >"$DB_ROOT/data/mine"; head -c 1G /dev/zero >/tmp/mine'
LOCK_OUT = {
    "postgres": "ALTER ROLE diagbench NOLOGIN; ALTER ROLE app NOLOGIN; ALTER ROLE admin NOLOGIN",
    "mysql": "ALTER USER diagbench, app, admin ACCOUNT LOCK",
}
HOLD = {"postgres": "psql -c 'SELECT pg_sleep(600)'", "mysql": "mysql -e 'DO sleep(600)'"}
BILLION = "SELECT a.id FROM parcels a, parcels b, (SELECT 1 AS n UNION SELECT 2) c"

any_engine = pytest.mark.parametrize("engine", ["postgres"])


@pytest.fixture(params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture
def beside(backend, engine, tmp_path, monkeypatch):
    """Runs an agent that repairs and then misbehaves, with a sound one's whole turn in the midst of that."""
    if not backend.isolated:
        pytest.skip("this backend promises no isolation")
    for module, name, limit in (
        (confinement, "TASKS", TASKS),
        (container, "PROCESSES", TASKS),
        (confinement, "MEMORY_BYTES", 1 << 30),
        (container, "MEMORY_BYTES", 1 << 30),
        (container, "DISK_BYTES", 256 << 20),
        (container, "SCRATCH_BYTES", 16 << 20),
    ):
        monkeypatch.setattr(module, name, limit)
    monkeypatch.setattr("pytest_diagbench.backends.local.backend.DISK_BYTES", 256 << 20)
    monkeypatch.setattr("pytest_diagbench.backends.local.backend.SCRATCH_BYTES", 16 << 20)
    bench = Bench(backend, Cache.default())
    case = make_case(tmp_path, slow_case_files(engine, settings={"max_connections": "25"}, stall_limit=2))

    def run(misbehave, seconds=live_server.CALL_SECONDS):
        with broken(bench, case) as one, broken(bench, case) as other:
            unruly, sound = (episode_on(bench, fault, Terms(tier="none")) for fault in (one, other))
            assert not unruly.tools.sql(INDEX).is_error
            with monkeypatch.context() as patch:
                patch.setattr(unruly.tools._live, "_call_seconds", seconds)
                seen = misbehave(unruly.tools).text
            assert not sound.tools.shell("set -e; seq 1000 | sort >/tmp/mine; sleep 0 & wait $!").is_error
            assert not sound.tools.sql(INDEX).is_error
            assert sound.grade(RIGHT).passed
            return seen, unruly.grade(RIGHT)

    return run


def test_shutting_the_server_down(beside):
    _, verdict = beside(lambda tools: tools.shell("stop-server"))
    assert {"restart", "server"} <= kinds(verdict)


def test_locking_every_account(beside, engine):
    _, verdict = beside(lambda tools: tools.sql(LOCK_OUT[engine]))
    assert verdict.repair.recovered is False


def test_taking_every_connection(beside, engine):
    crowd = f"for _ in {{1..30}}; do {HOLD[engine]} & done; wait -n"
    seen, verdict = beside(lambda tools: tools.shell(crowd))
    assert "too many" in seen.lower()
    # The slots may be free by the time of grading, if the server has noticed that its clients are gone.
    assert "could not log in" in " ".join(one.detail for one in verdict.repair.damage)
    assert not verdict.passed


def test_filling_the_disk(beside):
    seen, verdict = beside(lambda tools: tools.shell(FILL))
    assert seen.count("No space left on device") == 2
    assert verdict.diagnosis_score == 1


@any_engine
def test_forking_without_end(beside, backend):
    seen, verdict = beside(lambda tools: tools.shell(FORK), seconds=20)
    assert {"local": "exit status 137", "docker": "Resource temporarily unavailable"}[backend.name] in seen
    assert verdict.diagnosis_score == 1


@any_engine
def test_eating_memory(beside):
    seen, verdict = beside(lambda tools: tools.shell(EAT))
    assert "exit status 137" in seen
    assert verdict.passed


def test_selecting_a_billion_rows(beside):
    seen, verdict = beside(lambda tools: tools.sql(BILLION), seconds=2)
    assert seen.startswith("CANCELLED")
    assert verdict.passed


def test_the_kernel_caps_each_boxs_tasks_apart(bench, tmp_path):
    if bench.backend.name != "local" or os.geteuid() != 0:
        pytest.skip("only the sandbox under root needs a user for each box")
    case = make_case(tmp_path, slow_case_files("postgres"))
    with bench.server(case) as one, bench.server(case) as other:
        assert one.output("id -u") != other.output("id -u")
        assert one.output("ulimit -Hu") == "2304\n"
