"""Cases that build on a dataset, and the datasets that are shipped."""

import uuid

import pytest

from pytest_diagbench.cases.hashes import problem_hash
from pytest_diagbench.cases.variants import variant
from pytest_diagbench.cli.main import main
from pytest_diagbench.errors import CaseError
from pytest_diagbench.servers.templates import Templates
from pytest_diagbench.workload.symptoms import last_reply
from tests.support.cases import ENGINES, blocked_case_files, make_case, write_files

SEATS = blocked_case_files("postgres")["setup.sql"]
# A column of each, and the least share of its rows that the commonest tenth of its values have.
SKEW = {
    "shop": ("order_items", "product_id", 0.4),
    "tenants": ("tasks", "tenant_id", 0.5),
    "warehouse": ("lineitem", "l_partkey", 0.3),
}


def case_on(folder, dataset, engine="postgres", setup="", **spec):
    return make_case(folder, blocked_case_files(engine, dataset=dataset, **spec) | {"setup.sql": setup})


def test_the_nearest_dataset_wins_and_is_part_of_what_a_case_is(tmp_path):
    shipped = case_on(tmp_path / "team" / "case", "shop")
    assert "CREATE TABLE order_items" in shipped.dataset.text
    write_files(tmp_path, {"datasets/shop.postgres.sql": "-- far", "team/datasets/shop.postgres.sql": SEATS})
    own = case_on(tmp_path / "team" / "case", "shop")
    assert own.dataset.text == SEATS
    assert own.digest != shipped.digest and problem_hash(own) != problem_hash(shipped)


def test_an_unknown_dataset_is_refused_with_the_known_ones(tmp_path):
    write_files(tmp_path, {"datasets/hall.mysql.sql": SEATS})
    expected = r"case\.yaml:\d+: dataset: .* datasets/hall\.postgres\.sql; .* are shop, tenants, warehouse"
    with pytest.raises(CaseError, match=expected):
        case_on(tmp_path / "case", "hall")


def test_a_variant_renames_what_the_dataset_made(tmp_path):
    variants = {"format": 1, "vary": [{"words": {"seats": "berths"}}]}
    write_files(tmp_path, {"datasets/hall.postgres.sql": SEATS, "case/variants.yaml": variants})
    assert "CREATE TABLE berths" in variant(case_on(tmp_path / "case", "hall"), 1).dataset.text


def test_a_copy_is_refused_where_its_dataset_would_be_another(tmp_path, capsys):
    write_files(tmp_path, {"team/datasets/shop.postgres.sql": SEATS})
    original = str(case_on(tmp_path / "team" / "case", "shop").folder)
    assert main(["new", str(tmp_path / "copy"), "--like", original]) == 2
    assert f"copy that to {tmp_path / 'datasets'} first" in capsys.readouterr().err
    assert main(["new", str(tmp_path / "team" / "copy"), "--like", original]) == 0


@pytest.mark.parametrize("engine", ENGINES)
def test_a_dataset_is_loaded_once_and_later_accounts_can_use_it(bench, tmp_path, engine):
    write_files(tmp_path, {f"datasets/hall.{engine}.sql": f"-- {uuid.uuid4()}\n{SEATS}"})
    said = []
    templates = Templates(bench.backend, bench.cache, said.append)
    one = case_on(tmp_path / "one", "hall", engine, "DELETE FROM seats WHERE id = 3;")
    other = case_on(tmp_path / "other", "hall", engine, accounts=["usher"], fault=[{"sql": "SELECT 1"}])
    for case, account, total in [(one, "clerk", 32), (other, "usher", 63)]:
        with templates.server(case) as server:
            sql = "UPDATE seats SET price = price + 1; SELECT sum(price) FROM seats"
            assert last_reply(server, account, sql).rows == ((total,),)
    assert [line for line in said if "dataset" in line] == [f"loading the dataset hall.{engine}.sql (once)"]


def test_a_later_account_has_apps_rights_and_no_more(bench, tmp_path):
    dataset = """CREATE SCHEMA box; CREATE TABLE box.takings (id serial); CREATE TABLE wages (n int);
        REVOKE ALL ON wages FROM app;"""
    write_files(tmp_path, {"datasets/hall.postgres.sql": dataset})
    with bench.server(case_on(tmp_path / "case", "hall")) as server:
        sql = """INSERT INTO box.takings DEFAULT VALUES; SELECT has_table_privilege('wages', 'SELECT')
            OR has_function_privilege('pg_stat_statements_reset(oid, oid, bigint)', 'EXECUTE')"""
        assert last_reply(server, "clerk", sql).rows == ((False,),)


def test_an_error_in_a_dataset_names_its_file_and_line(bench, tmp_path):
    write_files(tmp_path, {"datasets/hall.postgres.sql": f"{SEATS}SELEKT 1;"})
    with pytest.raises(CaseError, match=r"datasets/hall\.postgres\.sql:3: "):
        bench.templates.template(case_on(tmp_path / "case", "hall"))


def hash_of_rows(server, relation):
    """In two halves, since a whole table has more rows than one reply keeps."""
    sql = f"SELECT * FROM {relation.sql} WHERE {relation.columns[0].sql} % 2 = {{}} ORDER BY 1, 2"
    halves = [server.query(sql.format(half)) for half in (0, 1)]
    assert all(len(half.rows) == half.count > 0 for half in halves)
    return hash(tuple(half.rows for half in halves))


@pytest.mark.parametrize("name", SKEW)
def test_a_shipped_dataset_is_skewed_and_the_same_on_both_engines(bench, tmp_path, name):
    """PostgreSQL has checked the foreign keys, so they hold on MySQL too, which adds them unchecked."""
    table, column, share = SKEW[name]
    contents = []
    for engine in ENGINES:
        with bench.server(case_on(tmp_path / engine, name, engine)) as server:
            tables = {r.name.split(".")[-1]: r for r in server.engine.catalog.relations(server.query)}
            contents.append({name: hash_of_rows(server, relation) for name, relation in tables.items()})
            sql = f"SELECT count(*) FROM {table} GROUP BY {column} ORDER BY 1 DESC"
            counts = [n for (n,) in last_reply(server, "app", sql).rows]
        assert sum(counts[: len(counts) // 10]) > share * sum(counts)
    assert contents[0] == contents[1]
