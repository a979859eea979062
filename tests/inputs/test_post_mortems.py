"""A post-mortem's engine and title are read from what it says."""

import json
from pathlib import Path

import pytest

from pytest_diagbench.authoring.records.reading import read_incidents
from tests.support.making import diagbench

OUTAGE = Path(__file__).with_name("postmortem_names_its_engine") / "outage.md"
BOTH = "We moved from MySQL to Postgres, and checkout hung."


def read(folder, text):
    (folder / "a.md").write_bytes(text.encode())
    (incident,) = read_incidents(folder / "a.md")
    return incident


def test_the_one_engine_that_it_names_is_used_with_its_title(capsys):
    shown = diagbench(capsys, "reproduce", OUTAGE, "--dry-run")
    assert "outage.md, as mysql_checkout_outage_" in shown and "a small case on MySQL" in shown


@pytest.mark.parametrize(
    ("text", "engine"),
    [
        ("Our Postgres primary ran out of ids.", "postgres"),
        ("RDS for PostgreSQL failed over.", "postgres"),
        ("postgres14's WAL filled the disk.", "postgres"),
        ("The Aurora MySQL writer stalled.", "mysql"),
        ("innodb_lock_wait_timeout was hit.", "mysql"),
        ("昨晚MySQL主库锁等待。", "mysql"),
        ("PgBouncer's pool was empty.", "postgres"),
        ("pg_stat_activity showed a queue.", "postgres"),
        ("The MariaDB binlog filled the disk.", "mysql"),
        ("MySQL hung, as in https://www.postgresql.org/docs/current/mvcc.html.", "mysql"),
        ("postgres://app@db.example.com/shop refused us.", "postgres"),
        ("---\ntags: [postgresql]\n---\nIt hung.", "postgres"),
        (f"---\nengine: Aurora MySQL 3\n---\n{BOTH}", "mysql"),
        (f'+++\ndatabase = "PG16"\n+++\n{BOTH}', "postgres"),
        ("---\nengine: knitr\n---\nMySQL hung.", "mysql"),
        (BOTH, None),
        ("InnoDB stalled, and Postgres too.", None),
        ("PG&E cut the power to Aurora, and a vacuum of ownership followed a postgrad's upgrade.", None),
    ],
)
def test_an_engine_is_known_by_its_names_and_only_if_it_is_the_only_one(tmp_path, text, engine):
    assert read(tmp_path, text).engine == engine


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('\ufeff---\r\nTitle: "Checkout: down"\r\ndate: 2024-01-02\r\n---\r\n# Other\r\n', "Checkout: down"),
        ("---\ntitle: >\n  Two\n  lines\n...\nIt hung.", "Two lines"),
        ("---\ntitle: Post-mortem: checkout\n---\nIt hung.", "Post-mortem: checkout"),
        (
            "+++\ntitle = 'In TOML'\ndate = 2024-01-02T03:04:05Z\n[extra]\ntitle = 'No'\n+++\nIt hung.",
            "In TOML",
        ),
        ("---\ntitle: Outage of db-prod-03\n---\nIt hung.", "Outage of <HOST_1>"),
        ("---\ntitle:\n# a comment\n---\n\nThe heading\n===\n", "The heading"),
        ("---\n---\n# After nothing\n", "After nothing"),
        ("---\nloop: &a [*a]\n---\nIt hung.", None),
        ("---\nA rule, and no front matter.", None),
        ("```\n# a comment\n```\n## Summary\n# Appendix\n", None),
    ],
)
def test_the_title_is_the_front_matter_s_or_else_the_heading(tmp_path, text, title):
    assert read(tmp_path, text).fields.get("title") == title


def test_front_matter_may_give_the_category_and_the_criterion(tmp_path):
    incident = read(tmp_path, "---\ncategory: Concurrency\ncriterion: blocking\n---\nIt hung.")
    assert (incident.category, incident.criterion) == ("concurrency", "blocking")


def test_the_option_settles_what_a_record_leaves_open(tmp_path, capsys):
    records = {"both.md": BOTH, "none.md": "It hung.", "row.json": json.dumps({"symptom": "MySQL hung."})}
    for name, text in records.items():
        (tmp_path / name).write_text(text)
    command = ["reproduce", *(tmp_path / name for name in records), OUTAGE, "--dry-run"]
    shown = diagbench(capsys, *command, status=1)
    assert "both.md is not sent =====\nit names both postgres and mysql: give --engine" in shown
    assert "none.md is not sent =====\nit names no engine: give --engine" in shown
    assert shown.count("a small case on MySQL") == 2
    shown = diagbench(capsys, *command, "--engine=postgres")
    assert (shown.count("a small case on PostgreSQL"), shown.count("a small case on MySQL")) == (3, 1)
    assert "outage.md names mysql, which is used in place of --engine=postgres" in shown
