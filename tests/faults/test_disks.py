"""Disks of a limited size, on every backend that can mount them."""

import csv
import shutil

import pytest

from pytest_diagbench.authoring.proof.check import check_cases
from pytest_diagbench.backends.process import ProcessBackend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.discovery import packaged
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.cases.schema import Filling
from pytest_diagbench.engines.connection import SqlError
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.episode.telemetry.capture import capture
from pytest_diagbench.errors import CaseError, Unsupported
from pytest_diagbench.faults.host import fill
from pytest_diagbench.faults.injection import injected
from pytest_diagbench.progress import silent
from tests.support.cases import blocked_case_files, make_case
from tests.support.episodes import broken

GROW = "INSERT INTO seats SELECT n, n FROM generate_series(4, 1000) AS n"


def with_disks(folder, **disks):
    return make_case(folder, blocked_case_files("postgres", disks=disks))


def test_a_full_disk_refuses_the_servers_writes_until_room_is_made(backend, templates, tmp_path):
    case = with_disks(tmp_path, data="64MiB", log="1MiB")
    if backend.name == "process":
        with pytest.raises(Unsupported, match="use the backend local or docker"), templates.server(case):
            pass
        return
    with templates.server(case) as server, server.connect("app") as session:
        sizes = server.output('df -Pm "$DB_ROOT"/{data,log} | tail -n 2').splitlines()
        assert [line.split()[1] for line in sizes] == ["64", "1"]
        fill(server, Filling(file="data/exports/all.csv", line="1,'two'"))
        assert server.output('head -n 2 "$PGDATA/exports/all.csv"') == "1,'two'\n" * 2
        with pytest.raises(SqlError, match=r"53100.*No space left"):
            session.run(GROW)
        server.require('mv "$PGDATA/exports" ~', "make room for")
        assert session.run(GROW).status == "INSERT 0 997"
        with pytest.raises(CaseError, match=r"data/base didn't fill its disk: .*Is a directory"):
            fill(server, Filling(file="data/base"))


@pytest.fixture
def mounting(bench):
    if not bench.backend.isolated:
        pytest.skip(f"the {bench.backend.name} backend mounts no disks")
    return bench


def test_a_disk_too_small_for_the_data_is_the_cases_error(mounting, tmp_path):
    expected = pytest.raises(CaseError, match=r"(?s)case.yaml: disks: .*No space left")
    with expected, mounting.server(with_disks(tmp_path, data="2MiB")):
        pass


def test_the_stalled_archive_brings_the_server_down_with_no_room_left_for_a_login(mounting, tmp_path):
    spec = shutil.copytree(packaged("samples") / "postgres/stalled_archive_fills_disk", tmp_path / "case")
    spec, loop = spec / "case.yaml", "      while pg_ctl status"
    no_room = (
        '      rm "$PGDATA"/{global,base/*}/pg_internal.init; cat /dev/zero > "$PGDATA/filler"\n'
        '      truncate --size=-64K "$PGDATA/filler"\n'
        "      psql -c '' 2>&1 | grep 'could not write init file' || exit 1\n"
    )
    assert loop in spec.read_text()
    spec.write_text(spec.read_text().replace(loop, no_room + loop))
    case = load_case(spec.parent)
    with mounting.server(case) as server, injected(server, case):
        assert server.pid() is None
        assert server.shell("start-server").status != 0


def test_the_metrics_show_each_disk(mounting, tmp_path):
    files = blocked_case_files("postgres", disks={"tmp": "2MiB"})
    files["case.yaml"]["fault"].insert(0, {"fill": {"file": "tmp/spool"}})
    with broken(mounting, make_case(tmp_path, files)) as fault:
        sample = next(csv.DictReader(capture(fault, "full")["metrics.csv"].splitlines()))
    assert (sample["tmp_disk_used_mb"], sample["tmp_disk_free_mb"]) == ("2", "0")
    assert int(sample["disk_free_mb"]) > 0


def test_a_case_that_the_backend_cannot_run_is_not_proven(tmp_path):
    bench = Bench(ProcessBackend(Cache.default(), silent), Cache.default())
    (proof,) = check_cases(bench, [with_disks(tmp_path, data="64MiB").folder], 1)
    assert [(finding.claim, finding.holds) for finding in proof.findings] == [
        ("this backend can run it", False)
    ]
