import subprocess
import sys

import psutil
import pytest

from pytest_diagbench.backends.install import install
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.engines import get_engine
from pytest_diagbench.errors import HarnessError
from pytest_diagbench.progress import silent


def test_a_package_that_cannot_be_had_is_named_and_not_left_half_installed(tmp_path):
    for _ in range(2):
        with pytest.raises(HarnessError, match=r"could not install postgresql ==0\.0\.1"):
            install(Cache(tmp_path), "postgres", ["postgresql ==0.0.1"], silent)


@pytest.mark.heavy
def test_the_solver_is_not_loaded_into_the_process_that_installs(tmp_path):
    code = """
import sys
from pathlib import Path
from pytest_diagbench.backends.install import install
from pytest_diagbench.cache.store import Cache
prefix = install(Cache(Path(sys.argv[1])), "xz", ["xz-tools"], print)
print((prefix / "bin" / "xz").exists(), "rattler" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True).splitlines()
    assert printed[-2].startswith("downloaded ")
    assert printed[-1] == "True False"


@pytest.mark.heavy
def test_a_download_that_is_killed_says_so(tmp_path):
    def kill_it(notice):
        if notice.startswith("downloaded"):
            for child in psutil.Process().children():
                if child.status() != psutil.STATUS_ZOMBIE and child.cmdline()[-1].endswith("download.py"):
                    child.kill()

    with pytest.raises(HarnessError, match="the download ended with status -9"):
        install(Cache(tmp_path), "postgres", get_engine("postgres").packages, kill_it)
    assert not list(tmp_path.glob("servers/*/.complete"))
