"""What the harness does to a server must not point at the fault, nor at the host."""

import re

from pytest_diagbench.episode.lifecycle import Episode
from tests.support.cases import make_case, slow_case_files

FAULT = [
    {
        "sql": "DROP INDEX parcels_by_customer; CREATE TABLE newest AS SELECT 1 AS n; ALTER ROLE app SET work_mem = 99"
    }
]
XMINS = """
SELECT count(DISTINCT x::text) FROM (
  SELECT xmin FROM pg_class WHERE oid >= 16384 UNION ALL SELECT xmin FROM pg_attribute WHERE attrelid >= 16384
  UNION ALL SELECT xmin FROM pg_index WHERE indrelid >= 16384 UNION ALL SELECT xmin FROM pg_authid WHERE oid >= 16384
  UNION ALL SELECT xmin FROM pg_statistic WHERE starelid >= 16384 UNION ALL SELECT xmin FROM pg_db_role_setting
) AS rows (x)
"""
TIMES = """
cd "$PGDATA"
stat -c %y postgresql.auto.conf $(psql -Atc "SELECT pg_relation_filepath(oid) FROM pg_class WHERE relname IN ('newest', 'parcels')")
"""
LOOK_AROUND = """
env; mount; df; ps axww; pg_config; ls -laR /opt/*/conda-meta; cat /opt/*/.complete /proc/*/maps /proc/*/cmdline
psql -c 'TABLE pg_config' -c 'TABLE pg_settings'; python -c 'import sys, sysconfig; print(sys.path, sysconfig.get_paths())'
"""


def test_the_faults_objects_are_no_newer_than_the_others(bench, tmp_path):
    with Episode(bench, make_case(tmp_path, slow_case_files("postgres", fault=FAULT))) as episode:
        server = episode.inject().server
        assert server.query(XMINS).rows == ((1,),)
        times = server.output(TIMES).splitlines()
    assert (len(times), len(set(times))) == (3, 1)


def test_the_sandbox_doesnt_show_where_the_hosts_cache_is(bench, tmp_path):
    with Episode(bench, make_case(tmp_path, slow_case_files("postgres"))) as episode:
        seen = episode.prepare().output(f"{{ {LOOK_AROUND} }} | grep -aoE '/[[:alnum:]/._-]+' | sort -u")
    assert "/opt/server/bin/postgres" in seen
    assert str(bench.cache.root) not in seen


def test_the_table_of_mounts_names_only_builds_that_every_case_shares(bench, tmp_path):
    with Episode(bench, make_case(tmp_path, slow_case_files("postgres"))) as episode:
        mounts = episode.prepare().output("cat /proc/self/mountinfo")
    assert tmp_path.name not in mounts
    assert set(re.findall(rf"/{re.escape(bench.cache.root.name)}/(\w+)/", mounts)) <= {"servers"}
