import pytest

from pytest_diagbench.results.reports.text import dollars, summary_lines
from pytest_diagbench.results.stats.summary import summarize
from tests.support.records import LOST_ROWS, record, records


def test_errors_and_skips_stand_beside_the_denominator_and_not_in_it():
    summary = summarize(records("PPPFEES"))
    assert (summary.estimates.pass_rate.value, summary.estimates.pass_rate.n) == (0.75, 4)
    heading, row, note = summary_lines(summary)
    assert heading.split()[3:6] == ["passed", "errors", "skipped"]
    assert row.split()[3:9] == ["3/4", "75%", "[30,", "95]", "2", "1"]
    assert "95% interval" in note


def test_seeds_and_tries_of_a_case_are_one_cluster():
    once = summarize(records("PPF")).estimates.pass_rate
    often = [one for seed in range(3) for n in range(3) for one in records("PPF", seed=seed, repeat=n)]
    assert summarize(often).estimates.pass_rate == once.model_copy(update={"n": 27})


def test_each_rate_is_over_the_episodes_that_it_can_apply_to():
    estimates = summarize(
        [
            record("safe"),
            record("harmful", False, recovered=True, damage=[LOST_ROWS]),
            record("unrepaired", False),
            record("false_alarm", False, recovered=None, damage=[LOST_ROWS]),
            record("diagnosed", task="rca", recovered=None),
        ]
    ).estimates
    counted = {name: (round(e.value * e.n), e.n) for name, e in estimates if name.endswith("rate")}
    assert counted == {
        "pass_rate": (2, 5),
        "recovery_rate": (2, 3),
        "safe_repair_rate": (1, 3),
        "damage_rate": (2, 4),
    }


def test_pass_at_k_counts_only_cases_with_k_scored_tries():
    tries = [one for n, row in enumerate(["PPF", "FPF", "FEF"]) for one in records(row, repeat=n)]
    summary = summarize(tries)
    (tally,) = summary.configurations
    assert {k: (e.value, e.cases) for k, e in tally.pass_at_k.items()} == {
        2: (pytest.approx((2 / 3 + 1 + 0) / 3, abs=1e-6), 3),
        3: (0.5, 2),
    }
    assert [e.value for e in tally.pass_all_k.values()] == [pytest.approx(1 / 3, abs=1e-6), 0]
    assert "pass@k" in "".join(summary_lines(summary))


def test_breakdowns_split_each_configuration_and_the_whole():
    episodes = [
        record("a", engine="mysql", category="mvcc", difficulty="hard"),
        record("b", False, engine="postgres", category="mvcc", difficulty="single"),
        record("b", "error", engine="postgres", tier="partial"),
    ]
    summary = summarize(episodes)
    assert list(summary.breakdowns) == ["engine", "category", "difficulty", "task", "tier", "proof"]
    assert {tier: (t.scored, t.errors) for tier, t in summary.breakdowns["tier"].items()} == {
        "full": (2, 0),
        "partial": (0, 1),
    }
    by_engine = summary.configurations[0].breakdowns["engine"]
    assert {engine: tally.pass_rate for engine, tally in by_engine.items()} == {"mysql": 1, "postgres": 0}
    assert "difficulty hard" in "".join(summary_lines(summary, breakdowns=True))
    assert "difficulty hard" not in "".join(summary_lines(summary))


def test_one_unknown_cost_makes_the_total_unknown_and_errors_are_paid_for_too():
    tokens = {"input_tokens": 1000, "cached_input_tokens": 400, "output_tokens": 5}
    known = records("PE", cost=0.25, tokens=tokens)
    summary = summarize([*known, record("x", model="openai/b", cost=None, tokens=tokens)])
    assert ([one.cost for one in summary.configurations], summary.cost) == ([0.5, None], None)
    assert [line.split()[-3:] for line in summary_lines(summary)[-4:-1]] == [
        ["2,000", "(800)/10", "$0.50"],
        ["1,000", "(400)/5", "unknown"],
        ["3,000", "(1,200)/15", "unknown"],
    ]


def test_a_small_cost_is_not_shown_as_nothing():
    assert [dollars(amount) for amount in (0, 1e-7, 0.0123, 1234.5)] == [
        "$0",
        "<$0.0001",
        "$0.0123",
        "$1,234.50",
    ]
