"""Runs written straight to disk, with no server."""

import json
from dataclasses import replace

from pytest_diagbench.grading.findings import Check, Damage, Measure
from pytest_diagbench.grading.verdict import SCORING_VERSION, Repair, Verdict
from pytest_diagbench.results.store.record import EpisodeRecord, Manifest, ScoreDetail, Shard, score_fields
from pytest_diagbench.results.store.run_folder import RunFolder

METRICS = "sampled_at,connections\n2026-01-01 00:00:00,5\n2026-01-01 00:00:01,20\n2026-01-01 00:00:04,10\n"


def store_run(path, cases, *, model="openai/a", shard=None, options=(), versions=(), episode=(), **manifest):
    """A finished run in which every case passed. `shard` is (index, count, selection)."""
    fields = {
        "run": path.name,
        "started": "2026-01-01T00:00:00+00:00",
        "finished": "2026-01-01T01:00:00+00:00",
        "scoring_version": SCORING_VERSION,
        "versions": {"pytest-diagbench": "0.1.0", "python": "3.11.7", "postgres": "16.4", **dict(versions)},
        "options": {"agents": ["react"], "models": [model], "tiers": ["full"], "max_steps": 20}
        | dict(options),
        "planned": len(cases),
        "shard": shard and Shard(**dict(zip(("index", "count", "selection"), shard, strict=True))),
    }
    folder = RunFolder(path, Manifest(**fields | manifest))
    folder.reserve()
    for case in cases:
        record = {
            "id": f"{case}-react-{model}-full",
            "case": case,
            "case_hash": f"hash-of-{case}",
            "agent": "react",
            "model": model,
            "tier": "full",
            "status": "scored",
            "reason": "recovered",
            "passed": True,
            "score": 1,
        }
        detail = ScoreDetail(episode=EpisodeRecord(**record | dict(episode)))
        folder.add(detail, {"telemetry/server.log": f"log of {case}"})
    return path


def stored_episode(case, result="passed", *, text="It is slow.", files=(), found=(), graded=(), **fields):
    """A detail and its files. `text` stands wherever an agent or a server could have put words.

    `found` are fields of its `Repair`, `graded` of its `Verdict`, and `fields` of its record.
    """
    fields = {"agent": "react", "model": "openai/a", "tier": "full", "seed": 0, "repeat": 0} | fields
    name = "-".join(
        [case, fields["model"] or fields["agent"], *(str(fields[k]) for k in ("tier", "seed", "repeat"))]
    )
    record = {"id": name, "case": case, "case_hash": f"hash-of-{case}"}
    if result in ("error", "skipped"):
        return ScoreDetail(episode=EpisodeRecord(**record | {"status": result, "reason": text} | fields)), {}
    recovered = result != "failed"
    repair = Repair(
        "live",
        recovered,
        (Damage("rows", text),) if result == "damaged" else (),
        problems=() if recovered else (text,),
        measures=(Measure("work", "buffers", 200, 8000, 100 if recovered else 8000),),
        score=0.8 if result == "passed" else 0,
        checks=(Check("kept", "orders stay", result != "damaged", text, "1 row: (7)"),),
    )
    verdict = replace(Verdict(1, replace(repair, **dict(found))), **dict(graded))
    record |= {"engine": "postgres", "task": "repair", "category": "locks", "difficulty": "single"}
    record |= {"status": "scored", "reason": verdict.headline, **score_fields(verdict)}
    truth = {"summary": "An index is missing.", "causes": [{"code": "missing_index", "objects": ["t.c"]}]}
    events = [
        {"kind": "model", "seconds": 1, "text": text, "tokens": {"input_tokens": 1200}},
        {"kind": "tool", "seconds": 2, "name": "sql", "arguments": {"sql": text}, "result": text},
    ]
    texts = {
        "diagnosis.json": json.dumps(
            {"causes": [{"code": "missing_index"}, {"code": text, "objects": [text]}]}
        ),
        "diagnosis_report.md": f"# Findings\n\n{text}",
        "solution_script.sh": text,
        "transcript.json": json.dumps({"format": 1, "events": events}),
        "telemetry/server.log": text,
        "telemetry/activity.csv": 'pid,query\n7,"{}"\n'.format(text.replace('"', '""')),
        "telemetry/metrics.csv": METRICS,
    }
    episode = EpisodeRecord(**record | fields)
    detail = ScoreDetail(episode=episode, ticket=f"Ticket of {case}.", ground_truth=truth, verdict=verdict)
    return detail, texts | dict(files)


def store_episodes(path, episodes, *, options=(), **manifest):
    """A finished run of what `stored_episode` gave."""
    fields = {
        "run": path.name,
        "started": "2026-01-01T00:00:00+00:00",
        "finished": "2026-01-01T01:00:00+00:00",
        "scoring_version": SCORING_VERSION,
    }
    folder = RunFolder(path, Manifest(versions={}, options=dict(options), **fields | manifest))
    folder.reserve()
    for detail, files in episodes:
        folder.add(detail, files)
    folder.update()
    return path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
