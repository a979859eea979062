"""The harness's peak memory while it loads a dump, at a tenth of a gigabyte and at a whole one."""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.speed.common import SPREAD, Figure
from benchmarks.speed.memory import write_case
from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.cases.hashes import problem_hash
from pytest_diagbench.cases.loading import load_case
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.progress import silent

_VALUE = "0123456789" * 10_000
# The server compresses each value or keeps its start, so that the benchmark needs little room.
_DUMPS = {
    "postgres": (
        "CREATE TABLE wide (n int, words text);\nCOPY wide FROM stdin;\n",
        "{n}\t{value}\n",
        "\\.\n",
    ),
    "mysql": (
        "CREATE TABLE wide (n int, words text);\n",
        "INSERT INTO `wide` VALUES ({n},left('{value}',100));\n",
        "",
    ),
}


def _load(backend: str, folder: Path) -> tuple[float, float]:
    """Return the peak megabytes and the seconds of a process that hashes the case and builds its template."""
    cache, started = Cache.default(), time.monotonic()
    case = load_case(folder)
    assert case.digest != problem_hash(case)
    Bench(choose_backend(backend, cache, silent, trusted=True), cache).templates.template(case).unlink()
    # Not getrusage, whose peak is inherited from the parent.
    kilobytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return int(kilobytes) * 1024 / 1e6, time.monotonic() - started


def measure(bench: Bench) -> Iterator[Figure]:
    for engine in SPREAD:
        head, row, tail = _DUMPS[engine]
        peaks = []
        for megabytes in (100, 1000):
            with tempfile.TemporaryDirectory() as scratch:
                write_case(Path(scratch), engine, 1)
                with Path(scratch, "setup.sql").open("w") as file:
                    file.write(head)
                    file.writelines(row.format(n=n, value=_VALUE) for n in range(megabytes * 10))
                    file.write(tail)
                with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                    peak, seconds = pool.submit(_load, bench.backend.name, Path(scratch)).result()
            print(f"{engine}, a dump of {megabytes:,} MB: a peak of {peak:.0f} MB, in {seconds:.0f} s")
            peaks.append(peak)
        yield Figure(f"{engine}: the peak with a dump of 1 GB / 100 MB", peaks[1] / peaks[0], most=1.1)
