# Writes expected/. Run it in a copy of stored/, with the release's programs on the PATH.
mkdir expected
diagbench report runs/* --format csv > expected/report.csv
diagbench report runs/* --format markdown > expected/report.md
diagbench compare runs/baseline runs/main > expected/compare.txt
diagbench export runs/main runs/judged runs/oneshot > expected/export.jsonl
diagbench merge runs/shard-1 runs/shard-2 -o shards
cp shards/evaluation_result.json expected/merged.json
diagbench regrade runs/main -o regraded
cp regraded/evaluation_result.json expected/regraded.json
diagbench regrade runs/judged -o unjudged --no-replay
cp unjudged/evaluation_result.json expected/unjudged.json
