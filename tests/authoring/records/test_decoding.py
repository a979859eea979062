import codecs

import pytest

from pytest_diagbench.errors import UsageError

WESTERN = "Die Bestellungen hängen, weil eine Transaktion für Stunden geöffnet blieb."
CHINESE = "下单接口大量超时。长事务未提交导致锁等待。数据库连接数升高。"


def table(symptom):
    return f'title,symptom\nA,"{symptom}"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_byte_order_mark_decides_even_against_the_option(read, encoding):
    (incident,) = read("a.csv", f"\ufeff{table(CHINESE)}".encode(encoding), encoding="cp1252")
    assert incident.fields == {"title": "A", "symptom": CHINESE}


def test_utf_8_stays_utf_8_in_a_batch_with_another_encoding(read):
    assert read("a.csv", table(WESTERN), encoding="cp1252")[0].fields["symptom"] == WESTERN


@pytest.mark.parametrize(
    ("text", "encoding"),
    [(WESTERN, "cp1252"), (CHINESE, "gb18030"), ("障害", "iso2022_jp"), ("Orders hung", "utf_16_le"), (CHINESE, "utf_16_be")],
)  # fmt: skip
def test_a_code_page_is_asked_for_and_then_read(read, text, encoding):
    data = table(text).encode(encoding)
    with pytest.raises(UsageError, match=r"a\.csv:\d: this is not UTF-8.*--encoding"):
        read("a.csv", data)
    assert read("a.csv", data, encoding=encoding)[0].fields["symptom"] == text


@pytest.mark.parametrize(
    ("data", "encoding", "message"),
    [
        (table(WESTERN).encode("cp1252"), None, r"a\.csv:2: this is not UTF-8"),
        (table(WESTERN).encode("cp1252"), "ascii", r"a\.csv:2: this is not ascii"),
        (table("a").encode("utf-16-le"), "cp1252", "this is not cp1252"),
        ("一、下单超时 A".encode("utf-16-le"), None, "not UTF-8"),
        (codecs.BOM_UTF8 + table(WESTERN).encode("cp1252"), "cp1252", r"a\.csv:2: .*byte-order mark"),
        (b"symptom\na\0b", None, r"a\.csv:2: .*NUL byte"),
        (b"symptom\na", "ansi-ish", "--encoding ansi-ish is unknown"),
        (b"symptom\na", "base64", "--encoding base64 is unknown"),
    ],
)
def test_bytes_that_do_not_fit_are_refused(read, data, encoding, message):
    with pytest.raises(UsageError, match=message):
        read("a.csv", data, encoding=encoding)
