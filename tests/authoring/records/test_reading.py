import re
from pathlib import Path

import pytest

from pytest_diagbench.authoring.records.reading import Incident, read_incidents
from pytest_diagbench.errors import UsageError

ROOT = Path(__file__).parents[3]


def test_a_record_has_our_fields_in_order_masked_and_no_others(read):
    record = {
        "conclusion": "10.0.0.6 blocked 10.0.0.5",
        "owner": "Ana",
        "symptom": "\x1b[31m10.0.0.5\x1b[0m hung, says ana\u200b@example.com",
        "Title": "OPS-12",
        "category": "Lock Waits",
        "DBMS": "PostgreSQL 16.11",
        "SuccessCriterion": "BLOCKING_TIMEOUT",
    }
    first, second = read("a.json", [record, {"symptom": "10.0.0.6"}])
    fields = {
        "title": "<TICKET_1>",
        "category": "Lock Waits",
        "symptom": "<HOST_1> hung, says <EMAIL_1>",
        "conclusion": "<HOST_2> blocked <HOST_1>",
    }
    assert first == Incident("a.json#1", fields, "lock_waits", "postgres", "blocking")
    assert list(first.fields) == list(fields)
    assert second == Incident("a.json#2", {"symptom": "<HOST_1>"}, None, None, None)


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
def test_a_post_mortem_is_one_masked_text(read, name):
    text = "# Outage\r\n\r\nSymptom\r\nOrders hung, on 10.0.0.5.\r\n\tSELECT\ta\tb\r\n"
    assert read(name, text) == [
        Incident(
            name,
            {"title": "Outage", "text": "# Outage\n\nSymptom\nOrders hung, on <HOST_1>.\n\tSELECT\ta\tb"},
        )
    ]


@pytest.mark.parametrize(
    ("field", "theirs", "ours"),
    [
        ("engine", "Aurora MySQL 3", "mysql"),
        ("engine", "PG16", "postgres"),
        ("engine", "N/A", None),
        ("criterion", "PERFORMANCE_DEGRADATION", "slowdown"),
        ("criterion", "Execution error", "error"),
        ("criterion", "Blocking", "blocking"),
        ("category", "Storage I/O", "storage_io"),
        ("category", "QueryLogic", "query_logic"),
        ("category", "Réseau / DNS", "reseau_dns"),
        ("category", ["urgent", "MVCC"], "mvcc"),
        ("category", "SQL性能", None),
        ("category", "see db.example.com", None),
        ("category", "-", None),
    ],
)
def test_their_words_become_ours(read, field, theirs, ours):
    (incident,) = read("a.json", {"symptom": "a", field: theirs})
    assert getattr(incident, field) == ours


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"engine": "Oracle"}, "engine 'Oracle' is not one of postgres, mysql; .*`values.engine`"),
        ({"engine": "oracle://a:b@c"}, "engine '<URL_1>'"),
        ({"engine": "mysql", "dbms": "postgres"}, "more than one engine"),
        ({"criterion": "no error"}, "criterion 'no error' is not one of"),
    ],
)
def test_a_word_that_is_not_ours_makes_only_its_record_bad(read, keys, reason):
    bad, good = read("a.json", [{"symptom": "a", **keys}, {"symptom": "b"}])
    assert re.search(reason, bad.reason) and good.fields == {"symptom": "b"}


def test_the_mapping_in_the_manual_reads_a_trackers_export(read):
    (example,) = re.findall(
        r"```yaml\nformat: 1\n(.*?)```", (ROOT / "docs/reference/records.md").read_text(), re.DOTALL
    )
    fields = {
        "summary": "Checkout froze",
        "priority": {"name": "High", "id": 2},
        "description": "Orders hung",
        "environment": "release 7",
        "labels": ["urgent", "锁等待"],
        "comment": {"comments": [{"body": "one", "author": "Ana"}, {"body": "two", "author": "Li"}]},
        "database": "aurora",
        "kind": "Hang",
    }
    bare = {"description": "Slow", "priority": None, "database": "Other"}
    first, second = read(
        "a.json", {"issues": [{"fields": fields, "impact": "$1M"}, {"fields": bare}]}, example
    )
    assert first.fields == {
        "title": "Checkout froze",
        "severity": "High",
        "category": "urgent\n锁等待",
        "symptom": "Orders hung\nrelease 7",
        "investigation": "one\ntwo",
    }
    assert (first.category, first.engine, first.criterion) == ("concurrency", "mysql", "blocking")
    assert second == Incident("a.json#2", {"symptom": "Slow"})


def test_a_path_may_index_a_list_or_be_a_columns_whole_name(read):
    mapping = "fields: {symptom: 'notes[0].text', conclusion: 'notes[5].text', impact: 'notes[].who'}"
    (nested,) = read("a.json", {"notes": [{"text": "a", "who": "b"}, {"text": "c"}]}, mapping)
    (flat,) = read("a.csv", "Notes[0].Text,notes[5].text,notes.who\na,,b", mapping)
    assert nested.fields == flat.fields == {"symptom": "a", "impact": "b"}


def test_a_column_that_is_mapped_elsewhere_loses_its_own_meaning(read):
    (incident,) = read("a.csv", "Impact,symptom,Impact ($)\nHigh,a,9", "fields: {severity: impact}")
    assert incident.fields == {"severity": "High", "symptom": "a"}


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        ("fields: {conclusion: Root Couse}", r"a\.csv: it has no Root Couse \(did you mean Root Cause\?\); correct `fields.conclusion`"),
        ("fields: {cause: Root Cause}", r"map\.yaml:2: fields\.cause.*'conclusion'"),
        ("values: {engine: {Aurora: oracle}}", r"map\.yaml:2: values\.engine\.Aurora: .*'mysql'"),
        ("values: {category: {Locks: Lock Waits}}", r"map\.yaml:2: values\.category\.Locks"),
        ("columns: {}", r"map\.yaml:2: columns: unknown key"),
        ("fields: [", "not valid YAML"),
    ],
)  # fmt: skip
def test_a_mistake_in_the_mapping_is_refused(read, mapping, message):
    with pytest.raises(UsageError, match=message):
        read("a.csv", "symptom,Root Cause\na,b", mapping)


def test_a_key_that_no_record_has_is_a_mistake_unless_there_is_only_one(read):
    mapping = "fields: {conclusion: fix.note}"
    assert read("a.json", {"symptom": "a"}, mapping)[0].fields == {"symptom": "a"}
    with pytest.raises(UsageError, match=r"it has no fix\.note"):
        read("a.json", [{"symptom": "a"}] * 2, mapping)


def test_a_file_that_is_missing_empty_or_of_another_kind_is_refused(read, tmp_path):
    with pytest.raises(UsageError, match=r"absent\.csv: No such file"):
        read_incidents(tmp_path / "absent.csv")
    with pytest.raises(UsageError, match=r"a\.md: this file is empty"):
        read("a.md", "\ufeff \n")
    with pytest.raises(UsageError, match=r"a\.xlsx: .*export this as CSV"):
        read("a.xlsx", b"PK\x03\x04")


@pytest.mark.parametrize("name", ["outages.csv", "outage.md"])
def test_a_file_of_3_gb_is_refused_by_its_size(tmp_path, name):
    with (tmp_path / name).open("wb") as file:
        file.truncate(3 << 30)
    with pytest.raises(UsageError, match="larger than the limit of 256 MiB"):
        read_incidents(tmp_path / name)


def test_a_record_that_no_model_could_read_is_refused_and_the_others_are_kept(read):
    long, short = read("outages.json", [{"symptom": "a" * 1_000_001}, {"symptom": "It broke."}])
    assert "over 1,000,000 characters" in long.reason
    assert short.fields == {"symptom": "It broke."}
    assert "over 1,000,000 characters" in read("outage.md", "a" * 1_000_001)[0].reason
