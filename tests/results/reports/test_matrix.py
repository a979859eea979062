from pytest_diagbench.results.reports.matrix import matrix_lines
from pytest_diagbench.results.store.record import EpisodeRecord


def record(case, tier, score, model="openai/a", **more):
    status = score if isinstance(score, str) else "scored"
    fields = {"agent": "oneshot", "task": "rca", "score": score if status == "scored" else None} | more
    return EpisodeRecord(id="", case=case, model=model, tier=tier, status=status, reason="", **fields)


def test_errors_are_shown_as_such_and_the_gain_is_paired():
    lines = matrix_lines(
        [
            *(record("bloat", "full", 0.9), record("bloat", "partial", 0.4)),
            *(record("locks", "full", 0.1), record("locks", "partial", "error", task=None)),
            *(
                record("spill", "full", 0.6),
                record("spill", "partial", 0.7),
                record("spill", "partial", "error"),
            ),
            *(record("bloat", "full", 0.0, "openai/b"), record("locks", "full", "skipped", "openai/b")),
            record("a_repair", "full", 1.0, task="repair"),
        ]
    )
    assert lines == [
        "diagnosis out of 10    openai/a               openai/b",
        "incident               partial  full  gain       full",
        "bloat                      4.0   9.0  +5.0        0.0",
        "locks                    error   1.0     -    skipped",
        "spill                     *7.0   6.0  -1.0          -",
        "average                    5.5   5.3  +2.0        0.0",
        "incidents counted            2     3     2          1",
        "* the mean of the tries that were scored; the others were errors",
        "",
    ]


def test_each_incident_weighs_the_same_however_often_it_was_tried():
    lines = matrix_lines([*[record("bloat", "full", 1.0)] * 9, record("locks", "full", 0.0)])
    assert lines[4].split() == ["average", "5.0"]


def test_a_run_without_the_task_has_no_table():
    assert matrix_lines([record("seat", "full", 1.0, task="repair")]) == []


def test_models_that_do_not_fit_go_on_below():
    lines = matrix_lines([record("bloat", "full", 1.0, f"openai/{'m' * 20}{n}") for n in range(3)], width=90)
    assert max(map(len, lines)) <= 90
    assert sum(line.startswith("bloat") for line in lines) == 2


def test_a_comparison_on_different_evidence_is_pointed_out():
    episodes = [
        record("bloat", "full", 1.0, capture_hash="a"),
        record("bloat", "partial", 1.0, capture_hash="b"),
    ]
    assert "not all episodes saw the same capture of: bloat" in matrix_lines(episodes)
