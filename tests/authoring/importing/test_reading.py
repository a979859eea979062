"""All that is settled before a server starts."""

import gzip
import io
import json
import tarfile
import zipfile

import pytest

from pytest_diagbench.authoring.importing import sources
from pytest_diagbench.authoring.importing.bases import Bases
from pytest_diagbench.authoring.importing.batch import list_samples
from pytest_diagbench.authoring.importing.dumps import sql_of
from pytest_diagbench.authoring.importing.output_dir import open_import_dir
from pytest_diagbench.authoring.importing.sample import read_sample
from pytest_diagbench.authoring.importing.sources import read_source
from pytest_diagbench.errors import CaseError, UsageError
from pytest_diagbench.progress import silent
from tests.support.cases import blocked_case_files, write_files
from tests.support.samples import POSTGRES_DUMP, sample_files, write_bases


def only_sample(source, notify=silent):
    (listed,) = list_samples([source], notify)
    return read_sample(*listed)


def write_zip(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


def write_tar(path, members):
    with tarfile.open(path, "w:gz") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return path


def under(prefix, files):
    return {prefix + name: text for name, text in files.items()}


@pytest.mark.parametrize(
    ("write", "prefix"),
    [
        (write_zip, "Eval/7/"),
        (write_zip, "Eval\\7\\"),
        (write_zip, ""),
        (write_tar, "./Eval/7/"),
        (write_tar, ""),
    ],
)
def test_an_archive_under_the_packaged_names_holds_the_same_sample(tmp_path, write, prefix):
    plain = only_sample(write_files(tmp_path / "7", sample_files()))
    packed = only_sample(write(tmp_path / "7.archive", under(prefix, sample_files(packaged=True))))
    assert (packed.digest, packed.found.name) == (plain.digest, "7")
    assert (plain.engine, plain.database, plain.schema) == ("postgres", "depot_1", "diagnosis")


@pytest.mark.parametrize("write", [write_zip, write_tar])
def test_a_path_out_of_an_archive_is_refused_and_nothing_is_written(tmp_path, write):
    (tmp_path / "in").mkdir()
    members = under("../up/", sample_files()) | under(f"{tmp_path}/root/", sample_files())
    archive = write(tmp_path / "in" / "samples", members)
    listed = list_samples([archive], silent)
    assert len(listed) == 2
    for one in listed:
        with pytest.raises(CaseError, match="leads out of the archive"):
            read_sample(*one)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [archive]


def test_a_link_to_another_file_of_the_users_is_not_read(tmp_path):
    folder = write_files(tmp_path / "7", sample_files() | {"user_phenomenon_description.txt": None})
    (folder / "user_phenomenon_description.txt").symlink_to(
        write_files(tmp_path, {"notes": "mine"}) / "notes"
    )
    with tarfile.open(tmp_path / "7.tar", "w") as archive:
        archive.add(folder, "7")
    for source in (folder, tmp_path / "7.tar"):
        with pytest.raises(CaseError, match=r"description\.txt: it is a link"):
            only_sample(source)


def test_a_files_name_may_be_in_capitals(tmp_path):
    files = sample_files() | {"data_modification.sql": None, "Data_Modification.SQL": "DROP TABLE bins;"}
    assert only_sample(write_files(tmp_path, files)).modification.text == "DROP TABLE bins;"


def test_sizes_are_bounded(tmp_path, monkeypatch):
    archive = write_zip(tmp_path / "7.zip", sample_files(modification=" " * 5000))
    monkeypatch.setattr(sources, "LARGEST_FILE", 4000)
    with pytest.raises(CaseError, match=r"data_modification\.sql: it is larger than"):
        only_sample(archive)
    monkeypatch.setattr(sources, "LARGEST_SOURCE", 100)
    with pytest.raises(UsageError, match="import it in parts"):
        only_sample(archive)


def test_a_source_that_holds_no_sample_is_refused(tmp_path):
    whole = write_zip(tmp_path / "cut.zip", sample_files())
    whole.write_bytes(whole.read_bytes()[:500])
    expected = {
        whole: "nor a whole zip or tar",
        tmp_path / "absent": "No such file",
        tmp_path: "holds no DiagDBench",
    }
    for source, words in expected.items():
        with pytest.raises(UsageError, match=words):
            list_samples([source], silent)


def test_drafts_inside_a_sample_and_cases_beside_it_are_no_samples(tmp_path):
    write_files(tmp_path / "7", sample_files() | under("turn_1/", sample_files()))
    write_files(tmp_path / "out" / "old", blocked_case_files("mysql") | {"anomaly_inject.sh": ":"})
    assert only_sample(tmp_path).found.name == "7"


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        ({"anomaly_inject.sh": 'exec "$(dirname "$0")/.inject_entry"'}, r"7/anomaly_inject.sh: the injector is encrypted.*\.inject_entry"),
        ({"anomaly_inject.sh": "\x7fELF\0"}, "the injector is encrypted"),
        ({"anomaly_inject.sh": ":\n# EVALUATION READY PATTERN: ("}, r"inject.sh:2: the ready pattern is no regular"),
        ({"verified_workload.sql": None}, "verified_workload.sql or anomaly_verified_workload.sql is missing"),
        ({"user_phenomenon_description.txt": " \n"}, "description.txt: this file is empty"),
        ({"anomaly_description.json": "{}"}, "there is no Description"),
        ({"config.json": '{\n"dbms": }'}, "config.json:2: this is not valid JSON"),
        ({"config.json": "[]"}, "expected a JSON object"),
        ({"config.json": None}, "dbms is missing"),
        ({"config.json": '{"dbms": "TiDB"}'}, "only PostgreSQL and MySQL"),
        ({"config.json": '{"dbms": "MySQL", "database_name": "a; b"}'}, "database_name must be"),
        ({"config.json": '{"dbms": "MySQL", "database_name": "sys"}'}, "a server's own"),
    ],
)  # fmt: skip
def test_a_bad_sample_is_refused_by_its_file(tmp_path, changed, expected):
    with pytest.raises(CaseError, match=expected):
        only_sample(write_files(tmp_path / "7", sample_files() | changed))


@pytest.mark.parametrize(("key", "folder"), [({"anomaly_id": 7}, "7_shop"), ({"sample_id": "7"}, "7")])
def test_the_index_stands_in_for_missing_files_and_its_bad_entries_are_reported(tmp_path, key, folder):
    entry = key | {"dbms": "MySQL 8.4", "database_name": "shop", "anomaly_description": "From the index."}
    write_files(tmp_path, {"key_information.json": json.dumps(["junk", entry, {"anomaly_id": 8}])})
    write_files(tmp_path / folder, sample_files() | {"config.json": None, "anomaly_description.json": None})
    notices = []
    sample = only_sample(tmp_path, notices.append)
    assert (sample.engine, sample.database, sample.description) == ("mysql", "shop", "From the index.")
    assert "entry 1 has no anomaly_id" in notices[0]
    assert "1 of the samples that it lists have no folder" in notices[1]


def test_a_broken_index_is_passed_over(tmp_path):
    write_files(tmp_path, {"key_information.json": "[{"} | under("7/", sample_files()))
    notices = []
    assert only_sample(tmp_path, notices.append).engine == "postgres"
    assert "key_information.json:1: this is not valid JSON" in notices[0]


def test_a_base_goes_by_its_name_and_engine(tmp_path):
    given = write_bases(tmp_path / "given")
    postgres, mysql = (only_sample(write_files(tmp_path / e, sample_files(e))) for e in ("postgres", "mysql"))
    dump = given / "postgresql_instances" / "depot_1.dump"
    other = write_files(tmp_path, {"other.sql": POSTGRES_DUMP}) / "other.sql"

    def chosen(sample, *arguments):
        return Bases(list(map(str, arguments)), tmp_path / "bases", silent).dump_for(sample).path

    assert (chosen(postgres, given, dump), chosen(mysql, given).name) == (dump, "depot_1.load")
    assert chosen(postgres, f"depot_1={other}") == other
    for sample, path in [(mysql, dump), (postgres, other)]:
        with pytest.raises(CaseError, match=f"base database depot_1 for {sample.engine} is missing"):
            chosen(sample, path)
    with pytest.raises(CaseError, match="could each be its base"):
        chosen(postgres, given, f"depot_1={other}")
    with pytest.raises(UsageError, match="there is no"):
        chosen(postgres, tmp_path / "absent.dump")


def kept(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    bases = Bases([str(tmp_path / name)], tmp_path / "bases", silent)
    return bases.keep(bases.dump_for(only_sample(write_files(tmp_path / "7", sample_files()))))


def test_a_dump_is_kept_as_it_is_and_one_with_includes_as_one_file(tmp_path):
    packed = gzip.compress(b"ALTER TABLE t OWNER TO x;\n")
    stored = kept(tmp_path, "depot_1.sql.gz", packed).stored
    assert (stored.suffixes, stored.read_bytes()) == ([".sql", ".gz"], packed)
    write_files(tmp_path, {"part.sql": "\nSELECT 2;"})
    base = kept(tmp_path, "depot_1.sql", b"\\ir part.sql\n")
    assert list(base.hashes) == ["depot_1.sql", "part.sql"]
    assert b"SELECT 2;" in base.stored.read_bytes()


def test_windows_line_endings_stay_out_of_a_dump_s_values_and_its_own_carriage_returns_stay_in(tmp_path):
    def sql(rows):
        files = {"manifest.tsv": "table\tfile\nbins\tbins.tsv\n", "schema.sql": "", "bins.tsv": rows}
        return b"".join(sql_of(write_files(tmp_path, files)))

    assert sql("\ufeff1\ta\r\n2\t\\N\r\n3\tb\\\r\nc") == sql("1\ta\n2\t\\N\n3\tb\\\nc")
    assert b"('1','a\r'),('2','b')" in sql("1\ta\r\n2\tb\n")


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("depot_1.dump", b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("depot_1.sql", b"\\i /etc/passwd", "only files in its own folder"),
        ("depot_1.sql.gz", gzip.compress(b"SELECT 1;")[:-9], "damaged or cut short"),
    ],
    ids=["pointer", "outside", "cut"],
)
def test_a_dump_that_is_not_sql_is_refused_and_not_kept(tmp_path, name, data, expected):
    with pytest.raises(CaseError, match=expected):
        kept(tmp_path, name, data)
    assert list(tmp_path.glob("bases/*")) == []


def test_a_git_lfs_pointer_in_place_of_an_archive_says_how_to_get_the_archive(tmp_path):
    write_files(tmp_path, {"samples.zip": "version https://git-lfs.github.com/spec/v1\noid sha256:0\n"})
    with pytest.raises(UsageError, match=r"samples\.zip: .*run `git lfs pull`"):
        read_source(tmp_path / "samples.zip")


def test_a_manifest_cannot_name_a_file_outside_its_folder(tmp_path):
    given = write_bases(tmp_path / "given")
    write_files(given, {"mysql_instances/depot_1.load/manifest.tsv": "table\tfile\nbins\t../../notes\n"})
    bases = Bases([str(given)], tmp_path / "bases", silent)
    with pytest.raises(CaseError, match=r"manifest\.tsv:2: expected a table"):
        bases.keep(bases.dump_for(only_sample(write_files(tmp_path / "7", sample_files("mysql")))))


def test_a_folder_takes_one_import_at_a_time_and_none_inside_a_case(tmp_path):
    with (
        open_import_dir(tmp_path),
        pytest.raises(UsageError, match="another import"),
        open_import_dir(tmp_path),
    ):
        pass
    case = write_files(tmp_path / "one", blocked_case_files("mysql"))
    with pytest.raises(UsageError, match="inside the case one"), open_import_dir(case / "more"):
        pass
