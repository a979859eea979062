"""What a real server makes of a dump's bytes."""

import pytest

from pytest_diagbench.authoring.importing.dumps import sql_of
from pytest_diagbench.engines import get_engine
from pytest_diagbench.errors import CaseError
from tests.support.cases import write_files
from tests.support.dumps import load_file


def test_mysql_refuses_text_in_an_undeclared_encoding_and_takes_binary_values(bench, tmp_path):
    def load(name, data):
        (tmp_path / name).write_bytes(data)
        if name == "t.tsv":
            (tmp_path / "t.sql").write_bytes(b"".join(sql_of(tmp_path)))
        load_file(bench, server, tmp_path / "t.sql")

    schema = "CREATE TABLE IF NOT EXISTS t (words text, raw blob);"
    write_files(tmp_path, {"manifest.tsv": "table\tfile\nt\tt.tsv\n", "schema.sql": schema})
    dump = b"SET sql_mode = '';\nINSERT INTO `t` VALUES ('caf\xe9 noir', NULL);\n"
    with bench.templates.empty_server(get_engine("mysql")) as server:
        for name, data in {"t.tsv": b"caf\xe9 noir\t\\N\n", "t.sql": dump}.items():
            with pytest.raises(CaseError, match=r"Incorrect string value: '\\xE9.* for column 'words'"):
                load(name, data)
        load("t.tsv", b"plain\t\xe9\xff\n")
        load("t.sql", b"SET NAMES latin1;\n" + dump)
        rows = server.query("SELECT words, hex(raw) FROM t").rows
    assert rows == (("plain", "E9FF"), ("café noir", None))
