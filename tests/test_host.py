import psutil
import pytest

from pytest_diagbench import host
from tests.support.cases import write_files

MB = 1 << 20


@pytest.mark.parametrize(
    "files",
    [
        {
            "own": "0::/jobs/ours\n",
            "groups/jobs/ours/memory.max": "max\n",
            "groups/jobs/ours/memory.stat": "active_file 0\n",
            "groups/jobs/memory.max": f"{90 * MB}\n",
            "groups/jobs/memory.current": f"{80 * MB}\n",
            "groups/jobs/memory.stat": f"shmem {9 * MB}\nactive_file {MB}\ninactive_file {4 * MB}\n",
        },
        {
            "own": "5:cpu,cpuacct:/docker/1\n4:memory:/docker/1\n0::/\n",
            "groups/memory/memory.limit_in_bytes": f"{90 * MB}\n",
            "groups/memory/memory.usage_in_bytes": f"{80 * MB}\n",
            "groups/memory/memory.stat": f"inactive_file 0\ntotal_inactive_file {5 * MB}\n",
        },
    ],
    ids=["version 2", "version 1"],
)
def test_a_containers_limit_counts_and_its_page_cache_does_not(tmp_path, monkeypatch, files):
    write_files(tmp_path, files)
    monkeypatch.setattr(host, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(host, "_GROUPS", tmp_path / "groups")
    assert host.available_memory() == 15 * MB
    assert host.episodes_that_fit(8) == 1


def test_without_cgroups_it_is_the_hosts(tmp_path, monkeypatch):
    monkeypatch.setattr(host, "_OWN_GROUPS", tmp_path / "none")
    assert 15 * MB < host.available_memory() <= psutil.virtual_memory().total
