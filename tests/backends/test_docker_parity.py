"""`docker` and `local` are the same benchmark. `make prove-docker` shows it on every case."""

import pytest

from pytest_diagbench.agents.builtin.controls import noop, oracle
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.discovery import cases_under, packaged
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.engines import get_engine
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.lifecycle import Terms
from tests.support.cases import ENGINES
from tests.support.docker_engine import backend_or_skip
from tests.support.episodes import broken, episode_on

pytestmark = pytest.mark.heavy

SETTINGS_AND_ACCOUNTS = {
    "postgres": [
        "SELECT name, setting FROM pg_settings",
        "SELECT rolname, rolsuper, rolcanlogin, rolpassword FROM pg_authid",
    ],
    "mysql": [
        "SELECT * FROM performance_schema.global_variables",
        "SELECT user, host, plugin, authentication_string, super_priv FROM mysql.user",
    ],
}
# Where the programs lie, and how many files the host lets a process open.
OF_THE_HOST = {
    "basedir",
    "character_sets_dir",
    "lc_messages_dir",
    "plugin_dir",
    "krb_server_keyfile",
    "open_files_limit",
}


@pytest.fixture(scope="module")
def benches():
    return [Bench(backend_or_skip(name), Cache.default()) for name in ("docker", "local")]


@pytest.mark.parametrize("engine", ENGINES)
def test_settings_and_accounts_are_the_same(benches, engine):
    def facts(bench):
        with bench.templates.empty_server(get_engine(engine)) as server:
            rows = [row for sql in SETTINGS_AND_ACCOUNTS[engine] for row in server.query(sql).rows]
        return {row for row in rows if row[0] not in OF_THE_HOST}

    on_docker, on_local = map(facts, benches)
    assert on_docker == on_local


def verdict(bench, case, agent):
    with broken(bench, case) as fault:
        return episode_on(bench, fault, Terms(tier="none")).run(agent)


def outcome(verdict):
    repair = verdict.repair
    return verdict.passed, verdict.diagnosis_score, repair and (repair.recovered, repair.damage)


# All that a case can ask of a backend.
NEEDS = {
    "a lock": lambda spec: spec.smoke and spec.symptom[0].kind == "blocked",
    "counted work": lambda spec: spec.smoke and spec.symptom[0].kind == "slow",
    "a disk": lambda spec: spec.disks,
    "a replica": lambda spec: spec.replica,
    "limits": lambda spec: any(step.limits for step in spec.fault),
    "corruption": lambda spec: any(step.corrupt for step in spec.fault),
}


@pytest.fixture(scope="module")
def cases():
    return [load_case(folder) for folder in cases_under(packaged("samples"))]


@pytest.mark.parametrize("need", NEEDS)
@pytest.mark.parametrize("engine", ENGINES)
def test_oracle_and_noop_get_the_same_verdicts(benches, cases, engine, need):
    case = next(case for case in cases if case.spec.engine == engine and NEEDS[need](case.spec))
    for agent, passes in ((oracle(case), True), (noop, False)):
        on_docker, on_local = (verdict(bench, case, agent) for bench in benches)
        assert outcome(on_docker) == outcome(on_local)
        assert on_docker.passed is passes
        # Work is counted by the server, whose own upkeep moves the count a little.
        assert on_docker.score == pytest.approx(on_local.score, abs=0.05)
