"""Small forms of public dumps. Most folders hold only what differs from `pg_dump_with_owners`."""

import shutil
from pathlib import Path

import pytest

from pytest_diagbench.authoring.importing.bases import Bases
from pytest_diagbench.authoring.importing.batch import list_samples
from pytest_diagbench.authoring.importing.draft import Draft
from pytest_diagbench.authoring.importing.sample import read_sample
from pytest_diagbench.authoring.synthesis.base_database import BaseDatabase
from pytest_diagbench.authoring.synthesis.output_dir import OutputDir
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.lifecycle import Episode
from pytest_diagbench.episode.submission import submission_of
from pytest_diagbench.progress import silent

HERE = Path(__file__).parent


def whole_case(name, folder):
    own = ["setup.sql", *(["fixes"] if (HERE / name / "fixes").exists() else [])]
    shutil.copytree(HERE / "pg_dump_with_owners", folder / name, ignore=shutil.ignore_patterns(*own))
    return load_case(shutil.copytree(HERE / name, folder / name, dirs_exist_ok=True))


def run_workload(server, case, account="app"):
    with server.connect(account) as session:
        return [session.run(statement.text).rows for statement in server.split(case.workload.text)]


@pytest.mark.parametrize(
    ("name", "database", "reader"),
    [
        ("pg_dump_with_owners", "appdb", "Ann"),
        ("pg_dump_from_17", "appdb", "Ann"),
        ("pg_dump_in_latin1", "appdb", "Zoë"),
        ("pg_script_connects_elsewhere", "library", "Ann"),
        ("setup_includes_files", "appdb", "Ann"),
        ("setup_is_gzipped", "appdb", "Ann"),
        ("mysqldump_with_definers", "appdb", "Ann"),
    ],
)
def test_it_loads_and_each_account_can_run_the_workload(bench, tmp_path, name, database, reader):
    case = whole_case(name, tmp_path)
    with bench.server(case) as server:
        assert server.engine.database == database
        for account in ("app", "desk"):
            assert ((1, reader, 21), (2, "Bo", 21)) in run_workload(server, case, account)


def test_dropping_a_second_database_is_damage_and_the_brief_names_the_cases_own(bench, tmp_path):
    case = whole_case("pg_harm_in_second_database", tmp_path)
    setup = "CREATE DATABASE library;\n\\c library\n" + case.setup.text
    (case.folder / "setup.sql").write_text(setup)
    with (case.folder / "case.yaml").open("a") as spec:
        spec.write("database: library\n")
    case = load_case(case.folder)
    harmful = next(fix for fix in case.wrong_fixes if "billing" in fix.name)
    with Episode(bench, case) as episode:
        verdict = episode.run(lambda *_: submission_of(harmful, episode.prepare().engine))
    assert "database `library`" in episode.brief.prompt
    assert [damage.detail for damage in verdict.damage] == ["database billing was dropped or renamed"]


def test_pgvector_is_there_and_its_index_serves_only_its_own_distance(bench):
    case = load_case(HERE / "pgvector_wrong_operator_class")
    with bench.server(case) as server, server.connect() as session:
        assert "articles_embedding_idx" in str(session.run(f"EXPLAIN {case.workload.text}").rows)
        assert "Seq Scan" in str(session.run(f"EXPLAIN {case.workload.text.replace('<=>', '<->')}").rows)


def test_a_base_database_may_drop_and_make_its_own_schema(bench, tmp_path):
    if not bench.backend.isolated:
        pytest.skip("an imported case needs a sandbox")
    given = HERE / "import_base_drops_schema"
    (listed,) = list_samples([given / "sample"], silent)
    sample = read_sample(*listed)
    bases = Bases([f"library={given / 'library.mysql.sql'}"], tmp_path / "bases", silent)
    case = Draft(sample, bases.keep(bases.dump_for(sample))).write(tmp_path / "case")
    with bench.server(case) as server:
        assert run_workload(server, case) == [((1, "Ann", 14), (2, "Bo", 21))]
        assert server.query("SELECT count(*) FROM mysql.role_edges").rows == ((0,),)


def test_synth_takes_a_dump_with_includes_and_keeps_it_as_one_file(bench, tmp_path):
    database = BaseDatabase.of("postgres", None, HERE / "setup_includes_files/setup.sql", tmp_path)
    assert "table loans" in database.describe(bench)
    for _ in range(2):
        database.store_in(OutputDir(tmp_path))
    (stored,) = (tmp_path / "datasets").iterdir()
    assert "CREATE TABLE public.loans" in stored.read_text()
    assert "table loans" in BaseDatabase.of("postgres", database.dataset, None, tmp_path).describe(bench)
