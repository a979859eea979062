import argparse
import sys

from benchmarks.speed import (
    bystanders,
    crowd,
    dumps,
    episodes,
    inventory,
    masking,
    memory,
    oncall,
    phases,
    scaling,
)
from pytest_diagbench.backends.choice import choose_backend
from pytest_diagbench.cache.store import Cache
from pytest_diagbench.episode.bench import Bench
from pytest_diagbench.progress import silent

PARTS = {
    "episodes": episodes.measure,
    "phases": phases.measure,
    "workers": scaling.workers,
    "crowd": crowd.measure,
    "collection": scaling.collection,
    "tables": memory.tables,
    "memory": memory.episodes,
    "dumps": dumps.measure,
    "bystanders": bystanders.measure,
    "inventory": inventory.measure,
    "masking": masking.measure,
    "oncall": oncall.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(description="Exits 1 if a target is missed. Keep the machine idle.")
    parser.add_argument("--backend", default="local", help="docker also measures plain Testcontainers")
    parser.add_argument("--only", action="append", choices=PARTS)
    options = parser.parse_args()
    cache = Cache.default()
    bench = Bench(choose_backend(options.backend, cache, silent, trusted=True), cache)
    figures = [figure for part in options.only or PARTS for figure in PARTS[part](bench)]
    print("", *figures, sep="\n")
    return 0 if all(figure.is_met for figure in figures) else 1


if __name__ == "__main__":
    sys.exit(main())
