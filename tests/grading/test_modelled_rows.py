import pytest

from pytest_diagbench.cases.schema import ADMIN
from pytest_diagbench.grading.modelled_rows import RowModels
from tests.support.cases import ENGINES, blocked_case_files, make_case

SHARED = """
CREATE TABLE people (id int PRIMARY KEY, email varchar(30) NOT NULL UNIQUE CHECK (email LIKE '%@%'), boss int,
                     FOREIGN KEY (boss) REFERENCES people (id));
CREATE TABLE passports (person int PRIMARY KEY, FOREIGN KEY (person) REFERENCES people (id));
CREATE TABLE visits (person int, seat int, day date, PRIMARY KEY (person, seat), FOREIGN KEY (person) REFERENCES people (id),
                     FOREIGN KEY (seat) REFERENCES seats (id));
CREATE TABLE nothing_yet (code char(3) PRIMARY KEY, person int NOT NULL, FOREIGN KEY (person) REFERENCES people (id));
INSERT INTO people VALUES (1, 'a@b.example', NULL), (2, 'c@d.example', 1);
INSERT INTO passports VALUES (1), (2);
INSERT INTO visits VALUES (1, 1, '2024-02-29');
"""
ODD = {
    "postgres": r"""
        CREATE TYPE mood AS ENUM ('low', 'it''s fine');
        CREATE TABLE "Odd ône" (
          "the id" int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, token uuid UNIQUE, "sa""y" text, raw bytea, doc json,
          tags int[], m mood, at timestamptz, span interval, place point, n numeric(5, 2), f real, yes boolean,
          twice numeric GENERATED ALWAYS AS (n * 2) STORED);
        CREATE UNIQUE INDEX ON "Odd ône" (lower("sa""y"));
        INSERT INTO "Odd ône" VALUES (DEFAULT, '12345678-aaaa-4bbb-8ccc-123456789012', 'a\b''c', '\x00ff', '{"a": "\\"}',
          '{1,NULL}', 'it''s fine', '2024-01-01 10:00+02', '1 day', '(1,2)', 1.5, 0.1, true);
    """,
    "mysql": r"""
        CREATE TABLE `Odd ône` (
          `the id` int unsigned AUTO_INCREMENT PRIMARY KEY, token binary(4) UNIQUE, `sa``y` varchar(20), raw blob, doc json,
          tags set('a', 'b'), m enum('low', 'it''s fine'), at timestamp(3), bits bit(3), place point, n decimal(5, 2), f float,
          yes boolean, twice decimal(6, 2) AS (n * 2), UNIQUE ((lower(`sa``y`))));
        INSERT INTO `Odd ône` VALUES (DEFAULT, x'00ff1027', 'a\\b''c', x'00ff', '{"a": "\\\\"}', 'a,b', 'it''s fine',
          '2024-01-01 10:00:00.5', b'101', point(1, 2), 1.5, 0.1, true, DEFAULT);
    """,
}


@pytest.mark.parametrize("engine", ENGINES)
def test_new_rows_go_in_and_tie_with_their_model_in_all_but_keys(bench, tmp_path, engine):
    files = blocked_case_files(engine)
    files["setup.sql"] += SHARED + ODD[engine]
    with bench.server(make_case(tmp_path, files)) as server, server.session(ADMIN) as session:
        models = RowModels(server.engine, server.query)
        assert set(models.tables) == {one.sql for one in server.engine.catalog.relations(server.query)}
        for sql, table in models.tables.items():
            model = models[sql]
            keyed = {name for key in table.keys for name in key.columns}
            for new in [model.like(model.samples[0]) for _ in range(4)]:
                for statement in new.statements:
                    session.run(statement)
                [stored] = model.read(model.where_sql({name: new.values[name] for name in table.identity}))
                assert {name for name in stored if stored[name] != model.samples[0][name]} <= keyed
        odd = next(models[sql] for sql in models.tables if "Odd" in sql)
        for new in odd.variants(odd.samples[0]):
            session.run(new.sql)
        assert {row[odd.table.writable[6].sql] for row in odd.read()} == {"low", "it's fine", None}
