import re
from pathlib import Path

import pytest

from pytest_diagbench.authoring.records.masking import Masker

ROOT = Path(__file__).parents[3]


def mask(text):
    return Masker([text]).mask(text)


# What must go stands between « and ».
PRIVATE = {
    "EMAIL": ["ask «ana.li+db@example.com».", "«josé@example.org» and", "联系«li@example.cn»处理", "<«o'neil@example.com»>"],
    "URL": [
        "see «https://wiki.example.com/a?b=1#c».",
        "[graph](«http://grafana:3000/d/x»)",
        "«postgres://app:s3cret@db1:5432/shop» failed",
        "«jdbc:mysql://db.example.com/shop?user=a»",
        "at «www.example.shop», then",
        "«wiki.example.com/pages/outage» has it",
        "见«https://example.com/x»。然后",
    ],
    "HOST": [
        "from «192.0.2.17»:5432", "«10.20.0.0»/16", "主机«10.0.0.5»宕机", "MySQL «10.0.0.5» hung", "app@«10.0.0.5»",
        "[«2001:db8::17»]:3306", "«fe80::1»%eth0", "nic «02:42:ac:11:00:02»",
        "«orders.c9akciq32.eu-west-1.rds.example.com».", "on «db.internal»", "from «example.org»", "reads from db failed on «db.internal»", "«pg-main.shop.acme» fell",
        "«db-1.prod» fell", "«db.example.dev»", "«pg.default.svc.cluster.local»", "on «db-prod-03» we", "«ip-10-0-0-5»",
        "host=«zeus» port=5432", "psql -h «zeus» -U app", "mysql -u app -h«zeus»", "'app'@'«web01»'", "'app'@'«10.1.%»'",
        'connection to server at "«zeus»" failed', "«zeus»:5432", "on host «zeus7» it", "Host: «zeus7»", "ssh ana@«zeus»",
        "«db01» fell", "«pgprod02» fell", "slow --«db.example.com»", "«db_1.example.net»", "app@tcp(«zeus»:3307)/shop",
    ],
    "SECRET": [
        "password=«hunter2» user=app", "PGPASSWORD='«a b c»' psql", '{"api_key": "«abc»"}', '{\\"password\\":\\"«abc»\\"}',
        "**Password:** «hunter2»", "| Password | «hunter2» |", "DB_PASS=«hunter2»", "password = «p@ss.example.com»",
        "ALTER ROLE app PASSWORD '«it''s»'", "CREATE USER a IDENTIFIED WITH caching_sha2_password BY '«x»';",
        "mysql -uroot -p«hunter2» shop", "tool --password «hunter»", "the password was «Hunter2!».", "密码是«Abc123»然后",
        "we reset the password to “«open sesame»”", "SET password=«hunter»", "curl -u «ana:hunter2» -s",
        "Authorization: Bearer «abc.def»", "*:5432:shop:app:«hunter2»", "app:«hunter2»@tcp(localhost)/shop",
        "<password>«hunter2»</password>", "SET PASSWORD FOR 'a'@'%' = '«hunter»'",
        "sshpass -p «hunter» ssh -p 22 localhost", "sshpass -p'«a b»' scp", "redis-cli -n 2 -a «hunter» ping", "docker login -u a \\\n -p «hunter»",
        "sqlcmd -U sa -P «hunter»", "ldapsearch -x -w «hunter»", "echo «hunter» | sudo -S ls", "keytool -storepass «hunter»",
        "sqlplus -s scott/«tiger» ", "smbclient -U ana%«hunter»", "openssl rsa -passin pass:«hunter»", "htpasswd -bc file ana «hunter»",
        'db_key = "«hunter»"', f"«SG.{'a' * 22}.{'b' * 43}»", "«xoxb-12-34-abcDEF»", f"«glpat-{'a' * 20}»",
        f"key «AKIA{'A1' * 8}»", f"«ghp_{'a1' * 18}»", f"«sk-{'a1' * 12}»", f"«eyJ{'a' * 10}.{'b' * 10}.c»",
        f"«md5{'0a' * 16}»", f"«{'aB3/xY7q' * 5}»", "«-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----» ok",
    ],
    "PHONE": [
        "«+44 20 7946 0958».", "«+14155550132» rang", "on «(415) 555-0132»,", "«415.555.0132» or", "«020 7946 0958» is",
        "«06 12 34 56 78» et", "请打«13800138000»。", "phone: «4155550132»", "call Ana on «555-0132»", "«+91 98765 43210»",
    ],
    "CARD": ["«4111111111111111»,", "paid by «5500 0000 0000 0004».", "«3782-822463-10005»", "card «1234567812345678»", "CVV: «737»", "card ending in «4242»"],
    "ID": ["«DE89 3704 0044 0532 0130 00» paid", "«GB82WEST12345698765432»", "«BE68 5390 0754 7034» WAS", "SSN «536-22-1234».", "«11010519491231002X»"],
    "VALUE": [
        "SELECT * FROM users WHERE name = '«O''Neil»' LIMIT 5000", "select 1 from t where id = «48213» and n > 5", "UPDATE t SET a = $x$«Ana's»$x$;",
        "SELECT a\n  FROM t\nWHERE b LIKE '%«Li»%' and it's slow, it's so", "INSERT INTO t (a) VALUES (1, E'«Ana Li»')", 'INSERT INTO t VALUES (1, "«Ana Li»")',
        'DELETE FROM t WHERE "t"."a" = "u"."b" OR c = "«Ana»"', "UPDATE t SET a = '«O\\'Neil»'", "INSERT INTO t VALUES ('«cut sho»", "INSERT INTO t VALUES ('«two\nlines»')",
        "psql -c 'select 1 from t where a in (''«Ana»'')'", "Filter: ((name)::text ~~ '«Ana»%'::text)", "CALL pay('«Ana»')", "SELECT '«Ana»' AS n", "with nick IN ('«Ana»')",
        "failed for user '«ana»' twice", "UPDATE t SET n = 1 WHERE id=«77»", "name=«Ana» application_name=psql",
        "DETAIL:  Key (name, n)=(«Ana (Li), 7») already exists.", "Failing row contains («7, Ana, null»).", "parameters: $1 = '«Ana»'",
        "Duplicate entry '«O'Neil-7»' for key 'users.name'", 'invalid input syntax for type integer: "«Ana»"', 'COPY t, line 3: "«7,Ana»"',
        " 1: len 3; hex «416e61; asc Ana»;;", "==> Parameters: «Ana(String), 7(Long)»", "[parameters: («'Ana', 7»)]",
        '{"level": "error", "buyer": "«Ana Li»"}', 'msg="no luck" buyer="«Ana Li»"', "customer_id=«48213» took 3000 ms",
    ],
    "TICKET": ["(«OPS-7»)", "Done. «OPS-7» is", "«INC0012345»:", "«inc-2024-0042»", "ticket «48213» says", "see «#4711».", "工单«20240101»已", "ref=«DBA-1234»"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("kind", "text"), [(kind, text) for kind, texts in PRIVATE.items() for text in texts]
)
def test_what_is_private_is_masked_and_nothing_around_it(kind, text):
    before, rest = text.split("«")
    private, after = rest.split("»")
    assert mask(before + private + after) == f"{before}<{kind}_1>{after}"


@pytest.mark.parametrize(
    "text",
    [
        "SELECT o.id, o.net, users.org, public.users.info FROM orders o JOIN public.users ON users.id = o.user_id",
        "SELECT a.total-b.net, price-b.id FROM a JOIN b USING (id)",
        "orders.customer_id, users.email, users.name, shop.orders.id, jobs.app, the invoices.net column, order_lines.net",
        "SELECT a::date, 1::dec, @@global.max_connections, data #> '{a}' FROM t WHERE host = 7",
        "SELECT 1 FROM a JOIN b ON a.token = b.token WHERE token = $1 AND password = crypt(x, y) OR token = :token",
        "UPDATE STOCK SET QTY = QTY-1 WHERE DAY > CURRENT_DATE-30",
        "ERROR 1045 (28000): Access denied for user 'app'@'localhost' (using password: YES)",
        "SQLSTATE 40P01, MY-012574, ORA-00060, error #1205, #1062 - Duplicate entry, 'app'@'%'",
        "PostgreSQL 16.4, MySQL 8.0.36-28, mysql-8, version 10.2.0.4, Oracle 19.3.0.0, v1.2.3.4, 5.15.0.1.2, 300.1.2.3",
        "UTF-8, SHA-256, ISO-8601, SEV-1, TPC-H, UTC-5, CVE-2024-0985",
        "At 2024-03-01 12:30:45.123, LSN 0/16B3748, segment 000000010000000A000000FE, mysql-bin.000123",
        "postgresql.conf, postgresql.auto.conf, pg_hba.conf, run-backup.sh, my-app.error.log, java.io.IOException",
        "password_encryption = scram-sha-256; password authentication failed; the password expired; password reset 10:15:00; first pass: slow",
        "listen on 127.0.0.1 and 0.0.0.0, localhost:5432, app@appdb, df -h /data, the server: down",
        "/var/lib/postgresql/16/main/base/PG16/relation/16384 OrderLinesByCustomerAndWarehouse2024Index",
        "SET work_mem = '64MB'; ALTER SYSTEM SET log_statement = 'all'; SELECT 1 FROM pg_stat_activity WHERE state = 'idle in transaction' AND age > interval '5 min'",
        "We had to update the limit to 5000, as Ana's job didn't end; mysql -p shop; relation \"orders\" does not exist",
        "pid 1234567 read 1,200,000 rows, 4294967296 bytes, xid 2147483647 at 1709294445123, 01.03.2024, 2024-03-01 12:30:45 +0100, 100 200 300, cost=0.43..8123.45",
        "During the incident 500 connections were open. Incident 2024-03-01 was read-only.",
    ],
)
def test_sql_names_codes_and_versions_stay_readable(text):
    assert mask(text) == text


def test_the_sql_of_the_corpus_stays_as_it_is_outside_its_literals():
    workloads = [
        path.read_text() for top in ("samples", "incidents") for path in (ROOT / top).rglob("workload.sql")
    ]
    workloads = [re.sub(r"'[^']*'", "''", sql) for sql in workloads]
    assert workloads
    for sql in workloads:
        assert re.fullmatch(re.sub(r"<VALUE_\d+>", r"[0-9.]+", re.escape(mask(sql))), sql), mask(sql)


def test_a_value_keeps_its_placeholder_across_a_record_even_without_its_context():
    texts = [
        "Zeus7 fell, and sunshine leaked to a@example.com",
        "host=zeus7 password=sunshine b@example.com A@example.com",
    ]
    assert list(map(Masker(texts).mask, texts)) == [
        "<HOST_1> fell, and <SECRET_1> leaked to <EMAIL_1>",
        "host=<HOST_1> password=<SECRET_1> <EMAIL_2> <EMAIL_1>",
    ]


def test_a_name_from_a_statement_is_masked_in_prose_and_a_plain_word_is_not():
    text = "Ana Li is pending.\n\nUPDATE t SET state = 'pending' WHERE name = 'Ana Li'"
    assert mask(text) == "<VALUE_1> is pending.\n\nUPDATE t SET state = '<VALUE_2>' WHERE name = '<VALUE_1>'"


def test_what_a_url_held_is_masked_elsewhere():
    assert mask("mysql://app:hunter2@zeus7/shop: hunter2 on zeus7") == "<URL_1>: <SECRET_1> on <HOST_1>"


def test_a_common_word_is_masked_only_where_it_is_private():
    text = "host=primary password=postgres ticket 1205: postgres has no primary key, error 1205"
    assert (
        mask(text)
        == "host=<HOST_1> password=<SECRET_1> ticket <TICKET_1>: postgres has no primary key, error 1205"
    )
