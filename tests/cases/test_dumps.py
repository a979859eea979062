"""Reading dumps without a server: their forms, their pieces, their includes and their hashes."""

import gzip
import tracemalloc

import pytest

from pytest_diagbench.cache.store import content_hash
from pytest_diagbench.cases.dates import day_of, today
from pytest_diagbench.cases.dumps import dump
from pytest_diagbench.cases.dumps.dump import Dump, pieces_of, read_script, refuse_archive, save_script
from pytest_diagbench.cases.dumps.splitting import SPLITTERS
from pytest_diagbench.cases.files import read_text
from pytest_diagbench.cases.hashes import problem_hash
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.errors import CaseError
from tests.support.cases import blocked_case_files, make_case, write_files

PSQL = rb"""-- a; comment
SELECT E'it\'s; \! no', 'a\', "b;" /* c; /* d; */ \! */, $x$ $$ ; \i y $x$, a$b$ ;
INSERT INTO t VALUES ('a;', -1);
COPY t (a) FROM stdin;
\! rows; 'only
\.
\set a 'b \\ c' \\ SELECT 1 \gset
SELECT 2"""
MYSQL = rb"""# a; comment
SELECT 'it\'s;', "b;", `c;` /* d; */, 1--2 -- e;
;
DELIMITER $$
/*!50003 CREATE*/ PROCEDURE p() BEGIN SELECT 1;
source = 2; END$$
delimiter ;
USE x
SELECT 3\G"""


def places(path, engine="postgres"):
    pieces = pieces_of(read_script(path, engine), engine, refuse_archive)
    return [(p.origin.rpartition("/")[2], p.line, p.text.strip()) for p in pieces if p.kind != "comment"]


@pytest.mark.parametrize(
    ("engine", "script", "expected"),
    [
        (
            "postgres",
            PSQL,
            "statement:2 inserts:3 statement:4 rows:4 command:7 statement:7 command:7 statement:8",
        ),
        ("mysql", MYSQL, "statement:2 command:4 statement:5 command:7 command:8 statement:9"),
    ],
    ids=["postgres", "mysql"],
)
def test_a_script_is_split_as_its_client_would_wherever_its_chunks_end(engine, script, expected):
    # The padding is longer than the splitter looks ahead.
    padding = b"SELECT '" + b"x" * 70_000 + b"';\n"

    def kinds(*chunks):
        pieces = [p for p in SPLITTERS[engine](iter(chunks), "f") if p.kind != "comment"]
        return " ".join(f"{p.kind}:{p.line}" for p in pieces)

    assert kinds(script) == expected
    whole = kinds(padding + script)
    assert {kinds(padding + script[:cut], script[cut:]) for cut in range(len(script))} == {whole}


@pytest.mark.parametrize(
    "form",
    [
        gzip.compress,
        lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
        lambda data: gzip.compress(data.decode().replace("\n", "\r\n").encode("utf-16")),
        lambda data: gzip.compress(b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n")),
        lambda data: gzip.compress(data.replace(b"\n", b"\r\n", 6)),
        lambda data: gzip.compress(data[:20]) + gzip.compress(data[20:]),
    ],
    ids=["gzip", "powershell", "gzipped powershell", "windows", "appended to windows", "appended gzip"],
)
def test_a_dump_reads_the_same_in_any_form(tmp_path, form):
    (tmp_path / "setup.sql").write_bytes(PSQL + "é".encode())
    expected = places(tmp_path / "setup.sql")
    (tmp_path / "setup.sql").write_bytes(form(PSQL + "é".encode()))
    assert places(tmp_path / "setup.sql") == expected


def test_a_dump_that_was_decoded_to_utf16_no_longer_declares_its_old_encoding(tmp_path):
    (tmp_path / "setup.sql").write_text("SET client_encoding = 'WIN1252';\nSELECT 'ë';", "utf-16")
    assert [text for *_, text in places(tmp_path / "setup.sql")] == [
        b"SET client_encoding = 'UTF8'",
        "SELECT 'ë'".encode(),
    ]


def test_includes_keep_their_own_names_and_lines_even_in_a_copy(tmp_path):
    files = {
        "setup.sql": "\\i parts/a.sql\nSELECT 4;\n",
        "parts/a.sql": "SELECT 1;\n\\ir 'b c.sql'\nSELECT 3;\n\\q\nSELECT 0;",
        "parts/b c.sql": "\n\nSELECT 2",
        "my.sql": "DELIMITER //\nsource parts/d.dump ;\nSELECT 2//",
        "parts/d.dump": "SELECT 1; SELECT 1//",
    }
    write_files(tmp_path, files)
    expected = [
        ("a.sql", 1, b"SELECT 1"),
        ("b c.sql", 3, b"SELECT 2"),
        ("a.sql", 3, b"SELECT 3"),
        ("setup.sql", 2, b"SELECT 4"),
    ]
    assert places(tmp_path / "setup.sql") == expected
    save_script(read_script(tmp_path / "setup.sql", "postgres"), "postgres", tmp_path / "copy.sql")
    assert places(tmp_path / "copy.sql") == expected
    assert places(tmp_path / "my.sql", "mysql")[1:] == [
        ("d.dump", 1, b"SELECT 1; SELECT 1"),
        ("my.sql", 3, b"SELECT 2"),
    ]


@pytest.mark.parametrize(
    ("engine", "data", "expected"),
    [
        ("postgres", b"\n\\i ../outside.sql", r"setup\.sql:2: .*only files in its own folder"),
        ("postgres", b"\\ir link.sql", "only files in its own folder"),
        ("mysql", b"source ../outside.sql;", "only files in its own folder"),
        ("mysql", b"\\. link.sql", "only files in its own folder"),
        ("postgres", b"\\ir setup.sql", "includes itself"),
        ("postgres", b"version https://git-lfs.github.com/spec/v1\n", "run `git lfs pull`"),
        ("postgres", b"\x28\xb5\x2f\xfd", "zstd file; unpack it"),
        ("postgres", gzip.compress(b"SELECT 1;") + b"SELECT 2;", "gzip that too"),
        ("mysql", b"PGDMP\x01\0", "archive of pg_dump, and the engine is mysql"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path, engine, data, expected):
    write_files(tmp_path, {"outside.sql": "SELECT 1;", "case/setup.sql": ""})
    (tmp_path / "case/link.sql").symlink_to(tmp_path / "outside.sql")
    (tmp_path / "case/setup.sql").write_bytes(data)
    with pytest.raises(CaseError, match=expected):
        read_script(tmp_path / "case/setup.sql", engine)


def test_a_plain_set_up_has_the_same_hashes_whether_or_not_it_is_held(tmp_path, monkeypatch):
    files = blocked_case_files("postgres")
    files["setup.sql"] += '-- "é🐘\\\r\n'
    files["variants.yaml"] = {"format": 1, "vary": [{"words": {"seats": ["chairs"]}}]}
    held = make_case(tmp_path / "seat", files)
    monkeypatch.setattr(dump, "_HELD_BYTES", 10)
    streamed = load_case(held.folder)
    assert (type(streamed.setup), day_of(streamed)) == (Dump, today())
    assert content_hash(streamed.setup.identity) == content_hash(read_text(held.folder / "setup.sql"))
    for seed in (0, 1):
        one, other = variant(held, seed), variant(streamed, seed)
        assert (one.digest, problem_hash(one)) == (other.digest, problem_hash(other))


def test_an_include_counts_in_the_digest_and_changes_with_a_variant(tmp_path):
    files = blocked_case_files("postgres") | {
        "setup.sql": "\\ir rows.sql",
        "rows.sql": "INSERT INTO t VALUES ('Ann');\n",
    }
    case = make_case(tmp_path, files | {"variants.yaml": {"format": 1, "vary": [{"words": {"Ann": ["Bo"]}}]}})
    other = variant(case, 1)
    assert b"'Bo'" in next(pieces_of(other.setup, "postgres", refuse_archive)).text
    write_files(tmp_path, {"rows.sql": "INSERT INTO t VALUES ('Ann'), ('Cy');\n"})
    assert len({case.digest, other.digest, load_case(tmp_path).digest}) == 3


@pytest.mark.parametrize(
    ("engine", "head", "line"),
    [("postgres", b"COPY t FROM stdin;\n", b"%b\n"), ("mysql", b"", b"INSERT INTO `t` VALUES ('%b');\n")],
    ids=["postgres", "mysql"],
)
def test_a_dump_is_never_held_whole(tmp_path, engine, head, line):
    with gzip.open(tmp_path / "big.gz", "wb", compresslevel=1) as file:
        file.writelines([head, *[line % (b"x" * 100_000)] * 640])
    tracemalloc.start()
    try:
        script = read_script(tmp_path / "big.gz", engine)
        size = sum(len(piece.text) for piece in pieces_of(script, engine, refuse_archive))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < size / 4


def test_an_archives_outline_has_its_definitions_and_follows_no_include(tmp_path):
    # pg_dump's tar format holds a script of its own too.
    data = b"toc.dat\0CREATE TABLE t ();\n\0CREATE TABLE t ();\n\\i $$PATH$$/1.dat\nSELECT 1;\n\0"
    (tmp_path / "setup.dump").write_bytes(data)
    assert read_script(tmp_path / "setup.dump", "postgres").text.startswith("CREATE TABLE t ();")
