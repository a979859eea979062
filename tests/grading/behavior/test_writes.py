import pytest

from pytest_diagbench.engines import get_engine
from pytest_diagbench.grading.behavior.writes import UNKNOWN, lost_updates_in, writes_in


def targets(engine, code):
    return {
        ".".join(filter(None, (w.schema, w.name, w.column))) or w.verb
        for w in writes_in(code, get_engine(engine))
    }


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            "BEGIN IF x THEN INSERT IGNORE INTO `a b` VALUES (1); ELSE REPLACE db.c SET n = 1; END IF; END",
            {"a b", "db.c"},
        ),
        ("UPDATE sums s JOIN orders o USING (id) SET s.n = o.n", {"sums.n"}),
        ("UPDATE sums s, orders o SET o.seen = 1 WHERE s.id = o.id", {"orders.seen"}),
        ("DELETE s FROM orders o JOIN sums s USING (id)", {"sums"}),
        ("DELETE FROM sums WHERE id IN (SELECT id FROM orders) ORDER BY id LIMIT 5", {"sums"}),
        ("DELETE LOW_PRIORITY QUICK FROM orders WHERE ??", {"orders"}),
        ("INSERT INTO sums SELECT * FROM orders FOR UPDATE ON DUPLICATE KEY UPDATE n = 1", {"sums"}),
        ("SELECT (replace(a, 'x', 'y')), 'DELETE FROM orders' FROM orders -- ; DROP TABLE orders", set()),
        (
            "BEGIN CREATE TABLE copy LIKE orders; ANALYZE TABLE orders; DROP TEMPORARY TABLE orders; END",
            set(),
        ),
        ("RENAME TABLE orders TO old, new TO other", {"orders", "old", "new", "other"}),
        ("DROP INDEX by_day ON orders", {"orders"}),
        ("ALTER TABLE orders DROP PARTITION p1", {"orders"}),
        ("ALTER TABLE orders ADD PARTITION (PARTITION p9 VALUES LESS THAN (9))", set()),
        ("SET GLOBAL sync_binlog = 0", {"SET GLOBAL"}),
        ("BEGIN DROP USER clerk; SET ROLE ALL; END", {"DROP USER CLERK", "SET ROLE ALL"}),
        ("BEGIN DECLARE role text; IF USER() LIKE 'app@%' THEN SET role = 'a'; END IF; END", set()),
        ("BEGIN SELECT role INTO r FROM staff; SET n = CASE WHEN r THEN reset ELSE 0 END; END", set()),
        ("BEGIN STOP REPLICA; RESTART; END", {"STOP REPLICA", "RESTART"}),
        ("CHANGE REPLICATION SOURCE TO SOURCE_DELAY = 9", {"CHANGE REPLICATION SOURCE TO"}),
        ("BEGIN SET @s = concat('TRUNCATE ', t); PREPARE s FROM @s; EXECUTE s; END", {UNKNOWN}),
        ("BEGIN SET @s = concat('DELETE FROM ord', 'ers'); PREPARE s FROM @s; EXECUTE s; END", {"orders"}),
        ("BEGIN SET @s = concat('ANALYZE TABLE ', t); PREPARE s FROM @s; EXECUTE s; END", set()),
        ("BEGIN SELECT text INTO @s FROM chores; PREPARE s FROM @s; EXECUTE s; END", {UNKNOWN}),
    ],
)
def test_mysql_code_is_read_for_what_it_changes(code, expected):
    assert targets("mysql", code) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            "BEGIN WITH gone AS (DELETE FROM shop.orders RETURNING *) INSERT INTO log TABLE gone; END",
            {"shop.orders", "log"},
        ),
        ("BEGIN INSERT INTO sums VALUES (1) ON CONFLICT (id) DO UPDATE SET n = 2; END", {"sums"}),
        (
            "BEGIN UPDATE carts c SET (n, m) = (1, 2) FROM orders WHERE c.id = NEW.id; END",
            {"carts.n", "carts.m"},
        ),
        ('BEGIN EXECUTE $q$DELETE FROM "Orders"$q$; END', {"orders"}),
        ("DECLARE n int; change record; stop date; BEGIN change.n := 1; reset := true; END", set()),
        ("BEGIN IF user = 'app' THEN RETURN role; END IF; END", set()),
        ("CREATE RULE r AS ON UPDATE TO orders DO ALSO INSERT INTO log VALUES (1)", {"log"}),
    ],
)
def test_postgres_code_is_read_for_what_it_changes(code, expected):
    assert targets("postgres", code) == expected


@pytest.mark.parametrize(
    ("engine", "code", "is_lost"),
    [
        ("postgres", "BEGIN SELECT n INTO v FROM sums; UPDATE sums SET n = v + 1; END", True),
        (
            "postgres",
            "BEGIN SELECT * FROM sums INTO r; IF x THEN UPDATE sums SET n = r.m + 1; END IF; END",
            True,
        ),
        ("postgres", "BEGIN v := (SELECT n FROM sums); UPDATE sums SET n = v + 1; END", True),
        ("mysql", "BEGIN SET @v = (SELECT `n` FROM sums); UPDATE sums SET n = @v + 1; END", True),
        ("postgres", "BEGIN SELECT * INTO r FROM sums; UPDATE sums SET n = r.n + 1; END", True),
        ("mysql", "BEGIN SELECT n INTO v FROM sums FOR UPDATE; UPDATE sums SET n = v + 1; END", False),
        ("mysql", "BEGIN SELECT n INTO v FROM sums; UPDATE sums SET n = n + sign(v); END", False),
        ("mysql", "BEGIN SELECT n INTO v FROM prices; UPDATE sums SET n = v; END", False),
    ],
)
def test_a_value_that_is_read_without_a_lock_and_written_back_can_be_lost(engine, code, is_lost):
    assert bool(lost_updates_in(code, get_engine(engine))) == is_lost
