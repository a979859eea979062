import re

import pytest

from pytest_diagbench.authoring.definitions.composition import load_definitions, resolve
from pytest_diagbench.authoring.definitions.hints import expand
from pytest_diagbench.authoring.definitions.signals import cached_signals
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines import NAMES, get_engine
from pytest_diagbench.engines.catalog import Signal
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.errors import HarnessError, UsageError


@pytest.fixture(scope="module")
def ours():
    return load_definitions()


def serverless(cache):
    return Bench(lambda: pytest.fail("a server was asked for"), cache)


def with_empty_cache(bench, folder):
    fresh = serverless(Cache(folder))
    fresh.templates = bench.templates
    return fresh


def hints(definitions):
    return [definition.hint.split()[1].rstrip(":") for definition in definitions]


@pytest.mark.parametrize(
    ("engine", "error", "timeout", "left_out"),
    [
        (
            "postgres",
            Signal("error", "40P01", "deadlock detected"),
            "lock_timeout",
            {"00000", "01000", "P0001"},
        ),
        (
            "mysql",
            Signal("error", "1114", "The table '...' is full"),
            "max_execution_time",
            {"1644", "slave_net_timeout", "have_statement_timeout"},
        ),
    ],
)
def test_signals_are_read_from_the_server_once(bench, tmp_path, engine, error, timeout, left_out):
    signals = cached_signals(with_empty_cache(bench, tmp_path), get_engine(engine))
    named = {signal.name: signal for signal in signals}
    assert len(named) == len(signals) > 200
    assert error in signals and named[timeout].kind == "timeout" and not left_out & set(named)
    assert cached_signals(serverless(Cache(tmp_path)), get_engine(engine)) == signals


def test_a_damaged_cache_entry_is_read_again(bench, tmp_path):
    fresh, engine = with_empty_cache(bench, tmp_path), get_engine("postgres")
    signals = cached_signals(fresh, engine)
    (entry,) = tmp_path.glob("signals/*.json")
    entry.write_text("[{")
    assert cached_signals(fresh, engine) == signals


def test_a_server_that_lists_no_errors_is_a_harness_error_and_is_not_cached(bench, tmp_path, monkeypatch):
    monkeypatch.setattr("pytest_diagbench.servers.server.Server.output", lambda self, script: "")
    with pytest.raises(HarnessError, match="listed no errors"):
        cached_signals(with_empty_cache(bench, tmp_path), get_engine("postgres"))
    assert not list(tmp_path.glob("signals/*.json"))


@pytest.mark.parametrize(
    ("name", "engine", "expected"),
    [
        ("concurrency", "postgres", {"40P01", "55P03", "lock_timeout"}),
        ("concurrency", "mysql", {"1213", "1205"}),
        ("access_control", "postgres", {"42501"}),
        ("access_control", "mysql", {"1142", "1449"}),
        ("storage_space", "postgres", {"53100"}),
        ("storage_space", "mysql", {"1114"}),
    ],
)
def test_the_best_hints_are_the_errors_that_such_faults_raise(bench, ours, name, engine, expected):
    assert expected <= set(hints(expand(bench, engine, ours[name], 4)))


@pytest.mark.parametrize("engine", NAMES)
def test_every_category_expands_into_complete_definitions_for_one_engine(bench, ours, engine):
    for definition in ours.values():
        hinted = expand(bench, engine, definition, 3)
        assert 1 <= len({one.name for one in hinted}) == len(hinted) <= 3
        for one, hint in zip(hinted, hints(hinted), strict=True):
            assert re.fullmatch(r"[a-z][a-z0-9_]{0,79}", one.name)
            assert one.description.startswith(definition.description) and hint in one.description
            assert (one.engines, one.categories) == ((engine,), definition.categories)
            assert re.findall(r"`engine: (\w+)`", one.playbook) == [engine]


def test_the_parts_of_a_composite_take_turns(bench, ours):
    hinted = expand(bench, "postgres", resolve("connectivity+access_control", ours), 2)
    assert hints(hinted) == ["53300", "42501"]
    assert [one.parts for one in hinted] == [2, 2]


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("description: The office plants were not watered and the table is wet.", []),
        ("description: A., signs: [the of and]", []),
        ("description: A., signs: [insufficient coffee]", []),
        ("description: A., signs: ['1213']", ["1213"]),
        ("description: Uploads are bigger than the max_allowed_packet that was set.", ["1153"]),
    ],
)
def test_only_what_is_relevant_becomes_a_hint(bench, tmp_path, keys, expected):
    (tmp_path / "mine.yaml").write_text(f"format: 1\ndefinitions: [{{name: a, category: cpu, {keys}}}]")
    assert hints(expand(bench, "mysql", load_definitions([tmp_path / "mine.yaml"])["a"], 1)) == expected


def test_no_server_starts_for_no_hints_or_a_bad_request(ours, tmp_path):
    bench = serverless(Cache(tmp_path))
    assert expand(bench, "mysql", ours["cpu"], 0) == []
    with pytest.raises(UsageError, match="give a number from 0"):
        expand(bench, "mysql", ours["cpu"], -1)
    with pytest.raises(UsageError, match="can't be staged on mysql"):
        expand(bench, "mysql", resolve("integrity+mvcc", ours), 2)
