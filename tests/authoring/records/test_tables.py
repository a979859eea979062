import pytest

from pytest_diagbench.authoring.records.reading import BadRecord
from pytest_diagbench.errors import UsageError

CLEAN = 'title,symptom,owner,impact\nA,"one, two; ""three""\nfour",Ana,all\nB,slow,Li,\n'
FIELDS = [
    {"title": "A", "symptom": 'one, two; "three"\nfour', "impact": "all"},
    {"title": "B", "symptom": "slow"},
]


def separated(separator):
    return CLEAN.replace(", ", "\0").replace(",", separator).replace("\0", ", ")


EXPORTS = {
    "clean.csv": CLEAN,
    "semicolons.csv": separated(";"),
    "excel_hint.csv": "sep=;\n" + separated(";"),
    "pipes.csv": separated("|"),
    "padded.csv": separated(", "),
    "tabs.tsv": separated("\t"),
    "unicode_text.txt": separated("\t").encode("utf-16"),
    "WINDOWS.CSV": CLEAN.replace("\n", "\r\n"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "titled.csv": 'Title,Outages of 2024,,\n"Exported, by Ana\n\n' + CLEAN,
    "blank_rows.csv": "\n" + CLEAN.replace("\nB", "\n\n,,,\n  \nB") + ",,,\n",
    "letter_case.csv": CLEAN.replace("title,symptom", " TITLE ,Symptom"),
    "trimmed.csv": CLEAN.replace("Li,", "Li"),
    "trailing_separators.csv": CLEAN.replace("all", "all,,"),
    "header_again.csv": CLEAN.replace("\nB", "\n\ufefftitle,symptom,owner,impact\nB"),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_reads_like_the_clean_file(read, name):
    assert [incident.fields for incident in read(name, EXPORTS[name])] == FIELDS


def test_an_origin_is_the_line_on_which_the_row_begins(read):
    assert [incident.origin for incident in read("a.csv", f"Outages\n\n{CLEAN}")] == ["a.csv:4", "a.csv:6"]


@pytest.mark.parametrize(
    ("rows", "reasons"),
    [
        ("X,slow, very,Ana,all", ["it has 5 cells and the header has 4"]),
        ('X,"never closed,Ana,all', ["a quote is not closed"]),
        ('X,"a "b\nc, d",Ana', ["a quote is not closed", "follows a broken row"]),
        ("X,one\ntwo\nthree,Ana,all", ["cut the row of line 3"] * 3),
        ("X,,Ana,all", ["no symptom, investigation or conclusion"]),
    ],
)
def test_a_bad_row_is_named_and_the_rest_are_read(read, rows, reasons):
    first, *bad, last = read("a.csv", f'title,symptom,owner,impact\nA,a,,\n{rows}\nB,"b",,\n')
    assert (first.fields["title"], last.fields["title"]) == ("A", "B")
    for line, (record, reason) in enumerate(zip(bad, reasons, strict=True), 3):
        assert isinstance(record, BadRecord) and record.origin == f"a.csv:{line}" and reason in record.reason


def test_repeated_columns_are_joined_and_a_huge_cell_is_whole(read):
    (incident,) = read(
        "a.csv", f"symptom,Comment,Comment,Comment\n{'x' * 140_000},a,,b", "fields: {investigation: comment}"
    )
    assert incident.fields == {"symptom": "x" * 140_000, "investigation": "a\nb"}


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "Outages\nSummary;Description\na;b", "--mapping file. It has: Summary, Description"),
        ("a.txt", "Summary\tDescription\tOwner\na\tb\tc", "It has: Summary, Description, Owner"),
        ("a.csv", "title,symptom\n", "no records"),
        ("a.csv", '"title,symptom\n', "no row can be read"),
    ],
)
def test_a_table_of_no_use_is_refused(read, name, text, message):
    with pytest.raises(UsageError, match=message):
        read(name, text)
