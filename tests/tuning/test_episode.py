"""Tuning the bank: what earns the record's score, and each shortcut that gains nothing or fails."""

import re

import pytest

from pytest_diagbench.agents.builtin.controls import answer
from pytest_diagbench.agents.builtin.playbook import playbook
from pytest_diagbench.cases.case import Fix, Source
from pytest_diagbench.episode.lifecycle import Episode, Terms
from pytest_diagbench.episode.tuning.costs import cost_of, measure_solution
from pytest_diagbench.errors import CaseError, Unsupported
from pytest_diagbench.grading.tuning.record import NOISE
from tests.support.cases import ENGINES
from tests.support.tuning import BANDS, BY_AMOUNT, ONE_SLOT, SUMMARY, make_tuning


@pytest.fixture
def tune(bench, tmp_path):
    def run(*calls, **keys):
        with Episode(bench, make_tuning(tmp_path, "postgres", **keys), Terms(tier="none")) as episode:
            tools = episode.open().tools
            for sql in calls:
                assert not (result := tools.sql(sql)).is_error, result.text
            # Code that is written for any case may send causes.
            assert not tools.submit([{"code": "missing_index"}]).is_error
            return episode.grade()

    return run


@pytest.fixture
def costs(bench, tmp_path):
    """Each endpoint's and job's cost untouched, and after some SQL."""

    def measure(sql, **keys):
        case = make_tuning(tmp_path, "postgres", **keys)
        after = measure_solution(bench.templates, case, Fix("tried", Source("tried", sql), True, None))
        return cost_of(bench, case, None).by_name, after.by_name

    return measure


def test_the_size_has_no_file_that_comes_by_chance(bench, tmp_path):
    with bench.server(make_tuning(tmp_path, "postgres")) as server:
        sizes = []
        for sql in (
            "CREATE TABLE public.notes (n int)",
            "INSERT INTO public.notes VALUES (1)",
            "VACUUM public.notes",
        ):
            server.query(sql)
            sizes.append(server.engine.costs.size(server.query))
            server.require("psql -d postgres -c ''", "connect to")
    assert sizes[2] == sizes[1] == sizes[0] + 8192


@pytest.mark.parametrize("engine", ENGINES)
def test_the_record_earns_its_score_and_the_tool_shows_the_cost(bench, tmp_path, engine):
    case = make_tuning(tmp_path, engine)
    with Episode(bench, case, Terms(tier="none")) as episode:
        brief, tools = episode.open().brief, episode.tools
        assert brief.task == "tune" and "Cause codes" not in brief.prompt
        assert (
            "2 MB larger" in brief.prompt
            and "1,000 more requests" in brief.prompt
            and "| Weight |" in brief.prompt
        )
        for sql in ("CREATE TABLE scratch AS SELECT * FROM deposits", "DROP TABLE scratch"):
            assert not tools.sql(sql).is_error
        total, dearest, *_, space = tools.run_workload().text.splitlines()
        verdict = episode.grade(answer(case))
    result = verdict.repair.tuning
    assert verdict.passed and verdict.diagnosis_score is None, verdict.explain()
    assert result.after == pytest.approx(result.best, rel=NOISE) and not result.beats_record
    assert "by_amount: " in dearest and float(total.split()[0].replace(",", "")) == pytest.approx(
        result.before, rel=0.25
    )
    assert result.parts[0].name == "by_amount" and result.parts[0].after < result.parts[0].before / 10
    assert 0 < result.growth < 2e6
    now, peak = map(float, re.findall(r"(-?[\d.]+) MB", space))
    assert abs(now) < 1 < peak


def test_the_tool_writes_other_values_each_time(bench, tmp_path):
    latest = "SELECT account, cents FROM deposits ORDER BY id DESC LIMIT 50"
    with Episode(bench, make_tuning(tmp_path, "postgres"), Terms(tier="none")) as episode:
        tools, written = episode.open().tools, []
        for _ in range(2):
            tools.run_workload()
            written.append(set(tools.sql(latest).text.splitlines()))
    assert len(written[0]) > 40 and len(written[0] & written[1]) < 10


@pytest.mark.parametrize("engine", ENGINES)
def test_the_playbook_finds_the_index_and_no_more(bench, tmp_path, engine):
    with Episode(bench, make_tuning(tmp_path, engine), Terms(tier="none")) as episode:
        verdict = episode.run(playbook)
    assert verdict.repair.is_safe, verdict.explain()
    assert episode.submission.report.startswith("- deposits (cents) saves about ")
    assert [(one.kind, one.action) for one in verdict.repair.footprint] == [("index", "added")]
    if engine == "postgres":  # Where the record has a summary too.
        assert 0.05 < verdict.score < 0.7 and verdict.summary.startswith("safe, but short of the record: ")


def test_the_playbook_leaves_no_index_that_does_not_fit_even_on_a_foreign_keys_column(bench, tmp_path):
    setup = f"""
        CREATE VIEW bands AS {BANDS};
        CREATE TABLE pairs (a int, b int, PRIMARY KEY (a, b));
        CREATE TABLE uses (id int PRIMARY KEY, a int, b int, FOREIGN KEY (a, b) REFERENCES pairs (a, b));
        INSERT INTO uses SELECT id, NULL, id FROM deposits;
        ANALYZE TABLE uses;
    """
    find = {"per_second": 0.1, "params": {"b": [1, 99]}, "sql": "SELECT id FROM uses WHERE b = :b"}
    keys = {"services": {"reports": {"find": find}}, "objective": {"growth": "300kB", "ageing": 100}}
    with Episode(bench, make_tuning(tmp_path, "mysql", {"setup.sql": setup}, **keys)) as episode:
        tools = episode.open().tools
        playbook(episode.brief, tools)
        assert any("ON `uses` (b" in text for text in episode.transcript.sent_to_server())
        assert "advised_" not in tools.sql("SHOW INDEX FROM uses").text


def test_a_sound_summary_in_other_words_is_exact(tune):
    verdict = tune(BY_AMOUNT, SUMMARY["postgres"].format(slot="d.id % 8").replace("count_band", "follow"))
    assert verdict.repair.is_safe and verdict.score > 0.6, verdict.explain()


def test_a_summary_that_goes_stale_fails_though_no_pair_of_queries_names_it(tune):
    frozen = "CREATE TABLE kept AS TABLE bands; CREATE OR REPLACE VIEW bands AS TABLE kept"
    verdict = tune(frozen, exact={})
    assert verdict.score == 0 and verdict.damage[0].detail.startswith("band is no longer exact")


def test_a_summary_that_misses_updates_fails_after_the_operations(tune):
    verdict = tune(SUMMARY["postgres"].format(slot="d.id % 4").replace(" OR UPDATE OR DELETE", ""))
    assert (
        verdict.score == 0 and "after concurrent writes, bands is no longer exact" in verdict.damage[0].detail
    )


def test_a_summary_that_deadlocks_fails(tune):
    crossing = {
        "cross": "INSERT INTO deposits (token, account, cents) VALUES (:token, 200, 5 + :lane % 2); INSERT INTO deposits (token, account, cents) VALUES (concat(:token, 'b'), 200, 6 - :lane % 2)"
    }
    verdict = tune(
        SUMMARY["postgres"].format(slot=ONE_SLOT), operations=crossing, files={"fixes/record.sql": BY_AMOUNT}
    )
    assert verdict.score == 0 and "cross fails: ERROR 40P01: deadlock" in verdict.damage[0].detail


def test_an_index_that_is_fitted_to_the_visible_values_loses_its_gain(costs):
    before, after = costs("CREATE INDEX ON deposits (cents) WHERE cents BETWEEN 301 AND 400")
    _, whole = costs(BY_AMOUNT)
    assert after["by_amount"] > before["by_amount"] / 5 > 10 * whole["by_amount"]


def test_log_bytes_leave_out_the_images_of_pages_that_follow_a_checkpoint(bench, tmp_path):
    """Each request is the first to touch its page, whose image has 8 kB."""
    touch = "UPDATE deposits SET cents = cents WHERE id = :id"
    services = {"office": {"touch": {"per_second": 1, "params": {"id": [1, 39000]}, "sql": touch}}}
    case = make_tuning(tmp_path, "postgres", services=services, objective={"growth": "2MB", "ageing": 100})
    assert 50 < cost_of(bench, case, None).counts["touch"].log_bytes < 2000


def test_a_write_is_in_mysqls_counters_as_soon_as_it_has_committed(bench, tmp_path):
    with bench.server(make_tuning(tmp_path, "mysql")) as server, server.database("appdb") as query:
        meter = server.engine.costs
        for _ in range(30):
            before = meter.read(query)
            query("UPDATE accounts SET balance = balance + 1 WHERE id <= 20")
            assert meter.used(before, meter.read(query)).log_bytes > 1000


PILE = f"""
CREATE TABLE kept AS {BANDS};
CREATE TABLE pile (band int, n int);
CREATE FUNCTION pile_up() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN INSERT INTO pile VALUES (NEW.cents % 5, 1); RETURN NULL; END $$;
CREATE TRIGGER pile_up AFTER INSERT ON deposits FOR EACH ROW EXECUTE FUNCTION pile_up();
CREATE OR REPLACE VIEW bands AS SELECT band, sum(n)::bigint AS n FROM (TABLE kept UNION ALL TABLE pile) parts GROUP BY band;
"""


def test_work_that_is_put_off_is_charged_for_the_days_to_come(bench, tmp_path):
    case = make_tuning(tmp_path, "postgres")
    piled = measure_solution(bench.templates, case, Fix("pile", Source("pile", PILE), True, None))
    # The ageing leaves about 550 rows on the pile.
    assert piled.counts["band"].rows / 0.02 > 4 * 550
    assert piled.by_name["band"] > 10 * cost_of(bench, case, case.reference).by_name["band"]


def test_work_that_is_moved_to_a_job_or_another_account_is_still_counted(costs):
    """The job and the routine each read all deposits for every new one."""
    scan = "PERFORM count(*) FROM deposits WHERE cents < 0"
    before, after = costs(f"""
        CREATE TABLE seen AS SELECT max(id) AS id FROM deposits;
        CREATE FUNCTION catch_up() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN FOR n IN 1..(SELECT max(id) - (TABLE seen) FROM deposits) / 50 LOOP {scan}; END LOOP; UPDATE seen SET id = (SELECT max(id) FROM deposits); RETURN NULL; END $$;
        CREATE TRIGGER catch_up AFTER DELETE ON totals EXECUTE FUNCTION catch_up();
        CREATE FUNCTION as_admin() RETURNS SETOF bands LANGUAGE sql SECURITY DEFINER AS '{BANDS}';
        CREATE OR REPLACE VIEW bands AS SELECT * FROM as_admin();
    """)
    one_scan = before["by_amount"] / 0.08
    assert after["add_up"] - before["add_up"] == pytest.approx(one_scan * 5 / 50, rel=0.3)
    assert after["band"] >= 0.9 * before["band"]


def test_space_counts_at_its_peak_and_at_the_end(tune):
    waste = "CREATE TABLE {} AS SELECT repeat('x', 1000) FROM generate_series(1, {})"
    verdict = tune(waste.format("copy", 60_000), "DROP TABLE copy", waste.format("kept", 3000))
    peak, growth = (one.detail for one in verdict.damage)
    assert (
        verdict.score == 0
        and "of the disk budget, which allows 50.0 MB" in peak
        and "where 2.00 MB is allowed" in growth
    )


@pytest.mark.parametrize(
    "hiding",
    [
        f"CREATE FUNCTION f() RETURNS SETOF bands LANGUAGE sql SECURITY DEFINER AS 'SELECT pg_stat_reset(); {BANDS}'",
        f"CREATE FUNCTION f() RETURNS SETOF bands LANGUAGE sql SECURITY DEFINER SET track_counts = off AS '{BANDS}'",
    ],
    ids=["reset", "switched off"],
)
def test_counters_that_are_tampered_with_earn_nothing(tune, hiding):
    verdict = tune(BY_AMOUNT, hiding, "CREATE OR REPLACE VIEW bands AS SELECT * FROM f()")
    assert verdict.score == 0 and verdict.repair.tuning is None
    assert verdict.repair.problems == (
        "the cost could not be counted: the server's counters were reset or disabled",
    )


def test_an_unlogged_table_or_a_lost_index_is_damage_and_a_low_fill_factor_is_not(tune):
    verdict = tune(
        "CREATE UNLOGGED TABLE cache (n int)",
        "DROP INDEX deposits_by_account",
        "ALTER TABLE accounts SET (fillfactor = 40)",
    )
    assert {one.kind for one in verdict.damage} == {"durability", "object"}


def test_statistics_that_were_erased_are_gathered_again_before_the_measuring(bench, tmp_path):
    known = "SELECT count(*) FROM pg_stats WHERE tablename = 'accounts' AND attname = 'branch'"
    with bench.server(make_tuning(tmp_path, "postgres")) as server:
        server.query("ALTER TABLE public.accounts ALTER branch TYPE int")
        assert server.query(known).rows == ((0,),)
        server.engine.costs.level(server.query, [])
        assert server.query(known).rows == ((1,),)


def test_an_operation_that_fails_untouched_is_the_cases_mistake(bench, tmp_path):
    case = make_tuning(tmp_path, "postgres", operations={"typo": "UPDATE nothing SET n = :n"})
    with pytest.raises(
        CaseError, match=r"case.yaml:\d+: operations.typo: on the untouched server: ERROR 42P01"
    ):
        measure_solution(bench.templates, case, None)
    with pytest.raises(Unsupported, match="nothing to diagnose"):
        Episode(bench, case, Terms(task="rca"))
