"""What it costs to write a run and render its dashboard, at 1,000 episodes and at 10,000.

It counts CPU time, the kernel's included. The larger run takes 2 GB in the temporary folder.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from pytest_diagbench.grading.findings import Check, Measure
from pytest_diagbench.grading.verdict import Repair, Verdict
from pytest_diagbench.results.dashboard import write_dashboard
from pytest_diagbench.results.store.record import EpisodeRecord, Manifest, ScoreDetail, score_fields
from pytest_diagbench.results.store.run_folder import RunFolder, now

MOST_GROWTH = 12
LARGEST_PAGE = 5_000_000
# Each case is run by five models, at two tiers, twice.
MODELS, TIERS, TRIES = 5, ("partial", "full"), 2
WORDS = ("the", "orders", "index", "scan", "lock", "waits", "on", "SELECT", "id", "=", "<idle>", "'paid'")
# Rows or lines, as in a PostgreSQL episode at the full tier.
TABLES = {
    "pg_stat_activity": 40,
    "pg_locks": 20,
    "pg_stat_statements": 8,
    "pg_stat_user_tables": 6,
    "settings": 10,
}
TEXTS = {"server.log": 25, "schema.txt": 20, "explain.txt": 20}


def episode(number: int) -> tuple[ScoreDetail, dict[str, str]]:
    """No two episodes have a file in common, so the dashboard can share none."""
    chance = random.Random(number)

    def text(lines: int, words: int = 16) -> str:
        return "\n".join(" ".join(chance.choices(WORDS, k=words)) for _ in range(lines))

    def table(rows: int) -> str:
        return "\n".join(",".join([*chance.choices(WORDS, k=9), text(1)]) for _ in range(rows + 1))

    rest, model = divmod(number, MODELS)
    rest, tier = divmod(rest, len(TIERS))
    case, repeat = divmod(rest, TRIES)
    recovered = chance.random() < 0.6
    repair = Repair(
        "replay",
        recovered,
        (),
        measures=(Measure("work", "buffers", 700, 18_000, 700 if recovered else 18_000),),
        score=0.8 * recovered,
        checks=tuple(Check("kept", text(1, 4), True, "1 row: (5)", "1 row: (5)") for _ in range(4)),
    )
    verdict = Verdict(round(chance.random(), 2), repair)
    tokens = {"input_tokens": 9000, "output_tokens": 300}
    record = EpisodeRecord(
        id=f"case_{case}-react-openai/model-{model}-{TIERS[tier]}-{repeat}",
        case=f"case_{case}",
        case_hash=f"{case:020x}",
        engine=("postgres", "mysql")[case % 2],
        task="repair",
        category=f"category_{case % 12}",
        difficulty=("single", "compound", "hard")[case % 3],
        agent="react",
        model=f"openai/model-{model}",
        tier=TIERS[tier],
        repeat=repeat,
        status="scored",
        reason=verdict.headline,
        steps=10,
        tokens=tokens,
        cost=0.01 * (model + 1),
        **score_fields(verdict),
    )
    events = []
    for step in range(10):
        call = {"name": "sql", "arguments": {"sql": text(2)}, "result": text(8)}
        events.append({"kind": "model", "seconds": step, "text": text(2), "tokens": tokens})
        events.append({"kind": "tool", "seconds": step, **call})
    causes = {"causes": [{"code": "missing_index", "objects": ["orders.id"]}]}
    samples = [f"2026-01-01 00:00:0{n},{','.join(map(str, chance.sample(range(99), 9)))}" for n in range(5)]
    files = {
        "prompt.md": text(160),
        "transcript.json": json.dumps({"format": 1, "events": events}, indent=1),
        "diagnosis.json": json.dumps(causes),
        "diagnosis_report.md": "\n".join(f"## Finding\n\n{text(5)}\n\n- `{text(1)}`\n" for _ in range(4)),
        "solution_script.sh": text(4),
        "telemetry/metrics.csv": "\n".join(["sampled_at,a,b,c,d,e,f,g,h,i", *samples]),
        **{f"telemetry/{name}.csv": table(rows) for name, rows in TABLES.items()},
        **{f"telemetry/{name}": text(lines) for name, lines in TEXTS.items()},
    }
    truth = causes | {"summary": text(2)}
    return ScoreDetail(episode=record, ticket=text(4), ground_truth=truth, verdict=verdict), files


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def measure(count: int) -> tuple[float, float, int]:
    """The seconds to write, the seconds to render, and the bytes of the first page."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch)
        folder = RunFolder(path, Manifest(run="benchmark", started=now(), versions={}, options={}))
        folder.reserve()
        writing = sum(seconds(folder.add, *episode(number)) for number in range(count))
        writing += seconds(folder.finish)
        rendering = seconds(write_dashboard, [path], path)
        return writing, rendering, (path / "index.html").stat().st_size


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1000, help="of the smaller run; default: 1000")
    small = parser.parse_args().episodes
    measure(40)  # Imports and compiling the templates would flatter the ratio.
    print(f"Python {sys.version.split()[0]}, CPU seconds\nepisodes    write   render    total  first page")
    rows = []
    for count in (small, 10 * small):
        writing, rendering, page = measure(count)
        rows.append((writing, rendering, writing + rendering))
        print(f"{count:8,}", *(f"{value:8.1f}" for value in rows[-1]), f"{page / 1e6:8.2f} MB", flush=True)
    ratios = [after / before for before, after in zip(*rows, strict=True)]
    print("ratio   ", *(f"{ratio:7.1f}x" for ratio in ratios), f"  (at most {MOST_GROWTH}x, and 5 MB)")
    return 0 if ratios[-1] <= MOST_GROWTH and page < LARGEST_PAGE else 1


if __name__ == "__main__":
    sys.exit(main())
