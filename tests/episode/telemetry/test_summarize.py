import csv
import io

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pytest_diagbench.episode.telemetry.summarize import Excerpt, reduce_telemetry


def logged(n, message):
    return f"2026-01-01 10:{n // 60 % 60:02}:{n % 60:02}.{n % 1000:03} UTC [{1000 + n % 7}] {message}\n"


def noise(count):
    return [
        logged(n, f"LOG:  duration: {3 + n % 5}.2 ms  statement: SELECT {1000 + n}") for n in range(count)
    ]


def word(n):
    return "".join(chr(ord("g") + int(digit)) for digit in str(n))


def test_telemetry_within_the_budget_is_whole():
    files = {"server.log": "".join(noise(10)), "a.csv": "x\n1\n"}
    budget = sum(map(len, files.values()))
    assert reduce_telemetry(files, budget) == {name: Excerpt(text) for name, text in files.items()}


def test_repeated_lines_are_folded_with_their_count_and_rare_ones_are_kept_with_their_details():
    lines = noise(5000)
    deadlock = (
        logged(1, "ERROR:  deadlock detected") + logged(1, "DETAIL:  Process 7 waits") + "\tProcess 8 too\n"
    )
    outlier = logged(2, "LOG:  duration: 9000.2 ms  statement: SELECT 1234")
    text = "".join([*lines[:2000], deadlock, *lines[2000:3000], outlier, *lines[3000:]])
    excerpt = reduce_telemetry({"server.log": text}, 3000)["server.log"]
    assert 2500 < len(excerpt.text) <= 3000
    for part in (deadlock, outlier, lines[0], lines[-1], "[5,000 entries like the one above"):
        assert part in excerpt.text
    assert excerpt.text.index(deadlock) < excerpt.text.index(outlier)
    assert "of 5,002 entries shown" in excerpt.cut
    assert "left out" not in excerpt.cut


def test_a_rare_query_of_the_slow_log_keeps_its_timings():
    def entry(n, query):
        return f"# Time: 2026-01-01T10:00:{n % 60:02}Z\n# Query_time: 0.{n}  Rows_examined: 5\n{query};\n"

    entries = [entry(n, f"SELECT 1 FROM t WHERE name = '{word(n)}'") for n in range(2000)]
    entries[777] = entry(777, "DELETE FROM t")
    text = reduce_telemetry({"slow.log": "".join(entries)}, 1500)["slow.log"].text
    assert entries[777] in text
    assert "[1,999 entries like" in text


def test_a_csv_keeps_its_header_and_whole_rows():
    rows = [("pid", "query"), *((1000 + n, "SELECT 1,\n2") for n in range(3000)), (7, 'LOCK\n"t"')]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    excerpt = reduce_telemetry({"activity.csv": text.getvalue()}, 1000)["activity.csv"]
    read = [row for row in csv.reader(io.StringIO(excerpt.text)) if not row[0].startswith("[")]
    assert (read[0], read[-1]) == (["pid", "query"], ["7", 'LOCK\n"t"'])
    assert {row[1] for row in read[1:-1]} == {"SELECT 1,\n2"}


def test_a_huge_file_takes_nothing_from_a_small_one_and_large_ones_share_alike():
    files = {"a.log": "".join(noise(9000)), "plan.txt": "Seq Scan\n" * 50, "b.log": "".join(noise(900))}
    excerpts = reduce_telemetry(files, 10_000)
    assert list(excerpts) == list(files)
    assert excerpts["plan.txt"] == Excerpt(files["plan.txt"])
    assert all(4500 < len(excerpts[name].text) < 5000 for name in ("a.log", "b.log"))


def test_where_nothing_repeats_alarms_and_the_two_ends_are_kept_and_the_loss_is_stated():
    lines = [logged(n, f"LOG:  {word(n)}") for n in range(2000)]
    lines[900] = logged(900, "FATAL:  too many clients")
    excerpt = reduce_telemetry({"server.log": "".join(lines)}, 2000)["server.log"]
    assert all(lines[n] in excerpt.text for n in (0, 900, -1))
    assert "left out" in excerpt.cut


def test_one_endless_line_is_shortened():
    excerpt = reduce_telemetry({"a.csv": "query\n" + "x" * 500_000 + "\nshort\n"}, 3000)["a.csv"]
    assert excerpt.text.endswith("x [cut]\nshort\n")
    assert "1 of those shown shortened" in excerpt.cut


PIECES = st.sampled_from(
    ["2026-01-01 ", "\n", "\r", '"', ",", "'", "12", "ERROR", "DETAIL:  ", "\0", "x" * 40]
)


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow])
@given(
    st.dictionaries(st.sampled_from(["a.log", "b.csv", "c.txt"]), st.lists(PIECES, max_size=80).map("".join)),
    st.integers(0, 600),
)
def test_any_files_fit_any_budget_and_no_loss_goes_unstated(files, budget):
    excerpts = reduce_telemetry(files, budget)
    assert sum(len(excerpt.text) for excerpt in excerpts.values()) <= budget
    assert all(excerpts[name].cut or excerpts[name].text == text for name, text in files.items())
