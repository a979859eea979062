import json

import pytest

from pytest_diagbench.errors import UsageError

A, B = {"title": "A", "symptom": "a"}, {"title": "B", "symptom": "b"}
LINES = f"{json.dumps(A)}\n\n{json.dumps(B)}\n"


@pytest.mark.parametrize(
    ("name", "content", "mapping", "origins"),
    [
        ("a.json", [A, B], None, ["#1", "#2"]),
        ("a.json", {"title": "Q3", "data": {"incidents": [A, B]}, "users": [{"id": 1}]}, None, ["#1", "#2"]),
        ("a.json", {"INC-1": A, "INC-2": B}, None, ["#1", "#2"]),
        ("a.json", {"open": [B], "closed": [A, B]}, "records: closed", ["#1", "#2"]),
        ("a.json", LINES, None, [":1", ":3"]),
        ("a.jsonl", LINES, None, [":1", ":3"]),
        ("a.jsonl", json.dumps([A, B], indent=2), None, ["#1", "#2"]),
        (
            "a.ndjson",
            "\n".join(json.dumps({"page": [one]}) for one in (A, B)),
            "records: page",
            [":1#1", ":2#1"],
        ),
    ],
)
def test_every_record_is_found(read, name, content, mapping, origins):
    incidents = read(name, content, mapping)
    assert [one.fields for one in incidents] == [A, B]
    assert [one.origin.removeprefix(name) for one in incidents] == origins


def test_one_object_is_one_record_and_its_values_become_text(read):
    text = '{"Severity": 2.50, "symptom": ["a\\ud83d", null, "b"], "impact": {"users": 3, "paid": true}, "title": NaN}'
    (incident,) = read("a.json", text)
    assert incident.fields == {"severity": "2.50", "symptom": "a\nb", "impact": "users: 3\npaid: true"}


def test_a_bad_line_is_named_and_the_rest_are_read(read):
    deep = '{"symptom": ' + "[" * 600 + "]" * 600 + "}"
    *bad, good = read("a.jsonl", "\n".join(['{"title": ', "7", "[" * 200_000, deep, json.dumps(A)]))
    assert [record.origin for record in bad] == [f"a.jsonl:{line}" for line in (1, 2, 3, 4)]
    for record, reason in zip(bad, ["not valid JSON", "not an object", "too deeply", ""], strict=True):
        assert reason in record.reason
    assert good.fields == A


@pytest.mark.parametrize(
    ("content", "mapping", "message"),
    [
        ('[\n{"symptom": "a"\n{', None, r"a\.json:3: this is not valid JSON"),
        ([], None, "no records"),
        ({"open": [A], "closed": [B]}, None, "may be at `open` or `closed`"),
        ({**A, "related": [B]}, None, r"may be at `\.` or `related`"),
        ({"open": [A]}, "records: closed", "it has no closed; correct `records` in .*map.yaml"),
        ([{"summary": "a"}], None, "no column or key for symptom.*It has: summary"),
    ],
)
def test_a_document_of_no_use_is_refused(read, content, mapping, message):
    with pytest.raises(UsageError, match=message):
        read("a.json", content, mapping)
